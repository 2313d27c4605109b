/* Tasks: the passes of a job that work on buffers, each with a shader and bindings of its own.
 *
 * A pass of the pass list reads images and fills an image. A codec needs more: several dispatches, scratch,
 * results that are buffers, and a word with the host before and after. It adds those to the job's task list,
 * which only describes them. They then become passes and transient buffers of the same frame graph as the
 * rest of the job, so they share its memory and its barriers, and count towards its budget. */
#pragma once

#include <prism/pr_rhi.h>

#include "allocators/pr_arena.h"
#include "base/pr_trace.h"
#include "base/pr_workers.h"
#include "shaders/codecs/task_layout.h"

/* Every job has two buffers that the host maps. Those that tasks make for themselves come after them. */
enum { PR_BUFFER_UPLOAD, PR_BUFFER_READBACK, PR_BUFFER_FIRST_TRANSIENT };

/* Some bytes of a buffer. One of size 0 is no buffer at all. */
typedef struct PrBufferRange {
    uint32_t buffer;
    uint64_t offset, size;
} PrBufferRange;

static inline bool prBufferRangeIsTransient(PrBufferRange range) {
    return range.buffer >= PR_BUFFER_FIRST_TRANSIENT;
}

typedef enum PrTaskKind {
    PR_TASK_DISPATCH,
    PR_TASK_CLEAR, /* fills the transient `writes[0]` with zeros */
    PR_TASK_COPY,  /* from `reads[0]` to `writes[0]` */
} PrTaskKind;

/* Tasks behave as if they ran in the order in which they were added. A transient holds nonsense until a task
 * writes it. A shader may also read what it has under `writes`, but one buffer must not be in both lists. */
typedef struct PrTask {
    const char *shader; /* such as "inflate.comp", from src/shaders/codecs */
    uint32_t groups[2]; /* the second defaults to 1 */
    PrBufferRange reads[PR_TASK_READS], writes[PR_TASK_WRITES];
    const void *params; /* push constants, which are copied */
    size_t params_size;
    PrTaskKind kind;

    /* Filled in. */
    const char *name;
    PrStage stage;
} PrTask;

/* The host's share of some tasks. Either function may be NULL. One that sets `*declined` has the whole job
 * run again with the host's codecs, which then also find the words for any damage. */
typedef struct PrHostTask {
    /* Fills its ranges of the upload buffer, before the job is submitted. */
    void (*before)(void *user, uint8_t *upload, PrWorkers *workers, bool *declined);

    /* Looks at its ranges of the readback buffer, once the job has run. */
    void (*after)(void *user, const uint8_t *readback, bool *declined);
    void *user;

    /* Filled in. */
    const char *name;
    PrStage stage;
} PrHostTask;

typedef struct PrTransient {
    const char *name;
    uint64_t size;
} PrTransient;

/* The functions that add to a list report no failure. They set `unfit` or `out_of_memory` instead. */
typedef struct PrTaskList {
    PrArena *arena; /* holds the list, and whatever its host tasks need */
    const PrRhiDeviceInfo *device;
    uint32_t host_threads;
    const char *owner; /* starts the names of what is added */
    PrStage stage;     /* that what is added counts towards */

    PrTask *tasks;
    PrTransient *transients;
    PrHostTask *host_tasks;
    size_t task_count, transient_count, host_task_count;
    uint64_t upload_bytes, readback_bytes;

    bool unfit; /* a task is past the device's limits */
    bool out_of_memory;
} PrTaskList;

/* Whether a device has the threads, the shared memory and the bindings that tasks count on. */
bool prDeviceRunsTasks(const PrRhiDeviceInfo *device);

/* These three give a new range. It starts at a multiple of 256, and is a little longer than `size`, so that a
 * shader may read the two words after its end. */
PrBufferRange prTasksUpload(PrTaskList *list, uint64_t size);
PrBufferRange prTasksReadback(PrTaskList *list, uint64_t size);
PrBufferRange prTasksTransient(PrTaskList *list, const char *name, uint64_t size);

/* A transient that starts out as zeros. */
PrBufferRange prTasksZeros(PrTaskList *list, const char *name, uint64_t size);

/* A range of the upload buffer that will hold these bytes, which must last as long as the list. */
PrBufferRange prTasksConstants(PrTaskList *list, const void *bytes, size_t size);

/* Copies a small result into the readback buffer, and gives its place there. */
PrBufferRange prTasksSendBack(PrTaskList *list, PrBufferRange result);

void prTasksAdd(PrTaskList *list, const PrTask *task);
void prTasksAddHostTask(PrTaskList *list, const PrHostTask *host);

/* Zeroed memory from the list's arena, or NULL. */
void *prTasksAllocate(PrTaskList *list, size_t count, size_t size);
#define prTasksNew(list, Type, count) ((Type *)prTasksAllocate(list, count, sizeof(Type)))

/* Forgets all that was added since `earlier` was copied from the list. */
void prTasksRollBack(PrTaskList *list, const PrTaskList *earlier);
