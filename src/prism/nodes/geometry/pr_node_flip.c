/* The flip node. */
#include "nodes/geometry/pr_warp.h"

typedef struct Flip {
    int direction;
} Flip;

enum { VERTICAL, HORIZONTAL };

static const char *const directions[] = {"vertical", "horizontal", "both", NULL};

static const PrParam params[] = {
    {PR_FIELD(Flip, direction), PR_PARAM_CHOICE, "vertical",
     "`vertical` swaps top and bottom; `horizontal`, a flop, swaps left and right.", .choices = directions},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Flip *flip = settings;
    bool x = flip->direction != VERTICAL, y = flip->direction != HORIZONTAL;
    PrMapping mirror =
        prMappingAligned(x ? -1 : 1, y ? -1 : 1, x ? layer->display.x1 : 0, y ? layer->display.y1 : 0);
    return prLowerWarp(lowering, layer, mirror, (PrSampling){0}, error);
}

const PrNodeTypeEntry pr_node_flip = {
    .name = "flip",
    .group = "Geometry",
    .help = "Mirrors a picture within its display window.",
    .ports = {{"in", "The picture to mirror."}},
    .params = params,
    .settings_size = sizeof(Flip),
    .changes = PR_CHANGES_ALL,
    .lower = lower,
};
