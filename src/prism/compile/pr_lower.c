/* The calls that nodes make while they are lowered. */
#include "compile/pr_lower.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

PrLowering prLoweringOf(const PrLowerContext *context, PrProgram *program, const PrNode *node, double frame) {
    return (PrLowering){context,
                        program,
                        &program->arena,
                        node,
                        .moment = {frame, prRateValue(context->rate)},
                        .varying = node && prParamVaries(&node->values, NULL)};
}

PrStatus prLowerSettingsAt(const PrLowering *lowering, double frame, void *settings, PrError *error) {
    const PrNode *node = lowering->node;
    PrMoment moment = lowering->moment;
    moment.frame = frame;
    if (!node->entry->params)
        return PR_OK;
    return prParamsEvaluate(&node->values, node->entry->params, moment, lowering->arena, settings, error);
}

PrStatus prLowerOwnSettings(const PrLowering *lowering, void **settings, PrError *error) {
    *settings = prArenaAlloc(lowering->arena, 1, lowering->node->entry->settings_size);
    return *settings ? prLowerSettingsAt(lowering, lowering->moment.frame, *settings, error)
                     : prOutOfMemory(error);
}

PrStatus prLowerWant(PrLowering *lowering, const PrGraphEdge *edge, double frame, PrError *error) {
    if (!(fabs(frame) < INT32_MAX))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "frame %g is out of range", frame);
    if (!prArenaGrow(lowering->arena, &lowering->inputs, lowering->input_count))
        return prOutOfMemory(error);
    lowering->inputs[lowering->input_count++] = (PrInput){edge, frame};
    return PR_OK;
}

PrStatus prLowerWantNeighbors(PrLowering *lowering, int before, int after, PrError *error) {
    const PrGraphEdge *edge = lowering->node->inputs;
    int32_t first = lowering->input_ranges->first, last = lowering->input_ranges->last;
    double now = lowering->moment.frame;
    bool on_disk = now >= first && now <= last;
    PR_TRY(prLowerWant(lowering, edge, now, error));
    for (int i = -before; i <= after; i++)
        if (i != 0 && (!on_disk || (now + i >= first && now + i <= last)))
            PR_TRY(prLowerWant(lowering, edge, now + i, error));
    return PR_OK;
}

const PrInput *prLowerInputOn(const PrLowering *lowering, size_t port) {
    for (size_t i = 0; i < lowering->input_count; i++)
        if (lowering->inputs[i].edge->port == port)
            return &lowering->inputs[i];
    return NULL;
}

const PrLayerDesc *prLowerSameLayer(const PrLowering *lowering, const PrInput *input) {
    if (prLoweringIsOfMain(lowering))
        return &input->picture->main;
    size_t index = prPictureOtherNamed(input->picture, lowering->desc->name);
    const PrLayerDesc *layer = prPictureLayerAt(input->picture, index);
    return index && prLayerHoldsIntegers(layer) == prLayerHoldsIntegers(lowering->desc) ? layer : NULL;
}

PrStatus prLowerNeed(PrLowering *lowering, const PrInput *input, const PrLayerDesc *layer, PrError *error) {
    if (!prArenaGrow(lowering->arena, &lowering->needs, lowering->need_count))
        return prOutOfMemory(error);
    lowering->needs[lowering->need_count++] = (PrNeed){input, layer};
    return PR_OK;
}

PrStatus prLowerPass(PrLowering *lowering, const PrInput *input, const PrLayerDesc *layer, PrError *error) {
    lowering->passes = true;
    return prLowerNeed(lowering, input, layer, error);
}

const PrLayer *prLowerInput(const PrLowering *lowering, size_t port) {
    for (size_t i = 0; i < lowering->need_count; i++)
        if (lowering->needs[i].input->edge->port == port)
            return &lowering->needs[i].layer;
    return NULL;
}

PrStatus prLowerOp(PrLowering *lowering, const PrOp *op, const PrOp **added, PrError *error) {
    PrOp own = *op;
    own.node = lowering->node;
    own.varying = (op->varying || lowering->varying) && !lowering->frozen;
    bool precise = op->precise;
    for (size_t i = 0; i < PR_OP_INPUTS; i++)
        precise |= op->inputs[i] && op->inputs[i]->precise;
    own.full_float |= precise && lowering->desc && lowering->desc->exact;
    return prProgramAdd(lowering->program, &own, added, error);
}

PrStatus prLowerPick(PrLowering *lowering, PrLayer *layer, PrPickParams from, PrError *error) {
    return prLowerPixel(lowering, layer, PR_FUNCTION_PICK, from, error);
}

PrStatus prLowerAsFloats(PrLowering *lowering, const PrLayerDesc *desc, PrLayer *layer, PrError *error) {
    return prLayerHoldsIntegers(desc) ? prLowerPick(lowering, layer, (PrPickParams){0, 0, 0, 3}, error)
                                      : PR_OK;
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

void prLowerWarn(const PrLowering *lowering, const char *format, ...) {
    PrError warning = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    prNodeBlame(lowering->node, &warning);
    prAssetsWarn(lowering->context->assets, warning.message);
}

void prLowerWarnOfAspects(const PrLowering *lowering) {
    const double tolerance = 1e-3; /* formats store the same ratio with different roundings */
    const PrInput *main = lowering->main_input;
    for (const PrInput *input = lowering->inputs; input < lowering->inputs + lowering->input_count; input++)
        if (main && !main->picture->unknown && !input->picture->unknown &&
            fabs(input->picture->pixel_aspect / main->picture->pixel_aspect - 1) > tolerance)
            prLowerWarn(lowering,
                        "'%s' has the pixel aspect %.4g and '%s' has %.4g, so it will look stretched; "
                        "reformat it first",
                        input->edge->port_name, input->picture->pixel_aspect, main->edge->port_name,
                        main->picture->pixel_aspect);
}
