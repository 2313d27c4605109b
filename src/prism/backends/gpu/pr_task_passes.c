/* Turns a job's tasks into buffers and passes of its frame graph, and records them. */
#include "backends/gpu/pr_task_passes.h"

#include "base/pr_rect.h"
#include "base/pr_util.h"
#include "rhi/pr_texel_bits.h"
#include "shaders/codecs/texels.h"
#include "shaders/pass_layout.h"

enum { BINDINGS = PR_TASK_READS + PR_TASK_WRITES };

static PrStatus createLayout(PrRhiDevice *device, const PrRhiBinding *bindings, uint32_t count,
                             PrRhiDescriptorSetLayout **set, PrRhiPipelineLayout **pipeline, PrError *error) {
    PR_TRY(prRhiCreateDescriptorSetLayout(device, bindings, count, set, error));
    return prRhiCreatePipelineLayout(device, &(PrRhiPipelineLayoutDesc){{*set}, PR_PUSH_CONSTANT_BYTES},
                                     pipeline, error);
}

PrStatus prTaskLayoutInit(PrTaskLayout *layout, PrRhiDevice *device, PrError *error) {
    static const PrRhiBinding texels[] = {
        {PR_TEXELS_BUFFER, PR_RHI_DESCRIPTOR_STORAGE_BUFFER},
        {PR_TEXELS_SAMPLED, PR_RHI_DESCRIPTOR_SAMPLED_TEXTURE},
        {PR_TEXELS_STORED, PR_RHI_DESCRIPTOR_STORAGE_TEXTURE},
    };
    PrRhiBinding buffers[BINDINGS];
    for (uint32_t i = 0; i < BINDINGS; i++)
        buffers[i] = (PrRhiBinding){i, PR_RHI_DESCRIPTOR_STORAGE_BUFFER};
    *layout = (PrTaskLayout){0};
    PR_TRY(createLayout(device, buffers, BINDINGS, &layout->set, &layout->pipeline, error));
    PR_TRY(
        createLayout(device, texels, PR_COUNT(texels), &layout->texel_set, &layout->texel_pipeline, error));
    return prRhiCreateSampler(device, &(PrRhiSamplerDesc){PR_RHI_FILTER_NEAREST}, &layout->nearest, error);
}

void prTaskLayoutDestroy(PrTaskLayout *layout) {
    prRhiDestroySampler(layout->nearest);
    prRhiDestroyPipelineLayout(layout->texel_pipeline);
    prRhiDestroyDescriptorSetLayout(layout->texel_set);
    prRhiDestroyPipelineLayout(layout->pipeline);
    prRhiDestroyDescriptorSetLayout(layout->set);
}

void prTaskBuffersDeclare(const PrTaskList *list, PrTaskBuffer *buffers, PrFrameGraph *graph) {
    for (size_t i = 0; i < list->transient_count; i++) {
        const PrTransient *transient = &list->transients[i];
        buffers[PR_BUFFER_FIRST_TRANSIENT + i] = (PrTaskBuffer){
            prFrameGraphCreateBuffer(graph, transient->name, &(PrBufferDesc){transient->size})};
    }
}

static PrRhiBuffer *bufferOf(const PrPassContext *context, PrBufferRange range) {
    const PrTaskPass *pass = context->user;
    return prPassBuffer(context, pass->buffers[range.buffer].handle);
}

static PrStatus recordDispatch(const PrPassContext *context, PrError *error) {
    const PrTaskPass *pass = context->user;
    const PrTask *task = pass->task;
    PrRhiDescriptor descriptors[BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < BINDINGS; i++) {
        PrBufferRange range = i < PR_TASK_READS ? task->reads[i] : task->writes[i - PR_TASK_READS];
        if (range.size)
            descriptors[count++] = (PrRhiDescriptor){i, .buffer = bufferOf(context, range),
                                                     .offset = range.offset, .size = range.size};
    }
    PrRhiDescriptorSet *set;
    PR_TRY(prRhiAllocateDescriptorSet(context->descriptors, pass->layout->set, &set, error));
    PR_TRY(prRhiUpdateDescriptorSet(set, descriptors, count, error));
    prRhiCmdBindPipeline(context->commands, pass->pipeline);
    prRhiCmdBindDescriptorSets(context->commands, 0, &set, 1);
    if (task->params_size)
        prRhiCmdPushConstants(context->commands, task->params, (uint32_t)task->params_size);
    prRhiCmdDispatch(context->commands, task->groups[0], task->groups[1], 1);
    return PR_OK;
}

static PrStatus record(const PrPassContext *context, PrError *error) {
    const PrTask *task = ((const PrTaskPass *)context->user)->task;
    PrBufferRange from = task->reads[0], to = task->writes[0];
    if (task->kind == PR_TASK_DISPATCH)
        return recordDispatch(context, error);
    if (task->kind == PR_TASK_CLEAR)
        prRhiCmdFillBuffer(context->commands, bufferOf(context, to), 0);
    else
        prRhiCmdCopyBuffer(context->commands, bufferOf(context, from), from.offset, bufferOf(context, to),
                           to.offset, from.size);
    return PR_OK;
}

void prTaskPassDeclare(PrTaskPass *pass, PrFrameGraph *graph) {
    const PrTask *task = pass->task;
    bool dispatch = task->kind == PR_TASK_DISPATCH;
    PrPassDesc desc = {task->name, .record = record, .user = pass};
    for (size_t i = 0; i < PR_TASK_READS; i++)
        if (task->reads[i].size)
            desc.reads[i] = (PrPassAccess){pass->buffers[task->reads[i].buffer].handle,
                                           dispatch ? PR_ACCESS_STORAGE_READ : PR_ACCESS_COPY_SOURCE};
    for (size_t i = 0; i < PR_TASK_WRITES; i++) {
        if (!task->writes[i].size)
            continue;
        /* A shader may read what earlier tasks left, but the graph refuses a read of what nothing wrote. */
        PrTaskBuffer *buffer = &pass->buffers[task->writes[i].buffer];
        PrAccess storage = PR_ACCESS_STORAGE_WRITE | (buffer->written ? PR_ACCESS_STORAGE_READ : 0);
        desc.writes[i] = (PrPassAccess){buffer->handle, dispatch ? storage : PR_ACCESS_COPY_DESTINATION};
        buffer->written = true;
    }
    prFrameGraphAddPass(graph, &desc);
}

PrStatus prRecordTexelCopy(const PrPassContext *context, const PrTaskLayout *layout,
                           const PrRhiPipeline *pipeline, const PrTexelCopy *copy, PrError *error) {
    PrRect rect = copy->texels;
    PrTexelParams params = {(uint32_t)rect.x0, (uint32_t)rect.y0, (uint32_t)prRectWidth(rect),
                            (uint32_t)prRectHeight(rect),
                            prFormatInfo(prRhiTextureDesc(copy->texture)->format)->block_bytes / 4};
    PrRhiDescriptorSet *set;
    PR_TRY(prRhiAllocateDescriptorSet(context->descriptors, layout->texel_set, &set, error));
    PR_TRY(prRhiUpdateDescriptorSet(set, &(PrRhiDescriptor){PR_TEXELS_BUFFER, .buffer = copy->pixels}, 1,
                                    error));
    /* A shader uses only one of the two, but Mesa 22 crashes on a texture's binding that is left empty. */
    for (uint32_t binding = PR_TEXELS_SAMPLED; binding <= PR_TEXELS_STORED; binding++)
        PR_TRY(prRhiBindTexelBits(
            set, &(PrRhiDescriptor){binding, .texture = copy->texture, .sampler = layout->nearest}, error));
    prRhiCmdBindPipeline(context->commands, pipeline);
    prRhiCmdBindDescriptorSets(context->commands, 0, &set, 1);
    prRhiCmdPushConstants(context->commands, &params, sizeof params);
    prRhiCmdDispatch(context->commands, (uint32_t)prCeilDiv(params.width, PR_TASK_GROUP_WIDTH),
                     (uint32_t)prCeilDiv(params.height, PR_TASK_GROUP_HEIGHT), 1);
    return PR_OK;
}
