/* Maps for a resampling: each pixel gets, in red and green, the place to fetch it from. NaN is no place. */
#pragma once

#include "../shared.h"

/* The offset is scale * value + bias, cut to `reach` along each axis. */
PR_STRUCT(PrDisplaceParams) {
    float scale_x, scale_y, bias_x, bias_y;
    float reach;
    int absolute; /* that sum is the place itself */
};

/* What a lens does along one axis. `p_own` and `p_other` are its tangential terms. */
PR_STRUCT(PrLensAxis) {
    float k1, k2, k3, a22, a24, a44, p_own, p_other;
};

/* A lens works on positions from its centre, in units that are `unit_x` by `unit_y` pixels. */
PR_STRUCT(PrLensParams) {
    PrLensAxis x, y;
    float center_x, center_y, unit_x, unit_y;
    float reach_x, reach_y; /* a place that is farther from its pixel than this is no place */
    int inverse;
};

/* The display window that an ST map spans. */
PR_STRUCT(PrStMapParams) {
    float width, height;
};

/* Where a lens takes a point, along one axis. `r2` is x * x + y * y, and `d2` is x * x - y * y. It is a macro
 * because the host needs it too, in double precision, for windows. */
#define PR_LENS_ALONG(axis, along, across, r2, d2)                                                           \
    ((along) * (1.0f + (r2) * ((axis).k1 + (r2) * ((axis).k2 + (r2) * (axis).k3)) +                          \
                (d2) * ((axis).a22 + (r2) * (axis).a24) + (axis).a44 * (2.0f * (d2) * (d2) - (r2) * (r2))) + \
     (axis).p_own * ((r2) + 2.0f * (along) * (along)) + 2.0f * (axis).p_other * (along) * (across))

/* The inverse of a lens is found by Newton's method, with slopes taken over a short distance. */
#define PR_LENS_ROUNDS 12
#define PR_LENS_NUDGE 0.001f
#define PR_LENS_TOLERANCE 0.0001f

#ifdef PR_PIXEL_CODE
PR_STRUCT(Xy) {
    Real x, y;
};

PR_INLINE Xy xy(Real x, Real y) {
    Xy made = {x, y};
    return made;
}

PR_INLINE Rgba placeIf(Mask exists, Real x, Real y) {
    return rgba(select(exists, x, real(NOT_A_NUMBER)), select(exists, y, real(NOT_A_NUMBER)), real(0.0f),
                real(1.0f));
}

/* An offset that is not finite is none, and such a place is no place. */
PR_INLINE Rgba displaced(Pixel pixel, PrDisplaceParams p) {
    Real x = pixel.first.r * p.scale_x + p.bias_x, y = pixel.first.g * p.scale_y + p.bias_y;
    Mask finite = both(isFinite(x), isFinite(y));
    if (p.absolute != 0)
        return placeIf(finite, min(max(x, pixel.x - p.reach), pixel.x + p.reach),
                       min(max(y, pixel.y - p.reach), pixel.y + p.reach));
    x = select(finite, atMost(atLeast(x, -p.reach), p.reach), real(0.0f));
    y = select(finite, atMost(atLeast(y, -p.reach), p.reach), real(0.0f));
    return rgba(pixel.x + x, pixel.y + y, real(0.0f), real(1.0f));
}

PR_INLINE Xy throughLens(PrLensParams p, Real x, Real y) {
    Real r2 = x * x + y * y, d2 = x * x - y * y;
    return xy(PR_LENS_ALONG(p.x, x, y, r2, d2), PR_LENS_ALONG(p.y, y, x, r2, d2));
}

/* Where a lens takes a point, and how that changes along x and y. */
PR_STRUCT(LensSlopes) {
    Xy to, by_x, by_y;
    Real area;
};

PR_INLINE LensSlopes lensSlopes(PrLensParams p, Xy at) {
    Xy to = throughLens(p, at.x, at.y);
    Xy right = throughLens(p, at.x + PR_LENS_NUDGE, at.y), down = throughLens(p, at.x, at.y + PR_LENS_NUDGE);
    Xy by_x = xy((right.x - to.x) * (1.0f / PR_LENS_NUDGE), (right.y - to.y) * (1.0f / PR_LENS_NUDGE));
    Xy by_y = xy((down.x - to.x) * (1.0f / PR_LENS_NUDGE), (down.y - to.y) * (1.0f / PR_LENS_NUDGE));
    LensSlopes slopes = {to, by_x, by_y, by_x.x * by_y.y - by_x.y * by_y.x};
    return slopes;
}

/* Far enough out, the formula folds back on itself and would show a mirrored ghost. There is no place there.
 */
PR_INLINE Rgba lens(Pixel pixel, PrLensParams p) {
    Xy own = xy((pixel.x - p.center_x) / p.unit_x, (pixel.y - p.center_y) / p.unit_y), at = own;
    LensSlopes s = lensSlopes(p, at);
    Xy found = s.to;
    Real miss = real(0.0f);
    for (int round = 0; round < (p.inverse != 0 ? PR_LENS_ROUNDS : 0); round++) {
        Real x = (own.x - s.to.x) / s.area, y = (own.y - s.to.y) / s.area;
        at = xy(at.x + x * s.by_y.y - y * s.by_y.x, at.y + y * s.by_x.x - x * s.by_x.y);
        s = lensSlopes(p, at);
        found = at;
        miss = abs(own.x - s.to.x) + abs(own.y - s.to.y);
    }
    Real x = (found.x - own.x) * p.unit_x, y = (found.y - own.y) * p.unit_y;
    Mask unfolded = both(both(s.area > 0.0f, s.by_x.x > 0.0f), miss < PR_LENS_TOLERANCE);
    return placeIf(both(unfolded, both(abs(x) <= p.reach_x, abs(y) <= p.reach_y)), pixel.x + x, pixel.y + y);
}

/* Green runs up. No place becomes one far outside the picture, since other programs may not take a NaN. */
PR_INLINE Rgba stMapOf(Pixel pixel, PrStMapParams p) {
    Rgba place = pixel.first;
    Mask exists = isFinite(place.r);
    return rgba(select(exists, place.r / p.width, real(-10.0f)),
                select(exists, 1.0f - place.g / p.height, real(-10.0f)), real(0.0f), real(1.0f));
}
#endif
