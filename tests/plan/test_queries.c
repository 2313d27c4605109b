/* Dependencies, hazards, order and lifetimes of graphs small enough to work out by hand. */
#include "graphs.h"

static const PrFrameGraphDesc declared = {.schedule = PR_SCHEDULE_DECLARED};

static char spelled[4096];
#define SPELL(...) snprintf(spelled + strlen(spelled), sizeof spelled - strlen(spelled), __VA_ARGS__)

static const char *dependencies(PrPlan *plan) {
    const PrDependency *list;
    size_t count;
    assert_ok(prPlanDependencies(plan, &list, &count, &error));
    spelled[0] = 0;
    for (size_t i = 0; i < count; i++)
        SPELL("%s->%s(%s) ", prPlanPassName(plan, list[i].writer), prPlanPassName(plan, list[i].reader),
              prPlanResourceName(plan, list[i].resource));
    return spelled;
}

static const char *hazards(PrPlan *plan) {
    const char *kinds[] = {[PR_HAZARD_RAW] = "RAW", [PR_HAZARD_WAR] = "WAR", [PR_HAZARD_WAW] = "WAW"};
    const PrHazard *list;
    size_t count;
    assert_ok(prPlanHazards(plan, &list, &count, &error));
    spelled[0] = 0;
    for (size_t i = 0; i < count; i++)
        SPELL("%s:%s->%s(%s) ", kinds[list[i].kind], prPlanPassName(plan, list[i].first),
              prPlanPassName(plan, list[i].second), prPlanResourceName(plan, list[i].resource));
    return spelled;
}

static const char *order(PrPlan *plan) {
    const uint32_t *passes;
    size_t count;
    assert_ok(prPlanOrder(plan, &passes, &count, &error));
    spelled[0] = 0;
    for (size_t i = 0; i < count; i++)
        SPELL("%s ", prPlanPassName(plan, passes[i]));
    return spelled;
}

/* First write, first use and last use; "never" is -1. */
static const char *lifetimes(PrPlan *plan) {
    const PrLifetime *list;
    size_t count;
    assert_ok(prPlanLifetimes(plan, &list, &count, &error));
    spelled[0] = 0;
    for (size_t i = 0; i < count; i++)
        SPELL("%s=%d,%u,%u ", prPlanResourceName(plan, list[i].resource), (int)list[i].first_write,
              list[i].first_use, list[i].last_use);
    return spelled;
}

TEST(theDeferredRenderer) {
    PrPlan *plan = newGraph(declared);
    declareDeferred(false);
    assert_string_equal(dependencies(plan),
                        "shadow->lighting(shadowMap) gbuffer->lighting(normal) "
                        "gbuffer->lighting(albedo) lighting->post(hdr) post->present(ldr) ");
    assert_string_equal(hazards(plan), "RAW:shadow->lighting(shadowMap) RAW:gbuffer->lighting(normal) "
                                       "RAW:gbuffer->lighting(albedo) RAW:lighting->post(hdr) "
                                       "RAW:post->present(ldr) ");
    assert_string_equal(order(plan), "shadow gbuffer lighting post present ");
    assert_string_equal(lifetimes(plan), "shadowMap=0,0,2 normal=1,1,2 albedo=1,1,2 hdr=2,2,3 ldr=3,3,4 ");
}

TEST(theDeferredRendererDeclaredBackwards) {
    PrPlan *plan = newGraph(declared);
    declareDeferred(true);
    assert_string_equal(dependencies(plan),
                        "post->present(ldr) lighting->post(hdr) shadow->lighting(shadowMap) "
                        "gbuffer->lighting(normal) gbuffer->lighting(albedo) ");
    assert_string_equal(hazards(plan), "WAR:present->post(ldr) WAR:post->lighting(hdr) "
                                       "WAR:lighting->gbuffer(normal) WAR:lighting->gbuffer(albedo) "
                                       "WAR:lighting->shadow(shadowMap) ");
    assert_string_equal(order(plan), "gbuffer shadow lighting post present ");
}

static PrPlan *twoVersions(void) {
    PrPlan *plan = newGraph(declared);
    PrTextureHandle x = texture("x");
    PASS("w1", .writes = {STORE(x)});
    PASS("r1", {SAMPLE(x), SAMPLE(x)});
    PASS("w2", .writes = {STORE(x)});
    PASS("r2", {SAMPLE(x)});
    return plan;
}

TEST(dependenciesRunOnlyFromWriterToReader) {
    assert_string_equal(dependencies(twoVersions()), "w1->r1(x) w2->r2(x) ");
}

TEST(hazardsFallIntoThreeKindsByDeclarationOrder) {
    assert_string_equal(hazards(twoVersions()),
                        "RAW:w1->r1(x) WAW:w1->w2(x) RAW:w1->r2(x) WAR:r1->w2(x) RAW:w2->r2(x) ");
}

TEST(aVersionWaitsForTheReadersOfTheOneBefore) {
    assert_string_equal(order(twoVersions()), "w1 r1 w2 r2 ");
}

TEST(aWriterRunsBeforeAReaderDeclaredEarlier) {
    PrPlan *plan = newGraph(declared);
    PrTextureHandle x = texture("x");
    PASS("reader", {SAMPLE(x)});
    PASS("writer", .writes = {STORE(x)});
    assert_string_equal(order(plan), "writer reader ");
}

TEST(aPassMayReadAndWriteOneResource) {
    PrPlan *plan = newGraph(declared);
    PrTextureHandle x = texture("x");
    PASS("fill", .writes = {STORE(x)});
    PASS("modify", .writes = {{x, PR_ACCESS_STORAGE_READ | PR_ACCESS_STORAGE_WRITE}}, .side_effect = true);
    assert_string_equal(dependencies(plan), "fill->modify(x) ");
    assert_string_equal(hazards(plan), "RAW:fill->modify(x) WAW:fill->modify(x) ");
    assert_ok(prFrameGraphCompile(graph, &error));
}

TEST(aCycleIsRefusedAndPrinted) {
    PrPlan *plan = newGraph(declared);
    PrTextureHandle x = texture("x"), y = texture("y");
    PASS("a", {SAMPLE(y)}, {STORE(x)});
    PASS("b", {SAMPLE(x)}, {STORE(y)});
    const uint32_t *passes;
    size_t count;
    assert_fails(prPlanOrder(plan, &passes, &count, &error), PR_ERROR_CYCLE, "'b' -(y)-> 'a' -(x)-> 'b'");
    assert_fails(prFrameGraphCompile(graph, &error), PR_ERROR_CYCLE, "cycle");

    prFrameGraphReset(graph);
    x = texture("x");
    PASS("a", {{x, PR_ACCESS_STORAGE_READ}}, {STORE(x)});
    PASS("b", {{x, PR_ACCESS_STORAGE_READ}}, {STORE(x)});
    assert_fails(prFrameGraphCompile(graph, &error), PR_ERROR_CYCLE, "'b' -(x)-> 'a' -(x)-> 'b'");
}

TEST(aLongCycleIsCutShort) {
    newGraph(declared);
    PrTextureHandle images[1000];
    for (uint32_t i = 0; i < PR_COUNT(images); i++)
        images[i] = texture("image");
    for (uint32_t i = 0; i < PR_COUNT(images); i++)
        PASS(numbered("pass", i), {SAMPLE(images[i])}, {STORE(images[(i + 1) % PR_COUNT(images)])});
    assert_fails(prFrameGraphCompile(graph, &error), PR_ERROR_CYCLE, "... 'pass ");
}

TEST(aRepeatedNameIsRefused) {
    PrPlan *plan = newGraph(declared);
    PASS("blur");
    PASS("grade");
    PASS("blur");
    const PrDependency *list;
    size_t count;
    assert_fails(prPlanDependencies(plan, &list, &count, &error), PR_ERROR_INVALID_DESCRIPTION,
                 "two passes are named 'blur'");
    assert_fails(prFrameGraphCompile(graph, &error), PR_ERROR_INVALID_DESCRIPTION, "'blur'");
}

TEST(aLifetimeSpansTheWriterAndTheLastReader) {
    PrPlan *plan = newGraph(declared);
    PrTextureHandle x = texture("x"), y = texture("y");
    PrTextureHandle plate = prFrameGraphImportTexture(graph, "plate", &(PrTextureImport){.desc.width = 1});
    texture("untouched");
    PASS("writer", .writes = {STORE(x)});
    PASS("first", {SAMPLE(x), SAMPLE(plate)}, {STORE(y)});
    PASS("last", {SAMPLE(x), SAMPLE(y)});
    assert_string_equal(lifetimes(plan), "x=0,0,2 y=1,1,2 plate=-1,1,1 ");
}

TEST(aResourceOnlyWrittenEndsWhereItStarts) {
    PrPlan *plan = newGraph(declared);
    PASS("before");
    PASS("writer", .writes = {STORE(texture("x"))});
    PASS("after");
    assert_string_equal(lifetimes(plan), "x=1,1,1 ");
}

TEST(aReadOfWhatNothingWritesFailsOnlyAtCompile) {
    PrPlan *plan = newGraph(declared);
    PASS("reader", {SAMPLE(texture("x"))});
    assert_string_equal(order(plan), "reader ");
    assert_fails(prFrameGraphCompile(graph, &error), PR_ERROR_INVALID_DESCRIPTION,
                 "pass 'reader' reads 'x', which no pass writes");
}

TEST(cullingDoesNotChangeTheQueries) {
    PrPlan *plan = twoVersions();
    assert_ok(prFrameGraphCompile(graph, &error));
    assert_int_equal(prPlanSummary(plan).culled_passes, 4);
    assert_string_equal(order(plan), "w1 r1 w2 r2 ");
}

TEST(tooManyHazardsAreRefused) {
    PrPlan *plan = newGraph(declared);
    PrTextureHandle x = texture("x");
    for (uint32_t i = 0; i < 5000; i++)
        PASS(numbered("pass", i), .writes = {STORE(x)});
    const PrHazard *list;
    size_t count;
    assert_fails(prPlanHazards(plan, &list, &count, &error), PR_ERROR_LIMIT, "12497500 hazards");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(theDeferredRenderer),
        cmocka_unit_test(theDeferredRendererDeclaredBackwards),
        cmocka_unit_test(dependenciesRunOnlyFromWriterToReader),
        cmocka_unit_test(hazardsFallIntoThreeKindsByDeclarationOrder),
        cmocka_unit_test(aVersionWaitsForTheReadersOfTheOneBefore),
        cmocka_unit_test(aWriterRunsBeforeAReaderDeclaredEarlier),
        cmocka_unit_test(aPassMayReadAndWriteOneResource),
        cmocka_unit_test(aCycleIsRefusedAndPrinted),
        cmocka_unit_test(aLongCycleIsCutShort),
        cmocka_unit_test(aRepeatedNameIsRefused),
        cmocka_unit_test(aLifetimeSpansTheWriterAndTheLastReader),
        cmocka_unit_test(aResourceOnlyWrittenEndsWhereItStarts),
        cmocka_unit_test(aReadOfWhatNothingWritesFailsOnlyAtCompile),
        cmocka_unit_test(cullingDoesNotChangeTheQueries),
        cmocka_unit_test(tooManyHazardsAreRefused),
    };
    return cmocka_run_group_tests(tests, NULL, destroyGraph);
}
