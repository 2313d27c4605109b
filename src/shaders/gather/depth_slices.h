/* Blurs one slice of pixel/depth_slices.h.
 *
 * Each pixel of the slice spreads over its own circle, except over a nearer pixel, where it reaches no
 * further than that pixel's circle does. So a sharp edge gets no halo. What nearer slices hide is left out of
 * every mean, as if its surroundings went on behind them.
 *
 * The map holds a pixel's share in the slice, its circle, its share behind the slice, and how far it has to
 * look. That distance is negative where nothing nearby lies behind the slice. */
#pragma once

#include "common.h"

/* How far to look is settled for square blocks of 2^shift pixels a side. */
#define PR_SLICE_BLOCK_SHIFT 3
#define PR_SLICE_BLOCK 8

/* The table lists the taps from the centre outwards. These are the floats of one. */
#define PR_TAP_X 0
#define PR_TAP_Y 1
#define PR_TAP_DISTANCE 2 /* the radius of the smallest circle whose rim reaches it */
#define PR_TAP_NEARNESS 3 /* its weight in guessing what the slice hides */
#define PR_TAP_SIZE 4

PR_STRUCT(PrSliceBlurParams) {
    int tap_count;
    float unit_area; /* of a circle of radius 1 */
    float softening; /* what shrinking and enlarging add to a circle's radius, squared */
    int block_reach;
};

#ifdef PR_GATHER_CODE
/* Of a pixel of PR_SLICE_MAP. One that rounding has spoiled stays within the blocks that are searched. */
PR_INLINE Real circleInMap(Rgba map, PrSliceBlurParams p) {
    Real circle = select(map.a > 0.0f, map.g / map.a, real(0.0f));
    Real radius = sqrt(max(circle * circle - p.softening, 0.25f));
    radius = min(radius, (float)(p.block_reach * PR_SLICE_BLOCK));
    return select(circle < 0.0f, 0.0f - radius, radius);
}

/* From PR_SLICE_MAP: how far a block's pixels spread, and the largest share behind the slice. */
PR_INLINE Rgba sliceBlocks(Gather g, PrSliceBlurParams p) {
    Real left = (g.x - 0.5f) * (float)PR_SLICE_BLOCK, top = (g.y - 0.5f) * (float)PR_SLICE_BLOCK;
    Real widest = real(0.0f), behind = real(0.0f);
    for (int dy = 0; dy < PR_SLICE_BLOCK; dy++) {
        for (int dx = 0; dx < PR_SLICE_BLOCK; dx++) {
            Rgba map = readAt(g, 0, left + (float)dx, top + (float)dy);
            widest = greater(widest, select(map.a > 0.0f, abs(map.g) / map.a + 0.55f, real(0.0f)));
            behind = greater(behind, map.b);
        }
    }
    return rgba(select(widest > 0.0f, greater(widest, real(1.0f)), widest), behind, real(0.0f), real(0.0f));
}

/* From sliceBlocks: how far a block has to look, with the sign that the map gives it. */
PR_INLINE Rgba sliceReach(Gather g, PrSliceBlurParams p) {
    Real reach = real(0.5f), behind = real(0.0f);
    for (int dy = -p.block_reach; dy <= p.block_reach; dy++) {
        for (int dx = -p.block_reach; dx <= p.block_reach; dx++) {
            Rgba block = readNear(g, 0, dx, dy);
            Real gap = (greater(abs((float)dx), abs((float)dy)) - 1.0f) * (float)PR_SLICE_BLOCK + 1.0f;
            reach = select(block.r > gap, greater(reach, block.r), reach);
            behind = greater(behind, block.g);
        }
    }
    return allChannels(select(behind > 0.0f, reach, 0.0f - reach));
}

/* Makes the map, from PR_SLICE_MAP and sliceReach. */
PR_INLINE Rgba sliceMap(Gather g, PrSliceBlurParams p) {
    Rgba map = readNear(g, 0, 0, 0);
    Real reach = readAt(g, 1, g.x / (float)PR_SLICE_BLOCK, g.y / (float)PR_SLICE_BLOCK).r;
    return rgba(map.r, circleInMap(map, p), map.b, reach);
}

/* The share of a circle that falls on a pixel at that distance. The rim fades over one pixel. */
PR_INLINE Real shareOfCircle(Real radius, float distance, float unit_area) {
    Real cover = lesser(greater(radius + (0.5f - distance), real(0.0f)), real(1.0f));
    return cover / greater((radius * radius + 1.0f / 12.0f) * unit_area, radius + radius);
}

PR_STRUCT(SliceSums) {
    Rgba front, rest; /* of the slice's pixels that are clearly nearer than the centre, and of its others */
    Real front_weight, rest_weight;
    Real hidden_weight; /* of what nearer slices have taken from those pixels */
    Real behind_weight; /* of what lies behind the slice, within the centre's circle */
    Rgba guess;         /* of the same, weighted by nearness */
    Real guess_weight;
};

/* `inside` is how much of the centre is in the slice and not behind it. */
PR_INLINE SliceSums sumSlice(Gather g, PrSliceBlurParams p, Real own_circle, Real inside, Real reach) {
    Real zero = real(0.0f), own_radius = abs(own_circle);
    SliceSums sums = {allChannels(zero), allChannels(zero), zero, zero, zero, zero, allChannels(zero), zero};
    for (int tap = 0; tap < p.tap_count * PR_TAP_SIZE; tap += PR_TAP_SIZE) {
        float distance = numberAt(g.table, tap + PR_TAP_DISTANCE);
        if (!anyPixel(reach > distance))
            break;
        int dx = (int)numberAt(g.table, tap + PR_TAP_X), dy = (int)numberAt(g.table, tap + PR_TAP_Y);
        Rgba map = readNear(g, 1, dx, dy), color = readNear(g, 0, dx, dy);
        Real lead = own_circle - map.g, radius = abs(map.g);
        radius = select(lead < 0.0f, radius + inside * (own_radius - radius), radius);
        Real share = shareOfCircle(radius, distance, p.unit_area);
        Real front = share * inside * lesser(greater(lead - 0.5f, zero), real(1.0f)), rest = share - front;
        sums.front = addScaled(sums.front, color, front);
        sums.rest = addScaled(sums.rest, color, rest);
        sums.front_weight += map.r * front;
        sums.rest_weight += map.r * rest;
        sums.hidden_weight += select(map.r > 0.0f, (1.0f - map.r - map.b) * share, zero);

        Real own_cover = lesser(greater(own_radius + (0.5f - distance), zero), real(1.0f));
        Real nearness = own_cover * numberAt(g.table, tap + PR_TAP_NEARNESS);
        sums.behind_weight += map.b * own_cover;
        sums.guess = addScaled(sums.guess, readNear(g, 2, dx, dy), nearness);
        sums.guess_weight += map.b * nearness;
    }
    sums.behind_weight *= shareOfCircle(own_radius, 0.0f, p.unit_area);
    return sums;
}

PR_STRUCT(BlurredSlice) {
    Rgba color;
    Real opening; /* how much of what lies behind shows */
    Rgba guess;   /* at what lies behind, times the opening */
};

PR_INLINE Real ratioOrZero(Real x, Real divisor) {
    return select(divisor > 1e-20f, x / divisor, real(0.0f));
}

/* The inputs are PR_SLICE_MEMBERS, the map and PR_SLICE_BEHIND. Without `color`, it does no work where the
 * slice covers all. */
PR_INLINE BlurredSlice blurSlice(Gather g, PrSliceBlurParams p, bool color) {
    Rgba own = readNear(g, 1, 0, 0), none = allChannels(real(0.0f));
    Real inside = ratioOrZero(own.r, own.r + own.b), reach = color ? abs(own.a) : own.a;
    Mask works = both(own.r + own.b > 0.0f, reach > 0.0f);
    SliceSums sums = sumSlice(g, p, own.g, inside, select(works, reach, real(0.0f)));

    /* Inside the slice only what lies behind it can show, however unevenly its own circles add up. */
    Real rest = sums.rest_weight, front = lesser(sums.front_weight, real(1.0f));
    Real from_outside = ratioOrZero(rest, greater(1.0f - sums.hidden_weight, rest));
    Real from_inside = ratioOrZero(rest, rest + sums.behind_weight);
    Real cover = from_outside + inside * (from_inside - from_outside);
    BlurredSlice slice;
    slice.color = addScaled(scaled(sums.front, 1.0f / greater(sums.front_weight, real(1.0f))), sums.rest,
                            ratioOrZero((1.0f - front) * cover, rest));
    slice.color = selectPixel(works, slice.color, none);
    slice.opening = select(works, (1.0f - front) * (1.0f - cover), real(0.0f));
    slice.guess = selectPixel(works, scaled(sums.guess, ratioOrZero(slice.opening, sums.guess_weight)), none);
    return slice;
}

PR_INLINE Rgba sliceColor(Gather g, PrSliceBlurParams p) {
    return blurSlice(g, p, true).color;
}

PR_INLINE Rgba sliceOpening(Gather g, PrSliceBlurParams p) {
    return allChannels(blurSlice(g, p, false).opening);
}

PR_INLINE Rgba sliceGuess(Gather g, PrSliceBlurParams p) {
    return blurSlice(g, p, false).guess;
}

/* For a slice at full size, where the guess is exact wherever what lies behind is known. */
PR_INLINE Rgba sliceOverGuess(Gather g, PrSliceBlurParams p) {
    BlurredSlice slice = blurSlice(g, p, true);
    return addScaled(slice.color, slice.guess, real(1.0f));
}
#endif
