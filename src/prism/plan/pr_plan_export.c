/* Exports a plan: gathers the facts about it, and hands them to the writer of a format. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "plan/pr_export.h"

enum { MAX_LISTED_HAZARDS = 100000 };

static PrStatus gatherFacts(PrPlan *plan, PrExport *export, PrError *error) {
    PrPassGraph graph;
    size_t listed;
    PR_TRY(prPassGraphBuild(plan, &graph, error));
    PR_TRY(prPlanDependencies(plan, &export->dependencies, &export->dependency_count, error));
    export->hazard_count = prCountHazards(plan, &graph.versions);
    if (export->hazard_count <= MAX_LISTED_HAZARDS)
        PR_TRY(prPlanHazards(plan, &export->hazards, &listed, error));

    uint64_t peak;
    uint32_t *turns = prArenaNew(&plan->arena, uint32_t, plan->passes.count);
    export->live_bytes = prMeasureLiveBytes(plan, plan->places, plan->turn_count, &peak);
    if (!turns || !export->live_bytes)
        return prOutOfMemory(error);
    export->turns = memset(turns, 0xFF, plan->passes.count * sizeof *turns);
    for (uint32_t turn = plan->turn_count; turn-- > 0;) {
        turns[plan->turns[turn].pass] = turn;
        if (export->live_bytes[turn] == peak)
            export->peak_turn = turn;
    }
    return PR_OK;
}

PrStatus prPlanExport(PrPlan *plan, PrPlanFormat format, char **text, PrError *error) {
    static void (*const writers[])(const PrExport *) = {
        [PR_PLAN_FORMAT_TEXT] = prExportText,
        [PR_PLAN_FORMAT_JSON] = prExportJson,
        [PR_PLAN_FORMAT_DOT] = prExportDot,
        [PR_PLAN_FORMAT_SVG] = prExportSvg,
    };
    *text = NULL;
    if ((size_t)format >= PR_COUNT(writers))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "there is no plan format %d", format);
    if (!plan->compiled)
        return prFail(error, PR_ERROR_INVALID_STATE,
                      "the plan is not compiled; compile it before exporting it");
    PrExport export = {.format = format, .plan = plan};
    PR_TRY(gatherFacts(plan, &export, error));

    /* Whatever the application's locale, text is UTF-8 and numbers have a decimal point. */
    locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!locale)
        return prFailErrno(error, "the locale C.UTF-8");
    size_t size;
    export.out = open_memstream(text, &size);
    bool ok = export.out;
    if (ok) {
        locale_t outer = uselocale(locale);
        writers[format](&export);
        uselocale(outer);
        ok = !ferror(export.out);
        ok = fclose(export.out) == 0 && ok && *text;
    }
    freelocale(locale);
    if (ok)
        return PR_OK;
    free(*text);
    *text = NULL;
    return prOutOfMemory(error);
}
