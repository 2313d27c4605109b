/* A schedule: the passes that make some rectangles of a program, with per-pixel operations fused. */
#pragma once

#include "core/pr_graph.h"
#include "core/pr_kept.h"
#include "core/pr_program.h"

/* Bounds of a fused pass, within what every Vulkan device offers. */
enum { PR_PASS_INPUTS = 12, PR_PASS_STEPS = 96, PR_PASS_PARAM_BYTES = 15 << 10 };

/* An image that is stored. Outside `rect` it reads as zero. */
typedef struct PrSurface {
    const PrOp *op;
    PrRect rect; /* never empty */
    PrSampleType type;
    PrKept *kept; /* NULL for a transient. Unless a pass of the schedule writes it, it is filled already. */
    bool loaded;  /* it is a source as its file holds it */
} PrSurface;

/* The values of a pass at one pixel are numbered: zero, the head's result, the inputs, then the steps. */
enum { PR_VALUE_ZERO, PR_VALUE_HEAD, PR_VALUE_INPUTS, PR_VALUE_STEPS = PR_VALUE_INPUTS + PR_PASS_INPUTS };

typedef struct PrStep {
    const PrOp *op;
    uint16_t operands[PR_OP_INPUTS];
    bool clipped; /* the pass reaches outside the operation's window, where the step must give zero */
} PrStep;

/* Fills one surface. A source pass has only its head. Any other runs its head, if it has one, and then its
 * steps; the head, too, gives zero outside its window. Half saturates at its largest finite value, integer
 * types clamp and take NaN as 0, and all round to the nearest. */
typedef struct PrPass {
    const char *name;              /* unique in the schedule */
    const PrOp *head;              /* any kind but PR_OP_PIXEL, or NULL */
    size_t inputs[PR_PASS_INPUTS]; /* surfaces */
    size_t input_count;
    uint16_t head_operands[PR_OP_INPUTS]; /* inputs, or zero */
    PrStep *steps;
    size_t step_count;
    uint16_t result; /* the value that is stored */
    size_t output;   /* a surface */
    const PrNode **nodes;
    size_t node_count;
} PrPass;

static inline bool prPassLoads(const PrPass *pass) {
    return pass->head && pass->head->kind == PR_OP_SOURCE;
}

#define PR_NO_SURFACE SIZE_MAX

/* All of it lives in the arena that it was made in. */
typedef struct PrSchedule {
    PrSurface *surfaces;
    size_t surface_count;
    PrPass *passes; /* each after those that it reads */
    size_t pass_count;
    size_t *results; /* for each plane, a surface of its type that contains its rectangle, or PR_NO_SURFACE */
    const PrPlane *planes;
    size_t plane_count;
} PrSchedule;

/* Which surfaces outlive their frame. */
typedef enum PrKeep {
    PR_KEEP_NOTHING,
    PR_KEEP_BRANCHES, /* sources that do not vary, and the last result of each branch that does not */
    PR_KEEP_ALL,
} PrKeep;

typedef struct PrScheduleDesc {
    const PrPlane *planes; /* one with an empty rectangle has no surface */
    size_t plane_count;
    PrPrecision precision;
    bool node_by_node; /* fuse only within a node */
    PrKeep keep;
    PrKeptSet *kept; /* needed only to keep something */
} PrScheduleDesc;

/* Pins the kept surfaces that the schedule uses, until prScheduleUnpin. */
PrStatus prScheduleCreate(const PrProgram *program, const PrScheduleDesc *desc, PrArena *arena,
                          PrSchedule *schedule, PrError *error);

/* `ran` says whether the surfaces that its passes write were filled. */
void prScheduleUnpin(const PrSchedule *schedule, bool ran);
