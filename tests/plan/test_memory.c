/* How much memory plans take, and that long ones compile. */
#include <pthread.h>

#include "plan/pr_planner.h"
#include "support/test_random.h"

#include "base/pr_rect.h"
#include "graphs.h"

static PrPlanSummary compile(void) {
    assert_ok(prFrameGraphCompile(graph, &error));
    return prPlanSummary(prFrameGraphPlan(graph));
}

static void *compileOnThread(void *status) {
    *(PrStatus *)status = prFrameGraphCompile(graph, &error);
    return NULL;
}

/* On a stack of 128 KiB, which a recursion as deep as the chain would overrun. */
TEST(aChainOf100000PassesTakesTwoTextures) {
    for (int no_aliasing = 0; no_aliasing < 2; no_aliasing++) {
        PrPlan *plan = newGraph((PrFrameGraphDesc){.no_aliasing = no_aliasing});
        declareChain(100000);
        pthread_t thread;
        pthread_attr_t small;
        PrStatus status;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 128 << 10);
        assert_int_equal(pthread_create(&thread, &small, compileOnThread, &status), 0);
        pthread_join(thread, NULL);
        pthread_attr_destroy(&small);
        assert_ok(status);
        assert_int_equal(prPlanSummary(plan).passes, 100000);
        assert_int_equal(prPlanSummary(plan).bytes_allocated, 2 * TEXTURE_BYTES);
    }
}

TEST(depthFirstKeepsThreeOfEqualLayersAlive) {
    enum { LAYERS = 50 };
    for (PrScheduleKind schedule = PR_SCHEDULE_MEMORY; schedule <= PR_SCHEDULE_DECLARED; schedule++) {
        newGraph((PrFrameGraphDesc){.schedule = schedule});
        PrTextureHandle below = {0};
        for (uint32_t i = 0; i < LAYERS; i++) {
            PrTextureHandle layer = texture("layer"), merged = i ? texture("merged") : layer;
            PASS(numbered("read", i), .writes = {STORE(layer)});
            if (i)
                PASS(numbered("merge", i), {SAMPLE(layer), SAMPLE(below)}, {STORE(merged)},
                     .side_effect = i == LAYERS - 1);
            below = merged;
        }
        assert_int_equal(compile().bytes_allocated / TEXTURE_BYTES,
                         schedule == PR_SCHEDULE_MEMORY ? 3 : LAYERS + 1);
    }
}

static PrTextureHandle window(PrRect rect) {
    return sized("image", prRectWidth(rect), prRectHeight(rect));
}

/* Each layer is uploaded, graded in a pass of its own or in the merge, and merged over all before it. */
static void declareLayers(uint32_t count, bool fused, bool growing) {
    PrRect covered = growing ? (PrRect){0} : (PrRect){0, 0, 3840, 2160};
    PrPassAccess below = {0};
    for (uint32_t i = 0; i < count; i++) {
        int32_t width = 64 + randomBelow(3776), height = 64 + randomBelow(2096);
        int32_t x = randomBelow(3840 - width), y = randomBelow(2160 - height);
        PrRect rect = {x, y, x + width, y + height};
        covered = prRectUnion(covered, rect);
        PrTextureHandle source = window(rect), graded = fused ? source : window(rect),
                        merged = window(covered);
        PASS(numbered("upload", i), .writes = {{source, PR_ACCESS_COPY_DESTINATION}});
        if (!fused)
            PASS(numbered("grade", i), {SAMPLE(source)}, {STORE(graded)});
        PASS(numbered("merge", i), {SAMPLE(graded), below}, {STORE(merged)}, .side_effect = i == count - 1);
        below = SAMPLE(merged);
    }
}

TEST(layersOfMixedSizesComeWithinATenthOfTheFloor) {
    newGraph((PrFrameGraphDesc){0});
    for (uint32_t seed = 0; seed < 400; seed++) {
        random_state = seed;
        prFrameGraphReset(graph);
        declareLayers(128, seed & 1, seed & 2);
        PrPlanSummary summary = compile();
        assert_in_range(summary.bytes_floor, 1, UINT64_C(3) * 3840 * 2160 * 8);
        assert_in_range(summary.bytes_allocated, summary.bytes_floor, summary.bytes_floor * 11 / 10);
    }
}

/* So many are alive at once that packing would be quadratic, and the offset allocator places them. */
TEST(aCrowdedPlanIsPlacedApartAndAligned) {
    enum { COUNT = 3000, REACH = 500 };
    PrPlan plan = {.schedule = PR_SCHEDULE_DECLARED, .aliasing = true};
    for (uint32_t i = 0; i < COUNT; i++) {
        prPlanAddResource(&plan, &(PrPlanResource){"", 1 + randomBelow(100000), 1U << randomBelow(10)});
        prPlanAddPass(&plan, numbered("pass", i), true);
        prPlanAddUse(&plan, (PrPlanUse){i, .write = true});
        if (i) {
            prPlanAddUse(&plan, (PrPlanUse){i - 1});
            prPlanAddUse(&plan, (PrPlanUse){i - 1 - randomBelow(PR_MIN(i, REACH))});
        }
    }
    assert_ok(prPlanCompile(&plan, &error));
    for (uint32_t a = 0; a < COUNT; a++) {
        uint64_t start = plan.places[a].offset, end = start + plan.resources.items[a].bytes;
        assert_true(start % plan.resources.items[a].alignment == 0 && end <= plan.summary.bytes_allocated);
        for (uint32_t b = a + 1; b <= plan.places[a].life.last_use; b++)
            assert_true(end <= plan.places[b].offset ||
                        plan.places[b].offset + plan.resources.items[b].bytes <= start);
    }
    assert_in_range(plan.summary.bytes_allocated, plan.summary.bytes_floor, plan.summary.bytes_floor * 5 / 4);
    prPlanDestroy(&plan);
}

/* The bytes that one frame gives to a row of `width` pixels, over 8. */
static uint64_t keptWidth(const char *name, uint32_t width) {
    prFrameGraphReset(graph);
    PASS("only", .writes = {STORE(sized(name, width, 1))}, .side_effect = true);
    return compile().bytes_allocated / 8;
}

TEST(anExtentIsKeptByNameUpToFourTimesTheArea) {
    newGraph((PrFrameGraphDesc){.keep_extents = true});
    assert_int_equal(keptWidth("a", 100), 100);
    assert_int_equal(keptWidth("b", 50), 50);
    assert_int_equal(keptWidth("a", 25), 100);
    assert_int_equal(keptWidth("a", 24), 24);
    prFrameGraphTrim(graph);
    assert_int_equal(keptWidth("b", 49), 49);

    for (uint32_t frame = 0; frame < 2; frame++) {
        prFrameGraphReset(graph);
        PrTextureHandle first = sized("twin", 40 - frame, 1), second = sized("twin", 20 - frame, 1);
        PASS("both", .writes = {STORE(first), STORE(second)}, .side_effect = true);
        assert_int_equal(compile().bytes_allocated / 8, 60);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aChainOf100000PassesTakesTwoTextures),
        cmocka_unit_test(depthFirstKeepsThreeOfEqualLayersAlive),
        cmocka_unit_test(layersOfMixedSizesComeWithinATenthOfTheFloor),
        cmocka_unit_test(aCrowdedPlanIsPlacedApartAndAligned),
        cmocka_unit_test(anExtentIsKeptByNameUpToFourTimesTheArea),
    };
    return cmocka_run_group_tests(tests, NULL, destroyGraph);
}
