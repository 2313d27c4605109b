/* Finds, for each pixel of a picture between two frames, the vector that passes through it and which of the
 * frames show it. */
#pragma once

#include "flow_pixels.h"

PR_STRUCT(PrTrustParams) {
    float scale; /* of the flows */
};

PR_STRUCT(PrInBetweenParams) {
    PrRect bounds;
    float time; /* 0 at the first frame, and 1 at the second */
};

#ifdef PR_GATHER_CODE
/* From 0 for vectors that are the same, towards 1. Fast ones may differ more. */
PR_INLINE Real unlikeness(Xy a, Xy b) {
    Real apart = squaredDistance(a, b) / (1.0f + 0.01f * squaredLength(a));
    return apart * apart / (apart * apart + 1.0f);
}

/* From a frame's flow, the other frame's, and the first one's brightness: the vector, in blue the trust that
 * it matches and leads back, and the brightness in alpha. What the other frame hides has no trust. */
PR_INLINE Rgba trustedFlow(Gather g, PrTrustParams p) {
    Rgba there = enlargedFlow(g, 0, p.scale);
    Rgba back = readAt(g, 1, (g.x + there.r) / p.scale, (g.y + there.g) / p.scale);
    Real trust = (1.0f - there.b) * (1.0f - unlikeness(xyOf(there, 1.0f), xyOf(back, -1.0f)));
    return rgba(there.r, there.g, trust, readNear(g, 2, 0, 0).r);
}

/* A guess, corrected by the vectors that are found where it leads, as far as those are like it. */
PR_INLINE Xy settled(Gather g, float time, Xy v) {
    Rgba first = readAlong(g, 0, v, real(-time)), second = readAlong(g, 1, v, real(1.0f - time));
    Real room = 4.0f + 0.04f * squaredLength(v);
    Real a =
        select(squaredDistance(xyOf(first, 1.0f), v) < room, (first.b + 0.01f) * (1.0f - time), real(0.0f));
    Real b = select(squaredDistance(xyOf(second, -1.0f), v) < room, (second.b + 0.01f) * time, real(0.0f));
    Real share = 1.0f / (a + b + 1e-5f);
    return xy(v.x + ((first.r - v.x) * a - (second.r + v.x) * b) * share,
              v.y + ((first.g - v.y) * a - (second.g + v.y) * b) * share);
}

/* Nine places around a pixel: its own, its neighbours along the axes, and four farther out between those. */
PR_INLINE float aroundX(int i) {
    return i == 1 ? -1.0f : i == 2 ? 1.0f : i < 5 ? 0.0f : i % 2 == 0 ? -2.0f : 2.0f;
}

PR_INLINE float aroundY(int i) {
    return i == 3 ? -1.0f : i == 4 ? 1.0f : i < 5 ? 0.0f : i < 7 ? -2.0f : 2.0f;
}

/* Looks at both ends of a vector. Red is how much their brightness differs, and green how much more of
 * something that moves otherwise lies at the first end than at the second. Both are at most 1. */
PR_INLINE Rgba compareEnds(Gather g, float time, Xy v) {
    Real difference = real(0.0f), others = real(0.0f);
    for (int i = 0; i < 9; i++) {
        Real x = g.x + aroundX(i) - v.x * time, y = g.y + aroundY(i) - v.y * time;
        Rgba first = readAt(g, 0, x, y), second = readAt(g, 1, x + v.x, y + v.y);
        Real d = i < 5 ? abs(sampleAt(g, 0, x, y).a - sampleAt(g, 1, x + v.x, y + v.y).a)
                       : abs(first.a - second.a);
        difference += d / (d + 0.015f) * (i == 0 ? 0.28f : i < 5 ? 0.13f : 0.05f);
        others += (0.2f + 0.8f * first.b) * unlikeness(v, xyOf(first, 1.0f)) -
                  (0.2f + 0.8f * second.b) * unlikeness(v, xyOf(second, -1.0f));
    }
    return rgba(difference, others / 9.0f, real(0.0f), real(0.0f));
}

/* The vector, the second frame's share, and in alpha the cost. A pixel is seen in both frames, or else it is
 * one that something hides in one of them, and that has no trust in the other. Two frames cannot tell which
 * of two things is in front, so the faster is taken to be. `speed` is from 0 to 1. */
PR_INLINE Rgba judged(Gather g, float time, Xy v, Real speed) {
    Rgba first = readAlong(g, 0, v, real(-time)), second = readAlong(g, 1, v, real(1.0f - time));
    Rgba ends = compareEnds(g, time, v);
    Real a = unlikeness(v, xyOf(first, 1.0f)), b = unlikeness(v, xyOf(second, -1.0f));
    Real agreed = first.b * second.b * (1.0f - a) * (1.0f - b);
    Real in_both = (2.0f - 1.3f * agreed) * ends.r + 0.2f * (a + b) - 0.05f * speed;
    Real in_one =
        0.85f + 0.5f * speed + select(ends.g > 0.0f, 0.5f * second.b + 0.1f * b, 0.5f * first.b + 0.1f * a);
    Real hidden = select(in_one < in_both, real(1.0f), unit(8.0f * abs(ends.g) - 0.4f));
    return rgba(v.x, v.y, time + (select(ends.g > 0.0f, real(1.0f), real(0.0f)) - time) * hidden,
                lesser(in_both, in_one));
}

/* The inputs are the trusted flows of the two frames, and the first one's cells. Gives the vector, and in
 * blue the second frame's share, and in alpha the cost. */
PR_INLINE Rgba inBetween(Gather g, PrInBetweenParams p) {
    Rgba first = readAt(g, 0, g.x, g.y), second = readAt(g, 1, g.x, g.y), cell = readScaled(g, 2, 0, 0);
    Xy own = selectXy(first.b >= second.b, xyOf(first, 1.0f), xyOf(second, -1.0f));
    Xy other = selectXy(first.b >= second.b, xyOf(second, -1.0f), xyOf(first, 1.0f));
    Xy fastest = xy(cell.r, cell.g), slowest = xy(cell.b, cell.a), v = settled(g, p.time, own);
    Mask contested =
        greater(unlikeness(own, other), greater(unlikeness(own, fastest), unlikeness(own, slowest))) > 0.8f;
    Rgba best = rgba(v.x, v.y, real(p.time), real(1000.0f));
    for (int i = 0; i < 4 && anyPixel(contested); i++) {
        Xy guess = settled(g, p.time, i == 0 ? own : i == 1 ? slowest : i == 2 ? fastest : other);
        Mask tries = both(contested, squaredDistance(guess, xyOf(best, 1.0f)) > (i == 0 ? -1.0f : 0.01f));
        if (!anyPixel(tries))
            continue;
        Rgba tried = judged(g, p.time, guess,
                            lesser(sqrt(squaredLength(guess) / (squaredLength(fastest) + 1.0f)), real(1.0f)));
        Real trust = i == 0 ? greater(first.b, second.b) : i == 3 ? lesser(first.b, second.b) : real(1.0f);
        tried.a += 0.4f * (1.0f - trust);
        best = selectPixel(both(tries, tried.a < best.a), tried, best);
    }
    Real in_first = liesInRect(g.x - best.r * p.time, g.y - best.g * p.time, p.bounds);
    Real in_second = liesInRect(g.x + best.r * (1.0f - p.time), g.y + best.g * (1.0f - p.time), p.bounds);
    return rgba(best.r, best.g, select(in_first == in_second, best.b, in_second),
                select(contested, best.a, real(0.0f)));
}

/* The 13 pixels that are at most two steps away. */
PR_INLINE Rgba pathNear(Gather g, int i) {
    return readNear(g, 0,
                    i < 9    ? i % 3 - 1
                    : i < 11 ? 4 * i - 38
                             : 0,
                    i < 9    ? i / 3 - 1
                    : i < 11 ? 0
                             : 4 * i - 46);
}

/* Takes the specks out of what inBetween gave: a pixel that matched badly follows the neighbour that is most
 * like all the others. If the one pixel of the second input says that there is a cut, nothing moves, and the
 * nearer frame has it all. */
PR_INLINE Rgba tidyPaths(Gather g, PrInBetweenParams p) {
    Rgba best = readNear(g, 0, 0, 0);
    Mask doubtful = best.a > 0.3f;
    Real least = real(3e38f);
    for (int i = 0; i < 13 && anyPixel(doubtful); i++) {
        Rgba path = pathNear(g, (i + 4) % 13);
        Real apart = real(0.0f);
        for (int j = 0; j < 13; j++) {
            Rgba other = pathNear(g, j);
            apart +=
                lesser(abs(path.r - other.r) + abs(path.g - other.g), real(3.0f)) + abs(path.b - other.b);
        }
        best = selectPixel(both(doubtful, apart < least), path, best);
        least = lesser(least, apart);
    }
    Rgba nearer = rgba(real(0.0f), real(0.0f), real(p.time < 0.5f ? 0.0f : 1.0f), real(0.0f));
    return selectPixel(readNear(g, 1, 0, 0).r > 0.5f, nearer, best);
}
#endif
