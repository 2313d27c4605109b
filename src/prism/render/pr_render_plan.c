/* The plan of a render's first frame, as its back end would run it. */
#include "render/pr_node_eval.h"
#include "render/pr_selection.h"

static PrStatus describe(PrRenderer *renderer, const PrSelection *selection, PrPlanText *text,
                         PrError *error) {
    PR_TRY(prRendererChoose(renderer, selection, 0, error));
    PrFlight *flight = &renderer->flights[0];
    PrPassListDesc desc = prEvaluationOf(renderer, selection->context.graph, PR_RETAIN_NOTHING).list;
    PrPlane *planes;
    PrPassList list;
    uint64_t bytes;
    PR_TRY(prSelectionLower(selection, selection->frames.items[0], &flight->program, error));
    PR_TRY(prProgramPlanes(&flight->program, &planes, &desc.plane_count, error));
    desc.planes = planes;
    PR_TRY(prPassListCreate(&flight->program, &desc, &flight->program.arena, &list, error));
    PrJob job = {&list, .device_codecs = prRendererUsesDeviceCodecs(renderer),
                 .outputs = flight->program.outputs.items, .output_count = flight->program.outputs.count};
    PR_TRY(renderer->backend->plan(renderer->backend, &job, &bytes, text, error));
    if (bytes > renderer->memory)
        prLogWrite(&renderer->log, PR_LOG_WARNING,
                   "this plan does not fit in %.4g MiB of memory, so a render would cut the frame into "
                   "strips or tiles",
                   (double)renderer->memory / (1 << 20));
    return PR_OK;
}

PrStatus prRenderPlan(PrRenderer *renderer, const PrGraph *graph, const PrRenderDesc *desc,
                      PrPlanFormat format, char **text, PrError *error) {
    PrSelection selection;
    PrPlanText made = {format};
    PrStatus status = prSelect(graph, desc ? desc : &(PrRenderDesc){0}, renderer->assets, &selection, error);
    selection.context.memory = renderer->memory;
    if (status == PR_OK)
        status = describe(renderer, &selection, &made, error);
    *text = made.text;
    prRendererTidy(renderer);
    prSelectionDestroy(&selection);
    return status;
}
