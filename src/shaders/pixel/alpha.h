/* Multiplying by alpha, and undoing it. */
#pragma once

#include "../shared.h"

#ifdef PR_PIXEL_CODE
PR_INLINE Rgba premult(Pixel pixel, PrNoParams params) {
    Rgba c = pixel.first;
    return rgba(c.r * c.a, c.g * c.a, c.b * c.a, c.a);
}

/* A pixel without alpha stays as it is. */
PR_INLINE Rgba unpremult(Pixel pixel, PrNoParams params) {
    Rgba c = pixel.first;
    Real alpha = select(c.a == 0.0f, real(1.0f), c.a);
    return rgba(c.r / alpha, c.g / alpha, c.b / alpha, c.a);
}

/* Ends a colour change f on unpremultiplied pixels. The inputs are f(unpremult(x)), x and f(0). Where x
 * has no alpha the result is f(x) - f(0), so that glows survive and empty stays empty. */
PR_INLINE Rgba repremult(Pixel pixel, PrNoParams params) {
    Rgba c = pixel.first, black = pixel.third;
    Mask clear = pixel.second.a == 0.0f;
    return rgba(select(clear, c.r - black.r, c.r * c.a), select(clear, c.g - black.g, c.g * c.a),
                select(clear, c.b - black.b, c.b * c.a), select(clear, c.a - black.a, c.a));
}
#endif
