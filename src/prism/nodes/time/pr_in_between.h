/* Makes a picture between two frames by moving their pixels: see shaders/gather/in_between.h. */
#pragma once

#include "nodes/geometry/pr_resampling.h"
#include "nodes/time/pr_flow.h"

typedef struct PrInBetween {
    PrFramePair frames; /* their main layers */
    PrRect display;
    bool given;           /* the flows are, at full size */
    const PrOp *flows[2]; /* from the first frame to the second, and back */
    double time;          /* between 0 and 1 */
    bool finds_cuts;
    PrSampling sampling;
} PrInBetween;

/* Makes `result` of a layer of each of the two frames. */
PrStatus prLowerInBetween(PrLowering *lowering, PrInBetween between, const PrLayer layers[2],
                          const PrOp **result, PrError *error);
