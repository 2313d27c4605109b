/* Optical flow, from the grid of patches to every pixel. A *flow* has a vector, in pixels of the full
 * picture, and in blue a doubt from 0 to 1. It may be smaller than the picture, by a power of two. */
#pragma once

#include "flow_patches.h"

#define PR_POLISH_REACH 3

PR_STRUCT(PrDenseParams) {
    PrRect bounds; /* of the level */
    float scale;   /* pixels of the picture in one of the level */
};

PR_STRUCT(PrBothWaysParams) {
    float scale;
    int has_next, has_previous;
};

#ifdef PR_GATHER_CODE
/* The differences between 3 by 3 pixels of the two frames: their mean size in red, their variance in green,
 * and the middle one in blue. */
PR_INLINE Rgba compareAround(Gather g, Xy v) {
    Real x = g.x - 1.0f + floor(v.x), y = g.y - 1.0f + floor(v.y), across = v.x - floor(v.x),
         down = v.y - floor(v.y);
    Real seen[16], size = real(0.0f), sum = size, squares = size, middle = size;
    PR_UNROLL
    for (int i = 0; i < 4; i++) {
        int column = i % 2 * 2, row = i / 2 * 2;
        Rgba quad = readAt(g, 1, x + (float)column, y + (float)row);
        seen[4 * row + column] = quad.r;
        seen[4 * row + column + 1] = quad.g;
        seen[4 * row + column + 4] = quad.b;
        seen[4 * row + column + 5] = quad.a;
    }
    PR_UNROLL
    for (int i = 0; i < 9; i++) {
        int at = i / 3 * 4 + i % 3;
        Real upper = seen[at] + (seen[at + 1] - seen[at]) * across;
        Real lower = seen[at + 4] + (seen[at + 5] - seen[at + 4]) * across;
        Real d = upper + (lower - upper) * down - readNear(g, 0, i % 3 - 1, i / 3 - 1).r;
        size += abs(d) * (i == 4 ? 3.0f : 1.0f);
        middle = i == 4 ? d : middle;
        sum += d;
        squares += d * d;
    }
    return rgba(size / 11.0f, squares / 9.0f - sum * sum * (0.95f / 81.0f), middle, real(0.0f));
}

/* The weight of the cell at an offset of -1, 0 or 1, for a place in the middle one: a quadratic B-spline. */
PR_INLINE Real splineWeight(Real place, int offset) {
    Real from_middle = place - floor(place) - 0.5f, side = 0.5f + from_middle * (float)offset;
    return offset == 0 ? 0.75f - from_middle * from_middle : 0.5f * side * side;
}

/* Where patches disagree, as along the edge of something that moves, each counts by how well it fits here. */
PR_INLINE Xy fittestPatches(Gather g, PrDenseParams p) {
    Rgba sum = allChannels(real(0.0f));
    for (int i = 0; i < 13; i++) {
        int column = i < 9    ? i % 3 - 1
                     : i < 11 ? 4 * i - 38
                              : 0,
            row = i < 9    ? i / 3 - 1
                  : i < 11 ? 0
                           : 4 * i - 46;
        Xy v = xyOf(readScaled(g, 2, column, row), 1.0f);
        Real away = squaredLength(xy(floor(g.x * 0.25f) + ((float)column + 0.5f) - g.x * 0.25f,
                                     floor(g.y * 0.25f) + ((float)row + 0.5f) - g.y * 0.25f));
        Real miss =
            select(liesInRect(g.x + v.x, g.y + v.y, p.bounds) > 0.0f, compareAround(g, v).r, real(0.01f));
        Real fit = 0.01f / (miss + 0.002f), sharp = fit * fit;
        sum = addScaled(sum, rgba(v.x, v.y, real(1.0f), real(0.0f)), sharp * sharp * sharp / (0.5f + away));
    }
    return xy(sum.r / sum.b, sum.g / sum.b);
}

/* From 0 to 1, for a squared difference over a contrast. */
PR_INLINE Real doubtOf(Real mismatch) {
    return mismatch * mismatch / (mismatch * mismatch + 0.25f);
}

/* The inputs are the two frames' quads, and the grid. Gives the vector in pixels of the level, the doubt, and
 * in alpha the difference that is left between the frames. */
PR_INLINE Rgba flowPixels(Gather g, PrDenseParams p) {
    Xy middle = xyOf(readScaled(g, 2, 0, 0), 1.0f);
    Rgba mean = allChannels(real(0.0f));
    Real discord = real(0.0f), contrast = real(0.0f);
    PR_UNROLL
    for (int i = 0; i < 9; i++) {
        Rgba patch = readScaled(g, 2, i % 3 - 1, i / 3 - 1), quad = readNear(g, 0, i % 3 - 1, i / 3 - 1);
        mean = addScaled(mean, patch,
                         splineWeight(g.x * 0.25f, i % 3 - 1) * splineWeight(g.y * 0.25f, i / 3 - 1));
        discord = greater(discord, squaredDistance(xyOf(patch, 1.0f), middle));
        contrast += squaredLength(xy(quad.a - quad.r, quad.g - quad.b)) / 18.0f;
    }
    Xy v = xyOf(mean, 1.0f);
    if (anyPixel(discord > 1.5f))
        v = selectXy(discord > 1.5f, fittestPatches(g, p), v);
    Rgba left = compareAround(g, v);
    Mask seen = liesInRect(g.x + v.x, g.y + v.y, p.bounds) > 0.0f;
    return rgba(v.x, v.y, select(seen, doubtOf(left.g / (contrast + 2.0f * PR_FLOW_GRAIN)), real(0.3f)),
                select(seen, left.b, real(0.0f)));
}

/* A patch moves as a whole, so it is a little off wherever the picture turns or stretches. One more step of
 * Lucas and Kanade's, on the differences that flowPixels left around each pixel, takes that out; the more the
 * patches differ, the more it counts against noise. The inputs are the first frame's quads, that result, and
 * the grid. A pixel is also doubted if none of its patches matched. */
PR_INLINE Rgba polishedFlow(Gather g, PrDenseParams p) {
    Rgba own = readNear(g, 1, 0, 0);
    Real zero = real(0.0f), mismatch = real(1000.0f), stretch = real(1e-6f);
    PatchSums s = {zero, zero, zero, zero, zero, zero, zero, zero, zero, zero};
    for (int row = -PR_POLISH_REACH; row <= PR_POLISH_REACH; row++) {
        PR_UNROLL
        for (int column = -PR_POLISH_REACH; column <= PR_POLISH_REACH; column++) {
            Rgba flow = readNear(g, 1, column, row);
            Mask counts = both(flow.a != 0.0f, squaredDistance(xyOf(flow, 1.0f), xyOf(own, 1.0f)) < 1.0f);
            s = addToSums(s, readNear(g, 0, column, row), readNear(g, 0, column - 1, row - 1), flow.a,
                          select(counts, real(1.0f), zero));
        }
    }
    s = patchMeans(s);
    PR_UNROLL
    for (int i = 0; i < 9; i++) {
        Rgba patch = readScaled(g, 2, i % 3 - 1, i / 3 - 1);
        Real apart = squaredDistance(xyOf(patch, 1.0f), xyOf(own, 1.0f));
        mismatch = lesser(mismatch, patch.b);
        stretch += select(apart < 2.0f, apart / 9.0f, zero);
    }
    Xy change = stepOf(s, (noiseOf(s) + 1e-7f) / stretch, xy(zero, zero));
    return rgba((own.r + change.x) * p.scale, (own.g + change.y) * p.scale,
                greater(own.b, doubtOf(3.0f * mismatch)), zero);
}

/* A flow at the picture's own pixel. Vectors that differ much are not mixed: their mean belongs to nothing.
 */
PR_INLINE Rgba enlargedFlow(Gather g, int input, float scale) {
    Rgba nearest = readScaled(g, input, 0, 0), sum = allChannels(real(0.0f));
    Real x = g.x / scale, y = g.y / scale;
    Real across = x - floor(x) - 0.5f, down = y - floor(y) - 0.5f;
    Rgba beside = selectPixel(across < 0.0f, readScaled(g, input, -1, 0), readScaled(g, input, 1, 0));
    Rgba below = selectPixel(down < 0.0f, readScaled(g, input, 0, -1), readScaled(g, input, 0, 1));
    across = select(squaredDistance(xyOf(beside, 1.0f), xyOf(nearest, 1.0f)) < 4.0f, abs(across), real(0.0f));
    down = select(squaredDistance(xyOf(below, 1.0f), xyOf(nearest, 1.0f)) < 4.0f, abs(down), real(0.0f));
    return addScaled(addScaled(addScaled(sum, beside, across), below, down), nearest, 1.0f - across - down);
}

/* The flows to the next frame and to the previous one, side by side. What one of those frames does not show,
 * because it is hidden there or lies across a cut, is taken to move steadily. */
PR_INLINE Rgba flowBothWays(Gather g, PrBothWaysParams p) {
    Rgba next = enlargedFlow(g, 0, p.scale), previous = enlargedFlow(g, 1, p.scale);
    Real next_doubt = p.has_next != 0 ? next.b : real(2.0f);
    Real previous_doubt = p.has_previous != 0 ? previous.b : real(2.0f);
    Xy forward = selectXy(next_doubt > previous_doubt + 0.6f, xyOf(previous, -1.0f), xyOf(next, 1.0f));
    Xy backward = selectXy(previous_doubt > next_doubt + 0.6f, xyOf(next, -1.0f), xyOf(previous, 1.0f));
    return rgba(forward.x, forward.y, backward.x, backward.y);
}
#endif
