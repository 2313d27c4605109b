/* Turns a job's tasks into buffers and passes of its frame graph, and records them. */
#pragma once

#include <prism/pr_frame_graph.h>

#include "backends/gpu/pr_tasks.h"

/* The layouts of tasks' pipelines, and of the two that copy texels. */
typedef struct PrTaskLayout {
    PrRhiDescriptorSetLayout *set, *texel_set;
    PrRhiPipelineLayout *pipeline, *texel_pipeline;
    PrRhiSampler *nearest;
} PrTaskLayout;

/* Destroy it after a failure, too. */
PrStatus prTaskLayoutInit(PrTaskLayout *layout, PrRhiDevice *device, PrError *error);
void prTaskLayoutDestroy(PrTaskLayout *layout);

typedef struct PrTaskBuffer {
    PrBufferHandle handle;
    bool written; /* by a pass that has been declared */
} PrTaskBuffer;

/* One pass of the frame graph. */
typedef struct PrTaskPass {
    const PrTask *task;
    PrTaskBuffer *buffers; /* the job's, by the number that ranges have */
    const PrTaskLayout *layout;
    const PrRhiPipeline *pipeline; /* of a dispatch; needed only to record it */
} PrTaskPass;

/* Fills in the entries of `buffers` from PR_BUFFER_FIRST_TRANSIENT on. */
void prTaskBuffersDeclare(const PrTaskList *list, PrTaskBuffer *buffers, PrFrameGraph *graph);

/* `pass` must last until the graph is recorded. */
void prTaskPassDeclare(PrTaskPass *pass, PrFrameGraph *graph);

/* A copy between a texture and a transient buffer of pixels. It is made by a shader, since a GPU's copy
 * engine takes ten times as long within the device's own memory. */
typedef struct PrTexelCopy {
    PrRhiTexture *texture; /* it is written as PR_ACCESS_STORAGE_WRITE, or read as PR_ACCESS_SAMPLED */
    PrRect texels;
    PrRhiBuffer *pixels;
} PrTexelCopy;

PrStatus prRecordTexelCopy(const PrPassContext *context, const PrTaskLayout *layout,
                           const PrRhiPipeline *pipeline, const PrTexelCopy *copy, PrError *error);
