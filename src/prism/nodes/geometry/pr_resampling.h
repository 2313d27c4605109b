/* Turns the mappings of a picture into one resample operation with a tight window. */
#pragma once

#include "nodes/geometry/pr_warp.h"

typedef struct PrResampling {
    const PrOp *source;
    PrRect edge_clamp; /* of the source; unused with a black edge */
    PrRect display;    /* of the result */
    PrRect view;       /* of the result, too: a window in perspective ends not far outside it */
    PrSampling sampling;
    PrMapping *mappings; /* from the source to the result; their results are averaged */
    size_t count;
    bool varying;
} PrResampling;

/* Uses up `resampling`. A single mapping of whole pixels to whole pixels copies them, whatever the filter. */
PrStatus prLowerResampling(PrLowering *lowering, PrResampling *resampling, const PrOp **result,
                           PrError *error);
