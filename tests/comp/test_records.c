/* Lists and records that nest, in a node type made for the purpose: a list of outlines, each with its points.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/pr_file.h"
#include "graph/pr_graph.h"
#include "support/test.h"

typedef struct Point {
    double at[2], tangent[2];
} Point;

typedef struct Motion {
    double rotate;
    int samples;
} Motion;

typedef struct Outline {
    const char *name;
    PrRecords points;
    Motion motion;
    bool closed;
} Outline;

typedef struct Roto {
    PrRecords outlines;
    Motion motion;
    PrNumbers track;
    const PrValue *knobs;
} Roto;

static const PrParam point_fields[] = {
    {PR_FIELD(Point, at), PR_PARAM_PAIR, .required = true},
    {PR_FIELD(Point, tangent), PR_PARAM_PAIR, "0 0", "", -10, 10},
    {0},
};

static const PrParam motion_fields[] = {
    {PR_FIELD(Motion, rotate), PR_PARAM_NUMBER, "0"},
    {PR_FIELD(Motion, samples), PR_PARAM_INTEGER, "3"},
    {0},
};

static const PrParam outline_fields[] = {
    {PR_FIELD(Outline, name), PR_PARAM_TEXT},
    {PR_FIELD(Outline, points), PR_PARAM_RECORDS, PR_RECORD_OF(Point, point_fields), .max_count = 2},
    {PR_FIELD(Outline, motion), PR_PARAM_RECORD, PR_RECORD_OF(Motion, motion_fields)},
    {PR_FIELD(Outline, closed), PR_PARAM_BOOL, "true"},
    {0},
};

static const PrParam params[] = {
    {PR_FIELD(Roto, outlines), PR_PARAM_RECORDS, PR_RECORD_OF(Outline, outline_fields)},
    {PR_FIELD(Roto, motion), PR_PARAM_RECORD, PR_RECORD_OF(Motion, motion_fields)},
    {PR_FIELD(Roto, track), PR_PARAM_NUMBERS, .row = 2},
    {PR_FIELD(Roto, knobs), PR_PARAM_MAP},
    {0},
};

static const PrNodeTypeEntry roto_type = {.name = "roto", .params = params, .settings_size = sizeof(Roto)};

static PrGraph *graph;
static PrNode *node;
static PrError error;

static PrStatus set(const char *key, const char *yaml) {
    return prGraphSetNode(graph, node, key, yaml, &error);
}

static PrParamState get(const char *path) {
    PrParamState state;
    assert_ok(prGraphGetNode(graph, node, path, 5, &state, &error));
    return state;
}

static int setUp(void **state __attribute__((unused))) {
    assert_ok(prGraphCreate(&graph, &error));
    assert_ok(prGraphAddEntry(graph, PR_NODE_TYPE_MAX_ENUM, &roto_type, "roto", &node, &error));
    assert_ok(set("outlines",
                  "[{name: still, closed: no},"
                  " {Name: 'hand ${frame}', motion: {rotate: {expr: frame * 2}},"
                  "  points: [{at: 7}, {at: {keys: {0: [0, 0], 10: [2, 4]}}, tangent: [1, -1]}]}]"));
    return 0;
}

static int tearDown(void **state __attribute__((unused))) {
    prGraphDestroy(graph);
    return 0;
}

#define assert_refused(call, words) assert_fails(call, PR_ERROR_INVALID_DESCRIPTION, words)

#define assert_numbers(path, ...)                                                                            \
    do {                                                                                                     \
        const double wanted[] = {__VA_ARGS__};                                                               \
        PrParamState got = get(path);                                                                        \
        assert_int_equal(got.count, sizeof wanted / sizeof *wanted);                                         \
        assert_memory_equal(got.numbers, wanted, sizeof wanted);                                             \
    } while (0)

TEST(recordsFillStructsAtAFrame) {
    PrArena arena = {0};
    Roto roto;
    assert_ok(prParamsEvaluate(&node->values, params, (PrMoment){5, 24}, &arena, &roto, &error));
    assert_int_equal(roto.outlines.count, 2);
    assert_int_equal(roto.motion.samples, 3);
    const Outline *outlines = roto.outlines.items;
    assert_true(!outlines[0].closed && outlines[0].points.count == 0 && outlines[0].motion.rotate == 0);
    assert_true(outlines[1].closed && outlines[1].points.count == 2 && outlines[1].motion.rotate == 10);
    assert_string_equal(outlines[1].name, "hand 5");
    const Point wanted[] = {{{7, 7}, {0, 0}}, {{1, 2}, {1, -1}}};
    assert_memory_equal(outlines[1].points.items, wanted, sizeof wanted);
    prArenaDestroy(&arena);
}

TEST(whatHoldsAnAnimatedNumberVaries) {
    assert_true(prParamVaries(&node->values, NULL));
    assert_true(get("outlines").animated && get("outlines.1.points").animated);
    assert_true(get("outlines.1.points.1.at.0").animated);
    assert_false(get("outlines.0").animated || get("outlines.1.points.0").animated);
    assert_ok(set("outlines.1", "{points: [{at: 1}]}"));
    assert_false(prParamVaries(&node->values, NULL));
}

TEST(errorsGiveThePathAndChangeNothing) {
    assert_refused(set("outlines", "{name: a}"), "'roto': outlines: expected a list of maps, found a map");
    assert_refused(set("outlines", "[{}, 3]"), "outlines.1: expected a map, found '3'");
    assert_refused(set("outlines", "[{points: [{at: 1}, {}]}]"), "outlines.0.points.1: 'at' is missing");
    assert_refused(set("outlines", "[{points: [{at: 1, AT: 2}]}]"), "points.0: 'at' is repeated");
    assert_refused(set("outlines", "[{points: [{at: 1}, {at: 2}, {at: 3}]}]"),
                   "outlines.0.points: expected at most 2 items, found 3");
    assert_refused(set("motion", "{rotat: 1}"), "motion: unknown key 'rotat'; did you mean 'rotate'?");
    assert_refused(set("motion", "{x: 1}"), "use one of rotate, samples");
    assert_refused(set("outlines.1.points.0.tangent", "11"),
                   "outlines.1.points.0.tangent: 11 is out of range");
    assert_refused(set("outlines.2.name", "a"), "it has 2, counted from 0");
    assert_numbers("outlines.1.points.0.tangent", 0, 0);

    assert_ok(set("outlines.1.points.0.tangent", "{expr: frame}"));
    PrArena arena = {0};
    assert_refused(prParamsEvaluate(&node->values, params, (PrMoment){11, 24}, &arena, &(Roto){0}, &error),
                   "outlines.1.points.0.tangent: at frame 11: 11 is out of range");
    prArenaDestroy(&arena);
}

TEST(pathsReachEveryPart) {
    assert_numbers("outlines.count", 2);
    assert_numbers("outlines.0.points.count", 0);
    assert_numbers("outlines.1.points.1.at", 1, 2);
    assert_numbers("OUTLINES.1.Points.1.at.1", 2);
    assert_numbers("motion.samples", 3);
    assert_string_equal(get("outlines.1.name").text, "hand 5");
    assert_string_equal(get("outlines.0").text, "name, closed");
    assert_false(get("outlines.1.closed").set);

    assert_ok(set("outlines.0.motion.rotate", "45")); /* a record that was not typed */
    assert_ok(set("outlines.1.points.1.at.keys.5", "[8, 9]"));
    assert_numbers("outlines.0.motion.rotate", 45);
    assert_numbers("outlines.1.points.1.at", 8, 9);
    assert_numbers("outlines.1.points.0.at", 7, 7);
}

TEST(aWrongPathSaysWhereItEnds) {
    static const char *const cases[][2] = {
        {"outlines.2", "outlines has no part '2'; it has 2"},
        {"outlines.name", "outlines has no part 'name'"},
        {"outlines.", "outlines has no part ''"},
        {"outlines.0.nmae", "outlines.0 has no part 'nmae'; did you mean 'name'?"},
        {"outlines.0.name.0", "outlines.0.name has no part '0'"},
        {"outlines.1.points.0.at.0.0", "outlines.1.points.0.at.0 has no part '0'"},
        {"track.0", "track has no part '0'; it has 0"},
        {"knobs.size", "knobs has no part 'size'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(prGraphGetNode(graph, node, cases[i][0], 1, &(PrParamState){0}, &error), cases[i][1]);
}

TEST(aListLongerThanTheStateIsReadByRows) {
    char yaml[2000] = "[";
    for (int i = 0; i < 99; i++)
        snprintf(yaml + strlen(yaml), sizeof yaml - strlen(yaml), "[%d, %d], ", i, -i);
    snprintf(yaml + strlen(yaml), sizeof yaml - strlen(yaml), "[0, {expr: frame}]]");
    assert_ok(set("track", yaml));
    assert_int_equal(get("track").count, PR_PARAM_STATE_NUMBERS);
    assert_numbers("track.count", 100);
    assert_numbers("track.70", 70, -70);
    assert_numbers("track.99.1", 5);
    assert_true(get("track.99").animated && !get("track.99.0").animated);
}

TEST(theEntriesOfAMapAreNumbersIfTheyCanBe) {
    assert_ok(set("knobs", "{size: {expr: frame}, a.b: [[1, 2], [3, 4]], mode: soft, more: {x: 6}}"));
    assert_numbers("knobs.size", 5);
    assert_numbers("knobs.a.b", 1, 2, 3, 4);
    assert_numbers("knobs.more.x", 6);
    assert_string_equal(get("knobs.mode").text, "soft");
    assert_true(get("knobs.size").animated);
}

TEST(savingChangesOneFieldAndMayAddAMap) {
    char path[] = "/tmp/prism-records-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    fputs("nodes:\n  sky:\n    type: ramp\n    stops:\n      - {at: 0.2, color: [1, 0, 0]} # dawn\n", file);
    fclose(file);
    const char *const changes[] = {"sky.stops.0.color.1=0.5", "sky.p0.expr=7"};
    PrStatus status = prCompSave(&(PrCompDesc){path}, changes, 2, &error);
    PrBytes saved = {0};
    prFileRead(path, SIZE_MAX / 2, &saved, NULL);
    remove(path);
    assert_ok(status);
    assert_string_equal((char *)saved.data, "nodes:\n  sky:\n    type: ramp\n    stops:\n"
                                            "      - {at: 0.2, color: [1, 0.5, 0]} # dawn\n"
                                            "    p0: {expr: 7}\n");
    free(saved.data);
}

#define WITH_NODE(test) cmocka_unit_test_setup_teardown(test, setUp, tearDown)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_NODE(recordsFillStructsAtAFrame),
        WITH_NODE(whatHoldsAnAnimatedNumberVaries),
        WITH_NODE(errorsGiveThePathAndChangeNothing),
        WITH_NODE(pathsReachEveryPart),
        WITH_NODE(aWrongPathSaysWhereItEnds),
        WITH_NODE(aListLongerThanTheStateIsReadByRows),
        WITH_NODE(theEntriesOfAMapAreNumbersIfTheyCanBe),
        cmocka_unit_test(savingChangesOneFieldAndMayAddAMap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
