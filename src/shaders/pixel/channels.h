/* Setting, moving and limiting channels. */
#pragma once

#include "../shared.h"

/* The variant of a shuffle has four bits for each channel of the result, red lowest: 0 to 3 for a channel of
 * the first input, 4 to 7 for one of the second, or this for that channel of the params. */
#define PR_SHUFFLE_CONSTANT 8
#define PR_SHUFFLE_UNCHANGED 0x3210 /* each channel of the first input stays where it is */
#define PR_SHUFFLE_OPAQUE (PR_SHUFFLE_CONSTANT << 12 | 0x210) /* the same, but alpha is the constant */

PR_STRUCT(PrClampParams) {
    PrColor low, high;
};

#ifdef PR_PIXEL_CODE
PR_INLINE Rgba constant(Pixel pixel, PrColor color) {
    return rgba(real(color.r), real(color.g), real(color.b), real(color.a));
}

PR_INLINE Real shuffledChannel(Pixel pixel, int channel, float value) {
    int source = (pixel.variant >> (4 * channel)) & 15;
    if (source == PR_SHUFFLE_CONSTANT)
        return real(value);
    return source < 4 ? channelOf(pixel.first, source) : channelOf(pixel.second, source - 4);
}

PR_INLINE Rgba shuffle(Pixel pixel, PrColor values) {
    return rgba(shuffledChannel(pixel, 0, values.r), shuffledChannel(pixel, 1, values.g),
                shuffledChannel(pixel, 2, values.b), shuffledChannel(pixel, 3, values.a));
}

PR_INLINE Rgba clampColor(Pixel pixel, PrClampParams p) {
    Rgba c = pixel.first;
    return rgba(atMost(atLeast(c.r, p.low.r), p.high.r), atMost(atLeast(c.g, p.low.g), p.high.g),
                atMost(atLeast(c.b, p.low.b), p.high.b), atMost(atLeast(c.a, p.low.a), p.high.a));
}
#endif
