/* PIZ's wavelet: a lossless Haar transform of 16-bit values, in place. */
#pragma once

#include <prism/pr_base.h>

/* A channel of 32-bit samples is two planes, whose values take turns: their `step` is 2. */
typedef struct PrExrWavePlane {
    uint16_t *values;
    size_t width, height, step;
    bool wide; /* some value of the chunk has more than 14 bits, so differences need all 16 */
} PrExrWavePlane;

void prExrWaveletForward(const PrExrWavePlane *plane);
void prExrWaveletInverse(const PrExrWavePlane *plane);
