/* Histories, buffers, depth, multisampling, mips, layers and timing, by the pixels that they give. */
#include "frames.h"

static End newState(bool buffer, uint32_t width) {
    return (End){buffer ? prFrameGraphCreateBuffer(graph, "state", &(PrBufferDesc){width * sizeof(float)})
                        : floats("state", width, 1),
                 buffer};
}

/* Declares a frame that writes `value`, and reads what the frame before wrote. */
static PrRhiBuffer *declareRemembering(bool buffer, uint32_t width, float value) {
    prFrameGraphReset(graph);
    End now = newState(buffer, width);
    addFill(now, value);
    return addReadback((End){prFrameGraphHistory(graph, now.handle), buffer}, width);
}

static void assertRemembers(bool buffer, uint32_t width, float value, float before) {
    PrRhiBuffer *result = declareRemembering(buffer, width, value);
    execute(false);
    assertAll(result, before);
}

TEST(aHistoryIsThePreviousFrameOrZero) {
    for (int buffer = 0; buffer < 2; buffer++) {
        newDeviceGraph((PrFrameGraphDesc){0});
        assertRemembers(buffer, 4, 1, 0);
        assertRemembers(buffer, 4, 2, 1);
        assertRemembers(buffer, 4, 3, 2);
        assertRemembers(buffer, 8, 4, 0); /* described differently */
        assertRemembers(buffer, 8, 5, 4);
        prFrameGraphReset(graph);
        execute(false);
        assertRemembers(buffer, 8, 6, 0); /* the frame before kept none */
        prFrameGraphTrim(graph);
        assertRemembers(buffer, 8, 7, 0);
    }
}

TEST(aDiscardedFrameLeavesNoTrace) {
    newDeviceGraph((PrFrameGraphDesc){0});
    for (int frame = 0; frame < 3; frame++) {
        declareRemembering(false, 4, 99);
        PrRhiCommandList *list = begin();
        assert_ok(prFrameGraphRecord(graph, list, &error));
        prRhiDiscardCommands(list);
        assertRemembers(false, 4, frame + 1, frame);
    }
}

TEST(aFrameGoesIntoTheCallersList) {
    newDeviceGraph((PrFrameGraphDesc){0});
    declareRemembering(false, 4, 8);
    PrRhiCommandList *list = begin();
    assert_ok(prFrameGraphRecord(graph, list, &error));
    prFrameGraphSubmitted(graph, submit(list, false));
    assertRemembers(false, 4, 9, 8);
}

TEST(aReadbackBufferMayBeWrittenAgainWithoutAWait) {
    newDeviceGraph((PrFrameGraphDesc){0});
    PrAccess access = PR_ACCESS_NONE;
    PrBufferImport import = {newBuffer(64, PR_MEMORY_READBACK), &access};
    for (int frame = 0; frame < 3; frame++) {
        prFrameGraphReset(graph);
        PrBufferHandle handle = prFrameGraphImportBuffer(graph, "result", &import);
        assert_int_equal(prFrameGraphImportBuffer(graph, "again", &import).index, handle.index);
        addFill((End){handle, true}, frame);
        prFrameGraphExport(graph, handle, PR_ACCESS_HOST_READ);
        execute(false);
        assert_int_equal(access, PR_ACCESS_HOST_READ);
    }
    assertAll(import.buffer, 2);
    prRhiDestroyBuffer(import.buffer);
}

TEST(anExportedBufferBecomesTheCallers) {
    newDeviceGraph((PrFrameGraphDesc){0});
    End made = newState(true, 4);
    addFill(made, 3);
    prFrameGraphExport(graph, made.handle, PR_ACCESS_COPY_SOURCE);
    execute(false);
    assert_null(prFrameGraphTakeTexture(graph, made.handle));
    PrBufferImport import = {prFrameGraphTakeBuffer(graph, made.handle), &(PrAccess){PR_ACCESS_COPY_SOURCE}};
    prFrameGraphReset(graph);
    PrRhiBuffer *result = addReadback((End){prFrameGraphImportBuffer(graph, "taken", &import), true}, 4);
    execute(false);
    assertAll(result, 3);
    prRhiDestroyBuffer(import.buffer);
}

TEST(depthIsWrittenThenTestedAgainstThenCopied) {
    PrRhiPipelineDesc desc = {.depth_format = PR_FORMAT_D32F};
    const Pipeline *writing = newPipeline("test_paint.frag", desc);
    desc.depth_read_only = true;
    const Pipeline *testing = newPipeline("test_paint.frag", desc);
    newDeviceGraph((PrFrameGraphDesc){0});
    PrTextureHandle color = floats("color", 4, 4);
    PrTextureHandle depth = prFrameGraphCreateTexture(graph, "depth", &(PrTextureDesc){PR_FORMAT_D32F, 4, 4});
    PASS("near",
         .writes = {{color, PR_ACCESS_COLOR_ATTACHMENT},
                    {depth, PR_ACCESS_DEPTH_ATTACHMENT, .clear = true, {1}}},
         SHADING(writing, {{1}, 0.25F, HALF}));
    PASS("far", {{depth, PR_ACCESS_DEPTH_READ}}, {{color, PR_ACCESS_COLOR_ATTACHMENT}},
         SHADING(testing, {{2}, 0.5F, ALL}));
    PrRhiBuffer *colors = addReadback((End){color}, 16), *depths = addReadback((End){depth}, 16);
    execute(false);
    assert_true(pixelsOf(colors)[0] == 1 && pixelsOf(colors)[15] == 2);
    assert_true(pixelsOf(depths)[0] == 0.25F && pixelsOf(depths)[15] == 1);
}

TEST(aMultisampledAttachmentIsResolved) {
    const Pipeline *pipeline = newPipeline("test_paint.frag", (PrRhiPipelineDesc){.samples = 4});
    newDeviceGraph((PrFrameGraphDesc){0});
    PrTextureHandle resolved = floats("resolved", 4, 4);
    PrTextureHandle samples =
        prFrameGraphCreateTexture(graph, "samples", &(PrTextureDesc){PR_FORMAT_R32F, 4, 4, .samples = 4});
    PASS("draw", .writes = {{samples, PR_ACCESS_COLOR_ATTACHMENT, .clear = true, {2}, resolved}},
         SHADING(pipeline, {{4}, 0, HALF}));
    PrRhiBuffer *result = addReadback((End){resolved}, 16);
    execute(false);
    const float *pixels = pixelsOf(result);
    assert_true(pixels[0] == 4 && pixels[6] == 3 && pixels[15] == 2);
}

TEST(eachMipIsMadeFromTheOneAboveInEachLayer) {
    enum { MIPS = 4, LAYERS = 3 };
    newDeviceGraph((PrFrameGraphDesc){0});
    PrTextureDesc desc = {PR_FORMAT_R32F, 8, 8, .mips = MIPS, .layers = LAYERS};
    PrTextureHandle pyramid = prFrameGraphCreateTexture(graph, "pyramid", &desc);
    PrRhiBuffer *tips[LAYERS];
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        PASS(numbered("clear", layer),
             .writes = {
                 {pyramid, PR_ACCESS_COLOR_ATTACHMENT, {.layer = layer}, .clear = true, {10.0F + layer}}});
        for (uint32_t mip = 1; mip < MIPS; mip++)
            addCopy((End){pyramid, .mip = mip - 1, layer}, (End){pyramid, .mip = mip, layer});
    }
    for (uint32_t layer = 0; layer < LAYERS; layer++)
        tips[layer] = addReadback((End){pyramid, .mip = MIPS - 1, layer}, 1);
    prFrameGraphExport(graph, pyramid, PR_ACCESS_SAMPLED);
    execute(false);
    for (uint32_t layer = 0; layer < LAYERS; layer++)
        assertAll(tips[layer], 10.0F + layer);

    /* The layers would object if any part were left in another layout. */
    PrRhiCommandList *list = begin();
    PrRhiTexture *taken = prFrameGraphTakeTexture(graph, pyramid);
    barrier(list, taken, PR_ACCESS_SAMPLED, PR_ACCESS_COPY_SOURCE);
    finish(list);
    prRhiDestroyTexture(taken);
}

TEST(aClearOfAnAreaKeepsTheRestAndItsWriter) {
    newDeviceGraph((PrFrameGraphDesc){0});
    End image = {floats("image", 4, 1)};
    addFill(image, 1);
    PASS("patch", .writes = {{image.handle, PR_ACCESS_COLOR_ATTACHMENT, .clear = true, {2}}},
         .area = {1, 0, 3, 1});
    PrRhiBuffer *result = addReadback(image, 4);
    execute(false);
    assert_memory_equal(pixelsOf(result), ((float[]){1, 2, 2, 1}), sizeof(float[4]));
}

TEST(timesListThePassesThatRan) {
    newDeviceGraph((PrFrameGraphDesc){.timing = true});
    PASS("culled");
    PASS("kept", .side_effect = true);
    uint64_t serial = execute(true);
    const PrPassTime *times;
    size_t count;
    assert_fails(prFrameGraphTimes(graph, serial, &times, &count, &error), PR_ERROR_INVALID_STATE,
                 "not completed");
    assert_fails(prFrameGraphTimes(graph, serial + 1, &times, &count, &error), PR_ERROR_NOT_FOUND,
                 "last 16 frames");
    prFrameGraphReset(graph);
    waitForAll();
    assert_ok(prFrameGraphTimes(graph, serial, &times, &count, &error));
    assert_true(count == 1 && !strcmp(times->name, "kept") && times->pass == 1 && times->milliseconds >= 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(aHistoryIsThePreviousFrameOrZero),
        GRAPH_TEST(aDiscardedFrameLeavesNoTrace),
        GRAPH_TEST(aFrameGoesIntoTheCallersList),
        GRAPH_TEST(aReadbackBufferMayBeWrittenAgainWithoutAWait),
        GRAPH_TEST(anExportedBufferBecomesTheCallers),
        GRAPH_TEST(depthIsWrittenThenTestedAgainstThenCopied),
        GRAPH_TEST(aMultisampledAttachmentIsResolved),
        GRAPH_TEST(eachMipIsMadeFromTheOneAboveInEachLayer),
        GRAPH_TEST(aClearOfAnAreaKeepsTheRestAndItsWriter),
        GRAPH_TEST(timesListThePassesThatRan),
    };
    return runDeviceTests(tests);
}
