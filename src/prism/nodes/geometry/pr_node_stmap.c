/* The stmap node. */
#include "nodes/geometry/pr_warp.h"

typedef struct StMap {
    int origin;
    PrSampling sampling;
} StMap;

enum { PORT_IN, PORT_MAP };
enum { ORIGIN_BOTTOM_LEFT, ORIGIN_TOP_LEFT };
enum { WIDENING_LIMIT = 8 };

static const char *const origins[] = {"bottom_left", "top_left", NULL};

static const PrParam params[] = {
    {PR_FIELD(StMap, origin), PR_PARAM_CHOICE, "bottom_left",
     "The corner of the input that (0, 0) stands for.", .choices = origins},
    PR_FILTER_PARAMS(StMap),
    PR_EDGE_PARAM(StMap),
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
    PrLayer input = *layer, map = *prLowerInput(lowering, PORT_MAP);
    PrSampling sampling = prSamplingOfLayer(lowering, &input, stmap->sampling);
    *layer = (PrLayer){0};
    if (!input.op || !map.op)
        return PR_OK;
    if (map.op->kind != PR_OP_SOURCE &&
        !map.op->precise) { /* half cannot tell the columns of a large picture apart */
        PrOp exact = *map.op;
        exact.full_float = true;
        PR_TRY(prLowerOp(lowering, &exact, &map.op, error));
    }
    float width = (float)input.display.x1, height = (float)input.display.y1;
    bool up = stmap->origin == ORIGIN_BOTTOM_LEFT, holds = sampling.edge == PR_EDGE_HOLD;
    const float matrix[] = {width, 0, 0, 0, up ? -height : height, up ? height : 0, 0, 0, 1};
    const float *table = prArenaCopy(lowering->arena, matrix, sizeof matrix);
    if (!table)
        return prOutOfMemory(error);
    PrRect window = prOpWindow(map.op);
    bool has_slopes = prRectWidth(window) > 1 && prRectHeight(window) > 1;
    PrResampleParams taps = {holds ? prLayerBounds(&input) : PR_EVERYWHERE, 1,
                             has_slopes ? WIDENING_LIMIT : 1};
    PrOp op = {PR_OP_RESAMPLE,
               {input.op, map.op},
               window,
               PR_PARAMS(taps),
               {table, PR_COUNT(matrix)},
               .variant = prSamplingVariant(sampling) | PR_RESAMPLE_MAPPED};
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_stmap = {
    .name = "stmap",
    .group = "Geometry",
    .help = "Fetches each pixel from where a map says, as for lens distortion.",
    .notes =
        "The map's red and green run from 0 to 1 across the input's display window; green runs up by "
        "default, as in Nuke and in lens tools' maps. The windows and the pixel aspect are the map's. The "
        "filter widens, up to 8 times, where the map shrinks the picture, but not across a seam. A "
        "place that is not finite gives zero. Any part of the input may be needed, so it is never cut "
        "into strips.",
    .ports = {[PORT_IN] = {"in", "The picture to fetch from."}, [PORT_MAP] = {"map", "The places."}},
    .params = params,
    .settings_size = sizeof(StMap),
    .changes = PR_CHANGES_ALL,
    .describe = describe,
    .lower = lower,
};
