/* A colour, times the exact part of each pixel that a shape covers.
 *
 * The table holds the shape's boundary. A segment weighs 1 if the shape lies to its right, and -1 if it lies
 * to its left. The cover is the sum, over the segments, of the weight times the pixel's area to the right of
 * the segment. */
#pragma once

#include "../bands.h"

PR_STRUCT(PrAreaParams) {
    PrColor color;
    PrBands bands;
};

#ifdef PR_PIXEL_CODE
/* The mean of unit(t) for t from `low` to `high`. It is exactly 0 or 1 where all of them are. */
PR_INLINE Real meanOfUnit(Real low, Real high) {
    Real from = unit(low), to = unit(high);
    Real integral = (to - from) * (to + from) * 0.5f + (atLeast(high, 1.0f) - atLeast(low, 1.0f));
    return select(both(low < 1.0f, low < high), integral / (high - low), from);
}

PR_INLINE float xOnSegment(Segment segment, float y) {
    return segment.x0 + (segment.x1 - segment.x0) * ((y - segment.y0) / (segment.y1 - segment.y0));
}

PR_INLINE Real areaInside(Pixel pixel, PrBands bands) {
    Band band = bandOf(pixel, bands);
    Real right = pixel.x + 0.5f, cover = real(0.0f);
    for (int at = band.first; at < band.end; at += PR_SEGMENT_NUMBERS) {
        Segment segment = segmentAt(pixel.table, at);
        float top = segment.y0 > band.row ? segment.y0 : band.row;
        float bottom = segment.y1 < band.row + 1.0f ? segment.y1 : band.row + 1.0f;
        if (top < bottom) {
            float a = xOnSegment(segment, top), b = xOnSegment(segment, bottom);
            Real share = meanOfUnit(right - (a > b ? a : b), right - (a > b ? b : a));
            cover = cover + share * ((bottom - top) * segment.weight);
        }
    }
    return unit(cover);
}

PR_INLINE Rgba area(Pixel pixel, PrAreaParams p) {
    Real cover = areaInside(pixel, p.bands);
    return rgba(p.color.r * cover, p.color.g * cover, p.color.b * cover, p.color.a * cover);
}
#endif
