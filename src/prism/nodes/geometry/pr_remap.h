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

/* Adds a per-pixel operation that makes a map. Half cannot tell the columns of a large picture apart, so it
 * is stored as float; but that is no reason to store what is fetched with it as float. */
PrStatus prLowerMap(PrLowering *lowering, PrOp map, const PrOp **added, PrError *error);

PrStatus prLowerRemap(PrLowering *lowering, PrLayer *layer, PrRemap remap, PrError *error);
