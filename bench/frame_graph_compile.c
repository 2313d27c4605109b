/* Times declaring and compiling frame graphs of 1,000 and 100,000 passes, and says how tightly their
 * transients are placed. It needs no device. Each time is the best of several frames on one graph. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <prism/pr_frame_graph.h>

typedef struct Builder {
    PrFrameGraph *graph;
    PrPassAccess *outputs; /* by pass, ready to be read */
    uint32_t count, total;
} Builder;

static const PrPassAccess nothing;

static uint32_t randomBelow(uint32_t limit) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no caller passes 0 */
    return (uint32_t)lrand48() % limit;
}

static PrTextureDesc anySize(void) {
    return (PrTextureDesc){.width = 64 + randomBelow(3776), .height = 64 + randomBelow(2096)};
}

static const PrTextureDesc full_size = {.width = 3840, .height = 2160};

static PrPassAccess addPass(Builder *builder, PrTextureDesc desc, PrPassAccess a, PrPassAccess b) {
    char name[32];
    snprintf(name, sizeof name, "pass %u", builder->count);
    PrTextureHandle output = prFrameGraphCreateTexture(builder->graph, name, &desc);
    bool last = builder->count + 1 == builder->total;
    prFrameGraphAddPass(
        builder->graph,
        &(PrPassDesc){name, {a, b}, {{output, PR_ACCESS_STORAGE_WRITE}}, .side_effect = last});
    return builder->outputs[builder->count++] = (PrPassAccess){output, PR_ACCESS_SAMPLED};
}

/* Equal textures, each made from the one before. */
static void chain(Builder *builder) {
    for (PrPassAccess image = nothing; builder->count < builder->total;)
        image = addPass(builder, full_size, image, nothing);
}

/* Layers of mixed sizes, each uploaded, graded and merged over those before it. */
static void layers(Builder *builder) {
    PrPassAccess below = addPass(builder, full_size, nothing, nothing);
    while (builder->count + 3 <= builder->total) {
        PrTextureDesc size = anySize();
        PrPassAccess graded = addPass(builder, size, addPass(builder, size, nothing, nothing), nothing);
        below = addPass(builder, full_size, graded, below);
    }
}

/* Mixed sizes, each made from the one before and from any of the last 16. */
static void tangle(Builder *builder) {
    for (PrPassAccess image = addPass(builder, anySize(), nothing, nothing);
         builder->count < builder->total;) {
        uint32_t back = randomBelow(builder->count < 16 ? builder->count : 16);
        image = addPass(builder, anySize(), image, builder->outputs[builder->count - 1 - back]);
    }
}

/* Time on the processor, which other programs disturb less than the clock. */
static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static PrStatus measure(Builder builder, const char *name, void (*declare)(Builder *), PrError *error) {
    double declaring = INFINITY, compiling = INFINITY;
    for (uint32_t frame = 0; frame < 5 + 200000 / builder.total; frame++) {
        srand48(1);
        builder.count = 0;
        double start = milliseconds();
        prFrameGraphReset(builder.graph);
        declare(&builder);
        double declared = milliseconds();
        if (prFrameGraphCompile(builder.graph, error) != PR_OK)
            return error->status;
        compiling = fmin(compiling, milliseconds() - declared);
        declaring = fmin(declaring, declared - start);
    }
    PrPlanSummary plan = prPlanSummary(prFrameGraphPlan(builder.graph));
    printf("%-8s %7u %12.3f %12.3f %18.3f\n", name, plan.passes, declaring, compiling,
           (double)plan.bytes_allocated / (double)plan.bytes_floor);
    return PR_OK;
}

int main(void) {
    enum { SMALL = 1000, LARGE = 100000 };
    static PrPassAccess outputs[LARGE];
    PrFrameGraph *graph;
    PrError error;
    bool ok = prFrameGraphCreate(NULL, &graph, &error) == PR_OK;
    printf("%-8s %7s %12s %12s %18s\n", "graph", "passes", "declare ms", "compile ms", "allocated / floor");
    for (uint32_t total = SMALL; ok && total <= LARGE; total *= LARGE / SMALL) {
        Builder builder = {graph, outputs, .total = total};
        ok = measure(builder, "chain", chain, &error) == PR_OK &&
             measure(builder, "layers", layers, &error) == PR_OK &&
             measure(builder, "tangle", tangle, &error) == PR_OK;
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    prFrameGraphDestroy(graph);
    return !ok;
}
