/* A convolution with a shape that is symmetric about both axes and fades outwards, such as a disc.
 *
 * Let column(x, h) be the sum of the input from h rows above the pixel to h rows below it, x pixels along,
 * and zero for a negative h. The table lists chords, from the lowest to the tallest. Each has a height h, an
 * offset x and three weights, and adds weight[i] * (column(-x, h - i) + column(x, h - i)) to the result.
 *
 * A column grows from the one before it, so the cost is linear in the radius. Nothing is subtracted, so a
 * very bright pixel or a NaN touches no pixel outside the shape. */
#pragma once

#include "../shared.h"

#define PR_DISC_REACH_LIMIT 32

/* The floats of a chord. */
#define PR_CHORD_HEIGHT 0
#define PR_CHORD_OFFSET 1
#define PR_CHORD_WEIGHTS 2
#define PR_CHORD_SIZE 5

PR_STRUCT(PrDiscParams) {
    PrRect edge_clamp; /* coordinates are clamped into it before the input is read */
    int reach_x, reach_y;
};
