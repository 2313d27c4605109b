/* The roto node. */
#include "nodes/matte/pr_roto.h"

enum { POINT_LIMIT = 1000, SHAPE_LIMIT = 10000, GROUP_LIMIT = 1000 };

/* In the order of PR_ROTO_. */
static const char *const modes[] = {"over", "add", "max", "subtract", "intersect", "difference", NULL};

static const PrParam point_fields[] = {
    {PR_FIELD(PrBezierPoint, at), PR_PARAM_PAIR, NULL, "Where it is, in pixels.", -1e6, 1e6,
     .required = true},
    {PR_FIELD(PrBezierPoint, in), PR_PARAM_PAIR, "0",
     "The tangent towards the point before, relative to `at`.", -1e6, 1e6},
    {PR_FIELD(PrBezierPoint, out), PR_PARAM_PAIR, "0", "The tangent towards the next point, likewise.", -1e6,
     1e6},
    {PR_FIELD(PrBezierPoint, feather), PR_PARAM_NUMBER, "0", "Added to the shape's feather here.", -1e4, 1e4},
    {PR_FIELD(PrBezierPoint, width), PR_PARAM_NUMBER, "1", "Multiplies a stroke's width here.", 0, 1e3},
    {0},
};

static const PrParam shape_fields[] = {
    {PR_FIELD(PrRotoShape, points), PR_PARAM_RECORDS, NULL, "Its points in order, either way round.",
     PR_RECORD_OF(PrBezierPoint, point_fields), .max_count = POINT_LIMIT, .required = true},
    {"name", offsetof(PrRotoMover, name), PR_PARAM_TEXT, NULL, "A name for people and for messages."},
    {PR_FIELD(PrRotoShape, feather), PR_PARAM_NUMBER, "0",
     "How far the edge fades outwards, in pixel heights. A negative one fades inwards.", -1e4, 1e4},
    {"falloff", offsetof(PrRotoShape, paint.falloff), PR_PARAM_CHOICE, "linear",
     "`smooth` eases the feather in and out.", .choices = pr_falloffs},
    {"opacity", offsetof(PrRotoShape, paint.opacity), PR_PARAM_NUMBER, "1",
     "How much of its effect it has. At 0 it costs nothing, and needs no track.", 0, 1},
    {"color", offsetof(PrRotoShape, paint.color), PR_PARAM_COLOR, "1", "The colour, premultiplied."},
    {"mode", offsetof(PrRotoShape, paint.mode), PR_PARAM_CHOICE, "over",
     "How it combines with all before it.", .choices = modes},
    {"invert", offsetof(PrRotoShape, paint.invert), PR_PARAM_BOOL, "false", "Cover all but the shape."},
    {PR_FIELD(PrRotoShape, open), PR_PARAM_BOOL, "false", "Draw a stroke along the points, with round ends."},
    {PR_FIELD(PrRotoShape, width), PR_PARAM_NUMBER, "2", "The width of that stroke, in pixel heights.", 0,
     1e4},
    {"group", offsetof(PrRotoMover, group), PR_PARAM_TEXT, NULL, "The group that it moves with."},
    PR_PLACEMENT_PARAMS(PrRotoMover),
    PR_TRACK_PARAMS(PrRotoMover, false),
    {0},
};

static const PrParam group_fields[] = {
    {PR_FIELD(PrRotoMover, name), PR_PARAM_TEXT, NULL, "What its shapes call it.", .required = true},
    {PR_FIELD(PrRotoMover, group), PR_PARAM_TEXT, NULL, "The group that it moves with in turn."},
    PR_PLACEMENT_PARAMS(PrRotoMover),
    PR_TRACK_PARAMS(PrRotoMover, false),
    {0},
};

static const PrParam params[] = {
    {PR_FIELD(PrRoto, shapes), PR_PARAM_RECORDS, NULL, "The shapes, from the bottom up.",
     PR_RECORD_OF(PrRotoShape, shape_fields), .max_count = SHAPE_LIMIT},
    {PR_FIELD(PrRoto, groups), PR_PARAM_RECORDS, NULL, "Moves that several shapes share.",
     PR_RECORD_OF(PrRotoMover, group_fields), .max_count = GROUP_LIMIT},
    PR_CANVAS_PARAMS(PrRoto),
    PR_TRACK_PARAMS(PrRoto, false),
    PR_SHUTTER_PARAMS(PrRoto),
    {0},
};

const PrNodeTypeEntry pr_node_roto = {
    .name = "roto",
    .group = "Mattes",
    .help = "Bezier shapes and strokes, with feathers, keys, tracks and motion blur.",
    .notes = "```yaml\n"
             "shapes:\n"
             "  - feather: 6\n"
             "    points:\n"
             "      - {at: [100, 300], in: [0, 40], out: [0, -40]}\n"
             "      - {at: {keys: {1001: [220, 180], 1010: [260, 170]}}, feather: 20}\n"
             "      - {at: [340, 320]}\n"
             "```\n\n"
             "Each pixel is covered by a shape's exact area in it, and parts that overlap stay filled. A "
             "feather runs "
             "from 1 at the outline to 0 at its distance outside, or from 0 at the outline to 1 at its "
             "distance inside. "
             "Feathers and widths scale with the shape. They change evenly from corner to corner, and "
             "smoothly through a point with both tangents.\n\n"
             "A shape is moved by its own keys from `translate` to `stabilize`, as in `transform`; then by "
             "its groups'; "
             "and last by the node's `track`. Each shape is blurred by itself, and a soft one takes fewer "
             "moments.\n\n"
             "Shapes combine with the input too, so `subtract` cuts a garbage matte out of a key, and "
             "`intersect` keeps "
             "only what is inside. `over` is the usual union; `add` joins shapes that share an edge without "
             "a seam; `max` "
             "keeps feathers that overlap from building up.\n\n"
             "A shape costs only the pixels that it covers, and mostly those along its edge. The data window "
             "holds every "
             "feather, but ends no further from the display window than that one's longer side.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(PrRoto),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = prLowerRoto,
};
