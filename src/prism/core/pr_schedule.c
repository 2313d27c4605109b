/* Pulls regions from the planes up through the fused groups, and lays out the passes that they call for. */
#include "core/pr_schedule.h"

#include "core/pr_fusion.h"

typedef struct Region {
    PrRect rect;    /* what is computed of the operation; empty if nothing is */
    PrKept *found;  /* in place of computing it */
    size_t surface; /* of a root, once laid out */
    uint16_t value; /* of a member, in its pass */
} Region;

typedef struct Builder {
    const PrProgram *program;
    const PrScheduleDesc *desc;
    PrArena *arena;
    PrSchedule *schedule;
    PrFusion fusion;
    Region *regions;
} Builder;

static PrSampleType workingType(const Builder *builder, const PrOp *op) {
    PrPrecision precision = builder->desc->precision;
    bool precise = precision == PR_PRECISION_AUTO ? op->precise : precision == PR_PRECISION_FLOAT;
    return precise || op->full_float ? PR_SAMPLE_FLOAT : PR_SAMPLE_HALF;
}

static PrSampleType storedType(const Builder *builder, const PrOp *op) {
    if (op->kind == PR_OP_EXTERNAL)
        return PR_SAMPLE_FLOAT;
    return op->kind == PR_OP_SOURCE ? op->source.type : workingType(builder, op);
}

static bool keeps(const Builder *builder, const PrOp *op, bool is_plane) {
    const PrScheduleDesc *desc = builder->desc;
    if (desc->keep == PR_KEEP_NOTHING || !op)
        return false;
    bool worth_it = is_plane || op->kind == PR_OP_SOURCE || builder->fusion.ops[op->index].ends_branch;
    return desc->keep == PR_KEEP_ALL || (!op->varying && worth_it);
}

static void need(Builder *builder, const PrOp *op, PrRect rect) {
    if (op) {
        Region *region = &builder->regions[op->index];
        region->rect = prRectUnion(region->rect, prRectIntersect(rect, op->window));
    }
}

/* Looks for a root among the kept surfaces. If only another part of it is there, its readers are on the
 * move, and all of it is worth making once. */
static void findKept(Builder *builder, const PrOp *op, Region *region) {
    PrKeptSet *kept = builder->desc->kept;
    PrSampleType type = storedType(builder, op);
    region->found = prKeptFind(kept, op->hash, type, region->rect);
    if (region->found)
        region->rect = prRect(0, 0, 0, 0);
    else if (prKeptFind(kept, op->hash, type, prRect(0, 0, 0, 0)) &&
             PR_MAX(prRectWidth(op->window), prRectHeight(op->window)) <= 8192)
        region->rect = op->window;
}

static PrKept *findKeptPlane(const Builder *builder, const PrPlane *plane) {
    if (!keeps(builder, plane->op, true))
        return NULL;
    return prKeptFind(builder->desc->kept, plane->op->hash, plane->type, plane->rect);
}

static void pullRegions(Builder *builder) {
    for (size_t i = 0; i < builder->desc->plane_count; i++) {
        const PrPlane *plane = &builder->desc->planes[i];
        if (!findKeptPlane(builder, plane))
            need(builder, plane->op, plane->rect);
    }
    for (size_t i = builder->program->ops.count; i-- > 0;) {
        const PrOp *op = builder->program->ops.items[i];
        Region *region = &builder->regions[i];
        if (builder->desc->keep == PR_KEEP_ALL) /* the next change may be just after it */
            prKeptTouch(builder->desc->kept, op->hash);
        if (!prRectEmpty(region->rect) && builder->fusion.ops[i].group->root == op &&
            keeps(builder, op, false))
            findKept(builder, op, region);
        for (size_t input = 0; input < PR_OP_INPUTS; input++)
            need(builder, op->inputs[input], prOpNeeds(op, input, region->rect));
    }
}

static size_t addSurface(Builder *builder, const PrOp *op, PrRect rect, PrSampleType type, PrKept *kept) {
    PrSchedule *schedule = builder->schedule;
    if (kept) {
        kept->pins++;
        kept->last_use = builder->desc->kept->clock;
        rect = kept->rect;
    }
    schedule->surfaces[schedule->surface_count] = (PrSurface){op, rect, type, kept};
    return schedule->surface_count++;
}

static uint16_t inputValue(PrPass *pass, size_t surface) {
    size_t slot = 0;
    while (slot < pass->input_count && pass->inputs[slot] != surface)
        slot++;
    pass->inputs[slot] = surface;
    pass->input_count += slot == pass->input_count;
    return (uint16_t)(PR_VALUE_INPUTS + slot);
}

/* The value in `pass` of an operation, of which its reader needs `rect`. */
static uint16_t valueOf(const Builder *builder, const PrGroup *group, PrPass *pass, const PrOp *op,
                        PrRect rect) {
    if (!op || prRectEmpty(prRectIntersect(rect, op->window)))
        return PR_VALUE_ZERO;
    const Region *region = &builder->regions[op->index];
    return builder->fusion.ops[op->index].group == group ? region->value : inputValue(pass, region->surface);
}

static void addMember(Builder *builder, const PrGroup *group, PrPass *pass, const PrOp *op,
                      PrRect pass_rect) {
    Region *region = &builder->regions[op->index];
    uint16_t *operands = pass->head_operands;
    if (op == group->head) {
        pass->head = op;
        region->value = PR_VALUE_HEAD;
    } else {
        pass->steps[pass->step_count] = (PrStep){op, .clipped = !prRectContains(op->window, pass_rect)};
        operands = pass->steps[pass->step_count].operands;
        region->value = (uint16_t)(PR_VALUE_STEPS + pass->step_count++);
    }
    for (size_t i = 0; i < PR_OP_INPUTS; i++)
        operands[i] = valueOf(builder, group, pass, op->inputs[i], prOpNeeds(op, i, region->rect));
    size_t known = 0;
    while (known < pass->node_count && pass->nodes[known] != op->node)
        known++;
    pass->nodes[known] = op->node;
    pass->node_count += known == pass->node_count;
}

/* Adds the pass of `group`, and the surface that it fills with `plane`. */
static PrStatus addPass(Builder *builder, const PrGroup *group, PrPlane plane, bool keep, size_t *surface,
                        PrError *error) {
    PrSchedule *schedule = builder->schedule;
    const PrOp *op = plane.op;
    const char *kind = group->head ? prOpName(group->head) : group->member_count ? "pixel" : "copy";
    PrPass pass = {
        .name =
            prArenaPrint(builder->arena, "%s:%s#%zu", op ? op->node->name : "", kind, schedule->pass_count),
        .steps = prArenaNew(builder->arena, PrStep, group->member_count),
        .nodes = prArenaNew(builder->arena, const PrNode *, group->member_count + 1),
    };
    PrKept *kept = keep && op ? prKeptAdd(builder->desc->kept, op->hash, plane.type, plane.rect) : NULL;
    if (!pass.name || !pass.steps || !pass.nodes || (keep && !kept))
        return prOutOfMemory(error);
    for (size_t i = group->member_count; i-- > 0;)
        if (!prRectEmpty(builder->regions[group->members[i]->index].rect))
            addMember(builder, group, &pass, group->members[i], plane.rect);
    pass.result = valueOf(builder, group, &pass, op, plane.rect);
    if (op && !pass.node_count)
        pass.nodes[pass.node_count++] = op->node;
    *surface = pass.output = addSurface(builder, op, plane.rect, plane.type, kept);
    schedule->passes[schedule->pass_count++] = pass;
    return PR_OK;
}

static PrStatus layOutRoot(Builder *builder, const PrOp *op, PrError *error) {
    Region *region = &builder->regions[op->index];
    const PrFusedOp *fused = &builder->fusion.ops[op->index];
    PrPlane plane = {op, region->rect, storedType(builder, op)};
    if (region->found)
        region->surface = addSurface(builder, op, plane.rect, plane.type, region->found);
    else
        PR_TRY(addPass(builder, fused->group, plane, keeps(builder, op, false), &region->surface, error));
    builder->schedule->surfaces[region->surface].loaded = op->kind == PR_OP_SOURCE;
    if (op->kind != PR_OP_SOURCE || !builder->desc->node_by_node || !fused->leaves_node)
        return PR_OK;
    /* Node by node, even a node that only loads has a pass that draws it. */
    plane = (PrPlane){op, builder->schedule->surfaces[region->surface].rect, workingType(builder, op)};
    return addPass(builder, &(PrGroup){0}, plane, false, &region->surface, error);
}

static PrStatus layOutPlane(Builder *builder, size_t index, PrError *error) {
    PrPlane plane = builder->desc->planes[index];
    const PrGroup *group = &builder->fusion.planes[index];
    size_t *result = &builder->schedule->results[index];
    *result = PR_NO_SURFACE;
    if (prRectEmpty(plane.rect))
        return PR_OK;
    PrKept *found = findKeptPlane(builder, &plane);
    if (found) {
        *result = addSurface(builder, plane.op, plane.rect, plane.type, found);
        return PR_OK;
    }
    bool keep = keeps(builder, plane.op, true);
    if (plane.op && !group->member_count && prRectContains(plane.op->window, plane.rect)) {
        *result = builder->regions[plane.op->index].surface;
        const PrSurface *stored = &builder->schedule->surfaces[*result];
        bool compressed = stored->loaded && plane.op->source.block_format;
        if (stored->type == plane.type && !compressed && (stored->kept || !keep))
            return PR_OK;
    }
    return addPass(builder, group, plane, keep, result, error);
}

static PrStatus build(Builder *builder, PrError *error) {
    const PrProgram *program = builder->program;
    PrSchedule *schedule = builder->schedule;
    PR_TRY(prFuse(program, builder->desc, builder->arena, &builder->fusion, error));
    size_t most = schedule->plane_count;
    for (size_t i = 0; i < program->ops.count; i++)
        most += program->ops.items[i]->kind == PR_OP_SOURCE ? 2 : 1;
    builder->regions = prArenaNew(builder->arena, Region, program->ops.count);
    schedule->surfaces = prArenaNew(builder->arena, PrSurface, most);
    schedule->passes = prArenaNew(builder->arena, PrPass, most);
    schedule->results = prArenaNew(builder->arena, size_t, schedule->plane_count);
    if (!builder->regions || !schedule->surfaces || !schedule->passes || !schedule->results)
        return prOutOfMemory(error);
    pullRegions(builder);
    for (size_t i = 0; i < program->ops.count; i++) {
        const Region *region = &builder->regions[i];
        const PrOp *op = program->ops.items[i];
        if ((region->found || !prRectEmpty(region->rect)) && builder->fusion.ops[i].group->root == op)
            PR_TRY(layOutRoot(builder, op, error));
    }
    for (size_t i = 0; i < schedule->plane_count; i++)
        PR_TRY(layOutPlane(builder, i, error));
    return PR_OK;
}

PrStatus prScheduleCreate(const PrProgram *program, const PrScheduleDesc *desc, PrArena *arena,
                          PrSchedule *schedule, PrError *error) {
    *schedule = (PrSchedule){.planes = desc->planes, .plane_count = desc->plane_count};
    if (desc->kept)
        desc->kept->clock++;
    PrStatus status = build(&(Builder){program, desc, arena, schedule}, error);
    if (status != PR_OK)
        prScheduleUnpin(schedule, false);
    return status;
}

void prScheduleUnpin(const PrSchedule *schedule, bool ran) {
    for (size_t i = 0; i < schedule->surface_count; i++) {
        PrKept *kept = schedule->surfaces[i].kept;
        if (kept) {
            kept->pins--;
            kept->filled |= ran;
        }
    }
}
