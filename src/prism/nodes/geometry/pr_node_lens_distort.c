/* The lens_distort node. */
#include <math.h>

#include "nodes/geometry/pr_lens.h"
#include "nodes/geometry/pr_remap.h"

typedef struct LensDistort {
    int direction;
    double k1[2], k2[2], k3[2], p1, p2, a22[2], a24[2], a44[2];
    double center[2], radius;
    int output;
    bool antialias;
    PrSampling sampling;
} LensDistort;

enum { DISTORT, UNDISTORT };
enum { OUTPUT_PICTURE, OUTPUT_ST_MAP };
enum { TERM_LIMIT = 100 };

static const char *const directions[] = {"distort", "undistort", NULL};
static const char *const outputs[] = {"picture", "st_map", NULL};

#define TERM(field, type, help) PR_FIELD(LensDistort, field), type, "0", help, -TERM_LIMIT, TERM_LIMIT

static const PrParam params[] = {
    {PR_FIELD(LensDistort, direction), PR_PARAM_CHOICE, "distort",
     "Whether to give a picture the lens's distortion, or to take it out of a plate.", .choices = directions},
    {TERM(k1, PR_PARAM_PAIR, "The radial term in r², or [x, y]; a negative one is a barrel.")},
    {TERM(k2, PR_PARAM_PAIR, "The radial term in r⁴.")},
    {TERM(k3, PR_PARAM_PAIR, "The radial term in r⁶.")},
    {TERM(p1, PR_PARAM_NUMBER, "The first tangential term, as in OpenCV.")},
    {TERM(p2, PR_PARAM_NUMBER, "The second tangential term.")},
    {TERM(a22, PR_PARAM_PAIR, "The anamorphic term in r² cos 2φ, as [x, y].")},
    {TERM(a24, PR_PARAM_PAIR, "The anamorphic term in r⁴ cos 2φ.")},
    {TERM(a44, PR_PARAM_PAIR, "The anamorphic term in r⁴ cos 4φ.")},
    {PR_FIELD(LensDistort, center), PR_PARAM_PAIR, NULL,
     "The lens's axis; by default the middle of the display window.", -PR_COORDINATE_LIMIT,
     PR_COORDINATE_LIMIT},
    {PR_FIELD(LensDistort, radius), PR_PARAM_NUMBER, NULL,
     "Where r is 1, in pixel heights; by default half the display window's diagonal.", 1,
     PR_COORDINATE_LIMIT},
    {PR_FIELD(LensDistort, output), PR_PARAM_CHOICE, "picture",
     "`st_map` gives, as the main layer, the map with which an `stmap` does the same.", .choices = outputs},
    {PR_FIELD(LensDistort, antialias), PR_PARAM_BOOL, "false",
     "Widen the filter where the lens shrinks the picture, as `stmap` does. It is softer and slower."},
    PR_FILTER_PARAMS(LensDistort),
    PR_EDGE_PARAM(LensDistort),
    {0},
};

static PrLensAxis axisOf(const LensDistort *lens, int i) {
    return (PrLensAxis){(float)lens->k1[i],
                        (float)lens->k2[i],
                        (float)lens->k3[i],
                        (float)lens->a22[i],
                        (float)lens->a24[i],
                        (float)lens->a44[i],
                        (float)(i ? lens->p1 : lens->p2),
                        (float)(i ? lens->p2 : lens->p1)};
}

static bool bends(PrLensAxis a) {
    return a.k1 != 0 || a.k2 != 0 || a.k3 != 0 || a.a22 != 0 || a.a24 != 0 || a.a44 != 0 || a.p_own != 0;
}

/* Each pixel is fetched, so distorting takes the inverse of the lens. */
static PrLensParams paramsOf(const LensDistort *lens, const PrLayer *layer) {
    double width = layer->display.x1, height = layer->display.y1, aspect = layer->pixel_aspect;
    double radius = isnan(lens->radius) ? hypot(width * aspect, height) / 2 : lens->radius;
    bool centered = isnan(lens->center[0]);
    return (PrLensParams){axisOf(lens, 0),
                          axisOf(lens, 1),
                          (float)(centered ? width / 2 : lens->center[0]),
                          (float)(centered ? height / 2 : lens->center[1]),
                          (float)(radius / aspect),
                          (float)radius,
                          .inverse = lens->direction == DISTORT};
}

/* Gives the window of the result, and sets the reach. `lit` is where a filter can touch the input. */
static PrRect survey(PrLensParams *lens, const PrLayer *layer, PrRect lit, bool fills) {
    PrRect bounds = prLayerBounds(layer);
    PrRect limit = prRectGrow(bounds, layer->display.x1 / 2 + 1, layer->display.y1 / 2 + 1);
    PrLensSurvey there = prLensSurvey(lens, !lens->inverse, lit);
    PrRect window = there.folds ? limit : prRectIntersect(prRectGrow(there.bounds, 1, 1), limit);
    window = fills ? prRectUnion(window, layer->display) : window;
    PrLensSurvey back = prLensSurvey(lens, lens->inverse, window);
    const double slack = there.folds || back.folds ? 2 : 1.02; /* for what lies between the grid's points */
    lens->reach_x = (float)fmin(ceil(slack * fmax(there.reach[0], back.reach[0])) + 2, PR_COORDINATE_LIMIT);
    lens->reach_y = (float)fmin(ceil(slack * fmax(there.reach[1], back.reach[1])) + 2, PR_COORDINATE_LIMIT);
    return window;
}

static bool givesMap(const PrLowering *lowering, const LensDistort *lens) {
    return lens->output == OUTPUT_ST_MAP && prLoweringIsOfMain(lowering);
}

static PrStatus describe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    (void)lowering, (void)error;
    if (((const LensDistort *)settings)->output == OUTPUT_ST_MAP) {
        picture->main = pr_plain_layer;
        prLayerSetKind(&picture->main, PR_LAYER_MATTE); /* data that may be filtered */
        picture->lacks_main = false;
        picture->encoded_by = NULL;
    }
    return PR_OK;
}

static PrStatus need(PrLowering *lowering, const void *settings, PrError *error) {
    const PrInput *input = lowering->main_input;
    bool unneeded = givesMap(lowering, settings) && input->picture->lacks_main;
    return prLowerNeed(lowering, input, unneeded ? NULL : prLowerSameLayer(lowering, input), error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const LensDistort *distort = settings;
    PrLensParams lens = paramsOf(distort, layer);
    bool gives_map = givesMap(lowering, distort);
    if (!gives_map && (!layer->op || !(bends(lens.x) || bends(lens.y))))
        return PR_OK;
    bool fills = gives_map || prSamplingOfLayer(lowering, layer, distort->sampling).edge == PR_EDGE_HOLD;
    int32_t rim = (int32_t)ceilf(PR_SAMPLING_RADIUS(distort->sampling.filter) * (distort->antialias ? 2 : 1));
    PrRect lit = prRectGrow(gives_map ? prLayerBounds(layer) : layer->op->window, rim, rim);
    PrRect window = survey(&lens, layer, lit, fills);

    PrRemap remap = {
        NULL, distort->sampling, distort->antialias, {(int32_t)lens.reach_x, (int32_t)lens.reach_y}};
    PrOp places = {PR_OP_PIXEL, {NULL}, window, PR_PARAMS(lens), .function = PR_FUNCTION_LENS};
    PR_TRY(prLowerCoordinates(lowering, places, &remap.map, error));
    if (!gives_map)
        return prLowerRemap(lowering, layer, remap, error);
    PrStMapParams size = {(float)layer->display.x1, (float)layer->display.y1};
    PrOp map = {PR_OP_PIXEL,    {remap.map}, window, PR_PARAMS(size), .function = PR_FUNCTION_ST_MAP_OF,
                .precise = true};
    layer->repeats_edge = false;
    return prLowerOp(lowering, &map, &layer->op, error);
}

const PrNodeTypeEntry pr_node_lens_distort = {
    .name = "lens_distort",
    .group = "Geometry",
    .help = "Gives a picture the distortion of a lens, or takes it out.",
    .notes =
        "With x and y from `center`, in units of `radius`, the lens takes x to x (1 + k1 r² + k2 r⁴ + k3 "
        "r⁶ + a22 r² cos 2φ + a24 r⁴ cos 2φ + a44 r⁴ cos 4φ) + p2 (r² + 2 x²) + 2 p1 x y, and y "
        "likewise with p1 and p2 swapped. `undistort` is its exact inverse. Distances follow the pixel "
        "aspect. For a calibration by OpenCV, set `radius` to its fy and `center` to its (cx, cy) plus "
        "a half. The data window grows to hold the whole picture, by at most half the display window "
        "on each side. Where the formula folds back on itself, the result is empty. For a plate, set `edge: "
        "hold` both ways, so that its border stays solid.",
    .ports = {{"in", "The picture."}},
    .params = params,
    .settings_size = sizeof(LensDistort),
    .changes = PR_CHANGES_ALL,
    .describe = describe,
    .need = need,
    .lower = lower,
};
