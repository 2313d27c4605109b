/* Which pictures count as stills, and so are made only once, after a time node or a joined transform. */
#include <stdio.h>

#include <prism/pr_comp.h>

#include "compile/pr_compile.h"
#include "support/test.h"

/* Lowers a node that may read `still` or `moving`. */
static bool varies(const char *node) {
    char text[512];
    snprintf(text, sizeof text,
             "prism: 1\n"
             "nodes:\n"
             "  still: {type: constant, color: 0.5}\n"
             "  moving: {type: transform, in: still, rotate: {expr: frame}}\n"
             "  result: {%s}\n",
             node);
    PrError error;
    PrGraph *graph;
    assert_ok(prCompLoad(&(PrCompDesc){.text = text}, &graph, &error));
    PrLowerContext context = {graph, .rate = graph->settings.rate};
    assert_ok(prAssetsCreate(&(PrLog){0}, &context.assets, &error));
    const PrNode *result = prGraphFindNode(graph, "result");
    PrProgram program = {0};
    PrLayer picture;
    assert_ok(prCompileLayer(&context, result, 7, NULL, &program, &picture, &error));
    bool varying = picture.op->varying;
    prProgramDestroy(&program);
    prAssetsDestroy(context.assets);
    prGraphDestroy(graph);
    return varying;
}

TEST(aStillStaysOneInAnyTime) {
    assert_false(varies("type: time_offset, in: still, offset: {expr: frame}"));
    assert_false(varies("type: frame_hold, in: still, frame: 1, increment: 2"));
    assert_false(varies("type: frame_blend, in: still"));
}

TEST(fixedFramesAreStills) {
    assert_false(varies("type: frame_hold, in: moving, frame: 3"));
    assert_false(varies("type: contact_sheet, in: [moving], frames: 1-4"));
}

TEST(motionCarriesOn) {
    assert_true(varies("type: time_offset, in: moving, offset: 2"));
    assert_true(varies("type: frame_hold, in: moving, frame: 3, increment: 2"));
    assert_true(varies("type: frame_hold, in: moving, frame: {expr: frame}"));
    assert_true(varies("type: contact_sheet, in: [moving]"));
    assert_true(varies("type: flip, in: moving"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aStillStaysOneInAnyTime),
        cmocka_unit_test(fixedFramesAreStills),
        cmocka_unit_test(motionCarriesOn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
