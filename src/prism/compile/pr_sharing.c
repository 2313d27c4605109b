/* Keys the fused operations, and lets outputs share the heads and the passes that have equal keys. */
#include "compile/pr_sharing.h"

typedef struct Sharer {
    const PrProgram *program;
    const PrPassListDesc *desc;
    PrFusion *fusion;
    PrHashMap pass_by_head; /* from a head's key to that of its pass, or to SEVERAL_PASSES */
    PrHashMap root_by_pass; /* from a pass's key to the index of the first root that has it */
} Sharer;

static const size_t SEVERAL_PASSES = 0;

static uint64_t storedKey(uint64_t key, PrSampleType type) {
    return prHashValue(key, type);
}

static void keyOp(const Sharer *sharer, const PrOp *op) {
    PrFusedOp *ops = sharer->fusion->ops, *fused = &ops[op->index];
    uint64_t facts[PR_OP_INPUTS + 2] = {0};
    for (size_t i = 0; i < PR_OP_INPUTS; i++) {
        const PrFusedOp *input = op->inputs[i] ? &ops[op->inputs[i]->index] : NULL;
        if (input)
            facts[i] = input->group == fused->group ? input->key : storedKey(input->key, input->type);
    }
    if (sharer->desc->node_by_node) { /* a type of node may have a shader of its own, which draws a source */
        facts[PR_OP_INPUTS] = (uintptr_t)op->node->entry;
        facts[PR_OP_INPUTS + 1] = op->kind == PR_OP_SOURCE && fused->leaves_node;
    }
    fused->key = prHashValue(op->hash, facts);
    if (fused->group->root == op)
        fused->group->key = fused->key;
}

static void keyPlane(const Sharer *sharer, size_t index) {
    const PrPlane *plane = &sharer->desc->planes[index];
    PrGroup *group = &sharer->fusion->planes[index];
    if (!plane->op)
        return;
    const PrFusedOp *fused = &sharer->fusion->ops[plane->op->index];
    bool converts = fused->group != group && fused->type != plane->type;
    group->key = converts ? storedKey(fused->key, fused->type) : fused->key;
}

static uint64_t passKey(const Sharer *sharer, const PrGroup *group) {
    const PrFusion *fusion = sharer->fusion;
    return storedKey(group->key, group->root ? fusion->ops[group->root->index].type
                                             : sharer->desc->planes[group - fusion->planes].type);
}

/* Whether the pass could read its head's result as floats, in place of running it. */
static bool isSeparableHead(const PrFusedOp *fused, const PrOp *op) {
    const PrGroup *group = fused->group;
    return group && group->head == op && group->input_count < PR_PASS_INPUTS &&
           (group->root != op || fused->type == PR_SAMPLE_FLOAT);
}

static PrStatus separateHead(PrFusedOp *fused, const PrOp *head, PrArena *arena, PrError *error) {
    PrGroup *group = fused->group, *own = prArenaNew(arena, PrGroup, 1);
    if (!own)
        return prOutOfMemory(error);
    size_t left = 0;
    for (size_t i = 0; i < group->member_count; i++)
        if (group->members[i] != head)
            group->members[left++] = group->members[i];
    group->member_count = left;
    group->head = NULL;
    *own = (PrGroup){head, head, {head}, 1, .key = fused->key};
    fused->group = own;
    fused->type = PR_SAMPLE_FLOAT;
    return PR_OK;
}

/* A head may be costly, so one that different passes would run gets a pass of its own. That stores floats,
 * which are just what the steps would have been handed. Steps are cheap, and run again. */
static PrStatus shareHeads(Sharer *sharer, PrArena *arena, PrError *error) {
    const PrOp *const *ops = sharer->program->ops.items;
    for (size_t i = 0; i < sharer->program->ops.count; i++) {
        const PrFusedOp *fused = &sharer->fusion->ops[i];
        if (!isSeparableHead(fused, ops[i]))
            continue;
        size_t pass = passKey(sharer, fused->group), known = pass;
        prHashMapGet(&sharer->pass_by_head, fused->key, &known);
        if (!prHashMapPut(&sharer->pass_by_head, fused->key, known == pass ? pass : SEVERAL_PASSES))
            return prOutOfMemory(error);
    }
    for (size_t i = 0; i < sharer->program->ops.count; i++) {
        PrFusedOp *fused = &sharer->fusion->ops[i];
        size_t pass;
        if (isSeparableHead(fused, ops[i]) && fused->group->root != ops[i] &&
            prHashMapGet(&sharer->pass_by_head, fused->key, &pass) && pass == SEVERAL_PASSES)
            PR_TRY(separateHead(fused, ops[i], arena, error));
    }
    return PR_OK;
}

/* The first of equal roots stays, since it comes before the readers of them all. */
static PrStatus sharePasses(Sharer *sharer, PrError *error) {
    const PrOp *const *ops = sharer->program->ops.items;
    PrFusedOp *fused = sharer->fusion->ops;
    size_t first;
    for (size_t i = 0; i < sharer->program->ops.count; i++) {
        if (!fused[i].group || fused[i].group->root != ops[i])
            continue;
        uint64_t key = passKey(sharer, fused[i].group);
        if (prHashMapGet(&sharer->root_by_pass, key, &first)) {
            fused[i].twin = ops[first];
            fused[first].ends_branch |= fused[i].ends_branch;
        } else if (!prHashMapPut(&sharer->root_by_pass, key, i)) {
            return prOutOfMemory(error);
        }
    }
    for (size_t i = 0; i < sharer->desc->plane_count; i++) {
        PrGroup *group = &sharer->fusion->planes[i];
        if (group->member_count && prHashMapGet(&sharer->root_by_pass, passKey(sharer, group), &first)) {
            fused[group->members[0]->index].twin = ops[first];
            *group = (PrGroup){.key = group->key};
        }
    }
    return PR_OK;
}

PrStatus prShare(const PrProgram *program, const PrPassListDesc *desc, PrArena *arena, PrFusion *fusion,
                 PrError *error) {
    Sharer sharer = {program, desc, fusion};
    for (size_t i = 0; i < program->ops.count; i++)
        if (fusion->ops[i].group)
            keyOp(&sharer, program->ops.items[i]);
    for (size_t i = 0; i < desc->plane_count; i++)
        keyPlane(&sharer, i);
    if (program->outputs.count < 2)
        return PR_OK;
    PrStatus status = shareHeads(&sharer, arena, error);
    if (status == PR_OK)
        status = sharePasses(&sharer, error);
    prHashMapDestroy(&sharer.pass_by_head);
    prHashMapDestroy(&sharer.root_by_pass);
    return status;
}
