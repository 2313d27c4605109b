/* Optical flow between two pictures, as operations: see shaders/gather/flow_patches.h and flow_pixels.h. */
#pragma once

#include "compile/pr_lower.h"

enum { PR_MOTION_REACH_LIMIT = 1000 /* its cells must be within a gather's near limit */ };

typedef struct PrFlowSettings {
    int detail; /* the flow has one vector for 2^detail pixels along each axis */
    int reach;
} PrFlowSettings;

extern const char *const pr_flow_detail_names[];

/* Rows of a parameter table, for settings with a PrFlowSettings `flow`. */
/* clang-format off */
#define PR_FLOW_PARAMS(Settings) \
    {"detail", offsetof(Settings, flow.detail), PR_PARAM_CHOICE, "half", \
     "The size at which motion is measured. `full` follows finer things, at four times the cost.", \
     .choices = pr_flow_detail_names}, \
    {"reach", offsetof(Settings, flow.reach), PR_PARAM_INTEGER, "256", \
     "The farthest that anything moves from one frame to the next, in pixels.", 1, PR_MOTION_REACH_LIMIT}
/* clang-format on */

/* Two frames, and the rectangle in which they are compared. */
typedef struct PrFramePair {
    const PrOp *from, *to;
    PrRect bounds;
    PrFlowSettings settings;
} PrFramePair;

/* The pixels that cover a rectangle, in a picture that is 2^level times smaller. */
static inline PrRect prRectAtLevel(PrRect rect, int level) {
    int32_t up = (1 << level) - 1;
    return prRect(rect.x0 >> level, rect.y0 >> level, (rect.x1 + up) >> level, (rect.y1 + up) >> level);
}

/* A picture's brightness, in red, over `window`. */
PrStatus prLowerBrightness(PrLowering *lowering, const PrOp **op, PrRect window, PrError *error);

/* The flow, at the size that `detail` names. It is NULL between equal frames. */
PrStatus prLowerFlow(PrLowering *lowering, PrFramePair pair, const PrOp **flow, PrError *error);

/* The pixel (0, 0), whose red is 1 if there is a cut between the frames. It needs all of `display`. */
PrStatus prLowerCut(PrLowering *lowering, PrFramePair pair, PrRect display, const PrOp **cut, PrError *error);

/* The cells of shaders/gather/motion_cells.h, for vectors whose pixels pass from `first` to `last` times
 * them, and so go at most `reach` pixels. */
PrStatus prLowerMotionCells(PrLowering *lowering, const PrOp *vectors, double first, double last,
                            int32_t reach, const PrOp **cells, PrError *error);
