/* The reformat node. */
#include <math.h>

#include "nodes/geometry/pr_warp.h"

typedef struct Reformat {
    double size[2], scale[2], pixel_aspect;
    int mode;
    PrSampling sampling;
} Reformat;

enum { MODE_FIT, MODE_FILL, MODE_DISTORT, MODE_LETTERBOX, MODE_NONE };

static const char *const modes[] = {"fit", "fill", "distort", "letterbox", "none", NULL};

static const PrParam params[] = {
    {PR_FIELD(Reformat, size), PR_PARAM_PAIR, NULL,
     "The new [width, height], by default the comp's; a 0 follows from the picture's shape.", 0,
     PR_IMAGE_SIDE_LIMIT},
    {PR_FIELD(Reformat, scale), PR_PARAM_PAIR, NULL, "In place of `size`: a multiple of the input's.", 1e-4,
     1000},
    {PR_FIELD(Reformat, pixel_aspect), PR_PARAM_NUMBER, NULL,
     "Of the result; by default 1, and with `scale` the input's.", 0.01, 100},
    {PR_FIELD(Reformat, mode), PR_PARAM_CHOICE, "fit", "How the picture meets a frame of another shape.",
     .choices = modes},
    PR_FILTER_PARAMS(Reformat),
    {0},
};

static PrStatus findFrame(const PrLowering *lowering, const Reformat *reformat, const PrPicture *input,
                          double aspect, PrRect *frame, PrError *error) {
    const PrGraphSettings *comp = &lowering->context->graph->settings;
    double width = comp->width, height = comp->height;
    bool sized = !isnan(reformat->size[0]), scaled = !isnan(reformat->scale[0]);
    if (sized && scaled)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "give either 'size' or 'scale', not both");
    if (scaled) {
        width = input->display.x1 * reformat->scale[0];
        height = input->display.y1 * reformat->scale[1];
    } else if (sized) {
        const double *size = reformat->size;
        if (size[0] == 0 && size[1] == 0)
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "size: the width and the height are both 0");
        double shape = input->display.x1 * input->pixel_aspect / (input->display.y1 * aspect);
        width = size[0] ? size[0] : size[1] * shape;
        height = size[1] ? size[1] : size[0] / shape;
    }
    return prFrameOfSize(width, height, frame, error);
}

static PrRect findPlace(const Reformat *reformat, const PrLayer *input, PrRect frame, double aspect) {
    if (reformat->mode == MODE_NONE)
        return prRectCentered(frame, input->display.x1, input->display.y1);
    /* A frame that takes its shape from the picture is filled, however its size was rounded. */
    bool follows = !isnan(reformat->scale[0]) || reformat->size[0] == 0 || reformat->size[1] == 0;
    if (reformat->mode == MODE_DISTORT || follows)
        return frame;
    return prFitRect(input, frame, aspect, reformat->mode == MODE_FILL);
}

static PrStatus describe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    const Reformat *reformat = settings;
    double aspect = reformat->pixel_aspect;
    if (isnan(aspect))
        aspect = isnan(reformat->scale[0]) ? 1 : picture->pixel_aspect;
    PR_TRY(findFrame(lowering, reformat, picture, aspect, &picture->display, error));
    picture->pixel_aspect = aspect;
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Reformat *reformat = settings;
    PrRect frame = lowering->picture->display;
    PrRect place = findPlace(reformat, layer, frame, lowering->picture->pixel_aspect);
    PR_TRY(prLowerResize(lowering, layer, place, reformat->sampling, error));
    if (reformat->mode != MODE_LETTERBOX)
        return PR_OK;
    PR_TRY(prLowerCrop(lowering, layer, place, error));
    if (prLayerIsExactData(lowering->desc)) /* its fourth channel is no alpha */
        return PR_OK;
    PrColor opaque = {.a = 1};
    PrOp over_black = {PR_OP_PIXEL,
                       {layer->op},
                       frame,
                       PR_PARAMS(opaque),
                       .function = PR_FUNCTION_SHUFFLE,
                       .variant = PR_SHUFFLE_OPAQUE};
    return prLowerOp(lowering, &over_black, &layer->op, error);
}

const PrNodeTypeEntry pr_node_reformat = {
    .name = "reformat",
    .group = "Geometry",
    .help = "Resizes a picture to a new display window.",
    .notes =
        "`fit` shows all of the picture, with its shape kept and nothing around it; `letterbox` does the "
        "same over opaque black, and drops overscan. `fill` keeps the shape and covers the frame, "
        "`distort` stretches to it, and `none` does not resize. The picture is centred on whole pixels. "
        "Pixels outside the frame stay in the data window, and the picture's edge does not darken. With "
        "`scale`, the picture is stretched to the new size. It joins other transforms as `transform` does.",
    .ports = {{"in", "The picture to resize."}},
    .params = params,
    .settings_size = sizeof(Reformat),
    .changes = PR_CHANGES_ALL,
    .describe = describe,
    .lower = lower,
};
