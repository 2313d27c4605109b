/* The crop node. */
#include <math.h>

#include "nodes/geometry/pr_warp.h"

typedef struct Crop {
    PrNumbers box;
    bool reformat;
} Crop;

static const PrParam params[] = {
    {PR_FIELD(Crop, box), PR_PARAM_NUMBERS, NULL,
     "[left, top, right, bottom]; by default the display window.", -PR_COORDINATE_LIMIT, PR_COORDINATE_LIMIT,
     .min_count = 4, .max_count = 4},
    {PR_FIELD(Crop, reformat), PR_PARAM_BOOL, "false", "Make the box the display window."},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Crop *crop = settings;
    PrRect box = layer->display;
    if (crop->box.count) {
        const double *sides = crop->box.items;
        if (sides[2] < sides[0] || sides[3] < sides[1])
            return prFail(
                error, PR_ERROR_INVALID_DESCRIPTION,
                "box: [%g, %g, %g, %g] ends before it starts; it is [left, top, right, bottom], and y "
                "runs down",
                sides[0], sides[1], sides[2], sides[3]);
        box = prRect((int32_t)floor(sides[0] + 0.5), (int32_t)floor(sides[1] + 0.5),
                     (int32_t)floor(sides[2] + 0.5), (int32_t)floor(sides[3] + 0.5));
    }
    PR_TRY(prLowerCrop(lowering, layer, box, error));
    if (!crop->reformat)
        return PR_OK;
    if (prRectEmpty(box))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "box: an empty one cannot be the display window");
    PR_TRY(prLowerWarp(lowering, layer, prMappingMove(-box.x0, -box.y0), (PrSampling){0}, error));
    return prFrameOfSize(prRectWidth(box), prRectHeight(box), &layer->display, error);
}

const PrNodeTypeEntry pr_node_crop = {
    .name = "crop",
    .group = "Geometry",
    .help = "Drops the pixels outside a box.",
    .notes =
        "The box is rounded to whole pixels. Its right and bottom are the first column and row outside it.",
    .ports = {{"in", "The picture to crop."}},
    .params = params,
    .settings_size = sizeof(Crop),
    .lower = lower,
};
