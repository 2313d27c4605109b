/* The transform node. */
#include <math.h>

#include "nodes/geometry/pr_warp.h"

typedef struct Transform {
    double translate[2], rotate, scale[2], skew[2], center[2];
    bool invert;
    PrSampling sampling;
    PrShutter shutter;
} Transform;

static const PrParam params[] = {
    {PR_FIELD(Transform, translate), PR_PARAM_PAIR, "0", "In pixels, right and down."},
    {PR_FIELD(Transform, rotate), PR_PARAM_NUMBER, "0", "In degrees, anticlockwise."},
    {PR_FIELD(Transform, scale), PR_PARAM_PAIR, "1", "One number, or [x, y]; a negative one mirrors."},
    {PR_FIELD(Transform, skew), PR_PARAM_PAIR, "0", "[s, t] takes (x, y) to (x + s y, y + t x)."},
    {PR_FIELD(Transform, center), PR_PARAM_PAIR, NULL,
     "The point to scale, skew and rotate about; by default the middle of the display window."},
    {PR_FIELD(Transform, invert), PR_PARAM_BOOL, "false", "Undo the transform, as for stabilizing."},
    PR_FILTER_PARAMS(Transform),
    PR_EDGE_PARAM(Transform),
    PR_SHUTTER_PARAMS(Transform),
    {0},
};

static PrStatus place(const void *settings, const PrLayer *input, PrMapping *mapping, PrError *error) {
    (void)error;
    const Transform *transform = settings;
    double x = transform->center[0], y = transform->center[1], aspect = input->pixel_aspect;
    if (isnan(x)) {
        x = input->display.x1 / 2.0;
        y = input->display.y1 / 2.0;
    }
    double angle = fmod(transform->rotate, 360) * M_PI / 180, cosine = cos(angle), sine = sin(angle);
    const PrMapping parts[] = {
        prMappingAligned(transform->scale[0], transform->scale[1], 0, 0),
        {{1, transform->skew[0] / aspect, 0, transform->skew[1] * aspect, 1, 0, 0, 0, 1}},
        {{cosine, sine / aspect, 0, -sine * aspect, cosine, 0, 0, 0, 1}},
        prMappingMove(x + transform->translate[0], y + transform->translate[1]),
    };
    *mapping = prMappingMove(-x, -y);
    for (size_t i = 0; i < PR_COUNT(parts); i++)
        *mapping = prMappingThen(*mapping, parts[i]);
    if (transform->invert)
        *mapping = prMappingInverse(*mapping);
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Transform *transform = settings;
    return prLowerMotion(lowering, layer, place, transform->sampling, transform->shutter, error);
}

const PrNodeTypeEntry pr_node_transform = {
    .name = "transform",
    .group = "Geometry",
    .help = "Scales, skews, rotates and moves, in that order.",
    .notes =
        "Angles and skews are as seen, whatever the pixel aspect. Unlike in Nuke, y runs down. A filter "
        "widens where the picture shrinks. A move by whole pixels, a mirror image and a right angle copy "
        "pixels exactly, whatever the filter. Nuke calls this `cubic` Keys. It rings, as `mitchell` and "
        "`lanczos` do: set `clamp` if dark rims show around highlights.\n\n"
        "Consecutive `transform`, `corner_pin`, `reformat` and `flip` nodes resample once, with the "
        "`filter` and `clamp` of the last that needs a filter. Any node between them that changes pixels "
        "ends the row, and so does a `crop`, a mask or a mix. A node with `edge: hold`, which fills the "
        "display window, joins only others that have it.",
    .ports = {{"in", "The picture to move."}},
    .params = params,
    .settings_size = sizeof(Transform),
    .maskable = true,
    .changes = PR_CHANGES_ALL,
    .lower = lower,
};
