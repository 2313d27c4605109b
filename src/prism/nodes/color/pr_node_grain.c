/* The grain node. */
#include <math.h>

#include "compile/pr_lower.h"

typedef struct Grain {
    double amount[4], black[4], size, saturation;
    int seed;
    bool animate;
} Grain;

static const PrParam params[] = {
    {PR_FIELD(Grain, amount), PR_PARAM_COLOR, "0.05 0.05 0.05 0",
     "The standard deviation, as a share of the value.", 0, 10},
    {PR_FIELD(Grain, black), PR_PARAM_COLOR, "0 0 0 0",
     "Is added to the standard deviation, so that black has grain too.", 0, 10},
    {PR_FIELD(Grain, size), PR_PARAM_NUMBER, "1.5", "Of a grain, in pixel heights.", 1, 1000},
    {PR_FIELD(Grain, saturation), PR_PARAM_NUMBER, "0.5",
     "At 0 the channels share their grain; at 1 each has its own.", 0, 1},
    {PR_FIELD(Grain, seed), PR_PARAM_INTEGER, "0", "Each number gives other grain.", 0, 1 << 24},
    {PR_FIELD(Grain, animate), PR_PARAM_BOOL, "true", "Make new grain for each frame."},
    {0},
};

enum {
    SEED_SPACING = 1000003, /* a large prime, so that two seeds do not share their grain at nearby frames */
    SEED_COUNT = 1 << 24,   /* the shader gets a float, which is exact up to here */
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Grain *grain = settings;
    lowering->varying |= grain->animate;
    int64_t frame = grain->animate ? llround(lowering->moment.frame) : 0;
    uint64_t seed = (uint64_t)(grain->seed * (int64_t)SEED_SPACING + frame) % SEED_COUNT;

    /* Each channel mixes its own noise with the noise that all share. These weights leave its variance at 1.
     */
    double own = grain->saturation, common = (sqrt(3 - 2 * own * own) - own) / 3;
    PrGrainParams field = {prColor(grain->amount),
                           prColor(grain->black),
                           (float)fmin(layer->pixel_aspect / grain->size, 1),
                           (float)(1 / grain->size),
                           (float)own,
                           (float)common,
                           (float)seed};
    return prLowerPixel(lowering, layer, PR_FUNCTION_GRAIN, field, error);
}

const PrNodeTypeEntry pr_node_grain = {
    .name = "grain",
    .group = "Colour",
    .help = "Adds film grain.",
    .notes = "Each colour c becomes c + n * (amount * c + black * alpha), where n is close to normal noise "
             "of deviation 1, so the mean stays and empty pixels stay empty. Alpha does not change. Every "
             "back end gives the same grain.",
    .ports = {{"in", "The picture to add grain to."}},
    .params = params,
    .settings_size = sizeof(Grain),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .lower = lower,
};
