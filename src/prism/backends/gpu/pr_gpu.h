/* What the files of the Vulkan back ends share. */
#pragma once

#include <prism/pr_frame_graph.h>

#include "backends/gpu/pr_gpu_constants.h"
#include "backends/gpu/pr_gpu_pipelines.h"
#include "backends/pr_backend.h"

/* What one job at a time works in. The buffers only grow. */
typedef struct PrGpuLane {
    PrRhiBuffer *upload;  /* the constants, and then the pixels of each source */
    PrRhiBuffer *arrived; /* its copy on the device, where there is a transfer queue to make it */
    PrRhiBuffer *readback;
    uint64_t last_frame;   /* its serial */
    PrFrameGraph *planner; /* is only ever compiled */
    PrConstants constants;
    PrArena arena;
} PrGpuLane;

typedef struct PrGpu {
    PrBackend base;
    const PrRhiDeviceInfo *info;
    bool owns_device, fragment, no_aliasing;
    PrWorkers *workers;
    PrPipelines pipelines;
    PrRhiTexture *blank; /* for slots that a pass does not use */
    PrGpuLane lanes[PR_LANE_LIMIT];

    pthread_mutex_t lock; /* guards these two, and the state of kept textures */
    PrAttachmentPool attachments;
    PrFrameGraph *graph; /* one for all lanes, so that frames in flight share a heap */
} PrGpu;

/* The storage of a kept surface. */
typedef struct PrGpuKept {
    PrRhiTexture *texture;
    PrAccess access;
} PrGpuKept;

typedef struct PrGpuSurface {
    PrTextureDesc desc;
    bool blocks; /* holds its source's whole window, compressed */
    PrTextureHandle handle;
} PrGpuSurface;

/* A pass of the schedule, or the copying out of a plane. */
typedef struct PrGpuWork {
    struct PrGpuJob *job;
    size_t index;
    uint64_t offset; /* in the upload buffer for a source, and in the readback buffer for a plane */
    PrShaderChoice shader;
    const PrRhiPipeline *pipeline;
} PrGpuWork;

typedef struct PrGpuJob {
    PrGpu *gpu;
    PrGpuLane *lane;
    const PrJob *job;
    const PrSchedule *schedule;
    PrGpuSurface *surfaces;
    PrRect *rects; /* the pixels that each surface's texture holds */
    PrGpuWork *passes, *planes;
    uint64_t upload_bytes, readback_bytes;
    PrResourceHandle uploaded, results; /* the latter is the readback buffer, or the target */
} PrGpuJob;

/* Works out where everything of the job goes. It lives in the lane's arena. */
PrStatus prGpuJobLayOut(PrGpu *gpu, const PrJob *job, PrGpuJob *laid_out, PrError *error);

/* Resets `graph` and declares the job in it. Passes are numbered as in the schedule, and then come the
 * planes. On the lane's planner, sizes stand in for the buffers and the kept textures. */
void prGpuDeclare(PrGpuJob *job, PrFrameGraph *graph);

/* Record callbacks, whose user is a PrGpuWork. */
PrStatus prGpuRecordUpload(const PrPassContext *context, PrError *error);
PrStatus prGpuRecordPass(const PrPassContext *context, PrError *error);
PrStatus prGpuRecordPlane(const PrPassContext *context, PrError *error);

/* Gives the bound pipeline of an external pass its descriptors and push constants. */
PrStatus prGpuBindExternal(const PrPassContext *context, const PrGpuWork *work, PrError *error);

PrStatus prGpuPlan(PrBackend *backend, const PrJob *job, uint64_t *bytes, PrPlanText *text, PrError *error);
PrStatus prGpuRun(PrBackend *backend, PrJob *job, PrError *error);
