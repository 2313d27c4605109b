/* Optical flow, on a grid of patches at one level of a pyramid.
 *
 * A level holds *quads*: each pixel has its own brightness and that of the pixels to its right, below it and
 * below right, so that one read gives all that a bilinear sample needs. A patch is 8 by 8 pixels of a level,
 * and there is one every 4 pixels. Its pixel of the grid holds its vector, its mismatch and its contrast. */
#pragma once

#include "vectors.h"

#define PR_PATCH_SHIFT 2
#define PR_PATCH_OVERHANG 2 /* beyond the 4 pixels under it */
#define PR_PATCH_GUESS_REACH 2
#define PR_PATCH_STEPS 6 /* the most that refine a vector */

/* Differences of brightness below the root of this may be grain. */
#define PR_FLOW_GRAIN 0.00003f

PR_STRUCT(PrPatchParams) {
    PrRect bounds;     /* of the level; what lies outside is not compared */
    float guess_scale; /* 2 for guesses from the level above, and 1 for those from this one */
    float limit;       /* of a vector, along each axis */
    int search;        /* how far around its best guess a patch that matches badly looks */
    float pull;        /* of its neighbours, against its own detail; 0 where they know nothing yet */
};

PR_STRUCT(PrCutParams) {
    int columns, rows; /* of the grid */
    int stride;
};

#ifdef PR_GATHER_CODE
PR_INLINE Rgba flowQuads(Gather g, PrNoParams p) {
    return rgba(readNear(g, 0, 0, 0).r, readNear(g, 0, 1, 0).r, readNear(g, 0, 0, 1).r,
                readNear(g, 0, 1, 1).r);
}

/* Sums over a patch: of 1, of the difference d between the frames, and of the first frame's slopes x and y.
 */
PR_STRUCT(PatchSums) {
    Real count, d, dd, x, y, xx, xy, yy, xd, yd;
};

/* Adds a pixel, from its quad and the one before it along both axes, if it `counts` as 1 and not as 0. */
PR_INLINE PatchSums addToSums(PatchSums s, Rgba own, Rgba before, Real difference, Real counts) {
    Real d = difference * counts, x = (own.g - before.b) * (0.5f * counts),
         y = (own.b - before.g) * (0.5f * counts);
    PatchSums more = {s.count + counts, s.d + d,      s.dd + d * d, s.x + x,      s.y + y,
                      s.xx + x * x,     s.xy + x * y, s.yy + y * y, s.xd + x * d, s.yd + y * d};
    return more;
}

PR_INLINE PatchSums addToPatch(PatchSums s, Gather g, int column, int row, Real seen, Real counts) {
    Rgba own = readScaled(g, 0, column - PR_PATCH_OVERHANG, row - PR_PATCH_OVERHANG);
    Rgba before = readScaled(g, 0, column - PR_PATCH_OVERHANG - 1, row - PR_PATCH_OVERHANG - 1);
    return addToSums(s, own, before, seen - own.r, counts);
}

/* Turns sums into means, about the patch's own mean: a change of light is then almost no mismatch. A patch
 * that has mostly left the picture says nothing. */
PR_INLINE PatchSums patchMeans(PatchSums s) {
    Real share = select(s.count >= 12.0f, 1.0f / greater(s.count, real(1.0f)), real(0.0f)),
         mean = 0.98f * share;
    PatchSums means = {s.count,
                       s.d,
                       (s.dd - s.d * s.d * mean) * share,
                       s.x,
                       s.y,
                       (s.xx - s.x * s.x * mean) * share,
                       (s.xy - s.x * s.y * mean) * share,
                       (s.yy - s.y * s.y * mean) * share,
                       (s.xd - s.x * s.d * mean) * share,
                       (s.yd - s.y * s.d * mean) * share};
    return means;
}

/* Compares the patch with the second frame at an offset, two rows at a time. */
PR_INLINE PatchSums comparePatch(Gather g, PrRect bounds, Xy v) {
    Real left = g.x * 4.0f - 4.0f, top = g.y * 4.0f - 4.0f, zero = real(0.0f);
    Real x = left + floor(v.x), y = top + floor(v.y), across = v.x - floor(v.x), down = v.y - floor(v.y);
    PatchSums s = {zero, zero, zero, zero, zero, zero, zero, zero, zero, zero};
    Real columns[8], above[8];
    PR_UNROLL
    for (int i = 0; i < 8; i++) {
        columns[i] = liesIn(left + (float)i, bounds.x0, bounds.x1 - 1) *
                     liesIn(left + v.x + (float)i, bounds.x0, bounds.x1 - 1);
        above[i] = zero;
    }
    for (int row = 0; row <= 8; row += 2) {
        Real upper[10], lower[10], rows[2];
        PR_UNROLL
        for (int i = 0; i < 10; i += 2) {
            Rgba quad = readAt(g, 1, x + (float)i, y + (float)row);
            upper[i] = quad.r;
            upper[i + 1] = quad.g;
            lower[i] = quad.b;
            lower[i + 1] = quad.a;
        }
        PR_UNROLL
        for (int j = 0; j < 2; j++)
            rows[j] = liesIn(top + (float)(row + j - 1), bounds.y0, bounds.y1 - 1) *
                      liesIn(top + v.y + (float)(row + j - 1), bounds.y0, bounds.y1 - 1);
        PR_UNROLL
        for (int i = 0; i < 8; i++) {
            Real first = upper[i] + (upper[i + 1] - upper[i]) * across;
            Real second = lower[i] + (lower[i + 1] - lower[i]) * across;
            if (row > 0)
                s = addToPatch(s, g, i, row - 1, above[i] + (first - above[i]) * down, columns[i] * rows[0]);
            if (row < 8)
                s = addToPatch(s, g, i, row, first + (second - first) * down, columns[i] * rows[1]);
            above[i] = second;
        }
    }
    return patchMeans(s);
}

/* The mean squared slope: what the mean squared difference comes to, about, for a vector that is a pixel off.
 */
PR_INLINE Real patchContrast(Gather g) {
    Real sum = real(0.0f);
    for (int i = 0; i < 16; i++) {
        Rgba quad = readScaled(g, 0, i % 4 * 2 - PR_PATCH_OVERHANG, i / 4 * 2 - PR_PATCH_OVERHANG);
        sum += squaredLength(xy(quad.a - quad.r, quad.g - quad.b));
    }
    return sum / 32.0f;
}

PR_STRUCT(PatchGuess) {
    Xy v;
    Real cost, mismatch; /* now, and where it came from */
};

/* Tries the guesses of this patch and of its neighbours, then no motion, and then, if all match badly, every
 * other pixel around the best. A later one must be clearly better, so that flat areas stay smooth. A guess
 * that leaves the picture cannot be checked, and is taken to match as it did where it came from. */
PR_INLINE PatchGuess bestGuess(Gather g, PrPatchParams p, Real contrast) {
    const int neighbours = 9;
    int side = 2 * p.search + 1, apart = p.guess_scale > 1.0f ? 1 : PR_PATCH_GUESS_REACH;
    PatchGuess best = {xyOf(readScaled(g, 2, 0, 0), p.guess_scale), real(1000.0f), real(0.0f)};
    Xy center = best.v;
    Mask lost = best.cost < 0.0f;
    for (int i = 0; i <= neighbours + side * side / 2; i++) {
        int place = (i + 4) % neighbours, cell = 2 * (i - neighbours) - 1;
        int step = place % 2 == 0 ? 1 : apart, right = cell % side - p.search, below = cell / side - p.search;
        Rgba guess = readScaled(g, 2, (place % 3 - 1) * step, (place / 3 - 1) * step);
        Xy v = xyOf(guess, i < neighbours ? p.guess_scale : 0.0f);
        Mask tries = squaredDistance(v, best.v) > (i == 0 ? -1.0f : 0.3f);
        if (i == neighbours + 1) {
            center = best.v;
            lost = best.cost > 0.3f * contrast + 3.0f * PR_FLOW_GRAIN;
            if (!anyPixel(lost))
                break;
        }
        if (i > neighbours) {
            v = xy(withinLimit(center.x + (float)right, p.limit),
                   withinLimit(center.y + (float)below, p.limit));
            tries = lost;
        }
        if (!anyPixel(tries))
            continue;
        PatchSums s = comparePatch(g, p.bounds, v);
        Real plain =
            select(s.count >= 24.0f, s.dd, i > neighbours ? real(1000.0f) : (0.1f + guess.b) * contrast);
        Real cost = i == 0 ? plain : plain * (i > neighbours ? 5.0f : 1.15f) + 0.1f * PR_FLOW_GRAIN;
        Mask wins = both(tries, cost < best.cost);
        best.v = selectXy(wins, v, best.v);
        best.mismatch = select(wins, guess.b, best.mismatch);
        best.cost = select(wins, i > neighbours ? cost : plain, best.cost);
    }
    return best;
}

/* The mean of the guesses around the patch that are like `v`, and in blue how much it is worth, up to 1. */
PR_INLINE Rgba likeGuesses(Gather g, PrPatchParams p, Xy v) {
    Real x = g.x / p.guess_scale, y = g.y / p.guess_scale;
    Real alike = real(0.0f);
    Rgba sum = rgba(real(0.0f), real(0.0f), real(1e-6f), real(0.0f));
    for (int row = -PR_PATCH_GUESS_REACH; row <= PR_PATCH_GUESS_REACH; row++) {
        for (int column = -PR_PATCH_GUESS_REACH; column <= PR_PATCH_GUESS_REACH; column++) {
            Rgba guess = readScaled(g, 2, column, row);
            Xy off = xy(guess.r * p.guess_scale - v.x, guess.g * p.guess_scale - v.y);
            Real near = greater(2.75f - abs(floor(x) + ((float)column + 0.5f) - x), real(0.0f)) *
                        greater(2.75f - abs(floor(y) + ((float)row + 0.5f) - y), real(0.0f));
            Real unlike = squaredLength(off) * 0.4f / p.guess_scale;
            Real weight = near / ((1.0f + unlike * unlike) * (1.0f + guess.b)) * (guess.a + 1e-7f) /
                          (guess.a + 0.3f * PR_FLOW_GRAIN);
            alike += near / (1.0f + unlike * unlike);
            sum = addScaled(sum, rgba(off.x, off.y, real(1.0f), real(0.0f)), weight);
        }
    }
    return rgba(v.x + sum.r / sum.b, v.y + sum.g / sum.b, alike / (alike + 10.0f), real(0.0f));
}

/* The part of a patch's difference that no small move would take away. */
PR_INLINE Real noiseOf(PatchSums s) {
    Real steady = 0.02f * (s.xx + s.yy) + 1e-9f, xx = s.xx + steady, yy = s.yy + steady;
    Real explained =
        (s.xd * s.xd * yy - 2.0f * s.xd * s.yd * s.xy + s.yd * s.yd * xx) / (xx * yy - s.xy * s.xy);
    return greater(s.dd - explained, real(0.0f));
}

/* The move, of at most a pixel, that makes the difference least while `pull` draws it towards another. */
PR_INLINE Xy stepOf(PatchSums s, Real pull, Xy towards) {
    Real steady = pull + 0.01f * (s.xx + s.yy), xx = s.xx + steady, yy = s.yy + steady,
         area = xx * yy - s.xy * s.xy;
    Real x = pull * towards.x - s.xd, y = pull * towards.y - s.yd;
    return xy(withinLimit((x * yy - y * s.xy) / area, 1.0f), withinLimit((y * xx - x * s.xy) / area, 1.0f));
}

/* The inputs are the two frames' quads, and a grid of guesses. The best guess is refined by Lucas and
 * Kanade's method, and drawn towards its neighbours the more, the less the patch's own detail stands out from
 * noise. */
PR_INLINE Rgba flowPatches(Gather g, PrPatchParams p) {
    Real contrast = patchContrast(g);
    PatchGuess guess = bestGuess(g, p, contrast);
    Rgba around = likeGuesses(g, p, guess.v);
    Xy v = guess.v;
    Real mismatch = guess.mismatch;
    Mask moving = mismatch >= 0.0f;
    for (int step = 0; step < PR_PATCH_STEPS && anyPixel(moving); step++) {
        PatchSums s = comparePatch(g, p.bounds, v);
        Xy change =
            stepOf(s, p.pull * (noiseOf(s) + 1e-7f) * around.b + 1e-9f, xy(around.r - v.x, around.g - v.y));
        v = selectXy(moving, xy(withinLimit(v.x + change.x, p.limit), withinLimit(v.y + change.y, p.limit)),
                     v);
        mismatch = select(both(moving, s.count >= 24.0f), abs(s.dd) / (contrast + PR_FLOW_GRAIN), mismatch);
        moving = both(moving, squaredLength(change) > 0.0009f);
    }
    return rgba(v.x, v.y, mismatch, contrast);
}

/* One pixel, from the grids of both directions: red is 1 if the frames lie across a cut, and else 0. They do
 * if few of the patches with any detail match, and lead back to where they came from. */
PR_INLINE Rgba findCut(Gather g, PrCutParams p) {
    Real matched = real(0.01f), all = real(0.01f);
    for (int row = 0; row < p.rows; row += p.stride) {
        for (int column = 0; column < p.columns; column += p.stride) {
            Real x = real((float)column + 0.5f), y = real((float)row + 0.5f);
            Rgba there = readAt(g, 0, x, y), back = readAt(g, 1, x + there.r * 0.25f, y + there.g * 0.25f);
            Real detail = there.a + there.b * (there.a + PR_FLOW_GRAIN);
            Real weight = detail * detail / (detail * detail + 36.0f * PR_FLOW_GRAIN * PR_FLOW_GRAIN);
            Mask returns = squaredDistance(xyOf(there, 1.0f), xyOf(back, -1.0f)) < 0.25f;
            matched += select(both(returns, greater(there.b, back.b) < 0.4f), weight, real(0.0f));
            all += weight;
        }
    }
    return rgba(select(matched < 0.15f * all, real(1.0f), real(0.0f)), matched / all, real(0.0f), real(0.0f));
}
#endif
