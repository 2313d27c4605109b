/* A record of where time went, for the report and for Perfetto. Thread-safe. */
#pragma once

#include "base/pr_error.h"

PR_BEGIN_DECLS

typedef struct PrTrace PrTrace;

typedef enum PrStage {
    PR_STAGE_READ, /* opening files and lowering */
    PR_STAGE_DECODE,
    PR_STAGE_COMPILE, /* making pipelines */
    PR_STAGE_UPLOAD,
    PR_STAGE_PASS,
    PR_STAGE_DOWNLOAD,
    PR_STAGE_ENCODE,
    PR_STAGE_WRITE, /* creating, closing and naming files */
    PR_STAGE_COUNT,
} PrStage;

typedef struct PrTraceEvent {
    PrStage stage;
    const char *name;
    double start, end; /* as prNow gives them */
    bool on_device;
    int32_t thread; /* filled in when it is added */
} PrTraceEvent;

/* Without `events` it records only the sum for each stage. NULL when memory runs out. */
PrTrace *prTraceCreate(bool events);
void prTraceDestroy(PrTrace *trace);

/* Both do nothing for a NULL trace, and copy the name. */
void prTraceAdd(PrTrace *trace, PrTraceEvent event);
void prTraceSince(PrTrace *trace, PrStage stage, const char *name, double start);

/* For use once nothing more is added. */
double prTraceSeconds(const PrTrace *trace, PrStage stage);
const PrTraceEvent *prTraceEvents(const PrTrace *trace, size_t *count);

const char *prStageName(PrStage stage);

PR_END_DECLS
