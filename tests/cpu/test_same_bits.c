/* Random programs give the same bits on any number of threads, in any rectangle and on any flight. */
#include <math.h>

#include "cpu/scene.h"
#include "shaders/ops/disc.h"
#include "shaders/ops/extreme.h"
#include "shaders/ops/filter.h"
#include "shaders/ops/resample.h"

static const PrRect frame = {-10, -5, 530, 125};

static PrRect somewhere(Scene *scene) {
    int32_t x = scenePick(scene, -30, 200), y = scenePick(scene, -20, 60);
    return scenePick(scene, 0, 1) ? frame
                                  : prRect(x, y, x + scenePick(scene, 1, 400), y + scenePick(scene, 1, 90));
}

static const PrOp *addGrade(Scene *scene, const PrOp *a, const PrOp *b) {
    (void)b;
    PrGradeParams params = {
        .slope = {1.1f, 0.9f, 1, 1}, .offset = {0.01f, -0.2f}, .power = {0.8f, 1.3f, 1, 1}};
    return sceneAdd(scene, (PrOp){PR_OP_PIXEL,
                                  {a},
                                  somewhere(scene),
                                  PR_PARAMS(params),
                                  .function = PR_FUNCTION_GRADE,
                                  .variant = PR_GRADE_POWER});
}

static const PrOp *addOver(Scene *scene, const PrOp *a, const PrOp *b) {
    return sceneAdd(scene, (PrOp){PR_OP_PIXEL, {a, b}, frame, .function = PR_FUNCTION_BLEND});
}

static const PrOp *addBlur(Scene *scene, const PrOp *a, const PrOp *b) {
    (void)b;
    PrRect window = somewhere(scene);
    for (int vertical = 0; vertical < 2; vertical++) {
        PrFilterParams params = {scenePick(scene, 0, 2) ? frame : somewhere(scene), vertical,
                                 scenePick(scene, 1, 11)};
        float weights[23];
        size_t count = 2 * (size_t)params.reach + 1;
        for (size_t i = 0; i < count; i++)
            weights[i] = 1.0f / (float)count;
        a = sceneAdd(scene, (PrOp){PR_OP_FILTER, {a}, window, PR_PARAMS(params), {weights, count}});
    }
    return a;
}

static const PrOp *addResample(Scene *scene, const PrOp *a, const PrOp *b) {
    const int paths[] = {PR_RESAMPLE_ALIGNED, PR_RESAMPLE_ALIGNED, 0, PR_RESAMPLE_MAPPED};
    int path = paths[scenePick(scene, 0, 3)], clamp = scenePick(scene, 0, 1) * PR_RESAMPLE_CLAMP;
    float scale = (float)sceneRandom(scene, 0.5, 1.6), skew = path == PR_RESAMPLE_ALIGNED ? 0 : 0.1f;
    const float matrix[] = {scale, skew, 3.3f, -skew, scale, 7.7f, skew / 500, 0, 1};
    PrResampleParams params = {somewhere(scene), 1, 1.5f};
    return sceneAdd(scene, (PrOp){PR_OP_RESAMPLE,
                                  {a, path == PR_RESAMPLE_MAPPED ? b : NULL},
                                  somewhere(scene),
                                  PR_PARAMS(params),
                                  {matrix, 9},
                                  .variant = scenePick(scene, 0, PR_SAMPLING_KEYS) | clamp | path});
}

static const PrOp *addDisc(Scene *scene, const PrOp *a, const PrOp *b) {
    (void)b;
    const float table[] = {0, 3, 0.02f, 0, 0, 2, 0, 0.03f, 0.01f, 0, 2, 1, 0.01f, 0.02f, 0.04f};
    PrDiscParams params = {somewhere(scene), 3, 2};
    return sceneAdd(scene,
                    (PrOp){PR_OP_DISC, {a}, somewhere(scene), PR_PARAMS(params), {table, PR_COUNT(table)}});
}

static const PrOp *addExtreme(Scene *scene, const PrOp *a, const PrOp *b) {
    (void)b;
    PrExtremeParams params = {somewhere(scene), 2, 3, 5, 0.25f * (float)scenePick(scene, 0, 1)};
    return sceneAdd(
        scene,
        (PrOp){PR_OP_EXTREME, {a}, somewhere(scene), PR_PARAMS(params), .variant = scenePick(scene, 0, 3)});
}

static const PrOp *addGather(Scene *scene, const PrOp *a, const PrOp *b) {
    (void)b;
    PrGather median = {PR_GATHER_MEDIAN_OF_FIVE_BY_FIVE, {{somewhere(scene), 2, 2}}};
    return sceneAdd(scene, (PrOp){PR_OP_GATHER, {a}, somewhere(scene), .gather = median});
}

/* A new kind of operation gets a row here. */
static const PrOp *(*const makers[])(Scene *scene, const PrOp *a, const PrOp *b) = {
    addGrade, addOver, addBlur, addResample, addDisc, addExtreme, addGather,
};

static const PrOp *randomProgram(Scene *scene) {
    const PrOp *ops[8];
    for (int32_t i = 0; i < 2; i++)
        ops[i] =
            sceneSource(scene, sceneNoise(scene, (PrSampleType)scenePick(scene, 0, 3), somewhere(scene)));
    for (int32_t i = 2; i < (int32_t)PR_COUNT(ops); i++)
        ops[i] = makers[scenePick(scene, 0, PR_COUNT(makers) - 1)](scene, ops[i - 1],
                                                                   ops[scenePick(scene, 0, i - 1)]);
    return ops[PR_COUNT(ops) - 1];
}

TEST(threadsAndRectanglesChangeNothing) {
    for (unsigned short seed = 0; seed < 12; seed++) {
        Scene scene;
        sceneOpen(&scene, 1);
        scene.seed[2] = seed;
        scene.precision = seed % 2 ? PR_PRECISION_HALF : PR_PRECISION_FLOAT;
        const PrOp *op = randomProgram(&scene);
        PrPixels whole = sceneRender(&scene, op, frame, PR_SAMPLE_FLOAT);
        sceneSetThreads(&scene, 2 + seed % 6);
        for (int part = 0; part < 4; part++) {
            PrRect rect =
                prRectIntersect(frame, part ? prRectMove(somewhere(&scene), 37 * part, 19 * part) : frame);
            PrPixels got = sceneRender(&scene, op, rect, PR_SAMPLE_FLOAT);
            assertSameBits(&got, &whole);
        }
        sceneClose(&scene);
    }
}

static PrStatus compare(void *user, const PrPixels *planes, PrError *error) {
    (void)error;
    assertSameBits(planes, user);
    return PR_OK;
}

static PrStatus runOnFlight(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)index;
    Scene *scene = user;
    PrJob job = {scene->job.list, seat, compare, scene->job.user};
    return scene->backend->run(scene->backend, &job, error);
}

TEST(jobsRunSideBySide) {
    Scene scene;
    PrError error;
    sceneOpen(&scene, 4);
    sceneRender(&scene, randomProgram(&scene), frame, PR_SAMPLE_HALF);
    assert_ok(prParallelFor(scene.workers, 6, runOnFlight, &scene, &error));
    sceneClose(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threadsAndRectanglesChangeNothing),
        cmocka_unit_test(jobsRunSideBySide),
    };
    return runAtEachLevel(tests, PR_COUNT(tests));
}
