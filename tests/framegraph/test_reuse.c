/* What a frame graph reuses within a frame, between frames and between graphs, and what it never does. */
#include <math.h>

#include "frames.h"

TEST(aChainOf1000PassesTakesTwoSlots) {
    for (int no_aliasing = 0; no_aliasing < 2; no_aliasing++) {
        newDeviceGraph((PrFrameGraphDesc){.no_aliasing = no_aliasing});
        End image = {floats("first", 4, 4)};
        addFill(image, 7);
        for (int i = 0; i < 1000; i++) {
            End next = {floats("next", 4, 4)};
            addCopy(image, next);
            image = next;
        }
        PrRhiBuffer *result = addReadback(image, 16);
        execute(false);
        assertAll(result, 7);
        PrFrameGraphReport report = prFrameGraphReport(graph);
        assert_true(report.peak_textures == 2 && report.texture_slots == 2 && report.textures_created == 2);
    }
}

/* Submits a frame that fills one transient, and gives the texture that it had. */
static PrRhiTexture *runFill(float value, bool held, PrRhiBuffer **result) {
    prFrameGraphReset(graph);
    End image = {floats("image", 4, 4)};
    const Transfer *fill = addFill(image, value);
    *result = addReadback(image, 16);
    execute(held);
    return fill->written;
}

TEST(anotherGraphGetsATextureOnlyOnceItsFrameCompletes) {
    PrAttachmentPool attachments = {0};
    assert_ok(prAttachmentPoolInit(&attachments, test_device, NULL, &error));
    const PrFrameGraphDesc desc = {.attachments = &attachments, .no_aliasing = true};
    PrRhiBuffer *results[3];
    newDeviceGraph(desc);
    const PrRhiTexture *busy = runFill(0, true, &results[0]);
    newDeviceGraph(desc);
    assert_ptr_not_equal(runFill(1, true, &results[1]), busy);
    waitForAll();

    /* The second graph still holds its own, so the first's is the only one idle. */
    PrFrameGraph *second = graph;
    graph = NULL;
    newDeviceGraph(desc);
    assert_ptr_equal(runFill(2, false, &results[2]), busy);
    for (int i = 0; i < 3; i++)
        assertAll(results[i], i);
    prFrameGraphDestroy(second);
    assert_fails(prAttachmentPoolReset(&attachments, &error), PR_ERROR_INVALID_STATE, "on lease");
    prFrameGraphTrim(graph);
    assert_ok(prAttachmentPoolReset(&attachments, &error));
}

TEST(framesInFlightShareTheHeap) {
    newDeviceGraph((PrFrameGraphDesc){0});
    PrRhiBuffer *results[8];
    for (size_t i = 0; i < PR_COUNT(results); i++)
        runFill(i, true, &results[i]);
    assert_int_equal(prFrameGraphReport(graph).textures_created, 1);
    for (size_t i = 0; i < PR_COUNT(results); i++)
        assertAll(results[i], i);
}

TEST(anExportIsNeverReused) {
    for (int no_aliasing = 0; no_aliasing < 2; no_aliasing++) {
        newDeviceGraph((PrFrameGraphDesc){.no_aliasing = no_aliasing});
        End kept = {floats("kept", 4, 4)}, after = {floats("after", 4, 4)}, last = {floats("last", 4, 4)};
        addFill(kept, 5);
        prFrameGraphExport(graph, kept.handle, PR_ACCESS_COPY_SOURCE);
        addCopy(kept, after);
        addCopy(after, last);
        addReadback(last, 16);
        addFill(last, 6);
        addReadback(last, 16);
        assert_null(prFrameGraphTakeTexture(graph, kept.handle));
        execute(false);
        PrRhiTexture *taken = prFrameGraphTakeTexture(graph, kept.handle);
        assert_non_null(taken);
        assert_null(prFrameGraphTakeTexture(graph, kept.handle));
        assert_null(prFrameGraphTakeTexture(graph, after.handle));
        assert_int_equal(prFrameGraphReport(graph).textures_created, 2);

        PrRhiBuffer *result;
        for (int frame = 0; frame < 3; frame++, waitForAll())
            assert_ptr_not_equal(runFill(9, false, &result), taken);
        destroyGraph(NULL);
        float pixels[16];
        readTexture(begin(), (PrRhiTextureRegion){taken}, PR_ACCESS_COPY_SOURCE, pixels, sizeof pixels);
        for (size_t i = 0; i < PR_COUNT(pixels); i++)
            assert_float_equal(pixels[i], 5, 0);
        prRhiDestroyTexture(taken);
    }
}

/* A window's side: it swings through all its range every few frames, and never repeats in step with another.
 */
static uint32_t movingSide(int frame, int which) {
    return 8 * (uint32_t)ceil(12 + 3.9 * sin(frame * (0.7 + 0.09 * which) + which));
}

TEST(movingWindowsStopCreatingTexturesAndMemoryStaysFlat) {
    for (int no_aliasing = 0; no_aliasing < 2; no_aliasing++) {
        newDeviceGraph((PrFrameGraphDesc){.no_aliasing = no_aliasing, .keep_extents = true});
        uint64_t created = 0, bytes = 0;
        for (int frame = 0; frame < 1000; frame++) {
            prFrameGraphReset(graph);
            PrPassAccess below = {0};
            for (int i = 0; i < 4; i++) {
                const char *name = numbered("layer", i);
                PrTextureHandle layer = sized(name, movingSide(frame, 2 * i), movingSide(frame, 2 * i + 1));
                PASS(name, {below}, {STORE(layer)}, .side_effect = true);
                below = SAMPLE(layer);
            }
            uint64_t serial = execute(false);
            if (frame % 10)
                continue;
            assert_ok(prRhiWait(test_device, PR_RHI_QUEUE_MAIN, serial, &error));
            if (frame <= 10) {
                created = prFrameGraphReport(graph).textures_created;
                bytes = prRhiMemoryReport(test_device).device_bytes;
            }
            assert_int_equal(prFrameGraphReport(graph).textures_created, created);
            assert_int_equal(prRhiMemoryReport(test_device).device_bytes, bytes);
        }
    }
}

TEST(trimLetsGoOfTheHeap) {
    PrRhiBuffer *result;
    newDeviceGraph((PrFrameGraphDesc){0});
    runFill(1, false, &result);
    assert_true(prFrameGraphReport(graph).heap_bytes > 0);
    prFrameGraphTrim(graph);
    assertAll(result, 1);
    assert_int_equal(prRhiMemoryReport(test_device).device_bytes, 0);
    runFill(2, false, &result);
    assertAll(result, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(aChainOf1000PassesTakesTwoSlots),
        GRAPH_TEST(anotherGraphGetsATextureOnlyOnceItsFrameCompletes),
        GRAPH_TEST(framesInFlightShareTheHeap),
        GRAPH_TEST(anExportIsNeverReused),
        GRAPH_TEST(movingWindowsStopCreatingTexturesAndMemoryStaysFlat),
        GRAPH_TEST(trimLetsGoOfTheHeap),
    };
    return runDeviceTests(tests);
}
