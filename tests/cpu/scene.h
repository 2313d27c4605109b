/* Programs put together by hand and rendered on the CPU back end, with no nodes or files. */
#pragma once

#include "backends/pr_backend.h"
#include "support/test.h"

typedef struct Scene {
    PrProgram program;
    PrPrecision precision;
    PrRetainedSet retained;
    bool keeps;
    PrWorkers *workers;
    PrBackend *backend;
    PrJob job; /* of the last render */
    size_t loads;
    unsigned short seed[3];
} Scene;

/* Whether the processor has the level; if so, back ends that start from now on use it. */
bool useLevel(const char *level);

/* Runs the tests once for each level that the processor has. */
int runAtEachLevel(const struct CMUnitTest *tests, size_t count);

void sceneOpen(Scene *scene, uint32_t threads);
void sceneSetThreads(Scene *scene, uint32_t threads);
void sceneClose(Scene *scene);

double sceneRandom(Scene *scene, double low, double high);
int32_t scenePick(Scene *scene, int32_t low, int32_t high); /* both included */

/* Everything below lasts until the scene is closed. */
PrPixels scenePixels(Scene *scene, PrSampleType type, PrRect rect); /* zeros */
PrPixels sceneNoise(Scene *scene, PrSampleType type, PrRect rect);
const PrOp *sceneAdd(Scene *scene, PrOp op); /* copies the table */
const PrOp *sceneSource(Scene *scene, PrPixels pixels);
PrPixels sceneRender(Scene *scene, const PrOp *op, PrRect rect, PrSampleType type);

/* Zero outside the rectangle. */
double sampleAt(const PrPixels *pixels, int32_t x, int32_t y, int channel);
double halfValue(uint16_t half);

/* Fails unless `part` has the same bits as `whole` has there. */
void assertSameBits(const PrPixels *part, const PrPixels *whole);

/* Fails unless both are NaN, or they are equal or within `tolerance`. */
void assertNear(double got, double wanted, double tolerance, int32_t x, int32_t y);
