/* Motion blur from vectors. At each moment of the shutter, a pixel finds what is passing over it. */
#pragma once

#include "vectors.h"

PR_STRUCT(PrStreakParams) {
    int has_depth;
};

PR_STRUCT(PrVectorBlurParams) {
    float first; /* the shutter opens at this multiple of a streak, and closes one streak later */
    int samples;
};

#ifdef PR_GATHER_CODE
/* From vectors and depths: the streak, 1, and in alpha a number that is less for what is in front. A pixel on
 * an edge holds some of both sides, so it goes with the neighbour in front. Without depths, that is the
 * faster. */
PR_INLINE Rgba streaks(Gather g, PrStreakParams p) {
    Xy own = xyOf(readNear(g, 0, 0, 0), 1.0f);
    Rgba front = rgba(own.x, own.y, real(1.0f), real(3e38f));
    PR_UNROLL
    for (int i = 4; i < 13; i++) {
        Xy v = xyOf(readNear(g, 0, i % 3 - 1, i % 9 / 3 - 1), 1.0f);
        Real depth = readNear(g, 1, i % 3 - 1, i % 9 / 3 - 1).r;
        depth = p.has_depth != 0
                    ? select(both(isFinite(depth), depth > 0.0f), lesser(depth, real(1e38f)), real(1e38f))
                    : -squaredLength(v);
        Mask takes = both(squaredDistance(v, own) > (i == 4 ? -1.0f : 1.0f), depth < front.a);
        front = selectPixel(takes, rgba(v.x, v.y, real(1.0f), depth), front);
    }
    return front;
}

/* Looks back along a guess for something that is at the pixel at that time. Gives its streak, in blue whether
 * it is there, and its depth. */
PR_INLINE Rgba arriving(Gather g, Rgba met, Real time) {
    Rgba source = readAlong(g, 1, xyOf(met, 1.0f), -time);
    Mask arrives = squaredDistance(xyOf(source, 1.0f), xyOf(met, 1.0f)) * time * time < 0.5f;
    return rgba(met.r, met.g, select(arrives, real(1.0f), real(0.0f)), source.a);
}

/* The streak along which the pixel is fetched at that time. If nothing arrives, something has been uncovered
 * that the picture does not show, and the nearest of what lies behind stands in for it. */
PR_INLINE Xy streakAt(Gather g, Rgba own, Xy fastest, Real time) {
    Rgba met = readAlong(g, 1, xyOf(own, 1.0f), -time);
    Rgba slow = arriving(g, met, time), fast = arriving(g, readAlong(g, 1, fastest, -time), time);
    Xy uncovered = selectXy(met.a < own.a, xyOf(own, -1.0f), xyOf(own, 1.0f));
    Mask covers = both(fast.b > 0.0f, either(slow.b == 0.0f, fast.a < slow.a));
    return selectXy(covers, xyOf(fast, 1.0f), selectXy(slow.b > 0.0f, xyOf(slow, 1.0f), uncovered));
}

/* The inputs are the picture, its streaks and their cells. A sample is taken for each pixel of the longest.
 */
PR_INLINE Rgba vectorBlur(Gather g, PrVectorBlurParams p) {
    Rgba own = readAt(g, 1, g.x, g.y), cell = readScaled(g, 2, 0, 0), sum = allChannels(real(0.0f));
    Xy v = xyOf(own, 1.0f), fastest = xyOf(cell, 1.0f);
    Mask varied = greater(squaredDistance(v, fastest), squaredDistance(v, xy(cell.b, cell.a))) > 0.25f;
    Real length = sqrt(greater(squaredLength(v), select(varied, squaredLength(fastest), real(0.0f))));
    Real count = select(length > 0.01f, lesser(floor(length + 1.9f), real((float)p.samples)), real(0.0f));
    Mask stays = count >= 0.0f;
    for (int i = 0; anyPixel(count > (float)i); i++) {
        Real time = p.first + ((float)i + 0.5f) / greater(count, real(1.0f));
        Xy streak = v;
        if (anyPixel(varied))
            streak = selectXy(varied, streakAt(g, own, fastest, time), v);
        Rgba seen = sampleAt(g, 0, g.x - streak.x * time, g.y - streak.y * time);
        sum = selectPixel(count > (float)i, addScaled(sum, seen, real(1.0f)), sum);
        stays = both(stays, either(count <= (float)i, squaredLength(streak) == 0.0f));
    }
    return selectPixel(stays, readAt(g, 0, g.x, g.y), scaled(sum, 1.0f / greater(count, real(1.0f))));
}
#endif
