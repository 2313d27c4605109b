/* What the CPU back end and its loops, which are built once for each instruction set, share. */
#pragma once

#include "compile/pr_pass_list.h"

/* Memory that is reused from one use to the next, so that its pages fault only once. Empty when zeroed. */
typedef struct PrCpuMemory {
    void *data; /* aligned to a cache line; release it with free */
    size_t bytes;
} PrCpuMemory;

enum { PR_CACHE_LINE = 64 };

/* Growing it loses its contents. */
PrStatus prCpuReserve(PrCpuMemory *memory, size_t bytes, PrError *error);

/* `count` pixels from (x, y) on, with coordinates clamped into `edge_clamp` and zero outside the surface.
 * They are the surface's own where they can be, and are put together in `spare` otherwise. */
const void *prCpuRow(const PrPixels *surface, PrRect edge_clamp, int32_t x, int32_t y, int32_t count,
                     void *spare);

/* A pass that is not a source's, and what it runs on. */
typedef struct PrCpuPass {
    const PrPass *pass;

    /* The horizontal filter whose result a vertical head reads, if that is made on the way and never
     * stored. It is still rounded to its surface's type, so the pixels are the same either way. */
    const PrPass *feeder;

    const PrPixels *surfaces;
    PrWorkers *workers;
    PrCpuMemory *scratch;
    PrArena *arena;
} PrCpuPass;

typedef struct PrCpuLevel {
    const char *name;
    PrStatus (*run)(const PrCpuPass *work, PrError *error);
} PrCpuLevel;

/* The one that PRISM_CPU_LEVEL names, or else the best that the processor has. */
PrStatus prCpuLevel(PrCpuLevel *level, PrError *error);

PrStatus prCpuRunPassBaseline(const PrCpuPass *work, PrError *error);
PrStatus prCpuRunPassAvx2(const PrCpuPass *work, PrError *error);
PrStatus prCpuRunPassAvx512(const PrCpuPass *work, PrError *error);
