/* A scale, a skew, a rotation and a move, as users type them. */
#pragma once

#include "nodes/geometry/pr_mapping.h"

typedef struct PrPlacement {
    double translate[2], rotate, scale[2], skew[2], center[2];
} PrPlacement;

/* Rows of a table whose settings have a `placement`. */
/* clang-format off */
#define PR_PLACEMENT_PARAMS(Settings) \
    {"translate", offsetof(Settings, placement.translate), PR_PARAM_PAIR, "0", \
     "In pixels, right and down."}, \
    {"rotate", offsetof(Settings, placement.rotate), PR_PARAM_NUMBER, "0", "In degrees, anticlockwise."}, \
    {"scale", offsetof(Settings, placement.scale), PR_PARAM_PAIR, "1", \
     "One number, or [x, y]; a negative one mirrors."}, \
    {"skew", offsetof(Settings, placement.skew), PR_PARAM_PAIR, "0", \
     "[s, t] takes (x, y) to (x + s y, y + t x)."}, \
    {"center", offsetof(Settings, placement.center), PR_PARAM_PAIR, NULL, \
     "The point to scale, skew and rotate about; by default the middle of the display window."}
/* clang-format on */

/* Angles are as seen on pixels of that aspect. */
PrMapping prPlacementMapping(const PrPlacement *placement, PrRect display, double aspect);
