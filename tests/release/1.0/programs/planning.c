/* A program of release 1.0 that uses what both libraries offer without a device. */
#include <prism/pr_frame_graph.h>
#include <prism/pr_pool_allocator.h>

#include "guard.h"

static void poolAllocator(void) {
    PrPool *pool = GUARDED(PrPool, 0);
    prPoolInit(pool, 1024, 4);
    void *first = prPoolAlloc(pool), *second = prPoolAlloc(pool);
    EXPECT(first && second && first != second);
    EXPECT(prPoolActiveSlots(pool) == 2 && prPoolTotalSlots(pool) == 4);
    prPoolFree(pool, first);
    EXPECT(prPoolAlloc(pool) == first);
    prPoolDestroy(pool);
    EXPECT(prPoolTotalSlots(pool) == 0);
}

static void resources(void) {
    const PrFormatInfo *format = prFormatInfo(PR_FORMAT_ASTC_10X6);
    EXPECT(format->block_bytes == 16 && format->block_width == 10 && format->block_height == 6);
    EXPECT(same(prFormatInfo(PR_FORMAT_RGBA16F)->name, "RGBA16F") && prFormatInfo(PR_FORMAT_D24_S8)->stencil);
    EXPECT(same(prAccessName(PR_ACCESS_COLOR_ATTACHMENT), "color_attachment"));
    EXPECT(prAccessUsage(PR_ACCESS_STORAGE_WRITE) == PR_USAGE_STORAGE);
    EXPECT(!prAccessSharesLayout(PR_ACCESS_SAMPLED | PR_ACCESS_COPY_DESTINATION));

    PrTextureDesc *cube = GUARDED(PrTextureDesc, .width = 4, .height = 4, .dimension = PR_DIMENSION_CUBE);
    PrTextureDesc *resolved = GUARDED(PrTextureDesc, 0);
    OK(prTextureDescResolve(cube, resolved, error));
    EXPECT(resolved->format == PR_FORMAT_RGBA16F && resolved->layers == 6 && resolved->mips == 1);
    EXPECT(prTextureDescBytes(cube) == 768);
    EXPECT(prTextureDescResolve(GUARDED(PrTextureDesc, 0), resolved, error) == PR_ERROR_INVALID_DESCRIPTION);
    EXPECT(error->status == PR_ERROR_INVALID_DESCRIPTION && error->message[0]);
}

/* Three passes in a row, declared out of order, and one whose work nobody wants. */
static void declare(PrFrameGraph *graph) {
    PrTextureDesc *desc = GUARDED(PrTextureDesc, PR_FORMAT_RGBA16F, 256, 256);
    PrTextureHandle hdr = prFrameGraphCreateTexture(graph, "hdr", desc);
    PrBufferHandle sums = prFrameGraphCreateBuffer(graph, "sums", GUARDED(PrBufferDesc, 4096));
    PrTextureHandle screen =
        prFrameGraphImportTexture(graph, "screen", GUARDED(PrTextureImport, .desc = *desc, .surface = true));
    PrBufferHandle scene = prFrameGraphImportBuffer(graph, "scene", GUARDED(PrBufferImport, .size = 64));
    PrPassAccess *more =
        GUARDED_ARRAY(PrPassAccess, {hdr, PR_ACCESS_SAMPLED}, {sums, PR_ACCESS_STORAGE_READ});
    prFrameGraphAddPass(graph, GUARDED(PrPassDesc, "show", .writes = {{screen, PR_ACCESS_COLOR_ATTACHMENT}},
                                       .more_reads = more, .more_read_count = 2));
    prFrameGraphAddPass(graph, GUARDED(PrPassDesc, "draw", {{scene, PR_ACCESS_UNIFORM}},
                                       {{hdr, PR_ACCESS_COLOR_ATTACHMENT}}));
    prFrameGraphAddPass(
        graph, GUARDED(PrPassDesc, "sum", {{hdr, PR_ACCESS_SAMPLED}}, {{sums, PR_ACCESS_STORAGE_WRITE}}));
    prFrameGraphAddPass(graph, GUARDED(PrPassDesc, "unseen", {{hdr, PR_ACCESS_SAMPLED}}));
}

static void queries(PrPlan *plan) {
    size_t count;
    const uint32_t *order;
    OK(prPlanOrder(plan, &order, &count, error));
    EXPECT(count == 4 && same(prPlanPassName(plan, order[0]), "draw") && order[3] == 0);
    const PrDependency *dependencies;
    OK(prPlanDependencies(plan, &dependencies, &count, error));
    EXPECT(count == 4 && dependencies[1].writer == 2 && dependencies[1].reader == 0);
    EXPECT(same(prPlanResourceName(plan, dependencies[1].resource), "sums"));
    const PrHazard *hazards;
    OK(prPlanHazards(plan, &hazards, &count, error));
    EXPECT(count == 4 && hazards[3].first == 1 && hazards[3].second == 3 && hazards[3].kind == PR_HAZARD_RAW);
    const PrLifetime *lifetimes;
    OK(prPlanLifetimes(plan, &lifetimes, &count, error));
    EXPECT(count == 4 && lifetimes[0].last_use == 3 && lifetimes[3].first_write == PR_NEVER);

    PrPlanSummary summary = prPlanSummary(plan);
    EXPECT(summary.culled_passes == 1 && summary.transients == 2 && summary.bytes_floor == 524288 + 4096);
    const char *words[] = {"draw", "\"passes\"", "digraph", "<svg"};
    for (PrPlanFormat format = PR_PLAN_FORMAT_TEXT; format <= PR_PLAN_FORMAT_SVG; format++) {
        char *text;
        OK(prPlanExport(plan, format, &text, error));
        EXPECT(holdsAndFree(text, words[format]));
    }
}

static void frameGraph(void) {
    PrFrameGraph *graph;
    OK(prFrameGraphCreate(GUARDED(PrFrameGraphDesc, .schedule = PR_SCHEDULE_DECLARED), &graph, error));
    declare(graph);
    OK(prFrameGraphCompile(graph, error));
    queries(prFrameGraphPlan(graph));

    PrBufferHandle stale = prFrameGraphCreateBuffer(graph, "stale", GUARDED(PrBufferDesc, 16));
    prFrameGraphReset(graph);
    prFrameGraphAddPass(graph, GUARDED(PrPassDesc, "late", {{stale, PR_ACCESS_UNIFORM}}));
    EXPECT(prFrameGraphCompile(graph, error) == PR_ERROR_STALE_HANDLE);
    prFrameGraphDestroy(graph);
}

int main(void) {
    error = GUARDED(PrError, 0);
    EXPECT(strchr(prVersion(), '.') != NULL);
    poolAllocator();
    resources();
    frameGraph();
    return 0;
}
