/* Filled shapes with a soft edge. Lengths are in pixel heights, so x is scaled by the pixel aspect. */
#pragma once

#include "../shared.h"

/* The variant. */
#define PR_SHAPE_RECTANGLE 0
#define PR_SHAPE_ELLIPSE 1
#define PR_SHAPE_POLYGON 2

/* For each side of a polygon, the table holds where it starts and ends, from the centre, and 1 / length^2. */
#define PR_SHAPE_SIDE_NUMBERS 5

PR_STRUCT(PrShapeParams) {
    PrColor color;
    float x, y; /* the centre, in pixels */
    float half_width, half_height, corner_radius, feather, pixel_aspect;
    int side_count;
};

#ifdef PR_PIXEL_CODE
/* The nearest part of an outline: how far outside it a point is, and a vector of any length across it. */
PR_STRUCT(Edge) {
    Real outside, x, y;
};

/* This and the next take a point whose coordinates are not negative. */
PR_INLINE Edge rectangleEdge(Real x, Real y, PrShapeParams p) {
    Real u = x - (p.half_width - p.corner_radius), v = y - (p.half_height - p.corner_radius);
    Mask corner = both(u > 0.0f, v > 0.0f);
    Real side = select(u > v, real(1.0f), real(0.0f));
    Edge edge = {select(corner, lengthOf(u, v), select(u > v, u, v)) - p.corner_radius,
                 select(corner, u, side), select(corner, v, 1.0f - side)};
    return edge;
}

/* Finds the nearest point by iteration. Each round replaces the ellipse by the circle that fits it at the
 * last guess. */
PR_INLINE Edge ellipseEdge(Real x, Real y, PrShapeParams p) {
    float a = p.half_width, b = p.half_height, spread_squared = (a - b) * (a + b);
    Real c = real(0.70710678f), s = c;
    for (int i = 0; i < 3; i++) {
        Real center_x = c * c * c * (spread_squared / a), center_y = s * s * s * (-spread_squared / b);
        Real u = x - center_x + 1e-9f, v = y - center_y + 1e-9f;
        Real scale = lengthOf(a * c - center_x, b * s - center_y) / lengthOf(u, v);
        c = unit((center_x + u * scale) / a);
        s = unit((center_y + v * scale) / b) + 1e-9f;
        Real shrink = 1.0f / lengthOf(c, s);
        c = c * shrink;
        s = s * shrink;
    }
    Edge edge = {((x - a * c) * b * c + (y - b * s) * a * s) / lengthOf(b * c, a * s), b * c, a * s};
    return edge;
}

/* A point is inside if a ray from it crosses an odd number of sides. */
PR_INLINE Edge polygonEdge(Real x, Real y, Table table, int side_count) {
    Edge edge = {real(1e30f), real(1.0f), real(0.0f)};
    Real parity = real(1.0f);
    for (int side = 0; side < side_count; side++) {
        float at = (float)(side * PR_SHAPE_SIDE_NUMBERS);
        Real from_x = tableAt(table, at), from_y = tableAt(table, at + 1.0f),
             to_y = tableAt(table, at + 3.0f);
        Real run = tableAt(table, at + 2.0f) - from_x, rise = to_y - from_y, u = x - from_x, v = y - from_y;
        Real along = unit((u * run + v * rise) * tableAt(table, at + 4.0f)), turn = run * v - rise * u;
        Mask upward = both(both(y < from_y, y >= to_y), turn < 0.0f);
        Mask downward = both(both(y >= from_y, y < to_y), turn > 0.0f);
        parity = select(either(upward, downward), 0.0f - parity, parity);
        u = u - run * along;
        v = v - rise * along;
        Real squared = u * u + v * v;
        Mask nearer = squared < edge.outside;
        edge.outside = select(nearer, squared, edge.outside);
        edge.x = select(nearer, u, edge.x);
        edge.y = select(nearer, v, edge.y);
    }
    edge.outside = sqrt(edge.outside) * parity;
    return edge;
}

/* A straight fade across a pixel, which turns into a smooth one as the feather outgrows it. */
PR_INLINE Real edgeCover(Real outside, Real width, float feather) {
    Real straight = unit(0.5f - outside / width);
    return straight + (eased(straight) - straight) * (feather / width);
}

PR_INLINE Rgba shape(Pixel pixel, PrShapeParams p) {
    Real x = (pixel.x - p.x) * p.pixel_aspect, y = pixel.y - p.y;
    Edge edge;
    if (pixel.variant == PR_SHAPE_RECTANGLE)
        edge = rectangleEdge(abs(x), abs(y), p);
    else if (pixel.variant == PR_SHAPE_ELLIPSE)
        edge = ellipseEdge(abs(x), abs(y), p);
    else
        edge = polygonEdge(x, y, pixel.table, p.side_count);
    Real size = lengthOf(edge.x, edge.y);
    Real width =
        select(size > 0.0f, lengthOf(edge.x * p.pixel_aspect, edge.y) / size, real(1.0f)) + p.feather;

    /* The far edge of a thin shape takes some of the cover back. */
    float thickness = 2.0f * (p.half_width < p.half_height ? p.half_width : p.half_height);
    Real cover =
        edgeCover(edge.outside, width, p.feather) - edgeCover(edge.outside + thickness, width, p.feather);
    return rgba(p.color.r * cover, p.color.g * cover, p.color.b * cover, p.color.a * cover);
}
#endif
