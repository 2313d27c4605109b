/* The corner_pin node. */
#include <math.h>

#include "nodes/geometry/pr_tracked.h"
#include "nodes/geometry/pr_warp.h"

enum { CORNERS = 4 };

typedef struct CornerPin {
    PrNumbers to, from;
    bool invert;
    PrSampling sampling;
    PrShutter shutter;
    PrTrackSettings track;
} CornerPin;

static const PrParam params[] = {
    {PR_FIELD(CornerPin, to), PR_PARAM_NUMBERS, NULL,
     "Four points [x, y]: where the top left, top right, bottom right and bottom left corners go.", .row = 2,
     .min_count = 8, .max_count = 8},
    {PR_FIELD(CornerPin, from), PR_PARAM_NUMBERS, NULL, "The four points of the input that go there.",
     .row = 2, .min_count = 8, .max_count = 8},
    {PR_FIELD(CornerPin, invert), PR_PARAM_BOOL, "false", "Swap `to` and `from`."},
    PR_FILTER_PARAMS(CornerPin),
    PR_EDGE_PARAM(CornerPin),
    PR_SHUTTER_PARAMS(CornerPin),
    PR_TRACK_PARAMS(CornerPin, true),
    {0},
};

/* Three points whose triangle is no larger than this count as being in line. */
static const double FLAT_AREA = 1e-6;

/* Maps the unit square to four points, with w = 1 in its middle; points in line flatten it. */
static PrStatus squareTo(const char *name, PrNumbers points, PrRect display, PrMapping *mapping,
                         PrError *error) {
    const double corners[] = {0, 0, display.x1, 0, display.x1, display.y1, 0, display.y1};
    const double *p = points.count ? points.items : corners;
    /* A corner's w is in proportion to the area of the triangle of the other three. */
    double w[4], least = INFINITY, most = -INFINITY, mean = 0;
    for (size_t i = 0; i < 4; i++) {
        const double *a = p + (i + 1) % 4 * 2, *b = p + (i + 2) % 4 * 2, *c = p + (i + 3) % 4 * 2;
        w[i] = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        least = fmin(least, w[i]);
        most = fmax(most, w[i]);
        mean += w[i] / 4;
    }
    if (least < -FLAT_AREA && most > FLAT_AREA)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "the points of '%s' must go round a convex shape: top left, top right, bottom right, "
                      "bottom left",
                      name);
    *mapping = prMappingAligned(0, 0, p[0], p[1]);
    if (least <= FLAT_AREA && most >= -FLAT_AREA)
        return PR_OK;
    double origin = w[0] / mean, right = w[1] / mean, down = w[3] / mean;
    *mapping = (PrMapping){{p[2] * right - p[0] * origin, p[6] * down - p[0] * origin, p[0] * origin,
                            p[3] * right - p[1] * origin, p[7] * down - p[1] * origin, p[1] * origin,
                            right - origin, down - origin, origin}};
    return PR_OK;
}

/* Whether the track's own points stand in for `to`. */
static bool pinsOnTrack(const CornerPin *pin, const PrTracked *tracked) {
    return tracked->count == CORNERS && !pin->to.count && !tracked->stabilize;
}

static PrStatus place(const PrPlacing *placing, PrMapping *mapping, PrError *error) {
    const CornerPin *pin = placing->settings;
    const PrTracked *tracked = placing->state;
    bool on_track = pinsOnTrack(pin, tracked);
    double corners[2 * CORNERS];
    for (size_t i = 0; on_track && i < CORNERS; i++) {
        corners[2 * i] = tracked->at_reference[i].x;
        corners[2 * i + 1] = tracked->at_reference[i].y;
    }
    PrMapping from, to;
    PR_TRY(squareTo("from", pin->from, placing->input->display, &from, error));
    PR_TRY(squareTo(on_track ? "track" : "to", on_track ? (PrNumbers){corners, PR_COUNT(corners)} : pin->to,
                    placing->input->display, &to, error));
    PrMapping motion = prMappingMove(0, 0);
    PR_TRY(prTrackedMove(tracked, placing->frame, placing->input->pixel_aspect, &motion, error));
    if (tracked->count && tracked->stabilize)
        from = prMappingThen(from, prMappingInverse(motion));
    else if (tracked->count)
        to = prMappingThen(to, motion);
    *mapping = prMappingThen(prMappingInverse(pin->invert ? to : from), pin->invert ? from : to);
    return PR_OK;
}

static PrStatus placeOrFlatten(const PrPlacing *placing, PrMapping *mapping, PrError *error) {
    (void)error;
    if (place(placing, mapping, NULL) != PR_OK)
        *mapping = prMappingAligned(0, 0, 0, 0);
    return PR_OK;
}

/* Fixed points that are not convex are a mistake in their order. Animated ones often are not for a moment, as
 * when a card flips over, and the other frames must still render. */
static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const CornerPin *pin = settings;
    if (!(lowering->state = prArenaNew(lowering->arena, PrTracked, 1)))
        return prOutOfMemory(error);
    PR_TRY(prLowerTrack(lowering, &pin->track, true, lowering->state, error));
    const PrTracked *tracked = lowering->state;
    if (tracked->count && tracked->count != CORNERS && !pin->to.count && !tracked->stabilize)
        return prFail(
            error, PR_ERROR_INVALID_DESCRIPTION,
            "track: the corners need 4 points, but have %zu of %s; choose four with `track_points`, "
            "or set `to`, which then rides on the track",
            tracked->count, tracked->file);
    const PrParamValues *values = &lowering->node->values;
    bool animated = prParamVaries(values, "to") || prParamVaries(values, "from");
    PrPlacing now = {lowering->moment.frame, pin, lowering->state, layer};
    if (animated && place(&now, &(PrMapping){0}, NULL) != PR_OK)
        prLowerWarn(lowering,
                    "at frame %g its points do not go round a convex shape, so the picture is empty",
                    lowering->moment.frame);
    return prLowerMotion(lowering, layer, animated ? placeOrFlatten : place, pin->sampling, pin->shutter,
                         error);
}

const PrNodeTypeEntry pr_node_corner_pin = {
    .name = "corner_pin",
    .group = "Geometry",
    .help = "Puts four points of a picture on four others, in perspective.",
    .notes =
        "Both `to` and `from` default to the corners of the display window. Their order is clockwise from "
        "the top left; Nuke's is anticlockwise from the bottom left. Points in line give an empty "
        "picture, as do animated ones while they are not convex. The data window ends no further from the "
        "display window than that one's longer side. "
        "Parts that shrink over 16 times more than the largest part can alias. It joins other "
        "transforms as `transform` does.\n\n"
        "With a `track` of four points and no `to`, the corners go to those points: that is a screen insert, "
        "and `invert` then lays the screen flat. A `to` rides on a track of any number of points.",
    .ports = {{"in", "The picture to pin."}},
    .params = params,
    .settings_size = sizeof(CornerPin),
    .maskable = true,
    .changes = PR_CHANGES_ALL,
    .lower = lower,
};
