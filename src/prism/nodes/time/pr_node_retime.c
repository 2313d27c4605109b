/* The retime node. */
#include <math.h>

#include "nodes/geometry/pr_warp.h"
#include "nodes/time/pr_in_between.h"
#include "nodes/time/pr_playback.h"
#include "nodes/time/pr_vectors.h"

typedef struct Retime {
    PrPlayback playback;
    int method;
    bool cuts;
    PrFlowSettings flow;
    PrVectorSettings vectors;
    PrSampling sampling;
} Retime;

enum { PORT_IN, PORT_VECTORS };
enum { NEAREST, BLEND, MOTION };

static const char *const methods[] = {"nearest", "blend", "motion", NULL};

static const PrParam params[] = {
    {"speed", offsetof(Retime, playback.speed), PR_PARAM_NUMBER, "1",
     "Source frames for each frame; a negative one plays backwards. If it changes, it is added up over time.",
     -1e6, 1e6},
    {"frame", offsetof(Retime, playback.frame), PR_PARAM_NUMBER, NULL,
     "In place of `speed`: the source frame to show, with keys or an expression.", -PR_FRAME_LIMIT,
     PR_FRAME_LIMIT},
    {"start", offsetof(Retime, playback.start), PR_PARAM_NUMBER, NULL,
     "The frame that `speed` leaves in its place; by default the input's first.", -PR_FRAME_LIMIT,
     PR_FRAME_LIMIT},
    {PR_FIELD(Retime, method), PR_PARAM_CHOICE, "blend",
     "What lies between two frames: the nearer, a dissolve, or their pixels part of the way along.",
     .choices = methods},
    {PR_FIELD(Retime, cuts), PR_PARAM_BOOL, "true",
     "For `motion`: across a cut, show the nearer frame as it is."},
    PR_FLOW_PARAMS(Retime),
    PR_VECTOR_PARAMS(Retime, "A layer of vectors to use, of `vectors` or else of `in`."),
    {"filter", offsetof(Retime, sampling.filter), PR_PARAM_CHOICE, "keys",
     "How `motion` interpolates pixels.", .choices = pr_filter_names},
    {"clamp", offsetof(Retime, sampling.clamp), PR_PARAM_BOOL, "true",
     "Keep results within the range of the pixels nearby, against ringing."},
    {0},
};

/* The inputs are the nearer frame and, between two, the other; then those two frames of `vectors`. */
static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    const Retime *retime = settings;
    double *source = lowering->state = prArenaNew(lowering->arena, double, 1);
    if (!source)
        return prOutOfMemory(error);
    PR_TRY(prPlaybackSource(lowering, &retime->playback, lowering->input_ranges[0], source, error));
    lowering->freezes = prPlaybackFreezes(lowering, &retime->playback);
    double nearer = floor(*source + 0.5);
    bool between = *source != nearer && retime->method != NEAREST;
    for (const PrGraphEdge *edge = lowering->node->inputs; edge; edge = edge->next_input) {
        if (edge->port == PORT_IN || (between && retime->method == MOTION))
            PR_TRY(prLowerWant(lowering, edge, nearer, error));
        if (between && (edge->port == PORT_IN || retime->method == MOTION))
            PR_TRY(prLowerWant(lowering, edge, *source < nearer ? nearer - 1 : nearer + 1, error));
    }
    return PR_OK;
}

static PrStatus describe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    (void)error;
    bool plays = prPlaybackIsAtSpeedOne(lowering, &((const Retime *)settings)->playback);
    picture->sound = plays ? lowering->main_input->picture->sound : (PrSound){0};
    return PR_OK;
}

/* The input of the earlier frame, or of the later one, among the two that start at `first`. */
static const PrInput *frameOf(const PrInput *first, bool later) {
    return &first[(first[1].frame > first[0].frame) == later];
}

static bool hasVectors(const PrLowering *lowering, const Retime *retime) {
    return retime->vectors.layer || prLowerInputOn(lowering, PORT_VECTORS);
}

static PrStatus findVectors(const PrLowering *lowering, const Retime *retime, bool later,
                            PrVectorLayer *found, PrError *error) {
    const PrInput *own = prLowerInputOn(lowering, PORT_VECTORS);
    return prFindVectors(frameOf(own ? own : lowering->inputs, later), &retime->vectors, own, found, error);
}

/* The needs come in pairs, the earlier frame first: the layer itself, the main layers, and the vectors. */
static PrStatus need(PrLowering *lowering, const void *settings, PrError *error) {
    const Retime *retime = settings;
    const PrInput *nearer = lowering->main_input;
    if (lowering->input_count == 1 || (retime->method == BLEND && prLoweringIsOfData(lowering)))
        return prLowerPass(lowering, nearer, prLowerSameLayer(lowering, nearer), error);
    for (int later = 0; later < 2; later++)
        PR_TRY(prLowerNeed(lowering, frameOf(nearer, later),
                           prLowerSameLayer(lowering, frameOf(nearer, later)), error));
    for (int later = 0; later < 2 && retime->method == MOTION; later++)
        PR_TRY(prLowerNeed(lowering, frameOf(nearer, later), &frameOf(nearer, later)->picture->main, error));
    for (int later = 0; later < 2 && retime->method == MOTION && hasVectors(lowering, retime); later++) {
        PrVectorLayer vectors;
        PR_TRY(findVectors(lowering, retime, later, &vectors, error));
        PR_TRY(prLowerNeed(lowering, vectors.input, vectors.desc, error));
    }
    return PR_OK;
}

static PrStatus lowerMotion(PrLowering *lowering, const Retime *retime, double time, PrLayer *layer,
                            PrError *error) {
    const PrNeed *own = lowering->needs, *mains = own + 2;
    PrRect bounds = prRectUnion(prLayerBounds(&mains[0].layer), prLayerBounds(&mains[1].layer));
    PrInBetween between = {{mains[0].layer.op, mains[1].layer.op, bounds, retime->flow},
                           layer->display,
                           hasVectors(lowering, retime),
                           .time = time,
                           .finds_cuts = retime->cuts,
                           .sampling = retime->sampling};
    for (int later = 0; later < 2 && between.given; later++) {
        PrVectorLayer vectors;
        between.flows[later] = mains[2 + later].layer.op;
        PR_TRY(findVectors(lowering, retime, later, &vectors, error));
        PR_TRY(prLowerVectorsIn(lowering, &vectors, &retime->vectors, !later, later, retime->flow.reach,
                                &between.flows[later], error));
    }
    return prLowerInBetween(lowering, between, (const PrLayer[]){own[0].layer, own[1].layer}, &layer->op,
                            error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Retime *retime = settings;
    const PrLayer *first = &lowering->needs[0].layer, *second = &lowering->needs[1].layer;
    double source = *(const double *)lowering->state, time = source - floor(source);
    if (first->op == second->op)
        return PR_OK;
    if (retime->method == MOTION && prRectEqual(first->display, second->display))
        return lowerMotion(lowering, retime, time, layer, error);
    if (retime->method == MOTION) /* a change of size is a cut */
        return PR_OK;
    PrMixParams share = {.offset = (float)time};
    PrOp mix = {PR_OP_PIXEL,
                {first->op, second->op},
                prRectUnion(prOpWindow(first->op), prOpWindow(second->op)),
                PR_PARAMS(share),
                .function = PR_FUNCTION_MIX};
    return prLowerOp(lowering, &mix, &layer->op, error);
}

static PrStatus range(PrLowering *lowering, const void *settings, int32_t *first, int32_t *last,
                      PrError *error) {
    PrFrameRange frames = lowering->input_ranges[0];
    PR_TRY(prPlaybackRange(lowering, &((const Retime *)settings)->playback, &frames, error));
    *first = frames.first;
    *last = frames.last;
    return PR_OK;
}

const PrNodeTypeEntry pr_node_retime = {
    .name = "retime",
    .group = "Time",
    .help = "Plays its input faster or slower, or along a curve of source frames.",
    .notes =
        "At `speed: 0.5`, frame 4 of a clip that starts at 1 shows source frame 2.5. Backwards, it starts at "
        "the clip's end. The comp's default frames last until the clip is played out, or span the keys of "
        "`frame`. Metadata is the nearer frame's, and there is sound only at speed 1. `motion` measures the "
        "motion itself, unless it is given `vectors` or a `layer`. See [Motion](motion.md).",
    .ports = {[PORT_IN] = {"in", "The clip."},
              [PORT_VECTORS] = {"vectors", "The clip's motion vectors, if another picture has them.",
                                .optional = true}},
    .params = params,
    .settings_size = sizeof(Retime),
    .changes = PR_CHANGES_ALL,
    .wants_range = true,
    .want = want,
    .describe = describe,
    .need = need,
    .lower = lower,
    .range = range,
};
