/* The stmap node. */
#include "nodes/geometry/pr_remap.h"

typedef struct StMap {
    int origin, reach;
    PrSampling sampling;
} StMap;

enum { PORT_IN, PORT_MAP };
enum { ORIGIN_BOTTOM_LEFT, ORIGIN_TOP_LEFT };

static const char *const origins[] = {"bottom_left", "top_left", NULL};

static const PrParam params[] = {
    {PR_FIELD(StMap, origin), PR_PARAM_CHOICE, "bottom_left",
     "The corner of the input that (0, 0) stands for.", .choices = origins},
    PR_FILTER_PARAMS(StMap),
    PR_EDGE_PARAM(StMap),
    {PR_FIELD(StMap, reach), PR_PARAM_INTEGER, NULL,
     "How far a place may lie from its own pixel, along each axis; farther ones are brought in.", 1,
     PR_REMAP_REACH_LIMIT, .added = true},
    {0},
};

static PrStatus describe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    (void)settings, (void)error;
    const PrPicture *map = prLowerInputOn(lowering, PORT_MAP)->picture;
    picture->display = map->display;
    picture->pixel_aspect = map->pixel_aspect;
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const StMap *stmap = settings;
    const PrOp *map = prLowerInput(lowering, PORT_MAP)->op;
    if (map && map->kind != PR_OP_SOURCE && !map->precise) {
        PrOp exact = *map;
        exact.full_float = true; /* half cannot tell the columns of a large picture apart */
        PR_TRY(prLowerOp(lowering, &exact, &map, error));
    }
    float width = (float)layer->display.x1, height = (float)layer->display.y1;
    bool up = stmap->origin == ORIGIN_BOTTOM_LEFT;
    PrDisplaceParams to = {width, up ? -height : height, 0, up ? height : 0, (float)stmap->reach, true};
    PrMapping to_pixels = prMappingAligned(to.scale_x, to.scale_y, to.bias_x, to.bias_y);
    PrRemap remap = {
        map, stmap->sampling, true, {stmap->reach, stmap->reach}, stmap->reach ? NULL : &to_pixels};
    PrOp near = {PR_OP_PIXEL, {map}, prOpWindow(map), PR_PARAMS(to), .function = PR_FUNCTION_DISPLACED};
    if (stmap->reach)
        PR_TRY(prLowerCoordinates(lowering, near, &remap.map, error));
    return prLowerRemap(lowering, layer, remap, error);
}

const PrNodeTypeEntry pr_node_stmap = {
    .name = "stmap",
    .group = "Geometry",
    .help = "Fetches each pixel from where a map says, as for lens distortion.",
    .notes =
        "The map's red and green run from 0 to 1 across the input's display window; green runs up by "
        "default, as in Nuke and in lens tools' maps. The windows and the pixel aspect are the map's. The "
        "filter widens, up to 8 times, where the map shrinks the picture, but not across a seam. A "
        "place that is not finite gives zero. Without `reach`, any part of the input may be needed, so it is "
        "never cut "
        "into strips.",
    .ports = {[PORT_IN] = {"in", "The picture to fetch from."}, [PORT_MAP] = {"map", "The places."}},
    .params = params,
    .settings_size = sizeof(StMap),
    .changes = PR_CHANGES_ALL,
    .describe = describe,
    .lower = lower,
};
