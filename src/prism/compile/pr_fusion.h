/* Fusion: which operations share a pass. It looks at the program's shape and never at rectangles, so
 * values are rounded at the same places however a frame is tiled and whichever frames are rendered. */
#pragma once

#include "compile/pr_pass_list.h"

/* The operations of one pass. It stores either its root or a plane. */
typedef struct PrGroup {
    const PrOp *root; /* NULL for a plane */
    const PrOp *head;
    const PrOp *members[PR_PASS_STEPS + 1]; /* the last to run first */
    size_t member_count;
    const PrOp *inputs[PR_PASS_INPUTS];
    size_t input_count;
    size_t param_bytes;
} PrGroup;

typedef struct PrFusedOp {
    PrGroup *group;   /* NULL if no plane depends on it */
    bool stored;      /* because of how it is read, or by how many passes */
    bool ends_branch; /* it does not vary, and a reader does */
    bool leaves_node; /* another node, or a plane, reads it */
} PrFusedOp;

typedef struct PrFusion {
    PrFusedOp *ops; /* as the program numbers them */
    PrGroup *planes;
} PrFusion;

PrStatus prFuse(const PrProgram *program, const PrPassListDesc *desc, PrArena *arena, PrFusion *fusion,
                PrError *error);
