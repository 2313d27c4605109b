/* Binds the surfaces and numbers of a pass whose shader is made at run time. */
#include "backends/gpu/pr_gpu.h"
#include "shaders/ops/external.h"

PrStatus prGpuBindExternal(const PrPassContext *context, const PrGpuWork *work, PrError *error) {
    const PrGpuJob *job = work->job;
    const PrPass *pass = &job->list->passes[work->index];
    const PrConstants *constants = &job->flight->constants;
    const PrTable *table = &pass->head->table;
    const uint64_t *offsets = &constants->pass_offsets[work->index];
    PrRhiBuffer *uploaded = prPassBuffer(context, job->buffers[PR_BUFFER_UPLOAD].handle);
    PrRhiDescriptor descriptors[PR_EXTERNAL_CUT_SHORT + 1] = {
        {PR_EXTERNAL_OUTPUT, .texture = prPassTexture(context, job->surfaces[pass->outputs[0]].handle)},
        {PR_EXTERNAL_TABLE, .buffer = uploaded, .offset = prConstantsTable(constants, table) * sizeof(float),
         .size = PR_MAX(table->count, 1) * sizeof(float)},
        {PR_EXTERNAL_PARAMS, .buffer = uploaded, .offset = offsets[0], .size = offsets[1] - offsets[0]},
    };
    PrExternalPushConstants rects = {job->rects[pass->outputs[0]]};
    for (uint32_t i = 0; i < PR_OP_INPUTS; i++) {
        PrRhiDescriptor *input = &descriptors[PR_EXTERNAL_INPUTS + i];
        *input = (PrRhiDescriptor){PR_EXTERNAL_INPUTS + i, .texture = job->gpu->blank};
        size_t surface = prSlotSurface(pass, PR_SLOT_HEAD + i);
        if (surface == PR_NO_SURFACE)
            continue;
        input->texture = prPassTexture(context, job->surfaces[surface].handle);
        rects.inputs[i] = job->rects[surface];
    }
    uint32_t count = PR_EXTERNAL_CUT_SHORT;
    if (work->cut_short.size)
        descriptors[count++] = (PrRhiDescriptor){
            PR_EXTERNAL_CUT_SHORT, .buffer = prPassBuffer(context, job->buffers[PR_BUFFER_READBACK].handle),
            .offset = work->cut_short.offset, .size = work->cut_short.size};
    PrRhiDescriptorSet *set;
    PR_TRY(prRhiAllocateDescriptorSet(context->descriptors, job->gpu->pipelines.external.set, &set, error));
    PR_TRY(prRhiUpdateDescriptorSet(set, descriptors, count, error));
    prRhiCmdBindDescriptorSets(context->commands, 0, &set, 1);
    prRhiCmdPushConstants(context->commands, &rects, sizeof rects);
    return PR_OK;
}
