/* The directional_blur node.
 *
 * Moving, zooming or turning by one amount and then by another is the same as doing so by their sum. So each
 * pass averages a few copies, and the next fills the gaps between them: the cost grows only with the
 * logarithm of the length. The widest pass goes first, since then little has to be made beyond what is seen.
 */
#include "nodes/filter/pr_gaussian.h"
#include "nodes/geometry/pr_mapping.h"
#include "shaders/gather/convolve.h"
#include "shaders/ops/resample.h"

typedef struct DirectionalBlur {
    int mode;
    double length, angle, zoom, spin, center[2];
    int edge;
} DirectionalBlur;

enum { MODE_LINEAR, MODE_ZOOM, MODE_SPIN };
enum { COPY_LIMIT = 6 /* of one pass */, STREAK_LIMIT = 40000 };

/* Copies for each pixel travelled. With fewer, the streak of a point would be beaded. */
static const double DENSITY = 1.25;

static const PrParam params[] = {
    {PR_FIELD(DirectionalBlur, mode), PR_PARAM_CHOICE, "linear",
     "Along a line, away from `center`, or around it.",
     .choices = (const char *const[]){"linear", "zoom", "spin", NULL}},
    {PR_FIELD(DirectionalBlur, length), PR_PARAM_NUMBER, "20",
     "For `linear`: the whole streak, in pixel heights.", 0, PR_BLUR_RADIUS_LIMIT},
    {PR_FIELD(DirectionalBlur, angle), PR_PARAM_NUMBER, "0",
     "For `linear`: in degrees, anticlockwise from level.", -1e6, 1e6},
    {PR_FIELD(DirectionalBlur, zoom), PR_PARAM_NUMBER, "0.1",
     "For `zoom`: a streak ends 1 + this times as far from the centre as it starts.", 0, 10},
    {PR_FIELD(DirectionalBlur, spin), PR_PARAM_NUMBER, "5", "For `spin`: the whole arc, in degrees.", 0, 360},
    {PR_FIELD(DirectionalBlur, center), PR_PARAM_PAIR, NULL, "By default the middle of the display window.",
     -1e6, 1e6},
    PR_BLUR_EDGE_PARAM(DirectionalBlur),
    {0},
};

/* Where the picture is at a moment from -0.5 to 0.5. */
static PrMapping poseAt(const DirectionalBlur *blur, double aspect, double moment) {
    if (blur->mode == MODE_LINEAR) {
        double angle = blur->angle * M_PI / 180, length = blur->length * moment;
        return prMappingMove(length * cos(angle) / aspect, -length * sin(angle));
    }
    double turn = blur->mode == MODE_SPIN ? blur->spin * M_PI / 180 * moment : 0;
    double scale = blur->mode == MODE_ZOOM ? pow(1 + blur->zoom, moment) : 1;
    double cosine = scale * cos(turn), sine = scale * sin(turn), x = blur->center[0], y = blur->center[1];
    PrMapping about = {{cosine, sine / aspect, x, -sine * aspect, cosine, y, 0, 0, 1}};
    return prMappingThen(prMappingMove(-x, -y), about);
}

/* How many pixels the fastest corner of `rect` travels, at the speed that it has halfway. */
static double longestStreak(const DirectionalBlur *blur, double aspect, PrRect rect) {
    const double moment = 1.0 / 1024;
    double longest = 0;
    for (int corner = 0; corner < 4; corner++) {
        PrPoint from = prRectCorner(rect, corner), to = from;
        prMappingApply(poseAt(blur, aspect, moment), &to);
        longest = fmax(longest, hypot(to.x - from.x, to.y - from.y) / moment);
    }
    return longest;
}

/* One pass: the mean of the picture in a few poses. */
typedef struct Pass {
    PrMapping poses[COPY_LIMIT];
    int copies;
    PrRect edge_clamp, window;
} Pass;

/* The pixels that the copies light. A held edge may light any. */
static PrRect litBy(const Pass *pass, PrRect source) {
    if (!prRectContains(prRectGrow(pass->edge_clamp, -1, -1), source))
        return PR_EVERYWHERE;
    PrRect lit = source;
    for (int copy = 0; copy < pass->copies; copy++)
        lit = prRectUnion(lit, prMappingRect(pass->poses[copy], prRectGrow(source, 1, 1)));
    return lit;
}

static PrStatus addResampling(PrLowering *lowering, const Pass *pass, const PrOp **op, PrError *error) {
    size_t count = (size_t)pass->copies * PR_RESAMPLE_MATRIX_SIZE;
    float *table = prArenaNew(lowering->arena, float, count);
    if (!table)
        return prOutOfMemory(error);
    for (size_t i = 0; i < count; i++) /* the poses are symmetric, so each is the inverse of another */
        table[i] = (float)pass->poses[i / PR_RESAMPLE_MATRIX_SIZE].m[i % PR_RESAMPLE_MATRIX_SIZE];
    PrResampleParams mean = {pass->edge_clamp, pass->copies, 1};
    PrOp resample = {PR_OP_RESAMPLE,  {*op},          pass->window,
                     PR_PARAMS(mean), {table, count}, .variant = PR_SAMPLING_LINEAR};
    return prLowerOp(lowering, &resample, op, error);
}

/* The same, much faster, for poses that only move the picture a short way: each is four taps of a
 * convolution. */
static PrStatus addConvolution(PrLowering *lowering, const Pass *pass, PrGatherInput input, const PrOp **op,
                               PrError *error) {
    float *taps = prArenaNew(lowering->arena, float, (size_t)4 * COPY_LIMIT * PR_MATRIX_TAP_SIZE),
          *tap = taps;
    if (!taps)
        return prOutOfMemory(error);
    for (int i = 0; i < 4 * pass->copies; i++) {
        double x = pass->poses[i / 4].m[2], y = pass->poses[i / 4].m[5];
        tap[0] = (float)(floor(x) + (i & 1));
        tap[1] = (float)(floor(y) + (i >> 1 & 1));
        tap[2] = (float)((1 - fabs(tap[0] - x)) * (1 - fabs(tap[1] - y)));
        tap += tap[2] > 1e-9 ? PR_MATRIX_TAP_SIZE : 0;
    }
    PrConvolveParams mean = {(int)((tap - taps) / PR_MATRIX_TAP_SIZE), .gain = 1 / (float)pass->copies};
    PrOp convolution = {PR_OP_GATHER,
                        {*op},
                        pass->window,
                        PR_PARAMS(mean),
                        {taps, (size_t)(tap - taps)},
                        .gather = {PR_GATHER_CONVOLVE_BY_MATRIX, {input}, mean.tap_count}};
    return prLowerOp(lowering, &convolution, op, error);
}

static PrStatus addPass(PrLowering *lowering, const Pass *pass, bool linear, const PrOp **op,
                        PrError *error) {
    double x = fabs(pass->poses[0].m[2]) + 1, y = fabs(pass->poses[0].m[5]) + 1;
    if (!linear || fmax(x, y) > PR_GATHER_NEAR_LIMIT)
        return addResampling(lowering, pass, op, error);
    return addConvolution(lowering, pass, (PrGatherInput){pass->edge_clamp, (int)x, (int)y}, op, error);
}

static void warnOfMissingMode(PrLowering *lowering) {
    const PrParamValues *values = &lowering->node->values;
    const char *amount = prParamIsSet(values, "zoom") ? "zoom" : "spin";
    if (prParamIsSet(values, amount) && !prParamIsSet(values, "mode"))
        prLowerWarn(lowering, "`%s` does nothing without `mode: %s`", amount, amount);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    DirectionalBlur blur = *(const DirectionalBlur *)settings;
    warnOfMissingMode(lowering);
    if (isnan(blur.center[0])) {
        blur.center[0] = layer->display.x1 / 2.0;
        blur.center[1] = layer->display.y1 / 2.0;
    }
    double streak = longestStreak(&blur, layer->pixel_aspect, prLayerBounds(layer));
    if (!layer->op || streak < 1e-3)
        return PR_OK;
    if (streak > STREAK_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "the longest streak would be %.0f pixels, and the limit is %d", streak, STREAK_LIMIT);
    double wanted = fmax(streak * DENSITY, 3);
    int passes = (int)ceil(log(wanted) / log(COPY_LIMIT) - 1e-9),
        copies = (int)ceil(pow(wanted, 1.0 / passes) - 1e-9);
    /* Only the first pass holds the edge. The others read what it makes beyond the bounds. */
    PrRect bounds = prBlurEdgeClamp(layer, blur.edge == PR_BLUR_EDGE_HOLD);
    /* The seams between the copies would show along the long, straight streak of a single pixel. Running the
     * finest pass twice hides them. */
    int count = passes + (blur.mode == MODE_LINEAR && passes > 2);
    for (int i = 0; i < count; i++) {
        Pass pass = {.copies = copies, i ? PR_EVERYWHERE : bounds};
        double spacing = pow(copies, -PR_MIN(i + 1, passes));
        for (int copy = 0; copy < copies; copy++)
            pass.poses[copy] = poseAt(&blur, layer->pixel_aspect, (copy - (copies - 1) / 2.0) * spacing);
        pass.window =
            prRectIntersect(litBy(&pass, layer->op->window), i + 1 < count ? PR_EVERYWHERE : bounds);
        PR_TRY(addPass(lowering, &pass, blur.mode == MODE_LINEAR, &layer->op, error));
    }
    return PR_OK;
}

const PrNodeTypeEntry pr_node_directional_blur = {
    .name = "directional_blur",
    .group = "Filters",
    .help = "Streaks a picture as a pan, a zoom or a spin of the camera would.",
    .notes = "A streak is even, and reaches both ways from its pixel. Angles and arcs are as seen, whatever "
             "the pixel "
             "aspect. The data window and `edge` are as for `blur`.",
    .ports = {{"in", "The picture to streak."}},
    .params = params,
    .settings_size = sizeof(DirectionalBlur),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
