/* Resampling at the places that a map gives. */
#pragma once

#include "nodes/geometry/pr_warp.h"

enum { PR_REMAP_WIDENING = 8, PR_REMAP_REACH_LIMIT = 100000 };

typedef struct PrRemap {
    const PrOp *map; /* stored as float; its window is the result's */
    PrSampling sampling;
    bool widens;                /* the filter, where the map shrinks the picture */
    int32_t reach[2];           /* see PrResampleParams */
    const PrMapping *to_pixels; /* for a map whose red and green are not in pixels; or NULL */
} PrRemap;

PrStatus prLowerRemap(PrLowering *lowering, PrLayer *layer, PrRemap remap, PrError *error);
