/* Walks a graph from its outputs, has each node lower itself, and applies the common parameters. */
#include "compile/pr_lower.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "image/pr_metadata.h"

/* Nested time nodes multiply the frames that they ask for. */
enum { VISIT_LIMIT = 1 << 20 };

/* One node at one frame. */
typedef struct Visit {
    PrLowering lowering; /* first, so that a lowering leads back to its visit */
    PrCommonSettings common;
    bool held;   /* a node downstream asks for this frame whatever the frame being rendered */
    bool wanted; /* by the caller of prLower */
    bool started, done;
    bool spoiled; /* it, or a node upstream, failed */
    size_t next_input;
    PrLayer layer;
} Visit;

typedef struct Walk {
    const PrLowerContext *context;
    PrProgram *program;
    PR_ARRAY(Visit *) visits, stack;
    PrHashMap visit_by_key;
} Walk;

static PrLowering loweringOf(const PrLowerContext *context, PrProgram *program, const PrNode *node,
                             double frame) {
    return (PrLowering){context,
                        program,
                        &program->arena,
                        node,
                        .moment = {frame, prGraphFps(context->graph)},
                        .varying = prParamVaries(&node->values, NULL)};
}

static PrStatus findVisit(Walk *walk, const PrNode *node, double frame, bool held, Visit **visit,
                          PrError *error) {
    size_t index = walk->visits.count;
    uint64_t key = prHashValue(prHashValue(held, node->index), frame);
    if (!prHashMapGet(&walk->visit_by_key, key, &index)) {
        if (index == VISIT_LIMIT)
            return prFail(error, PR_ERROR_LIMIT, "one frame needs more than %d pictures", VISIT_LIMIT);
        Visit *made = prArenaNew(&walk->program->arena, Visit, 1);
        if (!made || !prArrayPush(&walk->visits, made) || !prHashMapPut(&walk->visit_by_key, key, index))
            return prOutOfMemory(error);
        *made = (Visit){loweringOf(walk->context, walk->program, node, frame), .held = held};
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the map holds indices of the array */
    *visit = walk->visits.items[index];
    return PR_OK;
}

PrStatus prLowerSettingsAt(const PrLowering *lowering, double frame, void *settings, PrError *error) {
    const PrNode *node = lowering->node;
    PrMoment moment = lowering->moment;
    moment.frame = frame;
    if (!node->entry->params)
        return PR_OK;
    return prParamsEvaluate(&node->values, node->entry->params, moment, lowering->arena, settings, error);
}

static PrStatus ownSettings(const PrLowering *lowering, void **settings, PrError *error) {
    *settings = prArenaAlloc(lowering->arena, 1, lowering->node->entry->settings_size);
    return *settings ? prLowerSettingsAt(lowering, lowering->moment.frame, *settings, error)
                     : prOutOfMemory(error);
}

/* Settles which inputs the node wants. */
static PrStatus startVisit(Visit *visit, PrError *error) {
    PrLowering *lowering = &visit->lowering;
    const PrNode *node = lowering->node;
    visit->started = true;
    PR_TRY(prNodeCheck(node, error));
    PR_TRY(prNodeCommonSettings(node, lowering->moment, lowering->arena, &visit->common, error));
    bool bypass = visit->common.bypass;
    if (node->entry->want && !bypass) {
        void *settings;
        PR_TRY(ownSettings(lowering, &settings, error));
        PR_TRY(node->entry->want(lowering, settings, error));
    }
    for (const PrGraphEdge *edge = node->inputs; edge; edge = edge->next_input) {
        bool main = edge == node->inputs && edge->port == 0;
        if (bypass ? main : !node->entry->want || edge->port == PR_MASK_PORT)
            PR_TRY(prLowerWant(lowering, edge, lowering->moment.frame, error));
    }
    return PR_OK;
}

/* Lowers the node twice, on the unpremultiplied picture and on black: see repremult in shaders/pixel. */
static PrStatus lowerUnpremultiplied(PrLowering *lowering, const void *settings, PrLayer *layer,
                                     PrError *error) {
    const PrOp *input = layer->op;
    PrRect window = prOpWindow(input);
    PrLayer black = *layer;
    PrOp straight = {PR_OP_PIXEL, {input}, window, .function = PR_FUNCTION_UNPREMULT, .full_float = true};
    PR_TRY(prLowerOp(lowering, &straight, &layer->op, error));
    PR_TRY(lowering->node->entry->lower(lowering, settings, layer, error));
    if (layer->op && layer->op->function == PR_FUNCTION_UNPREMULT && layer->op->inputs[0] == input) {
        layer->op = input; /* the node changed nothing */
        return PR_OK;
    }
    PrOp zero = {PR_OP_PIXEL, {NULL}, window, .function = PR_FUNCTION_COPY, .full_float = true};
    zero.varying = input && input->varying; /* or f(0) would be kept, as a whole picture */
    PR_TRY(prLowerOp(lowering, &zero, &black.op, error));
    PR_TRY(lowering->node->entry->lower(lowering, settings, &black, error));
    PrOp again = {PR_OP_PIXEL, {layer->op, input, black.op}, window, .function = PR_FUNCTION_REPREMULT};
    return prLowerOp(lowering, &again, &layer->op, error);
}

static PrStatus applyMask(Visit *visit, const PrOp *input, PrError *error) {
    const PrCommonSettings *common = &visit->common;
    const PrLayer *mask = prLowerInput(&visit->lowering, PR_MASK_PORT);
    if (!mask && common->mix == 1)
        return PR_OK;
    float mix = (float)common->mix;
    PrMixParams amount = {.offset = mix};
    if (mask)
        amount = (PrMixParams){common->invert_mask ? -mix : mix, common->invert_mask ? mix : 0,
                               common->mask_channel};
    const PrOp *result = visit->layer.op;
    PrOp fade = {PR_OP_PIXEL,
                 {input, result, mask ? mask->op : NULL},
                 prRectUnion(prOpWindow(input), prOpWindow(result)),
                 PR_PARAMS(amount),
                 .function = PR_FUNCTION_MIX};
    return prLowerOp(&visit->lowering, &fade, &visit->layer.op, error);
}

static PrLayer emptyPicture(const PrLowerContext *context) {
    const PrGraphSettings *comp = &context->graph->settings;
    return (PrLayer){.display = {0, 0, comp->width, comp->height}, .pixel_aspect = 1};
}

static PrStatus finishVisit(Visit *visit, PrError *error) {
    PrLowering *lowering = &visit->lowering;
    const PrLayer *main = prLowerInput(lowering, 0);
    visit->done = true;
    visit->layer = main ? *main : emptyPicture(lowering->context);
    if (visit->common.bypass || !lowering->node->entry->lower)
        return PR_OK;
    static const PrMetadata none;
    lowering->moment.metadata = visit->layer.metadata ? visit->layer.metadata : &none;
    const PrOp *input = visit->layer.op;
    void *settings;
    PR_TRY(ownSettings(lowering, &settings, error));
    if (visit->common.unpremult)
        PR_TRY(lowerUnpremultiplied(lowering, settings, &visit->layer, error));
    else
        PR_TRY(lowering->node->entry->lower(lowering, settings, &visit->layer, error));
    return applyMask(visit, input, error);
}

/* Takes the visit on top of the stack one step further. */
static PrStatus advance(Walk *walk, Visit *visit, PrError *error) {
    PrLowering *lowering = &visit->lowering;
    if (!visit->started)
        return startVisit(visit, error);
    if (visit->next_input == lowering->input_count) {
        walk->stack.count--;
        return visit->done ? PR_OK : finishVisit(visit, error);
    }
    PrInput *input = &lowering->inputs[visit->next_input];
    Visit *upstream;
    PR_TRY(
        findVisit(walk, input->edge->from, input->frame, visit->held || lowering->holds, &upstream, error));
    if (!upstream->done)
        return prArrayPush(&walk->stack, upstream) ? PR_OK : prOutOfMemory(error);
    input->layer = upstream->layer;
    visit->spoiled |= upstream->spoiled;
    visit->next_input++;
    return PR_OK;
}

/* Gives PR_OK if the walk can go on. */
static PrStatus failVisit(Visit *visit, PrStatus status, PrError *error) {
    const PrLowerContext *context = visit->lowering.context;
    prNodeBlame(visit->lowering.node, error);
    if (!context->failed || status == PR_ERROR_OUT_OF_MEMORY || status == PR_ERROR_LIMIT)
        return status;
    if (!visit->spoiled)
        context->failed(context->user, visit->lowering.node, error);
    visit->layer = emptyPicture(context);
    visit->done = visit->spoiled = true;
    return PR_OK;
}

static PrStatus walkFrom(Walk *walk, const PrNode *const *nodes, size_t node_count, double frame,
                         PrLayer *pictures, PrError *error) {
    Visit *root;
    for (size_t i = 0; i < node_count; i++) {
        PR_TRY(findVisit(walk, nodes[i], frame, false, &root, error));
        root->wanted = !walk->context->pictures_only;
    }
    for (size_t i = 0; i < node_count; i++) {
        PR_TRY(findVisit(walk, nodes[i], frame, false, &root, error));
        if (!prArrayPush(&walk->stack, root))
            return prOutOfMemory(error);
        while (walk->stack.count) {
            Visit *visit = walk->stack.items[walk->stack.count - 1];
            PrStatus status = advance(walk, visit, error);
            if (status != PR_OK)
                PR_TRY(failVisit(visit, status, error));
        }
        if (pictures)
            pictures[i] = root->layer;
    }
    return PR_OK;
}

PrStatus prLower(const PrLowerContext *context, const PrNode *const *nodes, size_t node_count, double frame,
                 PrProgram *program, PrLayer *pictures, PrError *error) {
    Walk walk = {context, program};
    PrStatus status = walkFrom(&walk, nodes, node_count, frame, pictures, error);
    free(walk.visits.items);
    free(walk.stack.items);
    prHashMapDestroy(&walk.visit_by_key);
    return status;
}

typedef struct Range {
    int32_t first, last;
} Range;

static Range rangeOfBoth(Range a, Range b) {
    return (Range){PR_MIN(a.first, b.first), PR_MAX(a.last, b.last)};
}

/* `ranges` is by node index, and holds those of the node's inputs. */
static PrStatus findRange(PrLowering lowering, Range *ranges, PrError *error) {
    const PrNode *node = lowering.node;
    Range *range = &ranges[node->index];
    prRangeClear(&range->first, &range->last);
    for (const PrGraphEdge *edge = node->inputs; edge; edge = edge->next_input)
        *range = rangeOfBoth(*range, ranges[edge->from->index]);
    if (!node->entry->range)
        return PR_OK;
    PrCommonSettings common;
    void *settings;
    PR_TRY(prNodeCheck(node, error));
    PR_TRY(prNodeCommonSettings(node, lowering.moment, lowering.arena, &common, error));
    PR_TRY(ownSettings(&lowering, &settings, error));
    return common.bypass ? PR_OK
                         : node->entry->range(&lowering, settings, &range->first, &range->last, error);
}

PrStatus prLowerRange(const PrLowerContext *context, const PrNode *const *nodes, size_t node_count,
                      int32_t *first, int32_t *last, PrError *error) {
    PrProgram program = {0};
    size_t count = 0, most = prGraphNodeCount(context->graph);
    PrNode **upstream = prArenaNew(&program.arena, PrNode *, most);
    Range *ranges = prArenaNew(&program.arena, Range, most), whole;
    PrStatus status = upstream && ranges
                          ? prGraphUpstream(context->graph, nodes, node_count, upstream, &count, error)
                          : prOutOfMemory(error);
    for (size_t i = 0; i < count && status == PR_OK; i++) {
        status = findRange(loweringOf(context, &program, upstream[i], 1), ranges, error);
        if (status != PR_OK)
            prNodeBlame(upstream[i], error);
    }
    prRangeClear(&whole.first, &whole.last);
    for (size_t i = 0; i < node_count && status == PR_OK; i++)
        whole = rangeOfBoth(whole, ranges[nodes[i]->index]);
    *first = whole.first;
    *last = whole.last;
    prProgramDestroy(&program);
    return status;
}

PrStatus prLowerWant(PrLowering *lowering, const PrGraphEdge *edge, double frame, PrError *error) {
    if (!(fabs(frame) < INT32_MAX))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "frame %g is out of range", frame);
    if (lowering->input_count == lowering->input_capacity) {
        lowering->input_capacity = lowering->input_count * 2 + 1;
        PrInput *inputs = prArenaNew(lowering->arena, PrInput, lowering->input_capacity);
        if (!inputs)
            return prOutOfMemory(error);
        if (lowering->input_count)
            memcpy(inputs, lowering->inputs, lowering->input_count * sizeof *inputs);
        lowering->inputs = inputs;
    }
    lowering->inputs[lowering->input_count++] = (PrInput){edge, frame};
    return PR_OK;
}

const PrLayer *prLowerInput(const PrLowering *lowering, size_t port) {
    for (size_t i = 0; i < lowering->input_count; i++)
        if (lowering->inputs[i].edge->port == port)
            return &lowering->inputs[i].layer;
    return NULL;
}

PrStatus prLowerOp(PrLowering *lowering, const PrOp *op, const PrOp **added, PrError *error) {
    PrOp own = *op;
    own.node = lowering->node;
    own.varying = (op->varying || lowering->varying) && !((const Visit *)lowering)->held;
    return prProgramAdd(lowering->program, &own, added, error);
}

bool prLowerWantsOutput(const PrLowering *lowering) {
    return ((const Visit *)lowering)->wanted;
}

PrStatus prLowerOutput(PrLowering *lowering, const PrOutput *output, PrError *error) {
    PrOutput own = *output;
    own.node = lowering->node;
    own.planes = prArenaCopy(lowering->arena, output->planes, output->plane_count * sizeof *own.planes);
    return own.planes && prArrayPush(&lowering->program->outputs, own) ? PR_OK : prOutOfMemory(error);
}

PrStatus prLowerReads(PrLowering *lowering, const char *path, PrError *error) {
    const char *copy = prArenaText(lowering->arena, path);
    return copy && prArrayPush(&lowering->program->files_read, copy) ? PR_OK : prOutOfMemory(error);
}

PrStatus prLowerFileKey(PrLowering *lowering, const char *path, uint64_t *key, PrError *error) {
    PR_TRY(prLowerReads(lowering, path, error));
    PR_TRY(prFileStamp(path, key, error));
    *key = prHashText(*key, path);
    return PR_OK;
}

PrStatus prLowerNoteSpace(PrLowering *lowering, PrReadSpace space, PrError *error) {
    space.node = lowering->node->name;
    return prArrayPush(&lowering->program->read_spaces, space) ? PR_OK : prOutOfMemory(error);
}

PrLowering prLoweringOfComp(const PrLowerContext *context, PrProgram *program) {
    return (PrLowering){context, program, &program->arena};
}

void prLowerWarn(const PrLowering *lowering, const char *format, ...) {
    PrError warning = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    prNodeBlame(lowering->node, &warning);
    prAssetsWarn(lowering->context->assets, warning.message);
}
