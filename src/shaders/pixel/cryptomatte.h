/* The coverage of chosen things in a Cryptomatte. The operation's table holds their IDs, ascending. */
#pragma once

#include "../shared.h"

PR_STRUCT(PrCoverageParams) {
    int id_count;     /* at least 1 */
    int first_stride; /* of the search: the largest power of two below `id_count`, or 0 if there is none */
};

#ifdef PR_PIXEL_CODE
/* `share` if the table has that ID, and else 0. */
PR_INLINE Real shareIfChosen(Table table, Real id, Real share, PrCoverageParams p) {
    Real at = real(0.0f);
    for (int stride = p.first_stride; stride > 0; stride /= 2) {
        Real next = min(at + (float)stride, real((float)(p.id_count - 1)));
        at = select(tableAt(table, next) <= id, next, at);
    }
    return select(tableAt(table, at) == id, share, real(0.0f));
}

/* The first input holds two pairs of an ID and its share of the pixel, and the second the sum so far. */
PR_INLINE Rgba addCoverage(Pixel pixel, PrCoverageParams p) {
    Rgba pairs = pixel.first;
    Real sum = pixel.second.a + shareIfChosen(pixel.table, pairs.r, pairs.g, p) +
               shareIfChosen(pixel.table, pairs.b, pairs.a, p);
    return rgba(sum, sum, sum, sum);
}
#endif
