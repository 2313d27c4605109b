/* DWA's lossy half: from the samples of a group of channels to the coefficients of its blocks. */
#pragma once

#include "image/exr/pr_exr_dwa.h"

typedef struct PrExrCosineInput {
    const uint8_t *rows[3]; /* the first of each channel */
    PrExrType types[3];
    size_t count, width, height, stride;
    bool curved;
    float level; /* DWA's measure of loss */
} PrExrCosineInput;

/* Writes a DC for each block, channel after channel, and up to 63 AC tokens, block after block. Gives the end
 * of the tokens, and may write one more. */
uint16_t *prExrCosineEncode(const PrExrCosineInput *input, uint16_t *dc, uint16_t *ac);
