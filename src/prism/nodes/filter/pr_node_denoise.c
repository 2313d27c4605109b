/* The denoise node: see shaders/gather/denoise.h. */
#include <math.h>

#include "nodes/geometry/pr_remap.h"
#include "nodes/geometry/pr_shrink.h"
#include "nodes/time/pr_flow.h"
#include "shaders/gather/denoise.h"

typedef struct Denoise {
    double noise[4], response, size, spatial;
    int frames;
    bool follow_motion;
    PrFlowSettings flow;
} Denoise;

enum { LEVELS = 3 };

static const PrParam params[] = {
    {PR_FIELD(Denoise, noise), PR_PARAM_COLOR, "0.01",
     "The noise's standard deviation at mid grey, 0.18; one number, or one for each channel.", 0, 1000},
    {PR_FIELD(Denoise, response), PR_PARAM_NUMBER, "0.5",
     "The power of the light with which noise grows: 0 for even noise, 0.5 for a sensor's, 1 for film's.", 0,
     1},
    {PR_FIELD(Denoise, size), PR_PARAM_NUMBER, "1", "How many pixels wide a grain is.", 1, 8},
    {PR_FIELD(Denoise, spatial), PR_PARAM_NUMBER, "1",
     "Scales the noise that is removed within a frame; 0 for none.", 0, 10},
    {PR_FIELD(Denoise, frames), PR_PARAM_INTEGER, "0", "How many frames to use on each side of this one.", 0,
     8},
    {PR_FIELD(Denoise, follow_motion), PR_PARAM_BOOL, "true",
     "Line the other frames up by optical flow. Without it they help only where nothing moves, but cost far "
     "less."},
    PR_FLOW_PARAMS(Denoise),
    {0},
};

static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    const Denoise *denoise = settings;
    return prLowerWantNeighbors(lowering, denoise->frames, denoise->frames, error);
}

static PrDenoiseParams noiseTimes(const Denoise *denoise, double scale) {
    double variance[4] = {0};
    for (int c = 0; c < 3; c++)
        variance[c] = pow(denoise->noise[c] * scale, 2);
    return (PrDenoiseParams){prColor(variance), (float)(2 * denoise->response)};
}

/* Makes a picture finite, and the mean of one frame. */
static PrStatus startMean(PrLowering *lowering, const PrOp *picture, const PrOp **mean, PrError *error) {
    PrLayer layer = {picture};
    PrNoParams none = {0};
    PrColor one = {.a = 1};
    PR_TRY(prLowerPixel(lowering, &layer, PR_FUNCTION_FIX_NAN, none, error));
    PrOp op = {PR_OP_PIXEL,
               {layer.op},
               picture->window,
               PR_PARAMS(one),
               .function = PR_FUNCTION_SHUFFLE,
               .variant = PR_SHUFFLE_OPAQUE};
    return prLowerOp(lowering, &op, mean, error);
}

/* Moves the pixels of another frame to where they are in this one. */
static PrStatus lineUp(PrLowering *lowering, const Denoise *denoise, const PrNeed *need,
                       const PrOp **lined_up, PrError *error) {
    PrLayer other = need->layer;
    PrFramePair pair = {lowering->needs[0].layer.op, other.op, prLayerBounds(&lowering->needs[0].layer),
                        denoise->flow};
    double apart = fabs(need->input->frame - lowering->moment.frame);
    int32_t reach = pair.settings.reach = (int32_t)fmin(pair.settings.reach * apart, PR_MOTION_REACH_LIMIT);
    PrDisplaceParams along = {1, 1, .reach = (float)reach};
    PrOp map = {PR_OP_PIXEL, {NULL}, pair.from->window, PR_PARAMS(along), .function = PR_FUNCTION_DISPLACED};
    float scale = ldexpf(1, -pair.settings.detail);
    PR_TRY(prLowerFlow(lowering, pair, &map.inputs[0], error));
    PR_TRY(prLowerTent(lowering, &map.inputs[0], map.window, prRectAtLevel(pair.bounds, pair.settings.detail),
                       scale, scale, error));
    PrRemap remap = {.sampling = {PR_SAMPLING_KEYS, .edge = PR_EDGE_HOLD}, .reach = {reach, reach}};
    PR_TRY(prLowerCoordinates(lowering, map, &remap.map, error));
    PR_TRY(prLowerRemap(lowering, &other, remap, error));
    *lined_up = other.op;
    return PR_OK;
}

static PrStatus addFrames(PrLowering *lowering, const Denoise *denoise, const PrOp **mean, PrError *error) {
    const PrOp *own = lowering->needs[0].layer.op, *finite = *mean;
    PrDenoiseParams noise = noiseTimes(denoise, 1);
    PrGatherInput around = {own->window, PR_DENOISE_FRAME_REACH, PR_DENOISE_FRAME_REACH};
    for (size_t i = 1; i < lowering->need_count; i++) {
        const PrOp *other = lowering->needs[i].layer.op;
        if (!other || other == own) /* a still has the same noise at every frame */
            continue;
        if (denoise->follow_motion)
            PR_TRY(lineUp(lowering, denoise, &lowering->needs[i], &other, error));
        PrOp op = {PR_OP_GATHER,
                   {*mean, finite, other},
                   own->window,
                   PR_PARAMS(noise),
                   .gather = {PR_GATHER_ADD_LIKE_FRAME, {[1] = around, around}, 50}};
        PR_TRY(prLowerOp(lowering, &op, mean, error));
    }
    return PR_OK;
}

/* Cleans the picture, and then corrects it by what the same does to a copy of half its size. */
static PrStatus cleanLevel(PrLowering *lowering, const Denoise *denoise, int level, const PrOp **op,
                           PrError *error) {
    /* Halving leaves about a third of fine noise, and more of coarse grain. */
    double left = denoise->size / sqrt(denoise->size * denoise->size + 3 * (pow(4, level) - 1));
    PrDenoiseParams noise = noiseTimes(denoise, denoise->spatial * left);
    PrRect window = prOpWindow(*op), edge_clamp = window;
    PrOp mean = {
        PR_OP_GATHER,
        {*op},
        window,
        PR_PARAMS(noise),
        .gather = {PR_GATHER_MEAN_OF_LIKE_PIXELS, {{window, PR_DENOISE_REACH, PR_DENOISE_REACH}}, 225}};
    PR_TRY(prLowerOp(lowering, &mean, op, error));
    if (level + 1 == LEVELS)
        return PR_OK;
    static const int32_t half[] = {2, 2};
    const PrOp *small = *op;
    PR_TRY(prLowerShrink(lowering, &small, &edge_clamp, half, error));
    PrOp change = {PR_OP_PIXEL,
                   {small, small},
                   prOpWindow(small),
                   PR_PARAMS(noise),
                   .function = PR_FUNCTION_CHANGE_AT_GREY};
    PrOp changed = {PR_OP_PIXEL, {*op}, window, PR_PARAMS(noise), .function = PR_FUNCTION_ADD_CHANGE_AT_GREY};
    PR_TRY(cleanLevel(lowering, denoise, level + 1, &change.inputs[0], error));
    PR_TRY(prLowerOp(lowering, &change, &changed.inputs[1], error));
    PR_TRY(prLowerEnlarge(lowering, &changed.inputs[1], window, half, error));
    return prLowerOp(lowering, &changed, op, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Denoise *denoise = settings;
    if (!layer->op || denoise->noise[0] + denoise->noise[1] + denoise->noise[2] == 0)
        return PR_OK;
    const PrOp *mean;
    PR_TRY(startMean(lowering, layer->op, &mean, error));
    PR_TRY(addFrames(lowering, denoise, &mean, error));
    if (denoise->spatial > 0)
        PR_TRY(cleanLevel(lowering, denoise, 0, &mean, error));
    PrOp with_alpha = {PR_OP_PIXEL,
                       {mean, layer->op},
                       layer->op->window,
                       .function = PR_FUNCTION_BLEND,
                       .variant = PR_BLEND_COPY + PR_BLEND_ALPHA_B * PR_BLEND_ALPHA_UNIT};
    return prLowerOp(lowering, &with_alpha, &layer->op, error);
}

const PrNodeTypeEntry pr_node_denoise = {
    .name = "denoise",
    .group = "Filters",
    .help = "Removes noise and grain, within a frame and over time, and keeps edges.",
    .notes =
        "Pixels are averaged where their surroundings differ by no more than `noise` explains. Raise it "
        "until "
        "flat areas are clean, and look at the difference from the input: that should show no picture. With "
        "`frames`, the other frames go first, and only the noise that they leave is removed within the "
        "frame, "
        "so more fine detail stays. Alpha and the data window stay, and non-finite colours count as 0.",
    .ports = {{"in", "The noisy picture."}},
    .params = params,
    .settings_size = sizeof(Denoise),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .wants_range = true,
    .want = want,
    .lower = lower,
};
