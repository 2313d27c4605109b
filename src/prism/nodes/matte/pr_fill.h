/* Filling in a picture from the parts of it that are trusted, as clean_plate and edge_extend do. */
#pragma once

#include "compile/pr_lower.h"

typedef struct PrFill {
    const PrOp *matte; /* what to trust, in alpha */
    double erode;      /* how far to shrink that matte first, in pixel heights */
    double radius;     /* how far to fill, likewise */
    bool straight;     /* the picture is not premultiplied */
    PrRect window;     /* of the result */
} PrFill;

/* The result has the trusted colours where they are, and elsewhere a mean of the nearest. It is premultiplied
 * by an alpha that is 1 within about the radius of them, and fades out beyond. */
PrStatus prLowerFill(PrLowering *lowering, const PrLayer *layer, PrFill fill, const PrOp **filled,
                     PrError *error);

/* How far from the trusted pixels that alpha has faded to nothing, along an axis. */
int32_t prFillReach(const PrLayer *layer, double radius, int axis);
