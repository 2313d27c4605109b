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
    bool keeps_spans;
    PR_ARRAY(PrSpan) spans;
};

PrTrace *prTraceCreate(bool spans) {
    PrTrace *trace = malloc(sizeof *trace);
    if (trace)
        *trace = (PrTrace){.lock = PTHREAD_MUTEX_INITIALIZER, .keeps_spans = spans};
    return trace;
}

void prTraceDestroy(PrTrace *trace) {
    if (!trace)
        return;
    for (size_t i = 0; i < trace->spans.count; i++)
        free((char *)trace->spans.items[i].name);
    free(trace->spans.items);
    free(trace);
}

void prTraceAdd(PrTrace *trace, PrSpan span) {
    if (!trace)
        return;
    pthread_mutex_lock(&trace->lock);
    trace->seconds[span.stage] += span.end - span.start;
    if (trace->keeps_spans) { /* a span that finds no memory is left out; the render matters more */
        char *name = strdup(span.name);
        span.name = name;
        span.thread = (pid_t)syscall(SYS_gettid); /* glibc has gettid only from 2.30 on */
        if (!name || !prArrayPush(&trace->spans, span))
            free(name);
    }
    pthread_mutex_unlock(&trace->lock);
}

void prTraceSince(PrTrace *trace, PrStage stage, const char *name, double start) {
    prTraceAdd(trace, (PrSpan){.stage = stage, .name = name, .start = start, .end = prNow()});
}

double prTraceSeconds(const PrTrace *trace, PrStage stage) {
    return trace->seconds[stage];
}

const PrSpan *prTraceSpans(const PrTrace *trace, size_t *count) {
    *count = trace->spans.count;
    return trace->spans.items;
}

const char *prStageName(PrStage stage) {
    static const char *const names[] = {"read", "decode",   "compile", "upload",
                                        "pass", "download", "encode",  "write"};
    return names[stage];
}
