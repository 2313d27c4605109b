/* Fusion: which operations share a pass. It looks at the program's shape and never at rectangles, so
 * values are rounded at the same places however a frame is tiled and whichever frames are rendered. */
#pragma once

#include "compile/pr_program.h"
#include "compile/pr_retained.h"
#include "graph/pr_graph.h"

/* Bounds of a fused pass, within what every Vulkan device offers. */
enum { PR_PASS_INPUTS = 12, PR_PASS_STEPS = 96, PR_PASS_PARAM_BYTES = 15 << 10 };

/* Which surfaces outlive their frame. */
typedef enum PrRetention {
    PR_RETAIN_NOTHING,
    PR_RETAIN_BRANCHES, /* sources that do not vary, and the last result of each branch that does not */
    PR_RETAIN_ALL,
} PrRetention;

/* What is asked of a program: the planes to make, and how they may be fused and retained. */
typedef struct PrPassListDesc {
    const PrPlane *planes; /* one with an empty rectangle has no surface */
    size_t plane_count;
    PrPrecision precision;
    bool node_by_node; /* fuse only within a node */
    PrRetention retain;
    PrRetainedSet *retained; /* may be NULL under PR_RETAIN_NOTHING */
} PrPassListDesc;

/* The operations of one pass. It stores either its root or a plane. */
typedef struct PrGroup {
    const PrOp *root; /* NULL for a plane */
    const PrOp *head;
    const PrOp *members[PR_PASS_STEPS + 1]; /* the last to run first */
    size_t member_count;
    const PrOp *inputs[PR_PASS_INPUTS];
    size_t input_count;
    size_t param_bytes, loop_turns;
    uint64_t key; /* of what it stores, but for the type; filled in by prShare */
} PrGroup;

typedef struct PrFusedOp {
    PrGroup *group;    /* NULL if no plane depends on it */
    bool stored;       /* because of how it is read, or by how many passes */
    bool ends_branch;  /* it does not vary, and a reader does */
    bool leaves_node;  /* another node, or a plane, reads it */
    PrSampleType type; /* that it is stored in, if it is a root */

    /* Filled in by prShare. */
    uint64_t key;     /* of its hash, and of where and how values are stored on the way to it */
    const PrOp *twin; /* a root with the same pixels, which is read in its place; or NULL */
} PrFusedOp;

typedef struct PrFusion {
    PrFusedOp *ops; /* as the program numbers them */
    PrGroup *planes;
} PrFusion;

/* Half or float: what holds the operation's result between passes. */
PrSampleType prWorkingType(const PrPassListDesc *desc, const PrOp *op);

PrStatus prFuse(const PrProgram *program, const PrPassListDesc *desc, PrArena *arena, PrFusion *fusion,
                PrError *error);
