/* Keys, and the removal of a screen's light from what stands before it. */
#pragma once

#include "alpha.h"
#include "read.h"

/* The variant of a key. */
#define PR_KEY_PREMULTIPLIED 0
#define PR_KEY_ALPHA 1
#define PR_KEY_MATTE 2

PR_STRUCT(PrLumaKeyParams) {
    PrColor weights;
    float rise_from, rise_to, fall_from, fall_to;
    int invert;
};

PR_STRUCT(PrChromaKeyParams) {
    PrColor screen;
    PrColor replacement; /* for the screen that was taken out of what then counts as solid */
    int primary;         /* the screen's strongest channel */
    float balance;
    float scale; /* the gain, over the screen's own excess */
    float clip_black, clip_white;
    int matte_channel;
};

PR_STRUCT(PrDespillParams) {
    PrColor change; /* for each unit of spill */
    int primary;
    float balance;
};

#ifdef PR_PIXEL_CODE
/* 0 up to `from`, and 1 from `to` on. */
PR_INLINE Real rising(Real x, float from, float to) {
    return select(x >= to, real(1.0f), unit((x - from) / (to - from)));
}

PR_INLINE Rgba keyResult(int output, Rgba source, Rgba premultiplied, Real matte) {
    if (output == PR_KEY_ALPHA)
        return rgba(source.r, source.g, source.b, matte);
    if (output == PR_KEY_MATTE)
        return rgba(matte, matte, matte, matte);
    return premultiplied;
}

PR_INLINE Rgba lumaKey(Pixel pixel, PrLumaKeyParams p) {
    Rgba c = pixel.first;
    Real luminance = c.r * p.weights.r + c.g * p.weights.g + c.b * p.weights.b;
    Real matte =
        rising(luminance, p.rise_from, p.rise_to) * rising(0.0f - luminance, -p.fall_to, -p.fall_from);
    if (p.invert != 0)
        matte = 1.0f - matte;
    return keyResult(pixel.variant, c, rgba(c.r * matte, c.g * matte, c.b * matte, c.a * matte), matte);
}

/* By how much one channel exceeds a blend of the other two: the smaller at a balance of 0, the larger at 1.
 */
PR_INLINE Real excess(Rgba c, int primary, float balance) {
    Real one = primary == 0 ? c.g : c.r, other = primary == 2 ? c.g : c.b;
    Real smaller = select(one < other, one, other), larger = select(one < other, other, one);
    return channelOf(c, primary) - (smaller * (1.0f - balance) + larger * balance);
}

/* Taking the screen away never makes a value negative. */
PR_INLINE Real withoutScreen(Real x, Real screen) {
    Real least = atMost(x, 0.0f);
    return select(x - screen < least, least, x - screen);
}

/* A pixel is taken to be the subject, which has no excess, plus the `share` of the screen that shows through
 * it. The matte is solid where `inside` is 1, and clear where `outside` is. */
PR_INLINE Rgba keyedBy(Pixel pixel, PrChromaKeyParams p, Real share, Rgba screen, Rgba replacement,
                       Real inside, Real outside) {
    PrNoParams none = {0};
    Rgba c = unpremult(pixel, none);
    Real found = 1.0f - share, matte = rising(found, p.clip_black, p.clip_white);
    matte = matte + (1.0f - matte) * unit(inside);
    Real kept = select(matte < found, matte / found, select(matte > 0.0f, real(1.0f), real(0.0f)));
    Real filled = atLeast(matte - found, 0.0f), cover = c.a * (1.0f - unit(outside));
    Rgba subject =
        rgba((withoutScreen(c.r, share * screen.r) * kept + filled * replacement.r) * cover,
             (withoutScreen(c.g, share * screen.g) * kept + filled * replacement.g) * cover,
             (withoutScreen(c.b, share * screen.b) * kept + filled * replacement.b) * cover, matte * cover);
    return keyResult(pixel.variant, pixel.first, subject, subject.a);
}

PR_INLINE Rgba timesColor(PrColor color, Real scale) {
    return rgba(color.r * scale, color.g * scale, color.b * scale, real(0.0f));
}

/* The second input is the inside matte, and the third the outside one. */
PR_INLINE Rgba chromaKey(Pixel pixel, PrChromaKeyParams p) {
    PrNoParams none = {0};
    Real share = unit(excess(unpremult(pixel, none), p.primary, p.balance) * p.scale);
    return keyedBy(pixel, p, share, timesColor(p.screen, real(1.0f)), timesColor(p.replacement, real(1.0f)),
                   channelOf(pixel.second, p.matte_channel), channelOf(pixel.third, p.matte_channel));
}

/* The second input is the screen, and the third has the inside and outside mattes in red and green. In place
 * of the screen the params hold the weights of luminance; `scale` and `replacement` are not yet scaled by the
 * screen. */
PR_INLINE Rgba plateKey(Pixel pixel, PrChromaKeyParams p) {
    PrNoParams none = {0};
    Rgba c = unpremult(pixel, none), plate = pixel.second;
    Rgba screen = rgba(finiteOrZero(plate.r), finiteOrZero(plate.g), finiteOrZero(plate.b), plate.a);
    Real in_green = excess(screen, 1, p.balance), in_blue = excess(screen, 2, p.balance);
    Mask green = screen.g >= max(screen.r, screen.b), blue = screen.b >= screen.r;
    Real full = select(green, in_green, select(blue, in_blue, excess(screen, 0, p.balance)));
    Real own = select(green, excess(c, 1, p.balance),
                      select(blue, excess(c, 2, p.balance), excess(c, 0, p.balance)));
    Real share = select(full > 1e-6f, unit(own / full * p.scale), real(0.0f));
    Real luminance = screen.r * p.screen.r + screen.g * p.screen.g + screen.b * p.screen.b;
    return keyedBy(pixel, p, share, screen, timesColor(p.replacement, luminance), pixel.third.r,
                   pixel.third.g);
}

PR_INLINE Rgba despill(Pixel pixel, PrDespillParams p) {
    Rgba c = pixel.first;
    Real spill = excess(c, p.primary, p.balance);
    spill = select(both(spill > 0.0f, isFinite(spill)), spill, real(0.0f));
    return rgba(c.r + spill * p.change.r, c.g + spill * p.change.g, c.b + spill * p.change.b, c.a);
}
#endif
