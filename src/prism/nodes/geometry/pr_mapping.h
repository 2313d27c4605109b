/* Projective maps of the plane. */
#pragma once

#include "base/pr_rect.h"

enum { PR_MAPPING_ENTRIES = 3 * 3 };

/* Takes (x, y, 1) to (x' w, y' w, w), row by row. Where w <= 0, a point lies beyond the horizon. */
typedef struct PrMapping {
    double m[PR_MAPPING_ENTRIES];
} PrMapping;

typedef struct PrPoint {
    double x, y;
} PrPoint;

/* Scales about the origin, then moves. */
static inline PrMapping prMappingAligned(double scale_x, double scale_y, double move_x, double move_y) {
    return (PrMapping){{scale_x, 0, move_x, 0, scale_y, move_y, 0, 0, 1}};
}

static inline PrMapping prMappingMove(double x, double y) {
    return prMappingAligned(1, 1, x, y);
}

/* Lays one rectangle, which is not empty, on another. */
PrMapping prMappingBetween(PrRect from, PrRect to);

PrMapping prMappingThen(PrMapping first, PrMapping second);

/* A map that flattens the plane has no inverse, and gets one that puts everything beyond the horizon. */
PrMapping prMappingInverse(PrMapping mapping);

/* Gives w. The point changes only if that is positive. */
double prMappingApply(PrMapping mapping, PrPoint *point);

static inline bool prMappingIsAffine(PrMapping mapping) {
    return mapping.m[6] == 0 && mapping.m[7] == 0;
}

/* Whether it only moves by whole pixels, flips and turns by right angles. If so, it is rid of its rounding
 * errors. */
bool prMappingSnap(PrMapping *mapping);

/* Corners 0 to 3 are the top left, top right, bottom left and bottom right. */
static inline PrPoint prRectCorner(PrRect rect, int corner) {
    return (PrPoint){corner & 1 ? rect.x1 : rect.x0, corner & 2 ? rect.y1 : rect.y0};
}

/* The pixels that the box around four mapped points overlaps, after each of its sides has been drawn in by
 * `inset`. If a point is beyond the horizon, that is all pixels. */
PrRect prMappingBounds(PrMapping mapping, const PrPoint points[4], double inset);

/* The pixels that a mapped rectangle overlaps. */
PrRect prMappingRect(PrMapping mapping, PrRect rect);
