/* prGraphEvaluate and prGraphSetInput, through the public headers. */
#include <stdlib.h>

#include <prism/pr_comp.h>
#include <prism/pr_render.h>

#include "support/test_device.h"

enum { WIDTH = 300, HEIGHT = 200, LEFT = -3, TOP = 5 };

static const char comp[] = "prism: 1\n"
                           "nodes:\n"
                           "  given: {type: input}\n"
                           "  soft: {type: blur, in: given, radius: 3}\n"
                           "  softer: {type: blur, in: soft, radius: 2}\n"
                           "  twice: {type: grade, in: given, multiply: {keys: {1: 2, 3: 4}}}\n"
                           "  out: {type: write, in: twice, file: never.exr}\n"
                           "  lost: {type: read, file: /nowhere/lost.exr}\n";

static float samples[HEIGHT][WIDTH][4];
static const PrInputDesc input = {
    {samples, PR_SAMPLE_FLOAT, {LEFT, TOP, LEFT + WIDTH, TOP + HEIGHT}}, 64, 48, 2};

typedef struct Scene {
    PrRenderer *renderer;
    PrGraph *graph;
    PrFrame frame;
    char heard[256]; /* what the callbacks were told */
} Scene;

static Scene openScene(PrBackendType backend, uint64_t memory) {
    Scene scene = {0};
    PrError error;
    for (int i = 0; i < HEIGHT * WIDTH * 4; i++)
        samples[i / 4 / WIDTH][i / 4 % WIDTH][i % 4] = (float)(i % 1021) / 64;
    PrRendererDesc desc = {backend, .device = backend == PR_BACKEND_CPU ? NULL : test_device,
                           .memory = memory};
    assert_ok(prRendererCreate(&desc, &scene.renderer, &error));
    assert_ok(prCompLoad(&(PrCompDesc){.text = comp}, &scene.graph, &error));
    assert_ok(prGraphSetInput(scene.graph, prGraphFindNode(scene.graph, "given"), &input, &error));
    return scene;
}

static void closeScene(Scene *scene) {
    prFrameRelease(&scene->frame);
    prGraphDestroy(scene->graph);
    prRendererDestroy(scene->renderer);
}

static void hear(void *user, const char *text) {
    char *heard = ((Scene *)user)->heard;
    snprintf(heard + strlen(heard), sizeof((Scene *)user)->heard - strlen(heard), "%s ", text);
}

static void hearPass(void *user, const PrNode *const *nodes, size_t count, double milliseconds) {
    assert_true(milliseconds >= 0);
    for (size_t i = 0; i < count; i++)
        hear(user, prNodeName(nodes[i]));
}

static PrStatus evaluate(Scene *scene, const char *node, PrEvaluateDesc desc, PrError *error) {
    desc.node = prGraphFindNode(scene->graph, node);
    desc.reads = hear;
    desc.user = scene;
    scene->heard[0] = 0;
    return prGraphEvaluate(scene->renderer, scene->graph, &desc, &scene->frame, error);
}

/* `got` holds `rect` of the input, with its colours times `gain`. */
static void assertScaled(const float *got, PrRect rect, float gain) {
    for (int y = rect.y0 - TOP; y < rect.y1 - TOP; y++) {
        for (int x = rect.x0 - LEFT; x < rect.x1 - LEFT; x++) {
            bool inside = x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT;
            for (int c = 0; c < 4; c++)
                assert_true(*got++ == (inside ? samples[y][x][c] * (c < 3 ? gain : 1) : 0));
        }
    }
}

TEST(pixels_go_in_and_come_out_with_their_windows) {
    for (PrBackendType backend = PR_BACKEND_COMPUTE; backend <= PR_BACKEND_CPU; backend++) {
        Scene scene = openScene(backend, 0);
        PrError error;
        assert_ok(evaluate(&scene, "out", (PrEvaluateDesc){.frame = 2}, &error));
        assert_memory_equal(&scene.frame.pixels.rect, &input.pixels.rect, sizeof(PrRect));
        assert_memory_equal(&scene.frame.display_window, &((PrRect){0, 0, 64, 48}), sizeof(PrRect));
        assert_true(scene.frame.pixel_aspect == 2);
        assertScaled(scene.frame.pixels.data, input.pixels.rect, 3);

        PrRect across_the_corner = {-10, 0, 7, 9};
        assert_ok(
            evaluate(&scene, "twice", (PrEvaluateDesc){.frame = 1, .rect = &across_the_corner}, &error));
        assertScaled(scene.frame.pixels.data, across_the_corner, 2);

        samples[1][1][0] = -7;
        assert_ok(prGraphSetInput(scene.graph, prGraphFindNode(scene.graph, "given"), &input, &error));
        assert_ok(evaluate(&scene, "twice", (PrEvaluateDesc){.frame = 1}, &error));
        assertScaled(scene.frame.pixels.data, input.pixels.rect, 2);
        closeScene(&scene);
    }
}

TEST(a_frame_stays_on_the_device_whole_or_from_tiles) {
    for (uint64_t memory = 0; memory <= 1 << 20; memory += 1 << 20) {
        Scene scene = openScene(PR_BACKEND_COMPUTE, memory);
        PrError error;
        assert_ok(evaluate(&scene, "twice", (PrEvaluateDesc){.frame = 3, .on_device = true}, &error));
        assert_null(scene.frame.pixels.data);

        PrRhiBuffer *buffer;
        PrRhiCommandList *commands;
        assert_ok(prRhiCreateBuffer(test_device, &(PrBufferDesc){sizeof samples, PR_MEMORY_READBACK}, NULL,
                                    &buffer, &error));
        assert_ok(prRhiBeginCommands(test_device, PR_RHI_QUEUE_MAIN, &commands, &error));
        PrRhiBarrier to_copy = {scene.frame.texture, .before = scene.frame.access,
                                .after = PR_ACCESS_COPY_SOURCE};
        PrRhiBarrier to_host = {
            .buffer = buffer, .before = PR_ACCESS_COPY_DESTINATION, .after = PR_ACCESS_HOST_READ};
        prRhiCmdBarriers(commands, &to_copy, 1);
        prRhiCmdCopyTextureToBuffer(commands,
                                    &(PrRhiTextureRegion){scene.frame.texture, {0, 0, WIDTH, HEIGHT}},
                                    &(PrRhiBufferRegion){buffer});
        prRhiCmdBarriers(commands, &to_host, 1);
        assert_ok(prRhiQueueSubmit(commands, NULL, NULL, &error));
        assert_ok(prRhiWaitIdle(test_device, &error));
        assert_ok(prRhiInvalidateBuffer(buffer, &error));
        assertScaled(prRhiBufferData(buffer), input.pixels.rect, 4);
        prRhiDestroyBuffer(buffer);
        closeScene(&scene);
    }
}

TEST(only_what_follows_a_change_runs_again) {
    for (PrBackendType backend = PR_BACKEND_COMPUTE; backend <= PR_BACKEND_CPU; backend++) {
        Scene scene = openScene(backend, 0);
        PrEvaluateDesc desc = {.keep_all = true, .ran = hearPass};
        PrError error;
        assert_ok(evaluate(&scene, "softer", desc, &error));
        assert_non_null(strstr(scene.heard, "soft soft softer softer"));
        assert_ok(evaluate(&scene, "softer", desc, &error));
        assert_string_equal(scene.heard, "");
        assert_ok(prGraphSetNode(scene.graph, prGraphFindNode(scene.graph, "softer"), "radius", "4", &error));
        assert_ok(evaluate(&scene, "softer", desc, &error));
        assert_string_equal(scene.heard, "softer softer ");
        closeScene(&scene);
    }
}

static bool always(void *user) {
    return user != NULL;
}

TEST(failures_name_their_cause) {
    Scene scene = openScene(PR_BACKEND_CPU, 0);
    PrNode *given = prGraphFindNode(scene.graph, "given");
    PrError error;
    assert_fails(evaluate(&scene, "lost", (PrEvaluateDesc){0}, &error), PR_ERROR_NOT_FOUND, "lost.exr");
    assert_string_equal(scene.heard, "/nowhere/lost.exr ");
    assert_fails(evaluate(&scene, "nameless", (PrEvaluateDesc){0}, &error), PR_ERROR_INVALID_DESCRIPTION,
                 "no node");
    assert_fails(evaluate(&scene, "soft", (PrEvaluateDesc){.on_device = true}, &error), PR_ERROR_UNSUPPORTED,
                 "no device");
    assert_fails(evaluate(&scene, "soft", (PrEvaluateDesc){.canceled = always}, &error), PR_ERROR_CANCELED,
                 "canceled");

    PrInputDesc wrong = input;
    wrong.pixels.stride = 16;
    assert_fails(prGraphSetInput(scene.graph, given, &wrong, &error), PR_ERROR_INVALID_DESCRIPTION, "stride");
    assert_fails(prGraphSetInput(scene.graph, prGraphFindNode(scene.graph, "soft"), &input, &error),
                 PR_ERROR_INVALID_DESCRIPTION, "input nodes");
    assert_ok(prGraphSetInput(scene.graph, given, NULL, &error));
    assert_fails(evaluate(&scene, "soft", (PrEvaluateDesc){0}, &error), PR_ERROR_INVALID_DESCRIPTION,
                 "nothing feeds");
    closeScene(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(pixels_go_in_and_come_out_with_their_windows),
        DEVICE_TEST(a_frame_stays_on_the_device_whole_or_from_tiles),
        DEVICE_TEST(only_what_follows_a_change_runs_again),
        DEVICE_TEST(failures_name_their_cause),
    };
    return runDeviceTests(tests);
}
