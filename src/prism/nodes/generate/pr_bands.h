/* Sorts line segments into the table that shaders/bands.h describes. */
#pragma once

#include "compile/pr_op.h"
#include "shaders/bands.h"

/* The first end is the upper one. */
typedef struct PrSegment {
    double x0, y0, x1, y1, weight;
    size_t corner; /* in a boundary: it is a piece of the side from this corner to the next */
} PrSegment;

typedef PR_ARRAY(PrSegment) PrSegments;

static inline PrSegment prSegmentBetween(const double a[2], const double b[2]) {
    return a[1] <= b[1] ? (PrSegment){a[0], a[1], b[0], b[1]} : (PrSegment){b[0], b[1], a[0], a[1]};
}

/* Where a segment that is not level is at `y`; exact at both ends. */
static inline double prSegmentX(PrSegment segment, double y) {
    double along = (y - segment.y0) / (segment.y1 - segment.y0);
    return along == 1 ? segment.x1 : segment.x0 + (segment.x1 - segment.x0) * along;
}

/* Sets the table and the loop turns of `op`, for the rows of its window, which is not empty. Each band gets
 * the segments that come within `reach` of it. With a reach of 0 they are cut off at the band's ends, so that
 * long ones lose no precision as floats. */
PrStatus prBandsFill(PrSegments segments, double reach, PrArena *arena, PrBands *bands, PrOp *op,
                     PrError *error);
