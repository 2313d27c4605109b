/* How noise grows with light, and carrying what gather/denoise.h takes out of a small copy to the picture. */
#pragma once

#include "../shared.h"

PR_STRUCT(PrDenoiseParams) {
    PrColor variance; /* of the noise at mid grey */
    float power;      /* of the light, with which the variance grows */
};

#ifdef PR_PIXEL_CODE
/* It is 1 at mid grey, and stops falling at a tenth of that. */
PR_INLINE Real noiseGrowth(Real light, float power) {
    return pow(max(light / 0.18f, 0.1f), real(power));
}

/* The change from the second input to the first, as it would be at mid grey. So when it is enlarged, the
 * strong noise of a highlight does not run into the dark pixels beside it. */
PR_INLINE Rgba changeAtGrey(Pixel pixel, PrDenoiseParams p) {
    Rgba to = pixel.first, from = pixel.second;
    float power = p.power * 0.5f;
    return rgba((to.r - from.r) / noiseGrowth(from.r, power), (to.g - from.g) / noiseGrowth(from.g, power),
                (to.b - from.b) / noiseGrowth(from.b, power), real(0.0f));
}

PR_INLINE Rgba addChangeAtGrey(Pixel pixel, PrDenoiseParams p) {
    Rgba c = pixel.first, change = pixel.second;
    float power = p.power * 0.5f;
    return rgba(c.r + change.r * noiseGrowth(c.r, power), c.g + change.g * noiseGrowth(c.g, power),
                c.b + change.b * noiseGrowth(c.b, power), c.a);
}
#endif
