/* The vector_blur node. */
#include <math.h>

#include "nodes/geometry/pr_warp.h"
#include "nodes/time/pr_flow.h"
#include "nodes/time/pr_vectors.h"
#include "shaders/gather/motion_cells.h"
#include "shaders/gather/vector_blur.h"

typedef struct VectorBlur {
    PrVectorSettings vectors;
    const char *depth_layer;
    double shutter;
    int shutter_offset, samples, reach;
} VectorBlur;

enum { PORT_IN, PORT_VECTORS };
enum { NEED_PICTURE, NEED_VECTORS, NEED_DEPTH };

static const PrParam params[] = {
    PR_VECTOR_PARAMS(VectorBlur,
                     "The layer of vectors, of `vectors` or else of `in`; by default one with a usual name."),
    {PR_FIELD(VectorBlur, depth_layer), PR_PARAM_TEXT, NULL,
     "A layer of distances beside the vectors, such as `depth`, to say what is in front; else the faster "
     "is."},
    {PR_FIELD(VectorBlur, shutter), PR_PARAM_NUMBER, "0.5", "How long the shutter is open, in frames.", 0,
     100},
    {PR_FIELD(VectorBlur, shutter_offset), PR_PARAM_CHOICE, "center", "Where in that time the frame lies.",
     .choices = pr_shutter_offset_names},
    {PR_FIELD(VectorBlur, samples), PR_PARAM_INTEGER, "64",
     "The most moments to average; one is taken for each pixel travelled.", 1, 1024},
    {PR_FIELD(VectorBlur, reach), PR_PARAM_INTEGER, "128",
     "The farthest that a pixel is smeared to either side; longer streaks are shortened.", 1,
     PR_MOTION_REACH_LIMIT},
    {0},
};

static PrStatus findVectors(const PrLowering *lowering, const VectorBlur *blur, PrVectorLayer *found,
                            PrError *error) {
    const PrInput *own = prLowerInputOn(lowering, PORT_VECTORS);
    return prFindVectors(own ? own : lowering->main_input, &blur->vectors, own, found, error);
}

static PrStatus need(PrLowering *lowering, const void *settings, PrError *error) {
    const VectorBlur *blur = settings;
    PrVectorLayer vectors;
    PR_TRY(findVectors(lowering, blur, &vectors, error));
    const PrPicture *picture = vectors.input->picture;
    size_t depth = 0;
    if (blur->depth_layer)
        PR_TRY(prBlameKey("depth_layer", prPictureFind(picture, blur->depth_layer, &depth, error), error));
    PR_TRY(
        prLowerNeed(lowering, lowering->main_input, prLowerSameLayer(lowering, lowering->main_input), error));
    PR_TRY(prLowerNeed(lowering, vectors.input, vectors.desc, error));
    return prLowerNeed(lowering, vectors.input, blur->depth_layer ? prPictureLayerAt(picture, depth) : NULL,
                       error);
}

/* `early` is the part of the shutter's time that lies before the frame. */
static PrStatus lowerStreaks(PrLowering *lowering, const VectorBlur *blur, double early, PrRect window,
                             PrRect bounds, const PrOp **streaks, PrError *error) {
    PrVectorLayer vectors;
    PR_TRY(findVectors(lowering, blur, &vectors, error));
    PrStreakParams order = {blur->depth_layer != NULL};
    PrOp op = {PR_OP_GATHER,
               {lowering->needs[NEED_VECTORS].layer.op, lowering->needs[NEED_DEPTH].layer.op},
               window,
               PR_PARAMS(order),
               .gather = {PR_GATHER_STREAKS, {{bounds, 1, 1}, {bounds, 1, 1}}, 18}};
    PR_TRY(prLowerVectorsIn(lowering, &vectors, &blur->vectors, blur->shutter * (1 - early),
                            -blur->shutter * early, blur->reach / fmax(early, 1 - early), &op.inputs[0],
                            error));
    return prLowerCoordinates(lowering, op, streaks, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const VectorBlur *blur = settings;
    if (!layer->op || !lowering->needs[NEED_VECTORS].layer.op || blur->shutter == 0)
        return PR_OK;
    int32_t reach = blur->reach + 2;
    PrRect bounds = prLayerBounds(layer),
           window = prRectIntersect(prRectGrow(layer->op->window, reach, reach), bounds);
    double early = 0.5 * blur->shutter_offset;
    PrVectorBlurParams moments = {(float)-early, blur->samples};
    PrOp op = {PR_OP_GATHER,
               {layer->op},
               window,
               PR_PARAMS(moments),
               .gather = {PR_GATHER_VECTOR_BLUR,
                          {{bounds, reach, reach, .far = true},
                           {window, reach, reach, .far = true},
                           {.shift = -PR_CELL_SHIFT}},
                          8 * blur->samples}};
    PR_TRY(lowerStreaks(lowering, blur, early, window, bounds, &op.inputs[1], error));
    PR_TRY(prLowerMotionCells(lowering, op.inputs[1], -early, 1 - early, blur->reach, &op.inputs[2], error));
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_vector_blur = {
    .name = "vector_blur",
    .group = "Time",
    .help = "Adds motion blur along a layer of motion vectors.",
    .notes =
        "What moves is smeared over what lies behind it, in straight streaks, and what it does not pass "
        "stays "
        "sharp. The edge is held, and the data window grows by `reach`, but not past the display window. See "
        "[Motion](motion.md).",
    .ports = {[PORT_IN] = {"in", "The picture to blur."},
              [PORT_VECTORS] = {"vectors", "Its motion vectors, if another picture has them.",
                                .optional = true}},
    .params = params,
    .settings_size = sizeof(VectorBlur),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .need = need,
    .lower = lower,
};
