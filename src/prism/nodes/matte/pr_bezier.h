/* Turns a Bezier shape, or a stroke along one, into a polygon. */
#pragma once

#include "base/pr_error.h"
#include "nodes/geometry/pr_mapping.h"

typedef struct PrBezierPoint {
    double at[2], in[2], out[2]; /* the tangents are relative to `at` */
    double feather;              /* added to the shape's */
    double width;                /* times the stroke's */
} PrBezierPoint;

/* A shape at one moment. Its feather and width are in pixel heights, and scale with the mapping. */
typedef struct PrBezier {
    const PrBezierPoint *points;
    size_t count;
    bool open;
    double feather, width;
    PrMapping mapping;
    double aspect;
} PrBezier;

/* x is scaled by the pixel aspect, so that lengths and angles are as seen. */
typedef struct PrVertex {
    double x, y;
    double feather, radius;
} PrVertex;

typedef PR_ARRAY(PrVertex) PrPolygon;

/* Where the mapping puts a point, with a tangent added unless that is NULL. False if it lies beyond the
 * horizon, or as good as. */
bool prBezierPlace(const PrBezier *bezier, const PrBezierPoint *point, const double tangent[2],
                   PrVertex *vertex);

/* Replaces the polygon by one within `tolerance` of the outline. It may overlap itself, and all that it goes
 * round is inside. It is empty if a point cannot be placed. */
PrStatus prBezierFlatten(const PrBezier *bezier, double tolerance, PrPolygon *polygon, PrError *error);
