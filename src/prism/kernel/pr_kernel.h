/* A user's kernel, compiled. It is an asset from frame to frame, and is cached on disk from run to run. */
#pragma once

#include "compile/pr_lower.h"
#include "kernel/pr_slangc.h"

enum { PR_KERNEL_TEXT_LIMIT = 1 << 20, PR_KERNEL_UNIFORM_BYTES = 8192 };

/* A `uniform` of the kernel: a scalar, a vector, or an array of either. */
typedef struct PrUniform {
    const char *name;
    const char *initial; /* the text of its Default attribute, or NULL */
    enum { PR_UNIFORM_FLOAT, PR_UNIFORM_INT, PR_UNIFORM_BOOL } type;
    size_t width, rows;    /* both 1 for a scalar */
    size_t offset, stride; /* bytes: of the first row, and from row to row */
} PrUniform;

typedef struct PrKernel {
    PrSlangOutput compiled;
    uint64_t key;    /* of the code */
    uint64_t stamps; /* of the files, when they were read */
    PrUniform *uniforms;
    size_t uniform_count, uniform_bytes;
    PrArena arena;
} PrKernel;

/* Compiles it, unless neither the source nor a file that it includes has changed. Notes those files. */
PrStatus prLowerFindKernel(PrLowering *lowering, const PrKernelSource *source, const PrKernel **kernel,
                           PrError *error);
