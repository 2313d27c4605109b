/* The ASC colour decision: slope, offset and power, then saturation. */
#pragma once

#include "../shared.h"

/* For the inverse, the slope, power and saturation are reciprocals. */
PR_STRUCT(PrCdlParams) {
    PrColor slope, offset, power;
    float saturation;
};

/* Bits of the variant. */
#define PR_CDL_CLAMP 1
#define PR_CDL_INVERSE 2

#ifdef PR_PIXEL_CODE
PR_INLINE Real cdlLimit(Real x, int variant) {
    if ((variant & PR_CDL_CLAMP) != 0)
        return atMost(atLeast(x, 0.0f), 1.0f);
    return x;
}

PR_INLINE Real cdlChannel(Real x, float slope, float offset, float power, int variant) {
    bool inverse = (variant & PR_CDL_INVERSE) != 0;
    if (!inverse)
        x = x * slope + offset;
    x = cdlLimit(x, variant);
    if (power != 1.0f)
        x = select(x > 0.0f, pow(x, real(power)), x);
    if (inverse)
        x = (x - offset) * slope;
    return x;
}

PR_INLINE Rgba cdlSaturate(Rgba c, float saturation) {
    if (saturation == 1.0f)
        return c;
    Real luma = c.r * 0.2126f + c.g * 0.7152f + c.b * 0.0722f;
    return rgba(luma + (c.r - luma) * saturation, luma + (c.g - luma) * saturation,
                luma + (c.b - luma) * saturation, c.a);
}

PR_INLINE Rgba cdlLimitColor(Rgba c, int variant) {
    return rgba(cdlLimit(c.r, variant), cdlLimit(c.g, variant), cdlLimit(c.b, variant), c.a);
}

PR_INLINE Rgba cdl(Pixel pixel, PrCdlParams p) {
    Rgba c = pixel.first;
    bool inverse = (pixel.variant & PR_CDL_INVERSE) != 0;
    if (inverse)
        c = cdlSaturate(cdlLimitColor(c, pixel.variant), p.saturation);
    c.r = cdlChannel(c.r, p.slope.r, p.offset.r, p.power.r, pixel.variant);
    c.g = cdlChannel(c.g, p.slope.g, p.offset.g, p.power.g, pixel.variant);
    c.b = cdlChannel(c.b, p.slope.b, p.offset.b, p.power.b, pixel.variant);
    if (!inverse)
        c = cdlSaturate(c, p.saturation);
    return cdlLimitColor(c, pixel.variant);
}
#endif
