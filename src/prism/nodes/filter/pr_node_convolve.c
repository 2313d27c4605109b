/* The convolve node. */
#include "nodes/filter/pr_gaussian.h"
#include "nodes/geometry/pr_shrink.h"
#include "nodes/geometry/pr_warp.h"
#include "shaders/gather/convolve.h"

typedef struct Convolve {
    PrNumbers matrix;
    int normalize, edge;
} Convolve;

enum { PORT_IN, PORT_FILTER };
enum { NORMALIZE_AUTO, NORMALIZE_ALWAYS, NORMALIZE_NEVER };
enum { MATRIX_SIDE_LIMIT = 65, SHRUNK_REACH = 32 };

static const PrParam params[] = {
    {PR_FIELD(Convolve, matrix), PR_PARAM_NUMBERS, NULL, "A square of weights, row by row from the top.",
     -1e30, 1e30, .square = true, .min_count = 1, .max_count = (size_t)MATRIX_SIDE_LIMIT * MATRIX_SIDE_LIMIT},
    {PR_FIELD(Convolve, normalize), PR_PARAM_CHOICE, "auto",
     "Whether to scale the weights to a sum of 1; `auto` scales a `filter`, and not a `matrix`.",
     .choices = (const char *const[]){"auto", "always", "never", NULL}},
    PR_BLUR_EDGE_PARAM(Convolve),
    {0},
};

/* Where weights that lie in `weights`, about the pixel (0, 0), carry the pixels of `data`. */
static PrRect spreadBy(PrRect data, PrRect weights) {
    if (prRectEmpty(data) || prRectEmpty(weights))
        return prRect(0, 0, 0, 0);
    return prRect(data.x0 + weights.x0, data.y0 + weights.y0, data.x1 + weights.x1 - 1,
                  data.y1 + weights.y1 - 1);
}

static PrGatherInput readingBy(PrRect weights, PrRect edge_clamp) {
    return (PrGatherInput){edge_clamp, PR_MAX(-weights.x0, weights.x1 - 1),
                           PR_MAX(-weights.y0, weights.y1 - 1)};
}

/* It keeps its own pixels too, which a held edge may fill. */
static PrRect resultWindow(PrRect data, PrRect weights, PrRect edge_clamp) {
    return prRectIntersect(prRectUnion(data, spreadBy(data, weights)), edge_clamp);
}

static PrStatus lowerMatrix(PrLowering *lowering, const Convolve *convolve, PrLayer *layer, PrRect edge_clamp,
                            PrError *error) {
    PrNumbers matrix = convolve->matrix;
    int32_t side = (int32_t)lround(sqrt((double)matrix.count)), center = side / 2;
    float *taps = prArenaNew(lowering->arena, float, matrix.count *PR_MATRIX_TAP_SIZE), *tap = taps;
    if (!taps)
        return prOutOfMemory(error);
    double sum = 0, size = 0;
    for (int32_t i = 0; i < side * side; i++) {
        int32_t row = i / side;
        tap[0] = (float)(center - i % side);
        tap[1] = (float)(center - row);
        tap[2] = (float)matrix.items[i];
        tap += tap[2] != 0 ? PR_MATRIX_TAP_SIZE : 0;
        sum += matrix.items[i];
        size += fabs(matrix.items[i]);
    }
    bool scales = convolve->normalize == NORMALIZE_ALWAYS && fabs(sum) > 1e-9 * size;
    PrConvolveParams by = {(int)((tap - taps) / PR_MATRIX_TAP_SIZE), .gain = scales ? (float)(1 / sum) : 1};
    PrRect weights = {-center, -center, side - center, side - center};
    PrOp op = {PR_OP_GATHER,
               {layer->op},
               resultWindow(layer->op->window, weights, edge_clamp),
               PR_PARAMS(by),
               {taps, (size_t)(tap - taps)},
               .gather = {PR_GATHER_CONVOLVE_BY_MATRIX, {readingBy(weights, edge_clamp)}, by.tap_count}};
    return prLowerOp(lowering, &op, &layer->op, error);
}

/* It is odd, so that a pixel of the smaller picture is centred on one of the larger. */
static int32_t factorFor(int32_t reach) {
    return reach <= PR_GATHER_NEAR_LIMIT ? 1 : (int32_t)prCeilDiv((uint64_t)reach, SHRUNK_REACH) | 1;
}

/* Shrinks the weights, puts their centre on the pixel (0, 0), and makes them floats, which are quickest to
 * read. */
static PrStatus prepareWeights(PrLowering *lowering, PrLayer *filter, const int32_t factor[2],
                               PrError *error) {
    int32_t x = factor[0] / 2 - filter->display.x1 / 2, y = factor[1] / 2 - filter->display.y1 / 2;
    PrRect everywhere = PR_EVERYWHERE;
    PR_TRY(prLowerWarp(lowering, filter, prMappingMove(x, y), (PrSampling){PR_SAMPLING_NEAREST}, error));
    PR_TRY(prLowerShrink(lowering, &filter->op, &everywhere, factor, error));
    PrOp floats = {PR_OP_PIXEL,    {filter->op},      prOpWindow(filter->op), .function = PR_FUNCTION_FIX_NAN,
                   .coarse = true, .full_float = true};
    return prLowerOp(lowering, &floats, &filter->op, error);
}

static PrStatus lowerPicture(PrLowering *lowering, const Convolve *convolve, PrLayer *layer,
                             PrRect edge_clamp, PrError *error) {
    PrLayer filter = *prLowerInput(lowering, PORT_FILTER);
    PR_TRY(prLowerCrop(lowering, &filter, filter.display, error));
    if (!filter.op) {
        layer->op = NULL;
        return PR_OK;
    }
    PrRect weights = prRectMove(filter.op->window, -(filter.display.x1 / 2), -(filter.display.y1 / 2));
    PrGatherInput whole = readingBy(weights, edge_clamp);
    int32_t factor[] = {factorFor(whole.reach_x), factorFor(whole.reach_y)};
    PrRect blurred = prRectGrow(weights, 3 * (factor[0] - 1), 3 * (factor[1] - 1));
    PrRect window = resultWindow(layer->op->window, blurred, edge_clamp);
    PR_TRY(prepareWeights(lowering, &filter, factor, error));
    PR_TRY(prLowerShrink(lowering, &layer->op, &edge_clamp, factor, error));

    weights = filter.op->window;
    PrConvolveParams by = {0, weights, convolve->normalize != NORMALIZE_NEVER,
                           (float)(factor[0] * factor[1])};
    PrGatherInput anywhere = {weights, 2 * PR_COORDINATE_LIMIT, 2 * PR_COORDINATE_LIMIT, .far = true};
    PrOp op = {PR_OP_GATHER,
               {layer->op, filter.op},
               resultWindow(prOpWindow(layer->op), weights, edge_clamp),
               PR_PARAMS(by),
               .gather = {PR_GATHER_CONVOLVE_BY_PICTURE,
                          {readingBy(weights, edge_clamp), anywhere},
                          (int32_t)prRectArea(weights)}};
    PR_TRY(prLowerOp(lowering, &op, &layer->op, error));
    return prLowerEnlarge(lowering, &layer->op, window, factor, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Convolve *convolve = settings;
    if (!convolve->matrix.count == !prLowerInput(lowering, PORT_FILTER))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "set either matrix or filter");
    if (!layer->op)
        return PR_OK;
    PrRect edge_clamp = prBlurEdgeClamp(layer, convolve->edge == PR_BLUR_EDGE_HOLD);
    return (convolve->matrix.count ? lowerMatrix : lowerPicture)(lowering, convolve, layer, edge_clamp,
                                                                 error);
}

const PrNodeTypeEntry pr_node_convolve = {
    .name = "convolve",
    .group = "Filters",
    .help = "Convolves with a matrix or a picture: each point of light takes on its shape.",
    .notes =
        "Each weight stands for one pixel, whatever the pixel aspect. The centre is the middle one or, of an "
        "even number, the one right of or below the middle. A `filter` counts within its display window; its "
        "red, green and blue weigh their own channels, and their mean weighs alpha. Time grows with the "
        "number "
        "of weights. A `filter` that reaches further than 64 pixels is worked at a smaller size, which is "
        "quicker but softens it. The data window and `edge` are as for `blur`.",
    .ports = {[PORT_IN] = {"in", "The picture to convolve."},
              [PORT_FILTER] = {"filter", "A picture of the weights, in place of `matrix`.",
                               .optional = true}},
    .params = params,
    .settings_size = sizeof(Convolve),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
