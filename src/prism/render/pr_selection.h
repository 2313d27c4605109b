/* Which write nodes and frames a render takes, and what each frame then writes. */
#pragma once

#include <prism/pr_render.h>

#include "compile/pr_lower.h"
#include "image/pr_sequence.h"

typedef struct PrSelection {
    PrLowerContext context;
    PrFrames frames; /* at least one */
    const PrNode **writes;
    size_t write_count;
    PrNode **upstream; /* the writes, and all that feeds them */
    size_t upstream_count;
} PrSelection;

/* The frames that are `stated`, or else the graph's, or else those that the nodes have on disk. */
PrStatus prSelectFrames(const PrLowerContext *context, const char *stated, const PrNode *const *nodes,
                        size_t node_count, PrFrames *frames, PrError *error);

/* Takes `frames` and `writes` from `desc`. Destroy the selection after a failure, too. */
PrStatus prSelect(const PrGraph *graph, const PrRenderDesc *desc, PrAssets *assets, PrSelection *selection,
                  PrError *error);

/* The part of that which opens no file: it fills in only the nodes of a zeroed selection. */
PrStatus prSelectNodes(const PrGraph *graph, const PrRenderDesc *desc, PrSelection *selection,
                       PrError *error);

void prSelectionDestroy(PrSelection *selection);

/* Resets `program` and lowers a frame into it. Refuses two outputs with one path, and an output that would
 * replace an input. */
PrStatus prSelectionLower(const PrSelection *selection, int32_t frame, PrProgram *program, PrError *error);

/* Refuses a render of which a later frame would replace an input, before the first one is written. */
PrStatus prSelectionGuard(const PrSelection *selection, PrError *error);

/* The planes of all the program's outputs, one output after another, in its arena. */
PrStatus prProgramPlanes(PrProgram *program, PrPlane **planes, size_t *count, PrError *error);
