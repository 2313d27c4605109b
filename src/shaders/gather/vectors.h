/* What the gathers that deal in motion share. A picture of vectors has them in red and green. */
#pragma once

#include "../pixel/places.h"
#include "common.h"

#ifdef PR_GATHER_CODE
PR_INLINE Xy xyOf(Rgba c, float scale) {
    return xy(c.r * scale, c.g * scale);
}

PR_INLINE Xy selectXy(Mask mask, Xy a, Xy b) {
    return xy(select(mask, a.x, b.x), select(mask, a.y, b.y));
}

PR_INLINE Real squaredLength(Xy v) {
    return v.x * v.x + v.y * v.y;
}

PR_INLINE Real squaredDistance(Xy a, Xy b) {
    return squaredLength(xy(a.x - b.x, a.y - b.y));
}

PR_INLINE Real withinLimit(Real x, float limit) {
    return lesser(greater(x, real(-limit)), real(limit));
}

/* 1 where a place lies from `low` to `high`, and else 0. */
PR_INLINE Real liesIn(Real place, int low, int high) {
    return select(both(place >= (float)low, place <= (float)high), real(1.0f), real(0.0f));
}

PR_INLINE Real liesInRect(Real x, Real y, PrRect rect) {
    return liesIn(x, rect.x0, rect.x1) * liesIn(y, rect.y0, rect.y1);
}

/* The pixel at a multiple of a vector from the gather's own. */
PR_INLINE Rgba readAlong(Gather g, int input, Xy v, Real times) {
    return readAt(g, input, g.x + v.x * times, g.y + v.y * times);
}
#endif
