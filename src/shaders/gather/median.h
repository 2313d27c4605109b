/* The median of each channel over a box. The two smallest squares have networks of comparisons, and any other
 * box is searched. A NaN is sorted as infinity. */
#pragma once

#include "common.h"

#define PR_MEDIAN_REACH_LIMIT 16
#define PR_MEDIAN_ROUND_LIMIT 40 /* the most times that the search reads the box */

PR_STRUCT(PrMedianParams) {
    int reach_x, reach_y;
};

#ifdef PR_GATHER_CODE
/* It stands in for NaN and infinity, which a driver may assume that min never sees. */
#define PR_LARGEST_FLOAT 3.40282347e38f

PR_INLINE Real sortable(Gather g, int channel, int dx, int dy) {
    return min(channelOf(readNear(g, 0, dx, dy), channel), PR_LARGEST_FLOAT);
}

PR_INLINE Real fromSortable(Real x) {
    return select(x >= PR_LARGEST_FLOAT, x + x, x);
}

PR_INLINE Real middleOf(Real a, Real b, Real c) {
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

PR_INLINE Real medianOfNine(Gather g, int channel) {
    Real lows[3], middles[3], highs[3];
    PR_UNROLL
    for (int i = 0; i < 3; i++) {
        Real a = sortable(g, channel, i - 1, -1), b = sortable(g, channel, i - 1, 0),
             c = sortable(g, channel, i - 1, 1);
        lows[i] = lesser(lesser(a, b), c);
        middles[i] = middleOf(a, b, c);
        highs[i] = greater(greater(a, b), c);
    }
    return fromSortable(middleOf(greater(greater(lows[0], lows[1]), lows[2]),
                                 middleOf(middles[0], middles[1], middles[2]),
                                 lesser(lesser(highs[0], highs[1]), highs[2])));
}

PR_STRUCT(Five) {
    Real v0, v1, v2, v3, v4;
};

/* Sorts four, and then puts the fifth among them. What a caller does not use is never computed. */
PR_INLINE Five sortFive(Real a, Real b, Real c, Real d, Real e) {
    Real low_ab = lesser(a, b), high_ab = greater(a, b), low_cd = lesser(c, d), high_cd = greater(c, d);
    Real one = greater(low_ab, low_cd), other = lesser(high_ab, high_cd);
    Real s0 = lesser(low_ab, low_cd), s1 = lesser(one, other), s2 = greater(one, other),
         s3 = greater(high_ab, high_cd);
    Five sorted = {lesser(s0, e), greater(s0, lesser(s1, e)), greater(s1, lesser(s2, e)),
                   greater(s2, lesser(s3, e)), greater(s3, e)};
    return sorted;
}

PR_INLINE Five sortedColumn(Gather g, int channel, int dx) {
    return sortFive(sortable(g, channel, dx, -2), sortable(g, channel, dx, -1), sortable(g, channel, dx, 0),
                    sortable(g, channel, dx, 1), sortable(g, channel, dx, 2));
}

/* Once the columns and then the rows are sorted, only the three middle diagonals can hold the median. */
PR_INLINE Real medianOfTwentyFive(Gather g, int channel) {
    Five a = sortedColumn(g, channel, -2), b = sortedColumn(g, channel, -1), c = sortedColumn(g, channel, 0),
         d = sortedColumn(g, channel, 1), e = sortedColumn(g, channel, 2);
    Five r0 = sortFive(a.v0, b.v0, c.v0, d.v0, e.v0), r1 = sortFive(a.v1, b.v1, c.v1, d.v1, e.v1),
         r2 = sortFive(a.v2, b.v2, c.v2, d.v2, e.v2), r3 = sortFive(a.v3, b.v3, c.v3, d.v3, e.v3),
         r4 = sortFive(a.v4, b.v4, c.v4, d.v4, e.v4);
    return fromSortable(middleOf(greater(greater(r0.v3, r1.v2), greater(r2.v1, r3.v0)),
                                 sortFive(r0.v4, r1.v3, r2.v2, r3.v1, r4.v0).v2,
                                 lesser(lesser(r1.v4, r2.v3), lesser(r3.v2, r4.v1))));
}

PR_INLINE Rgba medianOfThreeByThree(Gather g, PrNoParams p) {
    return rgba(medianOfNine(g, 0), medianOfNine(g, 1), medianOfNine(g, 2), medianOfNine(g, 3));
}

PR_INLINE Rgba medianOfFiveByFive(Gather g, PrNoParams p) {
    return rgba(medianOfTwentyFive(g, 0), medianOfTwentyFive(g, 1), medianOfTwentyFive(g, 2),
                medianOfTwentyFive(g, 3));
}

/* From `low` up to just below `high`. It halves their ratio, so that bright outliers cost few rounds. */
PR_INLINE Real pivotBetween(Real low, Real high) {
    Real mean = sqrt(abs(low)) * sqrt(abs(high));
    Real pivot = select(low > 0.0f, mean, select(high < 0.0f, 0.0f - mean, real(0.0f)));
    pivot = select(high == 0.0f, real(-1e-30f), pivot);
    return select(both(pivot > low, pivot < high), pivot, low);
}

/* The greatest for a `sign` of 1, and the least for -1. */
PR_INLINE Rgba extremeOfBox(Gather g, int reach_x, int reach_y, float sign) {
    Rgba most = allChannels(real(-PR_LARGEST_FLOAT));
    for (int dy = -reach_y; dy <= reach_y; dy++)
        for (int dx = -reach_x; dx <= reach_x; dx++)
            most = rgba(greater(most.r, sortable(g, 0, dx, dy) * sign),
                        greater(most.g, sortable(g, 1, dx, dy) * sign),
                        greater(most.b, sortable(g, 2, dx, dy) * sign),
                        greater(most.a, sortable(g, 3, dx, dy) * sign));
    return scaled(most, real(sign));
}

/* Each round counts the values up to a pivot, and moves one end of the range to the nearest value on the
 * median's side of it. The four channels share the loops. */
PR_INLINE Rgba medianOfBox(Gather g, PrMedianParams p) {
    float half_count = (float)((2 * p.reach_x + 1) * (2 * p.reach_y + 1)) * 0.5f;
    Real low[4], high[4], pivot[4], count[4], below[4], above[4];
    Rgba least = extremeOfBox(g, p.reach_x, p.reach_y, -1.0f),
         most = extremeOfBox(g, p.reach_x, p.reach_y, 1.0f);
    PR_UNROLL
    for (int c = 0; c < 4; c++) {
        low[c] = channelOf(least, c);
        high[c] = channelOf(most, c);
    }
    do {
        PR_UNROLL
        for (int c = 0; c < 4; c++) {
            pivot[c] = pivotBetween(low[c], high[c]);
            count[c] = real(0.0f);
            below[c] = low[c];
            above[c] = high[c];
        }
        for (int dy = -p.reach_y; dy <= p.reach_y; dy++) {
            for (int dx = -p.reach_x; dx <= p.reach_x; dx++) {
                PR_UNROLL
                for (int c = 0; c < 4; c++) {
                    Real x = sortable(g, c, dx, dy);
                    Mask within = x <= pivot[c];
                    count[c] = select(within, count[c] + 1.0f, count[c]);
                    below[c] = select(within, greater(below[c], x), below[c]);
                    above[c] = select(within, above[c], lesser(above[c], x));
                }
            }
        }
        PR_UNROLL
        for (int c = 0; c < 4; c++) {
            low[c] = select(count[c] > half_count, low[c], above[c]);
            high[c] = select(count[c] > half_count, below[c], high[c]);
        }
    } while (anyPixel(
        either(either(low[0] < high[0], low[1] < high[1]), either(low[2] < high[2], low[3] < high[3]))));
    return rgba(fromSortable(low[0]), fromSortable(low[1]), fromSortable(low[2]), fromSortable(low[3]));
}
#endif
