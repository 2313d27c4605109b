/* Programs put together by hand and rendered on the CPU back end. */
#include "cpu/scene.h"

#include <math.h>
#include <stdlib.h>

#include "backends/cpu/pr_cpu.h"

typedef struct Source {
    Scene *scene;
    PrPixels pixels;
} Source;

bool useLevel(const char *level) {
    PrCpuLevel found;
    return setenv("PRISM_CPU_LEVEL", level, 1) == 0 && prCpuLevel(&found, NULL) == PR_OK;
}

int runAtEachLevel(const struct CMUnitTest *tests, size_t count) {
    static const char *const levels[] = {"sse2", "avx2", "avx512", "neon"};
    int failed = 0, run = 0;
    for (size_t i = 0; i < PR_COUNT(levels); i++) {
        if (useLevel(levels[i])) {
            print_message("At level %s:\n", levels[i]);
            failed += _cmocka_run_group_tests(levels[i], tests, count, NULL, NULL);
            run++;
        }
    }
    return failed || !run;
}

void sceneOpen(Scene *scene, uint32_t threads) {
    *scene = (Scene){.precision = PR_PRECISION_FLOAT, .seed = {1, 2, 3}};
    sceneSetThreads(scene, threads);
}

static void stopBackend(Scene *scene) {
    prRetainedSetDestroy(&scene->retained);
    if (scene->backend)
        scene->backend->destroy(scene->backend);
    prWorkersDestroy(scene->workers);
}

void sceneSetThreads(Scene *scene, uint32_t threads) {
    PrError error;
    stopBackend(scene);
    assert_ok(prWorkersCreate(threads, &scene->workers, &error));
    assert_ok(prCpuBackendCreate(scene->workers, &scene->backend, &error));
    scene->retained = (PrRetainedSet){scene->backend->release, scene->backend};
}

void sceneClose(Scene *scene) {
    stopBackend(scene);
    prProgramDestroy(&scene->program);
}

double sceneRandom(Scene *scene, double low, double high) {
    return low + erand48(scene->seed) * (high - low);
}

int32_t scenePick(Scene *scene, int32_t low, int32_t high) {
    return (int32_t)floor(sceneRandom(scene, low, high + 1));
}

PrPixels scenePixels(Scene *scene, PrSampleType type, PrRect rect) {
    return prPixelsPacked(prArenaAlloc(&scene->program.arena, prRectArea(rect), prPixelSize(type)), type,
                          rect);
}

PrPixels sceneNoise(Scene *scene, PrSampleType type, PrRect rect) {
    PrPixels pixels = scenePixels(scene, type, rect);
    for (size_t i = 0; i < 4 * prRectArea(rect); i++) {
        if (type == PR_SAMPLE_FLOAT)
            ((float *)pixels.data)[i] = (float)sceneRandom(scene, -0.25, 2);
        else if (type == PR_SAMPLE_UINT8)
            ((uint8_t *)pixels.data)[i] = (uint8_t)scenePick(scene, 0, 255);
        else
            ((uint16_t *)pixels.data)[i] =
                (uint16_t)scenePick(scene, 0x2000, type == PR_SAMPLE_HALF ? 0x4000 : 0xffff);
    }
    return pixels;
}

const PrOp *sceneAdd(Scene *scene, PrOp op) {
    static const PrNode node = {.name = "node"};
    PrError error;
    const PrOp *added;
    op.node = &node;
    op.table.values = prArenaCopy(&scene->program.arena, op.table.values, op.table.count * sizeof(float));
    assert_ok(prProgramAdd(&scene->program, &op, &added, &error));
    return added;
}

static void copyPixels(const PrPixels *to, const PrPixels *from) {
    PrRect rect = to->rect;
    assert_true(prRectContains(from->rect, rect) && from->type == to->type);
    for (int32_t y = rect.y0; y < rect.y1; y++)
        memcpy(prPixelAt(to, rect.x0, y), prPixelAt(from, rect.x0, y),
               (size_t)prRectWidth(rect) * prPixelSize(to->type));
}

static PrStatus load(void *user, const PrPixels *into, PrWorkers *workers, PrError *error) {
    (void)workers, (void)error;
    Source *source = user;
    copyPixels(into, &source->pixels);
    __atomic_fetch_add(&source->scene->loads, 1, __ATOMIC_RELAXED);
    return PR_OK;
}

const PrOp *sceneSource(Scene *scene, PrPixels pixels) {
    Source *source = prArenaCopy(&scene->program.arena, &(Source){scene, pixels}, sizeof *source);
    return sceneAdd(scene, (PrOp){PR_OP_SOURCE, .window = pixels.rect,
                                  .source = {(uintptr_t)source, pixels.type, load, source}});
}

static PrStatus deliver(void *user, const PrPixels *planes, PrError *error) {
    (void)error;
    copyPixels(user, planes);
    return PR_OK;
}

PrPixels sceneRender(Scene *scene, const PrOp *op, PrRect rect, PrSampleType type) {
    PrError error;
    PrArena *arena = &scene->program.arena;
    PrPixels *result = prArenaNew(arena, PrPixels, 1);
    PrPassList *list = prArenaNew(arena, PrPassList, 1);
    PrPassListDesc desc = {prArenaCopy(arena, &(PrPlane){op, rect, type}, sizeof(PrPlane)), 1,
                           scene->precision, .retained = &scene->retained,
                           .retain = scene->keeps ? PR_RETAIN_ALL : PR_RETAIN_NOTHING};
    *result = scenePixels(scene, type, rect);
    assert_ok(prPassListCreate(&scene->program, &desc, arena, list, &error));
    scene->job = (PrJob){list, 0, deliver, result, .pass_ms = prArenaNew(arena, double, list->pass_count)};
    assert_ok(scene->backend->run(scene->backend, &scene->job, &error));
    prPassListUnpin(list, true);
    return *result;
}

double halfValue(uint16_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(1024 + fraction, exponent - 25);
    return half >> 15 ? -size : size;
}

double sampleAt(const PrPixels *pixels, int32_t x, int32_t y, int channel) {
    if (!prRectContains(pixels->rect, prRect(x, y, x + 1, y + 1)))
        return 0;
    const void *pixel = prPixelAt(pixels, x, y);
    switch (pixels->type) {
    case PR_SAMPLE_HALF: return halfValue(((const uint16_t *)pixel)[channel]);
    case PR_SAMPLE_UINT8: return ((const uint8_t *)pixel)[channel] / 255.0;
    case PR_SAMPLE_UINT16: return ((const uint16_t *)pixel)[channel] / 65535.0;
    default: return ((const float *)pixel)[channel];
    }
}

void assertSameBits(const PrPixels *part, const PrPixels *whole) {
    PrRect rect = part->rect;
    for (int32_t y = rect.y0; y < rect.y1; y++)
        if (memcmp(prPixelAt(part, rect.x0, y), prPixelAt(whole, rect.x0, y),
                   (size_t)prRectWidth(rect) * prPixelSize(part->type)) != 0)
            fail_msg("row %d differs between x = %d and %d", y, rect.x0, rect.x1);
}

void assertNear(double got, double wanted, double tolerance, int32_t x, int32_t y) {
    if (!(got == wanted || fabs(got - wanted) <= tolerance || (isnan(got) && isnan(wanted))))
        fail_msg("at (%d, %d): got %.9g, wanted %.9g", x, y, got, wanted);
}
