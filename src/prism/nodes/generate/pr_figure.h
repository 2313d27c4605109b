/* Draws a filled rectangle, ellipse or polygon. */
#pragma once

#include "compile/pr_lower.h"

typedef struct PrFigure {
    int kind;                      /* a PR_SHAPE_ */
    double box[4];                 /* left, top, right and bottom; of a polygon, its bounds */
    PrNumbers points;              /* of a polygon: x and y of each corner */
    double corner_radius, feather; /* in pixel heights */
    PrColor color;
} PrFigure;

/* Puts the figure over the layer. */
PrStatus prLowerFigure(PrLowering *lowering, const PrFigure *figure, PrLayer *layer, PrError *error);
