/* Per-pixel passes: the sample types, windows, and what a job reports. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "cpu/scene.h"

static PrPixels convert(Scene *scene, PrPixels pixels, PrSampleType type) {
    PrOp copy = {PR_OP_PIXEL, {sceneSource(scene, pixels)}, pixels.rect, .function = PR_FUNCTION_COPY};
    return sceneRender(scene, sceneAdd(scene, copy), pixels.rect, type);
}

static PrPixels floats(Scene *scene, const float *values, size_t count) {
    PrPixels pixels = scenePixels(scene, PR_SAMPLE_FLOAT, prRect(0, 0, (int32_t)prCeilDiv(count, 4), 1));
    memcpy(pixels.data, values, count * sizeof *values);
    return pixels;
}

TEST(everyCodeHasItsValueAndComesBack) {
    Scene scene;
    sceneOpen(&scene, 2);
    for (PrSampleType type = PR_SAMPLE_HALF; type <= PR_SAMPLE_UINT16; type++) {
        PrPixels codes = scenePixels(&scene, type, prRect(-5, 0, 16380, 1));
        for (size_t i = 0; i < 65536; i++) {
            bool signals = type == PR_SAMPLE_HALF && isnan(halfValue((uint16_t)i));
            if (type == PR_SAMPLE_UINT8)
                ((uint8_t *)codes.data)[i] = (uint8_t)i;
            else
                ((uint16_t *)codes.data)[i] = (uint16_t)(signals ? i | 0x200 : i);
        }
        PrPixels values = convert(&scene, codes, PR_SAMPLE_FLOAT), back = convert(&scene, values, type);
        for (int32_t x = codes.rect.x0; x < codes.rect.x1; x++)
            for (int c = 0; c < 4; c++)
                assertNear(sampleAt(&values, x, 0, c), (float)sampleAt(&codes, x, 0, c), 0, x, 0);
        assertSameBits(&back, &codes);
    }
    sceneClose(&scene);
}

TEST(halfRoundsToTheNearestAndTiesToEven) {
    Scene scene;
    sceneOpen(&scene, 1);
    PrPixels between = scenePixels(&scene, PR_SAMPLE_FLOAT, prRect(0, 0, 0x7bff, 1));
    for (uint16_t h = 0; h < 0x7bff; h++) {
        float middle = (float)((halfValue(h) + halfValue(h + 1)) / 2);
        const float pixel[] = {nextafterf(middle, 0), middle, nextafterf(middle, INFINITY), -middle};
        memcpy(prPixelAt(&between, h, 0), pixel, sizeof pixel);
    }
    PrPixels halves = convert(&scene, between, PR_SAMPLE_HALF);
    for (uint16_t h = 0; h < 0x7bff; h++) {
        const uint16_t even = h + h % 2, wanted[] = {h, even, h + 1, even | 0x8000};
        assert_memory_equal(prPixelAt(&halves, h, 0), wanted, sizeof wanted);
    }
    sceneClose(&scene);
}

TEST(halfSaturatesAndIntegersClamp) {
    Scene scene;
    sceneOpen(&scene, 1);
    const float values[] = {65520, -FLT_MAX, INFINITY, -INFINITY, NAN, 0.5f, 0.499f / 255, 1e-30f};
    const uint16_t halves[] = {0x7bff, 0xfbff, 0x7c00, 0xfc00, 0x7e00, 0x3800, 0x1802, 0};
    const uint16_t shorts[] = {65535, 0, 65535, 0, 0, 32768, 128, 0};
    const uint8_t bytes[] = {255, 0, 255, 0, 0, 128, 0, 0};
    PrPixels pixels = floats(&scene, values, PR_COUNT(values));
    assert_memory_equal(convert(&scene, pixels, PR_SAMPLE_HALF).data, halves, sizeof halves);
    assert_memory_equal(convert(&scene, pixels, PR_SAMPLE_UINT16).data, shorts, sizeof shorts);
    assert_memory_equal(convert(&scene, pixels, PR_SAMPLE_UINT8).data, bytes, sizeof bytes);
    sceneClose(&scene);
}

TEST(tinyFloatsSurviveACopyAndTheCallersArithmetic) {
    Scene scene;
    sceneOpen(&scene, 1);
    const float values[] = {FLT_TRUE_MIN, -1e-40f, -0.0f, FLT_MIN};
    assert_memory_equal(convert(&scene, floats(&scene, values, 4), PR_SAMPLE_FLOAT).data, values,
                        sizeof values);
    volatile float least = FLT_MIN;
    assert_true(least / 2 > 0);
    sceneClose(&scene);
}

static const PrOp *add(Scene *scene, const PrOp *a, const PrOp *b, PrRect window) {
    return sceneAdd(
        scene, (PrOp){PR_OP_PIXEL, {a, b}, window, .function = PR_FUNCTION_BLEND, .variant = PR_BLEND_ADD});
}

TEST(stepsAreZeroOutsideTheirWindows) {
    Scene scene;
    sceneOpen(&scene, 3);
    PrRect frame = {-9, -3, 700, 60}, lifted = {250, 5, 263, 41}, sum = {-4, 0, 601, 58};
    PrPixels a = sceneNoise(&scene, PR_SAMPLE_HALF, prRect(255, 9, 300, 50));
    PrPixels b = sceneNoise(&scene, PR_SAMPLE_UINT8, prRect(-20, 2, 650, 70));
    PrGradeParams lift = {.slope = {2, 2, 2, 2}, .offset = {1, 1, 1, 1}, .power = {1, 1, 1, 1}};
    const PrOp *graded = sceneAdd(&scene, (PrOp){PR_OP_PIXEL,
                                                 {sceneSource(&scene, a)},
                                                 lifted,
                                                 PR_PARAMS(lift),
                                                 .function = PR_FUNCTION_GRADE,
                                                 .variant = PR_GRADE_ALPHA});
    const PrOp *once = add(&scene, graded, sceneSource(&scene, b), sum);
    PrPixels got = sceneRender(&scene, add(&scene, once, graded, frame), frame, PR_SAMPLE_FLOAT);
    for (int32_t y = frame.y0; y < frame.y1; y++) {
        for (int32_t x = frame.x0; x < frame.x1; x++) {
            PrRect pixel = {x, y, x + 1, y + 1};
            double front = prRectContains(lifted, pixel) ? 2 * sampleAt(&a, x, y, x & 3) + 1 : 0;
            double wanted = prRectContains(sum, pixel) ? 2 * front + sampleAt(&b, x, y, x & 3) : 0;
            assertNear(sampleAt(&got, x, y, x & 3), wanted, wanted * 1e-6, x, y);
        }
    }
    sceneClose(&scene);
}

TEST(layersAreLoadedLateAndShareMemory) {
    Scene scene;
    sceneOpen(&scene, 2);
    PrRect rect = {0, 0, 16, 8};
    PrPixels layer = sceneNoise(&scene, PR_SAMPLE_FLOAT, rect);
    const PrOp *sum = NULL;
    for (int i = 0; i < 100; i++)
        sum = add(&scene, sceneSource(&scene, layer), sum, rect);
    PrPixels got = sceneRender(&scene, sum, rect, PR_SAMPLE_FLOAT);
    assertNear(sampleAt(&got, 3, 4, 1), 100 * sampleAt(&layer, 3, 4, 1), 1e-3, 3, 4);
    assert_int_equal(scene.loads, 100);
    assert_in_range(scene.job.peak_textures, 2, PR_PASS_INPUTS + 1);
    assert_int_equal(scene.job.peak_texture_bytes, scene.job.peak_textures * prRectArea(rect) * 16);
    for (size_t i = 0; i < scene.job.list->pass_count; i++)
        assert_true(scene.job.pass_ms[i] > 0);
    sceneClose(&scene);
}

TEST(retainedSurfacesAreFilledOnce) {
    Scene scene;
    sceneOpen(&scene, 2);
    scene.keeps = true;
    PrRect rect = {0, 0, 33, 9};
    PrPixels pixels = sceneNoise(&scene, PR_SAMPLE_HALF, rect);
    const PrOp *source = sceneSource(&scene, pixels), *twice = add(&scene, source, source, rect);
    sceneRender(&scene, twice, rect, PR_SAMPLE_FLOAT);
    PrPixels got =
        sceneRender(&scene, add(&scene, twice, source, rect), prRect(5, 2, 30, 9), PR_SAMPLE_FLOAT);
    assertNear(sampleAt(&got, 29, 8, 2), 3 * sampleAt(&pixels, 29, 8, 2), 0, 29, 8);
    assert_int_equal(scene.loads, 1);
    sceneClose(&scene);
}

TEST(anUnknownLevelIsRefused) {
    PrError error;
    PrBackend *backend;
    const char *set = getenv("PRISM_CPU_LEVEL");
    char *level = strdup(set ? set : "");
    assert_false(useLevel("avx3"));
    assert_fails(prCpuBackendCreate(NULL, &backend, &error), PR_ERROR_INVALID_DESCRIPTION,
                 "PRISM_CPU_LEVEL is 'avx3'; it must be ");
    assert_true(useLevel(level));
    assert_ok(prCpuBackendCreate(NULL, &backend, &error));
    assert_non_null(strstr(backend->device_name, level));
    backend->destroy(backend);
    free(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyCodeHasItsValueAndComesBack),
        cmocka_unit_test(halfRoundsToTheNearestAndTiesToEven),
        cmocka_unit_test(halfSaturatesAndIntegersClamp),
        cmocka_unit_test(tinyFloatsSurviveACopyAndTheCallersArithmetic),
        cmocka_unit_test(stepsAreZeroOutsideTheirWindows),
        cmocka_unit_test(layersAreLoadedLateAndShareMemory),
        cmocka_unit_test(retainedSurfacesAreFilledOnce),
        cmocka_unit_test(anUnknownLevelIsRefused),
    };
    return runAtEachLevel(tests, PR_COUNT(tests));
}
