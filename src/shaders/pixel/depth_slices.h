/* Cutting a picture into slices by how far out of focus it is. gather/depth_slices.h then blurs each slice.
 */
#pragma once

#include "read.h"

/* A pixel belongs less and less to a slice as its circle goes from `front` down to `front - front_fade`, and
 * from `back` up to `back + back_fade`. */
PR_STRUCT(PrSliceParams) {
    float front, front_fade, back, back_fade;
    float scale; /* from pixels to those of the smaller picture in which the slice is blurred */
};

/* The variant of slicePart. */
#define PR_SLICE_MEMBERS 0 /* the picture, times the share of each pixel that is in the slice */
#define PR_SLICE_BEHIND 1  /* the picture, times the share that lies behind it */
#define PR_SLICE_MAP 2     /* the first share, a weight times the circle, the second share, and the weight */
#define PR_SLICE_OPEN 3    /* in every channel, whether enough lies behind to be seen as it is */

#ifdef PR_PIXEL_CODE
/* The first input is a picture, and the second its circles. */
PR_INLINE Rgba slicePart(Pixel pixel, PrSliceParams p) {
    PrNoParams none = {0};
    Rgba c = fixNan(pixel, none);
    Real circle = pixel.second.r, behind = unit((circle - p.back) / p.back_fade);
    Real member = 1.0f - unit((p.front - circle) / p.front_fade) - behind;
    if (pixel.variant == PR_SLICE_MAP) {
        /* Where pixels of several depths are merged, a highlight keeps its own circle. */
        Real weight = member * min(max(max(c.r, c.g), max(c.b, 1.0f)), 1000.0f);
        return rgba(member, weight * (circle * p.scale), behind, weight);
    }
    if (pixel.variant == PR_SLICE_OPEN) {
        Real open = unit(behind * 8.0f);
        return rgba(open, open, open, open);
    }
    Real share = pixel.variant == PR_SLICE_BEHIND ? behind : member;
    return rgba(c.r * share, c.g * share, c.b * share, c.a * share);
}
#endif
