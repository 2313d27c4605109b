/* A convolution along one axis: the sum over t from -reach to reach of table[t + reach] times the input t
 * pixels on. The weights are symmetric. No other pixel may touch the result, even with a weight of zero. */
#pragma once

#include "../shared.h"

#define PR_FILTER_REACH_LIMIT 64

PR_STRUCT(PrFilterParams) {
    PrRect edge_clamp; /* coordinates are clamped into it before the input is read */
    int vertical;
    int reach;
};
