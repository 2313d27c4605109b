/* What the fragment back end pushes to a node's own shader: a PrDraw, then the operation's params. */
#pragma once

#include "ops/filter.h"
#include "pixel/grade.h"

PR_STRUCT(PrDraw) {
    PrRect target;        /* the pixels of the output surface */
    PrRect first, second; /* those of the operation's inputs; empty for one that is zero */
    int variant;
    int store; /* a PR_STORE_ */
    int table; /* the index of its first float */
    int unused;
};

PR_STRUCT(PrReadPushConstants) {
    PrDraw draw;
};

PR_STRUCT(PrBlurPushConstants) {
    PrDraw draw;
    PrFilterParams params;
};

PR_STRUCT(PrGradePushConstants) {
    PrDraw draw;
    PrGradeParams params;
};

PR_STRUCT(PrBlendPushConstants) {
    PrDraw draw;
};
