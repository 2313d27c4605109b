/* A shape at one moment, as pixels need it: the boundary of its area, and the chords that have a feather. */
#pragma once

#include "nodes/generate/pr_boundary.h"
#include "nodes/matte/pr_bezier.h"

/* As shaders/pixel/roto.h describes it. */
typedef struct PrChord {
    PrPoint start, direction, tangents[2];
    double length, widths[2], beside[2];
    bool inward;
} PrChord;

static inline PrPoint prChordEnd(const PrChord *chord) {
    return (PrPoint){chord->start.x + chord->direction.x * chord->length,
                     chord->start.y + chord->direction.y * chord->length};
}

/* Empty when zeroed. It keeps its memory from one shape to the next. */
typedef struct PrOutline {
    PrPolygon polygon;   /* every edge of the area lies on its sides */
    PrSegments boundary; /* in pixels */
    PR_ARRAY(PrChord) chords;
    double aspect;
    PrRect window;            /* holds the area and the outward feather */
    PR_ARRAY(double) corners; /* scratch */
} PrOutline;

/* The width of the narrowest feather all round the shape; 0 if any part of it is sharp. */
double prLeastFeather(const PrBezier *bezier);

/* One of several `moments` that are averaged need not follow its curves as closely. */
PrStatus prOutlineMake(PrOutline *outline, const PrBezier *bezier, size_t moments, PrError *error);

void prOutlineDestroy(PrOutline *outline);
