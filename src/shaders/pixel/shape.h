/* Feathered shapes, which fade with the distance from their outline. Lengths are in pixel heights, so x is
 * scaled by the pixel aspect. */
#pragma once

#include "../bands.h"

/* The variant. */
#define PR_SHAPE_RECTANGLE 0
#define PR_SHAPE_ELLIPSE 1
#define PR_SHAPE_POLYGON 2

PR_STRUCT(PrShapeParams) {
    PrColor color;
    float x, y; /* the centre, in pixels */
    float half_width, half_height, thickness, corner_radius, feather, pixel_aspect;
    PrBands bands; /* a polygon's sides, with x from the centre and 1 / length^2 as the weight */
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

/* A point is inside if a ray from it crosses an odd number of sides. The band lacks sides that are too far
 * away to matter, and no point lies deeper inside than half the thickness. */
PR_INLINE Edge polygonEdge(Real x, Pixel pixel, PrShapeParams p) {
    Band band = bandOf(pixel, p.bands);
    Edge edge = {real(1e30f), real(1.0f), real(0.0f)};
    Real parity = real(1.0f);
    float y = band.row + 0.5f;
    for (int at = band.first; at < band.end; at += PR_SEGMENT_NUMBERS) {
        Segment side = segmentAt(pixel.table, at);
        float run = side.x1 - side.x0, rise = side.y1 - side.y0;
        Real u = x - side.x0, v = real(y - side.y0), along = unit((u * run + v * rise) * side.weight);
        if (y >= side.y0 && y < side.y1)
            parity = select(v * run > u * rise, 0.0f - parity, parity);
        u = u - along * run;
        v = v - along * rise;
        Real squared = u * u + v * v;
        Mask nearer = squared < edge.outside;
        edge.outside = select(nearer, squared, edge.outside);
        edge.x = select(nearer, u, edge.x);
        edge.y = select(nearer, v, edge.y);
    }
    edge.outside = atLeast(sqrt(edge.outside) * parity, -0.5f * p.thickness);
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
        edge = polygonEdge(x, pixel, p);
    Real size = lengthOf(edge.x, edge.y);
    Real width =
        select(size > 0.0f, lengthOf(edge.x * p.pixel_aspect, edge.y) / size, real(1.0f)) + p.feather;

    /* The far edge of a thin shape takes some of the cover back. */
    Real cover =
        edgeCover(edge.outside, width, p.feather) - edgeCover(edge.outside + p.thickness, width, p.feather);
    return rgba(p.color.r * cover, p.color.g * cover, p.color.b * cover, p.color.a * cover);
}
#endif
