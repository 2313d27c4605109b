/* Rendering a graph: many frames into files, or one frame into memory or a texture. */
#ifndef PRISM_PR_RENDER_H
#define PRISM_PR_RENDER_H

#include <prism/pr_graph.h>
#include <prism/pr_image.h>
#include <prism/pr_plan.h>
#include <prism/pr_rhi.h>

PR_BEGIN_DECLS

/* A back end, its threads and what it keeps between frames. One call may run on it at a time. */
typedef struct PrRenderer PrRenderer;

typedef enum PrBackendType {
    PR_BACKEND_AUTO, /* compute on a hardware GPU, else cpu */
    PR_BACKEND_COMPUTE,
    PR_BACKEND_FRAGMENT,
    PR_BACKEND_CPU,
} PrBackendType;

typedef struct PrRendererDesc {
    PrBackendType backend;
    const char *device_name; /* an index or part of a name, as `prism devices` lists them */
    PrRhiDevice *device;     /* the caller's own device, which must outlive the renderer */
    uint32_t threads;        /* default: the cores that the affinity mask and the cgroup allow */
    uint64_t memory;         /* bytes for images; default: from the device's budget, or the host's */
    bool no_aliasing;        /* give every texture an allocation of its own */
    PrLog log;
} PrRendererDesc;

PR_API PrStatus prRendererCreate(const PrRendererDesc *desc, PrRenderer **renderer, PrError *error);
PR_API void prRendererDestroy(PrRenderer *renderer);

typedef struct PrProgress {
    int32_t frame; /* the one that just ended */
    size_t frames_ended, frames_failed, frame_count;
    double seconds;
} PrProgress;

typedef struct PrRenderDesc {
    const char *frames;        /* such as "1001-1100x2"; default: the graph's */
    const char *const *writes; /* names of write nodes; default: all */
    size_t write_count;
    bool skip_existing; /* leave out outputs whose file is there */
    bool keep_going;    /* go on after a frame fails */
    const char *report; /* a JSON file to write, however the render ends */
    const char *trace;  /* a file to write for Perfetto */

    /* Both are called from any thread. Calls of `progress` never overlap. */
    void (*progress)(void *user, const PrProgress *progress);
    bool (*canceled)(void *user);
    void *user;
} PrRenderDesc;

/* Renders write nodes into their files. Returns the first failure; with `keep_going`, the others go to
 * the log. PR_ERROR_INVALID_DESCRIPTION means that the graph or `desc` is wrong, not a file. */
PR_API PrStatus prRender(PrRenderer *renderer, const PrGraph *graph, const PrRenderDesc *desc,
                         PrError *error);

/* Describes how the first frame would be rendered, were it to fit in memory. Release `*text` with free. */
PR_API PrStatus prRenderPlan(PrRenderer *renderer, const PrGraph *graph, const PrRenderDesc *desc,
                             PrPlanFormat format, char **text, PrError *error);

/* What a render would touch. Paths are sorted, and each comes once. */
typedef struct PrCheck {
    const char *frames; /* as PrRenderDesc takes them; NULL if they are not known */
    size_t frame_count;
    const char *const *reads, *const *writes; /* the comp's own files and missing ones are among the reads */
    size_t read_count, write_count;
} PrCheck;

/* Goes over every frame of `desc`, opening the headers of its inputs, and writes nothing. Each error goes to
 * `log`, which may be NULL; the first of the graph's own comes back, else the first of a file. Destroy
 * `*check` after a failure too: it holds what could be found out. */
PR_API PrStatus prRenderCheck(const PrGraph *graph, const PrRenderDesc *desc, const PrLog *log,
                              PrCheck **check, PrError *error);
PR_API void prCheckDestroy(PrCheck *check);

PR_END_DECLS

#endif
