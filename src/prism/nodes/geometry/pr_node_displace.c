/* The displace node. */
#include "nodes/geometry/pr_remap.h"

typedef struct Displace {
    const char *layer;
    double scale[2], neutral[2];
    int reach;
    PrSampling sampling;
} Displace;

enum { PORT_IN, PORT_MAP };

static const PrParam params[] = {
    {PR_FIELD(Displace, layer), PR_PARAM_TEXT, NULL,
     "The layer that holds the offsets; by default the main one of `map`."},
    {PR_FIELD(Displace, scale), PR_PARAM_PAIR, "1", "Pixels for each unit of the map, right and down."},
    {PR_FIELD(Displace, neutral), PR_PARAM_PAIR, "0", "The value that means no offset, such as 0.5."},
    {PR_FIELD(Displace, reach), PR_PARAM_INTEGER, "256",
     "The longest offset along each axis, in pixels; longer ones are cut to it.", 1, PR_REMAP_REACH_LIMIT},
    PR_FILTER_PARAMS(Displace),
    PR_EDGE_PARAM(Displace),
    {0},
};

static PrStatus findMap(const PrLowering *lowering, const Displace *displace, PrNeed *map, PrError *error) {
    const PrInput *input = prLowerInputOn(lowering, PORT_MAP);
    *map = (PrNeed){input ? input : lowering->main_input};
    size_t index = 0;
    if (!input && !displace->layer)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "connect a `map`, or name a `layer` of `in`");
    if (displace->layer)
        PR_TRY(
            prBlameKey("layer", prPictureFind(map->input->picture, displace->layer, &index, error), error));
    map->desc = prPictureLayerAt(map->input->picture, index);
    return PR_OK;
}

static PrStatus need(PrLowering *lowering, const void *settings, PrError *error) {
    PrNeed map;
    PR_TRY(findMap(lowering, settings, &map, error));
    PR_TRY(
        prLowerNeed(lowering, lowering->main_input, prLowerSameLayer(lowering, lowering->main_input), error));
    return prLowerNeed(lowering, map.input, map.desc, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Displace *displace = settings;
    const double *scale = displace->scale, *neutral = displace->neutral;
    if (!layer->op || (scale[0] == 0 && scale[1] == 0))
        return PR_OK;
    int32_t reach = displace->reach;
    int32_t spread = reach + PR_REMAP_WIDENING * (int32_t)PR_SAMPLING_RADIUS(displace->sampling.filter);
    PrRect window = prRectIntersect(prRectGrow(layer->op->window, spread, spread), prLayerBounds(layer));
    PrDisplaceParams offsets = {(float)scale[0], (float)scale[1], (float)(-scale[0] * neutral[0]),
                                (float)(-scale[1] * neutral[1]), (float)reach};
    PrOp map = {PR_OP_PIXEL,
                {lowering->needs[1].layer.op},
                window,
                PR_PARAMS(offsets),
                .function = PR_FUNCTION_DISPLACED};
    PrRemap remap = {.sampling = displace->sampling, .widens = true, .reach = {reach, reach}};
    PR_TRY(prLowerCoordinates(lowering, map, &remap.map, error));
    return prLowerRemap(lowering, layer, remap, error);
}

const PrNodeTypeEntry pr_node_displace = {
    .name = "displace",
    .group = "Geometry",
    .help = "Fetches each pixel from an offset that a map gives, as for heat haze or glass.",
    .notes = "A pixel is fetched from its own place plus `scale` times (value - `neutral`), with x from the "
             "map's first channel and y from its second. So a positive value moves the picture left or up. "
             "A value that is not finite is no offset. The filter widens where the map shrinks the picture. "
             "The data window grows by `reach`, but not past the display window; a smaller `reach` also "
             "needs less memory.",
    .ports = {[PORT_IN] = {"in", "The picture to displace."},
              [PORT_MAP] = {"map", "The offsets; without it, `layer` is one of `in`.", .optional = true}},
    .params = params,
    .settings_size = sizeof(Displace),
    .maskable = true,
    .changes = PR_CHANGES_ALL,
    .need = need,
    .lower = lower,
};
