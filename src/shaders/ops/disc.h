/* A convolution with a shape that is symmetric about both axes and fades outwards, such as a disc.
 *
 * Let column(x, h) be the sum of the input from h rows above the pixel to h rows below it, x pixels along.
 * For each h from 0 to `reach_y` the table holds `first`, `count` and then `count` weights, and the result is
 * the sum of weight[i] * (column(-first - i, h) + column(first + i, h)). A column grows from the one before
 * it, so the cost is linear in the radius; and nothing is subtracted, so that a very bright pixel or a NaN
 * touches no pixel outside the shape. */
#pragma once

#include "../shared.h"

#define PR_DISC_REACH_LIMIT 32

PR_STRUCT(PrDiscParams) {
    PrRect hold; /* coordinates are clamped into it before the input is read */
    int reach_x, reach_y;
};
