/* Turns a job's tasks into buffers and passes of its frame graph, and records them. */
#include "backends/gpu/pr_task_passes.h"

#include "shaders/pass_layout.h"

enum { BINDINGS = PR_TASK_READS + PR_TASK_WRITES };

PrStatus prTaskLayoutInit(PrTaskLayout *layout, PrRhiDevice *device, PrError *error) {
    PrRhiBinding bindings[BINDINGS];
    for (uint32_t i = 0; i < BINDINGS; i++)
        bindings[i] = (PrRhiBinding){i, PR_RHI_DESCRIPTOR_STORAGE_BUFFER};
    *layout = (PrTaskLayout){0};
    PR_TRY(prRhiCreateDescriptorSetLayout(device, bindings, BINDINGS, &layout->set, error));
    PrRhiPipelineLayoutDesc desc = {{layout->set}, PR_PUSH_CONSTANT_BYTES};
    return prRhiCreatePipelineLayout(device, &desc, &layout->pipeline, error);
}

void prTaskLayoutDestroy(PrTaskLayout *layout) {
    prRhiDestroyPipelineLayout(layout->pipeline);
    prRhiDestroyDescriptorSetLayout(layout->set);
}

void prTaskBuffersDeclare(const PrTaskList *list, PrTaskBuffer *buffers, PrFrameGraph *graph) {
    for (size_t i = 0; i < list->transient_count; i++) {
        const PrTransient *transient = &list->transients[i];
        buffers[PR_BUFFER_FIRST_TRANSIENT + i] =
            (PrTaskBuffer){prFrameGraphCreateBuffer(graph, transient->name, &(PrBufferDesc){transient->size})};
    }
}

static PrRhiBuffer *bufferOf(const PrPassContext *context, PrSpan span) {
    const PrTaskPass *pass = context->user;
    return prPassBuffer(context, pass->buffers[span.buffer].handle);
}

static PrStatus recordDispatch(const PrPassContext *context, PrError *error) {
    const PrTaskPass *pass = context->user;
    const PrTask *task = pass->task;
    PrRhiDescriptor descriptors[BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < BINDINGS; i++) {
        PrSpan span = i < PR_TASK_READS ? task->reads[i] : task->writes[i - PR_TASK_READS];
        if (span.size)
            descriptors[count++] =
                (PrRhiDescriptor){i, .buffer = bufferOf(context, span), .offset = span.offset, .size = span.size};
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
    PrSpan from = task->reads[0], to = task->writes[0];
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
