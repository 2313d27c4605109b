/* Passing a picture on, and fading from one to another. */
#pragma once

#include "../shared.h"

/* As the variant of a mix: the result is the first input or the second, whichever has the larger share. */
#define PR_MIX_EITHER 1

/* The amount is scale * mask + offset. */
PR_STRUCT(PrMixParams) {
    float scale, offset;
    int mask_channel;
};

#ifdef PR_PIXEL_CODE
PR_INLINE Rgba copy(Pixel pixel, PrNoParams params) {
    return pixel.first;
}

/* Exactly `from` at 0 and `to` at 1, whatever the other holds. */
PR_INLINE Real fade(Real from, Real to, Real amount) {
    return select(amount == 0.0f, from, select(amount == 1.0f, to, from * (1.0f - amount) + to * amount));
}

/* From the first input to the second, through the third as a mask. */
PR_INLINE Rgba mix(Pixel pixel, PrMixParams params) {
    Real amount = channelOf(pixel.third, params.mask_channel) * params.scale + params.offset;
    if (pixel.variant == PR_MIX_EITHER)
        amount = select(amount >= 0.5f, real(1.0f), real(0.0f));
    Rgba from = pixel.first, to = pixel.second;
    return rgba(fade(from.r, to.r, amount), fade(from.g, to.g, amount), fade(from.b, to.b, amount),
                fade(from.a, to.a, amount));
}
#endif
