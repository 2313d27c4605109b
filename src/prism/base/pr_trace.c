/* A record of where time went. */
#include "base/pr_trace.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/pr_util.h"

struct PrTrace {
    pthread_mutex_t lock;
    double seconds[PR_STAGE_COUNT];
    bool records_events;
    PR_ARRAY(PrTraceEvent) events;
};

PrTrace *prTraceCreate(bool events) {
    PrTrace *trace = malloc(sizeof *trace);
    if (trace)
        *trace = (PrTrace){.lock = PTHREAD_MUTEX_INITIALIZER, .records_events = events};
    return trace;
}

void prTraceDestroy(PrTrace *trace) {
    if (!trace)
        return;
    for (size_t i = 0; i < trace->events.count; i++)
        free((char *)trace->events.items[i].name);
    free(trace->events.items);
    free(trace);
}

void prTraceAdd(PrTrace *trace, PrTraceEvent event) {
    if (!trace)
        return;
    pthread_mutex_lock(&trace->lock);
    trace->seconds[event.stage] += event.end - event.start;
    if (trace->records_events) { /* an event that finds no memory is left out; the render matters more */
        char *name = strdup(event.name);
        event.name = name;
        event.thread = (pid_t)syscall(SYS_gettid); /* glibc has gettid only from 2.30 on */
        if (!name || !prArrayPush(&trace->events, event))
            free(name);
    }
    pthread_mutex_unlock(&trace->lock);
}

void prTraceSince(PrTrace *trace, PrStage stage, const char *name, double start) {
    prTraceAdd(trace, (PrTraceEvent){.stage = stage, .name = name, .start = start, .end = prNow()});
}

double prTraceSeconds(const PrTrace *trace, PrStage stage) {
    return trace->seconds[stage];
}

const PrTraceEvent *prTraceEvents(const PrTrace *trace, size_t *count) {
    *count = trace->events.count;
    return trace->events.items;
}

const char *prStageName(PrStage stage) {
    static const char *const names[] = {"read", "decode",   "compile", "upload",
                                        "pass", "download", "encode",  "write"};
    return names[stage];
}
