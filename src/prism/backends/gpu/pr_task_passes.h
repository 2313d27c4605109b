/* Turns a job's tasks into buffers and passes of its frame graph, and records them. */
#pragma once

#include <prism/pr_frame_graph.h>

#include "backends/gpu/pr_tasks.h"

/* The one layout of all tasks' pipelines. */
typedef struct PrTaskLayout {
    PrRhiDescriptorSetLayout *set;
    PrRhiPipelineLayout *pipeline;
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
    PrTaskBuffer *buffers; /* the job's, by the number that spans have */
    const PrTaskLayout *layout;
    const PrRhiPipeline *pipeline; /* of a dispatch; needed only to record it */
} PrTaskPass;

/* Fills in the entries of `buffers` from PR_BUFFER_FIRST_TRANSIENT on. */
void prTaskBuffersDeclare(const PrTaskList *list, PrTaskBuffer *buffers, PrFrameGraph *graph);

/* `pass` must last until the graph is recorded. */
void prTaskPassDeclare(PrTaskPass *pass, PrFrameGraph *graph);
