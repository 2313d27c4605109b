/* prGraphTrack through the public headers: its progress, canceling it, and what it refuses. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <prism/pr_comp.h>
#include <prism/pr_track.h>

#include "support/test.h"

static const char comp[] = "prism: 1\n"
                           "size: [96, 64]\n"
                           "nodes:\n"
                           "  clouds: {type: noise, scale: 8}\n"
                           "  plate: {type: transform, in: clouds, translate: [{expr: frame * 2}, 0]}\n";

typedef struct Listener {
    int32_t frames[8];
    size_t count, patience;
} Listener;

static void noteProgress(void *user, const PrProgress *progress) {
    Listener *listener = user;
    listener->frames[listener->count++] = progress->frame;
    assert_int_equal(progress->frames_ended, listener->count);
    assert_int_equal(progress->frame_count, 5);
}

static bool isTired(void *user) {
    const Listener *listener = user;
    return listener->count >= listener->patience;
}

TEST(tells_of_each_frame_and_writes_only_when_done) {
    char folder[] = "/tmp/prism-track-XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/t.json", folder);
    PrGraph *graph;
    PrRenderer *renderer;
    PrError error;
    assert_ok(prCompLoad(&(PrCompDesc){.text = comp}, &graph, &error));
    assert_ok(prRendererCreate(&(PrRendererDesc){PR_BACKEND_CPU}, &renderer, &error));
    Listener listener = {.patience = 2};
    PrTrackDesc desc = {prGraphFindNode(graph, "plate"),
                        path,
                        "1-5",
                        &(int32_t){3},
                        (const double[]){50, 32},
                        1,
                        .progress = noteProgress,
                        .canceled = isTired,
                        .user = &listener};

    assert_int_equal(prGraphTrack(renderer, graph, &desc, NULL), PR_ERROR_CANCELED);
    assert_int_equal(listener.count, 2);
    assert_int_equal(access(path, F_OK), -1);

    listener = (Listener){.patience = 8};
    assert_ok(prGraphTrack(renderer, graph, &desc, &error));
    assert_memory_equal(listener.frames, ((int32_t[]){3, 4, 5, 2, 1, 0}), 6 * sizeof(int32_t));
    assert_int_equal(unlink(path), 0);

    assert_int_equal(prGraphTrack(renderer, graph, &(PrTrackDesc){0}, NULL), PR_ERROR_INVALID_DESCRIPTION);
    assert_int_equal(prGraphTrack(renderer, graph, &(PrTrackDesc){desc.node, path}, NULL),
                     PR_ERROR_INVALID_DESCRIPTION);
    assert_int_equal(rmdir(folder), 0);
    prRendererDestroy(renderer);
    prGraphDestroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tells_of_each_frame_and_writes_only_when_done)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
