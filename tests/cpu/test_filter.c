/* The filter head against its formula in float64. */
#include <math.h>

#include "cpu/scene.h"
#include "shaders/ops/filter.h"

static const PrOp *addFilter(Scene *scene, const PrOp *input, PrRect window, PrFilterParams params) {
    float weights[2 * PR_FILTER_REACH_LIMIT + 1];
    for (int t = 0; t <= params.reach; t++)
        weights[params.reach - t] = weights[params.reach + t] =
            (float)sceneRandom(scene, 0.1, 1) / (params.reach + 1);
    return sceneAdd(
        scene,
        (PrOp){PR_OP_FILTER, {input}, window, PR_PARAMS(params), {weights, 2 * (size_t)params.reach + 1}});
}

static double filterAt(const PrOp *op, const PrPixels *input, int32_t x, int32_t y, int channel) {
    const PrFilterParams *params = op->params;
    PrRect edge_clamp = params->edge_clamp;
    double sum = 0;
    for (int t = -params->reach; t <= params->reach; t++) {
        int32_t u = params->vertical ? x : x + t, v = params->vertical ? y + t : y;
        sum += op->table.values[t + params->reach] *
               sampleAt(input, PR_CLAMP(u, edge_clamp.x0, edge_clamp.x1 - 1),
                        PR_CLAMP(v, edge_clamp.y0, edge_clamp.y1 - 1), channel);
    }
    return prRectContains(op->window, prRect(x, y, x + 1, y + 1)) ? sum : 0;
}

static void checkFilter(Scene *scene, PrPixels input, PrRect window, PrFilterParams params) {
    const PrOp *op = addFilter(scene, sceneSource(scene, input), window, params);
    PrRect rect = prRectGrow(window, 2, 1);
    PrPixels got = sceneRender(scene, op, rect, PR_SAMPLE_FLOAT);
    for (int32_t y = rect.y0; y < rect.y1; y++)
        for (int32_t x = rect.x0; x < rect.x1; x++)
            assertNear(sampleAt(&got, x, y, (x + y) & 3), filterAt(op, &input, x, y, (x + y) & 3), 2e-6, x,
                       y);
}

TEST(everyReachTypeAndEdgeFollowsTheFormula) {
    Scene scene;
    sceneOpen(&scene, 2);
    for (int reach = 0; reach <= PR_FILTER_REACH_LIMIT; reach += reach < 18 ? 1 : 23) {
        for (int vertical = 0; vertical < 2; vertical++) {
            PrRect data = {-3, 4, scenePick(&scene, -2, 40), scenePick(&scene, 5, 40)};
            PrRect holds[] = {PR_EVERYWHERE, data, prRectGrow(data, 2, 3), {-2, 6, -1, 9}};
            PrPixels input = sceneNoise(&scene, (PrSampleType)(reach % 4), data);
            checkFilter(&scene, input, prRectGrow(data, 7, 9),
                        (PrFilterParams){holds[scenePick(&scene, 0, 3)], vertical, reach});
        }
    }
    sceneClose(&scene);
}

TEST(aNanReachesNoFurtherThanTheFilterAcrossTiles) {
    Scene scene;
    sceneOpen(&scene, 3);
    PrRect data = {0, 0, 530, 140};
    PrPixels input = sceneNoise(&scene, PR_SAMPLE_HALF, data);
    memset(prPixelAt(&input, 253, 68), 0xff, prPixelSize(input.type));
    for (int vertical = 0; vertical < 2; vertical++)
        checkFilter(&scene, input, data, (PrFilterParams){data, vertical, 5});
    sceneClose(&scene);
}

TEST(twoAxesInOneGoGiveTheSameBitsInLessMemory) {
    Scene scene;
    sceneOpen(&scene, 2);
    PrRect data = {0, 0, 304, 90}, wide = prRectGrow(data, 8, 0), window = prRectGrow(data, 8, 30);
    for (int round = 0; round < 4; round++) {
        PrSampleType type = round % 2 ? PR_SAMPLE_HALF : PR_SAMPLE_FLOAT;
        scene.precision = round % 2 ? PR_PRECISION_HALF : PR_PRECISION_FLOAT;
        PrFilterParams vertical = {round < 2 ? wide : PR_EVERYWHERE, true, 30};
        const PrOp *source = sceneSource(&scene, sceneNoise(&scene, PR_SAMPLE_UINT8, data));
        const PrOp *across = addFilter(&scene, source, wide, (PrFilterParams){PR_EVERYWHERE, false, 8});
        PrOp down = *addFilter(&scene, across, window, vertical);
        PrPixels together = sceneRender(&scene, sceneAdd(&scene, down), window, type);
        assert_int_equal(scene.job.peak_texture_bytes,
                         prRectArea(data) * 4 + prRectArea(window) * prPixelSize(type));

        down.inputs[0] = sceneSource(&scene, sceneRender(&scene, across, wide, type));
        PrPixels apart = sceneRender(&scene, sceneAdd(&scene, down), window, type);
        assertSameBits(&together, &apart);
    }
    sceneClose(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyReachTypeAndEdgeFollowsTheFormula),
        cmocka_unit_test(aNanReachesNoFurtherThanTheFilterAcrossTiles),
        cmocka_unit_test(twoAxesInOneGoGiveTheSameBitsInLessMemory),
    };
    return runAtEachLevel(tests, PR_COUNT(tests));
}
