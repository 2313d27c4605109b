/* Choosing pixels to trust, filling in the others from them, and finding a matte's edge. */
#pragma once

#include "key.h"

/* A pixel is screen if its excess, as a share of its primary channel, is at least `solid`, and not at all
 * below `clear`. */
PR_STRUCT(PrScreenParams) {
    int primary;
    float clear, solid;
    float detail; /* how much less excess than its surroundings it may have, as a share of theirs */
    int matte_channel;
};

PR_STRUCT(PrCoreParams) {
    float clear, solid; /* alphas, likewise */
};

PR_STRUCT(PrEdgeParams) {
    int matte_channel;
};

/* The variant of trusted and extendedEdge, for a picture that is not premultiplied. */
#define PR_FILL_STRAIGHT 1

#ifdef PR_PIXEL_CODE
/* The inputs are the picture, a blur of it, and where not to look. Dark hair hardly changes the screen's hue,
 * and is known only by being darker than what is around it. */
PR_INLINE Rgba screenMatte(Pixel pixel, PrScreenParams p) {
    Real primary = channelOf(pixel.first, p.primary), own = excess(pixel.first, p.primary, 0.5f);
    Real purity = select(primary > 0.0f, own / primary, real(0.0f));
    Real around = excess(pixel.second, p.primary, 0.5f);
    Real kept = select(around > 0.0f, own / around, real(1.0f));
    Real matte = rising(purity, p.clear, p.solid) * rising(kept, 1.0f - 1.25f * p.detail, 1.0f - p.detail) *
                 (1.0f - unit(channelOf(pixel.third, p.matte_channel)));
    return rgba(matte, matte, matte, matte);
}

PR_INLINE Rgba coreMatte(Pixel pixel, PrCoreParams p) {
    Real matte = rising(pixel.first.a, p.clear, p.solid);
    return rgba(matte, matte, matte, matte);
}

/* The first input's colour with the second's alpha, premultiplied. A colour that is not finite is left out.
 */
PR_INLINE Rgba trusted(Pixel pixel, PrNoParams params) {
    Rgba c = pixel.first;
    if (pixel.variant != PR_FILL_STRAIGHT)
        c = unpremult(pixel, params);
    Mask fine = both(both(isFinite(c.r), isFinite(c.g)), isFinite(c.b));
    Real zero = real(0.0f), trust = pixel.second.a;
    return rgba(select(fine, c.r * trust, zero), select(fine, c.g * trust, zero),
                select(fine, c.b * trust, zero), select(fine, trust, zero));
}

/* Puts the first input over the second, after making it denser: a sixth of a cover counts as all. */
PR_INLINE Rgba denserOver(Pixel pixel, PrNoParams params) {
    Rgba c = pixel.first, behind = pixel.second;
    Real cover = unit(c.a * 6.0f);
    cover = cover * (2.0f - cover);
    Real gain = select(c.a > 0.0f, cover / c.a, real(0.0f)), rest = 1.0f - cover;
    return rgba(c.r * gain + behind.r * rest, c.g * gain + behind.g * rest, c.b * gain + behind.b * rest,
                cover + behind.a * rest);
}

/* Gives the first input the colour of the second, as far as that covers it. A glow without alpha stays. */
PR_INLINE Rgba extendedEdge(Pixel pixel, PrNoParams params) {
    Rgba c = pixel.first, fill = pixel.second;
    Real alpha = pixel.variant == PR_FILL_STRAIGHT ? real(1.0f) : c.a;
    Real rest = select(alpha == 0.0f, real(1.0f), 1.0f - fill.a);
    return rgba(fill.r * alpha + c.r * rest, fill.g * alpha + c.g * rest, fill.b * alpha + c.b * rest, c.a);
}

/* A matte and its square, whose blurs give its variance. */
PR_INLINE Rgba matteMoments(Pixel pixel, PrEdgeParams p) {
    Real matte = unit(channelOf(pixel.first, p.matte_channel));
    return rgba(matte, matte * matte, real(0.0f), real(0.0f));
}

/* From the blurred moments: 1 on an edge, and 0 where the matte is flat, at whatever level. */
PR_INLINE Rgba edgeMatte(Pixel pixel, PrNoParams params) {
    Real edge = eased(unit((pixel.first.g - pixel.first.r * pixel.first.r) * 16.0f));
    return rgba(edge, edge, edge, edge);
}
#endif
