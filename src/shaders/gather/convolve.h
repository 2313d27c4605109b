/* Convolutions with any weights. The weight right of the centre moves light to the right. */
#pragma once

#include "common.h"

/* The table lists the taps whose weight is not zero: an offset along x and y, and the weight. */
#define PR_MATRIX_TAP_SIZE 3

PR_STRUCT(PrConvolveParams) {
    int tap_count;  /* of a matrix */
    PrRect weights; /* of a picture: where they are, in the second input, whose centre is the pixel (0, 0) */
    int normalizes; /* whether each channel's weights are scaled to a sum of 1, unless that is 0 */
    float gain;     /* otherwise */
};

#ifdef PR_GATHER_CODE
PR_INLINE Rgba convolveByMatrix(Gather g, PrConvolveParams p) {
    Rgba sum = allChannels(real(0.0f));
    for (int tap = 0; tap < p.tap_count * PR_MATRIX_TAP_SIZE; tap += PR_MATRIX_TAP_SIZE)
        sum = addScaled(sum, readNear(g, 0, (int)numberAt(g.table, tap), (int)numberAt(g.table, tap + 1)),
                        real(numberAt(g.table, tap + 2)));
    return scaled(sum, real(p.gain));
}

PR_INLINE Real byWeights(Real sum, Real weights, PrConvolveParams p) {
    return p.normalizes != 0 ? select(abs(weights) > 1e-20f, sum / weights, sum * p.gain) : sum * p.gain;
}

/* Red, green and blue each have their own weights, and alpha has the mean of those. */
PR_INLINE Rgba convolveByPicture(Gather g, PrConvolveParams p) {
    Rgba sum = allChannels(real(0.0f)), total = sum;
    for (int y = p.weights.y0; y < p.weights.y1; y++) {
        for (int x = p.weights.x0; x < p.weights.x1; x++) {
            Rgba w = readShared(g, 1, x, y), c = readNear(g, 0, -x, -y);
            w.a = w.r + w.g + w.b;
            sum = rgba(sum.r + c.r * w.r, sum.g + c.g * w.g, sum.b + c.b * w.b, sum.a + c.a * w.a);
            total = rgba(total.r + w.r, total.g + w.g, total.b + w.b, total.a + w.a);
        }
    }
    return rgba(byWeights(sum.r, total.r, p), byWeights(sum.g, total.g, p), byWeights(sum.b, total.b, p),
                byWeights(sum.a / 3.0f, total.a / 3.0f, p));
}
#endif
