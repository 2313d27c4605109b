/* Users' kernels to SPIR-V, by running slangc. */
#pragma once

#include "base/pr_file.h"
#include "graph/pr_value.h"

typedef struct PrKernelSource {
    const char *text;
    const char *path;   /* absolute, of the file that holds the text; NULL if it was typed into a comp */
    const char *folder; /* absolute: where its includes are looked for */
    PrPlace place;      /* of typed text */
} PrKernelSource;

typedef struct PrSlangOutput {
    PrBytes code;
    PrBytes reflection; /* slangc's JSON */
    PrBytes files;      /* the paths of the user's files that were read, each ended by a 0 */
} PrSlangOutput;

/* Of all that decides the output, except included files. */
uint64_t prSlangKey(const PrKernelSource *source);

/* Thread-safe. Release `output` even after a failure. */
PrStatus prSlangCompile(const PrKernelSource *source, PrSlangOutput *output, PrError *error);
void prSlangOutputRelease(PrSlangOutput *output);
