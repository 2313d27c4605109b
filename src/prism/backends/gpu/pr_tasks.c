/* Building a job's list of tasks. */
#include "backends/gpu/pr_tasks.h"

#include <string.h>

#include "base/pr_util.h"

enum {
    RANGE_ALIGNMENT = 256, /* the most that a device may ask of a binding's offset */
    MOST_GROUPS = 65535,   /* along one axis, on every device */
};

bool prDeviceRunsTasks(const PrRhiDeviceInfo *device) {
    return device->max_workgroup_invocations >= PR_TASK_THREADS &&
           device->max_shared_memory >= PR_TASK_SHARED_BYTES &&
           device->max_storage_buffers >= PR_TASK_READS + PR_TASK_WRITES;
}

static void *noted(PrTaskList *list, void *allocation) {
    list->out_of_memory |= !allocation;
    return allocation;
}

void *prTasksAllocate(PrTaskList *list, size_t count, size_t size) {
    return noted(list, prArenaAlloc(list->arena, count, size));
}

static uint64_t padded(uint64_t size) {
    return prRoundUp(size + PR_TASK_SPARE_BYTES, 16);
}

static PrBufferRange take(uint32_t buffer, uint64_t *used, uint64_t size) {
    PrBufferRange range = {buffer, prRoundUp(*used, RANGE_ALIGNMENT), padded(size)};
    *used = range.offset + range.size;
    return range;
}

PrBufferRange prTasksUpload(PrTaskList *list, uint64_t size) {
    return take(PR_BUFFER_UPLOAD, &list->upload_bytes, size);
}

PrBufferRange prTasksReadback(PrTaskList *list, uint64_t size) {
    return take(PR_BUFFER_READBACK, &list->readback_bytes, size);
}

PrBufferRange prTasksTransient(PrTaskList *list, const char *name, uint64_t size) {
    PrTransient made = {noted(list, prArenaPrint(list->arena, "%s/%s", list->owner, name)), padded(size)};
    if (!prArenaGrow(list->arena, &list->transients, list->transient_count)) {
        list->out_of_memory = true;
        return (PrBufferRange){0};
    }
    list->transients[list->transient_count] = made;
    return (PrBufferRange){PR_BUFFER_FIRST_TRANSIENT + (uint32_t)list->transient_count++, 0, made.size};
}

PrBufferRange prTasksZeros(PrTaskList *list, const char *name, uint64_t size) {
    PrBufferRange range = prTasksTransient(list, name, size);
    prTasksAdd(list, &(PrTask){.writes = {range}, .kind = PR_TASK_CLEAR});
    return range;
}

typedef struct Constants {
    const void *bytes;
    size_t size;
    uint64_t offset;
} Constants;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is a host task's */
static void writeConstants(void *user, uint8_t *upload, PrWorkers *workers, bool *declined) {
    (void)workers, (void)declined;
    const Constants *constants = user;
    memcpy(upload + constants->offset, constants->bytes, constants->size);
}

PrBufferRange prTasksConstants(PrTaskList *list, const void *bytes, size_t size) {
    PrBufferRange range = prTasksUpload(list, size);
    Constants constants = {bytes, size, range.offset};
    void *user = noted(list, prArenaCopy(list->arena, &constants, sizeof constants));
    prTasksAddHostTask(list, &(PrHostTask){writeConstants, .user = user});
    return range;
}

PrBufferRange prTasksSendBack(PrTaskList *list, PrBufferRange result) {
    PrBufferRange place = prTasksReadback(list, result.size);
    prTasksAdd(list, &(PrTask){.reads = {result}, .writes = {place}, .kind = PR_TASK_COPY});
    return place;
}

/* Shaders count bytes in 32 bits, which is also the most that any device binds. */
static bool fitsDevice(const PrTaskList *list, const PrTask *task) {
    uint64_t largest = 0;
    for (size_t i = 0; i < PR_TASK_READS; i++)
        largest = PR_MAX(largest, task->reads[i].size);
    for (size_t i = 0; i < PR_TASK_WRITES; i++)
        largest = PR_MAX(largest, task->writes[i].size);
    return largest <= list->device->max_storage_range &&
           PR_MAX(task->groups[0], task->groups[1]) <= MOST_GROUPS;
}

void prTasksAdd(PrTaskList *list, const PrTask *task) {
    static const char *const verbs[] = {[PR_TASK_CLEAR] = "clear", [PR_TASK_COPY] = "copy"};
    const char *verb = task->kind == PR_TASK_DISPATCH ? task->shader : verbs[task->kind];
    PrTask added = *task;
    added.groups[1] = PR_MAX(task->groups[1], 1);
    added.stage = list->stage;
    added.name = noted(list, prArenaPrint(list->arena, "%s/%.*s#%zu", list->owner, (int)strcspn(verb, "."),
                                          verb, list->task_count));
    if (task->params_size)
        added.params = noted(list, prArenaCopy(list->arena, task->params, task->params_size));
    list->unfit |= !fitsDevice(list, task);
    if (prArenaGrow(list->arena, &list->tasks, list->task_count))
        list->tasks[list->task_count++] = added;
    else
        list->out_of_memory = true;
}

void prTasksAddHostTask(PrTaskList *list, const PrHostTask *host) {
    if (prArenaGrow(list->arena, &list->host_tasks, list->host_task_count))
        list->host_tasks[list->host_task_count++] =
            (PrHostTask){host->before, host->after, host->user, list->owner, list->stage};
    else
        list->out_of_memory = true;
}

void prTasksRollBack(PrTaskList *list, const PrTaskList *earlier) {
    bool out_of_memory = list->out_of_memory;
    *list = *earlier;
    list->out_of_memory = out_of_memory;
}
