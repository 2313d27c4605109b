/* The four queries of the graph as declared. */
#include <stdlib.h>

#include "plan/pr_analysis.h"

enum { MAX_HAZARDS = 10 * 1000 * 1000 };

PrStatus prPlanDependencies(PrPlan *plan, const PrDependency **list, size_t *count, PrError *error) {
    PrPassGraph graph;
    PR_TRY(prPassGraphBuild(plan, &graph, error));
    uint32_t edges = graph.first[plan->passes.count];
    PrDependency *found = prArenaNew(&plan->arena, PrDependency, edges);
    if (!found)
        return prOutOfMemory(error);
    *list = found;
    *count = 0;
    for (const PrEdge *edge = graph.edges; edge < graph.edges + edges; edge++)
        if (edge->kind == PR_EDGE_READS)
            found[(*count)++] = (PrDependency){edge->from, edge->to, edge->resource};
    return PR_OK;
}

uint64_t prCountHazards(const PrPlan *plan, const PrVersions *versions) {
    uint64_t count = 0;
    for (size_t r = 0; r < plan->resources.count; r++) {
        uint64_t readers = 0, writers = 0;
        for (uint32_t t = versions->first[r]; t < versions->first[r + 1]; t++) {
            const PrTouch *touch = &versions->touches[t];
            count += touch->reads * writers + touch->writes * (readers + writers);
            readers += touch->reads;
            writers += touch->writes;
        }
    }
    return count;
}

/* Every hazard has a writer on one side, so pairs of readers cost no time. */
static PrHazard *listHazardsOfResource(const PrVersions *versions, uint32_t r, PrHazard *out) {
    const PrTouch *begin = versions->touches + versions->first[r];
    const PrTouch *end = versions->touches + versions->first[r + 1];
    for (const PrTouch *writer = begin; writer < end; writer++) {
        for (const PrTouch *other = begin; writer->writes && other < end; other++) {
            if (other < writer && other->reads)
                *out++ = (PrHazard){other->pass, writer->pass, r, PR_HAZARD_WAR};
            if (other > writer && other->reads)
                *out++ = (PrHazard){writer->pass, other->pass, r, PR_HAZARD_RAW};
            if (other > writer && other->writes)
                *out++ = (PrHazard){writer->pass, other->pass, r, PR_HAZARD_WAW};
        }
    }
    return out;
}

static int compareHazards(const void *left, const void *right) {
    const PrHazard *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    if (a->second != b->second)
        return a->second < b->second ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->resource < b->resource ? -1 : 1;
}

PrStatus prPlanHazards(PrPlan *plan, const PrHazard **list, size_t *count, PrError *error) {
    PrPassGraph graph;
    PR_TRY(prPassGraphBuild(plan, &graph, error));
    uint64_t total = prCountHazards(plan, &graph.versions);
    if (total > MAX_HAZARDS)
        return prFail(error, PR_ERROR_LIMIT, "the graph has %llu hazards; at most %d can be listed",
                      (unsigned long long)total, MAX_HAZARDS);
    PrHazard *found = prArenaNew(&plan->arena, PrHazard, total), *end = found;
    if (!found)
        return prOutOfMemory(error);
    for (uint32_t r = 0; r < plan->resources.count; r++)
        end = listHazardsOfResource(&graph.versions, r, end);
    qsort(found, total, sizeof *found, compareHazards);
    *list = found;
    *count = total;
    return PR_OK;
}

static PrStatus orderAllPasses(PrPlan *plan, PrPassOrder *order, PrError *error) {
    PrPassGraph graph;
    PR_TRY(prPassGraphBuild(plan, &graph, error));
    PR_TRY(prOrderAsDeclared(plan, &graph, order, error));
    return prOrderForSchedule(plan, &graph, order, error);
}

PrStatus prPlanOrder(PrPlan *plan, const uint32_t **passes, size_t *count, PrError *error) {
    PrPassOrder order;
    PR_TRY(orderAllPasses(plan, &order, error));
    *passes = order.passes;
    *count = order.count;
    return PR_OK;
}

PrStatus prPlanLifetimes(PrPlan *plan, const PrLifetime **list, size_t *count, PrError *error) {
    PrPassOrder order;
    PR_TRY(orderAllPasses(plan, &order, error));
    const PrPlanPlace *places = prMeasureLifetimes(plan, order);
    PrLifetime *found = prArenaNew(&plan->arena, PrLifetime, plan->resources.count);
    if (!places || !found)
        return prOutOfMemory(error);
    *list = found;
    *count = 0;
    for (size_t r = 0; r < plan->resources.count; r++)
        if (places[r].life.first_use != PR_NEVER)
            found[(*count)++] = places[r].life;
    return PR_OK;
}
