/* The plan of a render's first frame, as its back end would run it. */
#include "render/pr_node_eval.h"
#include "render/pr_selection.h"

static PrStatus describe(PrRenderer *renderer, const PrSelection *selection, PrPlanText *text,
                         PrError *error) {
    PrLane *lane = &renderer->lanes[0];
    PrScheduleDesc desc = prEvaluationOf(renderer, selection->context.graph, PR_KEEP_NOTHING).schedule;
    PrPlane *planes;
    PrSchedule schedule;
    uint64_t bytes;
    PR_TRY(prSelectionLower(selection, selection->frames.items[0], &lane->program, error));
    PR_TRY(prProgramPlanes(&lane->program, &planes, &desc.plane_count, error));
    desc.planes = planes;
    PR_TRY(prScheduleCreate(&lane->program, &desc, &lane->program.arena, &schedule, error));
    return renderer->backend->plan(renderer->backend, &(PrJob){&schedule}, &bytes, text, error);
}

PrStatus prRenderPlan(PrRenderer *renderer, const PrGraph *graph, const PrRenderDesc *desc,
                      PrPlanFormat format, char **text, PrError *error) {
    PrSelection selection;
    PrPlanText made = {format};
    PrStatus status =
        prSelect(graph, desc ? desc : &(PrRenderDesc){0}, renderer->resources, &selection, error);
    if (status == PR_OK)
        status = describe(renderer, &selection, &made, error);
    *text = made.text;
    prRendererTidy(renderer);
    prSelectionDestroy(&selection);
    return status;
}
