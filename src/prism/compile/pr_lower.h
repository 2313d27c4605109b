/* Lowering: nodes turn themselves into operations, one frame at a time. Several frames are lowered at
 * once, so a node changes nothing but its lowering. */
#pragma once

#include "compile/pr_assets.h"
#include "compile/pr_program.h"
#include "graph/pr_graph.h"

/* What all the frames of a render have in common. */
typedef struct PrLowerContext {
    const PrGraph *graph;
    PrAssets *assets;
    size_t frame_count; /* of the render */
    bool pictures_only; /* no node adds an output */

    /* Optional, for a check. Is told of a node that fails, which then gives an empty picture while lowering
     * goes on. What fails downstream of it may be no more than a consequence, and is not told. */
    void (*failed)(void *user, const PrNode *node, const PrError *failure);
    void *user;
} PrLowerContext;

typedef struct PrInput {
    const PrGraphEdge *edge;
    double frame;
    PrLayer layer; /* not yet there during `want` */
} PrInput;

/* One node at one frame. */
struct PrLowering {
    const PrLowerContext *context;
    PrProgram *program;
    PrArena *arena; /* the program's */
    const PrNode *node;
    PrMoment moment;
    bool varying;    /* whether the node's own operations may differ by frame; a node may set it */
    bool holds;      /* `want` sets it if the frames that it asks for are the same at every frame */
    PrInput *inputs; /* those wanted, in order */
    size_t input_count, input_capacity;
};

/* Adds `nodes`, and all that they need, to the program. `pictures`, if not NULL, gets the result of each.
 * Only these nodes add outputs: a write further upstream just passes its input on. */
PrStatus prLower(const PrLowerContext *context, const PrNode *const *nodes, size_t node_count, double frame,
                 PrProgram *program, PrLayer *pictures, PrError *error);

/* The first and last frame for which the nodes upstream of `nodes` have files on disk, once time nodes have
 * had their say; first > last if there is none. */
PrStatus prLowerRange(const PrLowerContext *context, const PrNode *const *nodes, size_t node_count,
                      int32_t *first, int32_t *last, PrError *error);

static inline void prRangeClear(int32_t *first, int32_t *last) {
    *first = INT32_MAX;
    *last = INT32_MIN;
}

/* For `want`: asks for the picture on an edge of the node. The mask is asked for without it. */
PrStatus prLowerWant(PrLowering *lowering, const PrGraphEdge *edge, double frame, PrError *error);

/* The first picture wanted on that port, or NULL. */
const PrLayer *prLowerInput(const PrLowering *lowering, size_t port);

/* The node's settings at another frame. */
PrStatus prLowerSettingsAt(const PrLowering *lowering, double frame, void *settings, PrError *error);

/* Adds an operation of this node. `added` may point at one of its inputs. */
PrStatus prLowerOp(PrLowering *lowering, const PrOp *op, const PrOp **added, PrError *error);

/* Applies a per-pixel function to a picture, whose data window stays. */
#define prLowerPixel(lowering, layer, name, value, error)                                                    \
    prLowerOp(                                                                                               \
        lowering,                                                                                            \
        &(PrOp){PR_OP_PIXEL, {(layer)->op}, prOpWindow((layer)->op), PR_PARAMS(value), .function = (name)},  \
        &(layer)->op, error)

/* Whether the node was asked for by name, and so should add its output. */
bool prLowerWantsOutput(const PrLowering *lowering);

/* Copies `output` and its planes. */
PrStatus prLowerOutput(PrLowering *lowering, const PrOutput *output, PrError *error);

/* Notes a file that the frame depends on, even one that is missing. */
PrStatus prLowerReads(PrLowering *lowering, const char *path, PrError *error);

/* Notes the file likewise, and gives a key for prAssetGet that changes when the file does. */
PrStatus prLowerFileKey(PrLowering *lowering, const char *path, uint64_t *key, PrError *error);

/* Notes the colour space of the file that the node reads. The texts must last as long as the program. */
PrStatus prLowerNoteSpace(PrLowering *lowering, PrReadSpace space, PrError *error);

/* A lowering of no node in particular, to look up what belongs to the whole comp. */
PrLowering prLoweringOfComp(const PrLowerContext *context, PrProgram *program);

/* Logs a warning with the node's place, once for each text. */
void prLowerWarn(const PrLowering *lowering, const char *format, ...) PR_PRINTF(2);

static inline PrColor prColor(const double rgba[4]) {
    return (PrColor){(float)rgba[0], (float)rgba[1], (float)rgba[2], (float)rgba[3]};
}
