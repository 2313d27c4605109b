/* The transform node. */
#include "nodes/geometry/pr_placement.h"
#include "nodes/geometry/pr_tracked.h"
#include "nodes/geometry/pr_warp.h"

typedef struct Transform {
    PrPlacement placement;
    bool invert;
    PrSampling sampling;
    PrShutter shutter;
    PrTrackSettings track;
} Transform;

static const PrParam params[] = {
    PR_PLACEMENT_PARAMS(Transform),
    {PR_FIELD(Transform, invert), PR_PARAM_BOOL, "false", "Undo the transform, as for stabilizing."},
    PR_FILTER_PARAMS(Transform),
    PR_EDGE_PARAM(Transform),
    PR_SHUTTER_PARAMS(Transform),
    PR_TRACK_PARAMS(Transform, true),
    {0},
};

static PrStatus place(const PrPlacing *placing, PrMapping *mapping, PrError *error) {
    const Transform *transform = placing->settings;
    double aspect = placing->input->pixel_aspect;
    *mapping = prPlacementMapping(&transform->placement, placing->input->display, aspect);
    PR_TRY(prTrackedMove(placing->state, placing->frame, aspect, mapping, error));
    if (transform->invert)
        *mapping = prMappingInverse(*mapping);
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Transform *transform = settings;
    if (!(lowering->state = prArenaNew(lowering->arena, PrTracked, 1)))
        return prOutOfMemory(error);
    PR_TRY(prLowerTrack(lowering, &transform->track, false, lowering->state, error));
    return prLowerMotion(lowering, layer, place, transform->sampling, transform->shutter, error);
}

const PrNodeTypeEntry pr_node_transform = {
    .name = "transform",
    .group = "Geometry",
    .help = "Scales, skews, rotates and moves, in that order.",
    .notes =
        "Angles and skews are as seen, whatever the pixel aspect. Unlike in Nuke, y runs down. A filter "
        "widens where the picture shrinks. A move by whole pixels, a mirror image and a right angle copy "
        "pixels exactly, whatever the filter. `cubic` is Nuke's Cubic: it never rings, but shows detail up "
        "to "
        "a tenth of a pixel out of place, so stabilize and resize maps with `keys`. That rings, as "
        "`mitchell` "
        "and `lanczos` do: set `clamp` if dark rims show around highlights.\n\n"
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
