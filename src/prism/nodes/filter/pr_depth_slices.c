/* Cuts a picture into slices by the size of its circles, blurs each at a size where they are a few pixels
 * wide, and stacks them from back to front. The cuts lie at fixed radii, so nothing jumps when the focus is
 * pulled. */
#include "nodes/filter/pr_depth_slices.h"

#include <math.h>
#include <stdlib.h>

#include "nodes/geometry/pr_mapping.h"
#include "nodes/geometry/pr_shrink.h"
#include "shaders/gather/depth_slices.h"

/* Beyond every circle. */
static const float NO_CUT = 1e9f;

/* Slices are numbered from the one in focus, and are negative in front of it. */
typedef struct Slice {
    const PrDepthOfField *field;
    int number;
    PrSliceParams cuts;
    int32_t factor[2];
    PrRect window; /* at its own size; the edge is held */
    int32_t reach;
    PrSliceBlurParams blur;
    PrTable taps;
    const PrOp *inputs[PR_OP_INPUTS]; /* of its blur */
} Slice;

/* The largest circle in a slice that is blurred 2^level times smaller. The larger sizes have the most pixels,
 * and so get the fewest taps. */
static double largestAt(int level) {
    return level == 0 ? 4 : level == 1 ? 24 : ldexp(16, level);
}

/* Over so many pixels below its largest circle, a slice fades into the next. */
static double fadeAt(int level) {
    return level == 0 ? 1 : largestAt(level) / 8;
}

static int levelFor(double radius) {
    int level = 0;
    while (radius > largestAt(level) - fadeAt(level))
        level++;
    return level;
}

/* A pixel that spans more is shrunk less. */
static int32_t factorAt(const PrAperture *aperture, int level, int axis) {
    return 1 << PR_MAX(level - ilogb(aperture->stretch[axis]), 0);
}

int32_t prDepthOfFieldReach(const PrAperture *aperture, double radius, int axis) {
    int32_t factor = factorAt(aperture, levelFor(radius), axis);
    return (int32_t)ceil(radius / aperture->stretch[axis] - 0.5) + 2 * (factor - 1);
}

/* The slice's cuts, as if there were more slices on both sides. */
static PrSliceParams cutsOf(int number) {
    int level = abs(number), inner = PR_MAX(level - 1, 0);
    float outer_fade = (float)fadeAt(level), outer = (float)largestAt(level) - outer_fade;
    float inner_fade = (float)fadeAt(inner), scale = ldexpf(1, -level);
    float within = level ? (float)largestAt(inner) : -outer;
    return number < 0 ? (PrSliceParams){-outer, outer_fade, -within, inner_fade, scale}
                      : (PrSliceParams){within, inner_fade, outer, outer_fade, scale};
}

/* The radius of the aperture whose rim passes through a point; y points up. */
static double apertureDistance(const PrAperture *aperture, double x, double y) {
    if (aperture->blades < 3)
        return hypot(x, y);
    double sector = 2 * M_PI / aperture->blades, from_corner = atan2(y, x) - M_PI / 2 - aperture->rotation;
    return hypot(x, y) * cos(remainder(from_corner + sector / 2, sector)) / cos(sector / 2);
}

static int byDistance(const void *a, const void *b) {
    const float *one = a, *other = b;
    for (int i = PR_TAP_DISTANCE; i >= 0; i--)
        if (one[i] != other[i])
            return one[i] < other[i] ? -1 : 1;
    return 0;
}

static PrStatus listTaps(PrLowering *lowering, Slice *slice, double radius, PrError *error) {
    const PrAperture *aperture = &slice->field->aperture;
    double x_step = aperture->stretch[0] * slice->factor[0] * slice->cuts.scale;
    double y_step = aperture->stretch[1] * slice->factor[1] * slice->cuts.scale;
    double side = slice->number < 0 ? 1 : -1; /* in front of the focus, a lens turns the shape upside down */
    int32_t reach = slice->reach = (int32_t)ceil(radius - 0.5);
    size_t across = 2 * (size_t)reach + 1;
    float *taps = prArenaNew(lowering->arena, float, across *across *PR_TAP_SIZE), *tap = taps;
    if (!taps)
        return prOutOfMemory(error);
    for (int32_t y = -reach; y <= reach; y++) {
        for (int32_t x = -reach; x <= reach; x++) {
            tap[PR_TAP_X] = (float)x;
            tap[PR_TAP_Y] = (float)y;
            tap[PR_TAP_DISTANCE] = (float)apertureDistance(aperture, side * x * x_step, -side * y * y_step);
            tap[PR_TAP_NEARNESS] = (float)pow(pow(x * x_step, 2) + pow(y * y_step, 2) + 0.01, -2);
            tap += tap[PR_TAP_DISTANCE] < radius + 0.5 ? PR_TAP_SIZE : 0;
        }
    }
    slice->taps = (PrTable){taps, (size_t)(tap - taps)};
    qsort(taps, slice->taps.count / PR_TAP_SIZE, PR_TAP_SIZE * sizeof *taps, byDistance);
    double area = aperture->blades < 3 ? M_PI : aperture->blades / 2.0 * sin(2 * M_PI / aperture->blades);
    slice->blur =
        (PrSliceBlurParams){(int)(slice->taps.count / PR_TAP_SIZE), (float)(area / (x_step * y_step)),
                            slice->number ? 1 : 0, reach / PR_SLICE_BLOCK + 1};
    return PR_OK;
}

static PrStatus addPart(PrLowering *lowering, const Slice *slice, const PrOp *picture, int variant,
                        const PrOp **part, PrError *error) {
    const PrOp *circles = slice->field->circles;
    PrOp op = {PR_OP_PIXEL,
               {picture, circles},
               circles->window,
               PR_PARAMS(slice->cuts),
               .function = PR_FUNCTION_SLICE_PART,
               .variant = variant};
    return prLowerOp(lowering, &op, part, error);
}

/* Also sets the slice's window, which is the same for all its parts. */
static PrStatus addShrunkPart(PrLowering *lowering, Slice *slice, const PrOp *picture, int variant,
                              const PrOp **part, PrError *error) {
    slice->window = slice->field->circles->window;
    PR_TRY(addPart(lowering, slice, picture, variant, part, error));
    return prLowerShrink(lowering, part, &slice->window, slice->factor, error);
}

static PrStatus addMap(PrLowering *lowering, Slice *slice, const PrOp *picture, PrError *error) {
    const PrOp *parts, *blocks;
    PR_TRY(addShrunkPart(lowering, slice, picture, PR_SLICE_MAP, &parts, error));
    PrRect grid =
        prMappingRect(prMappingAligned(1.0 / PR_SLICE_BLOCK, 1.0 / PR_SLICE_BLOCK, 0, 0), slice->window);
    int32_t around = slice->blur.block_reach;
    PrOp widest = {PR_OP_GATHER,
                   {parts},
                   grid,
                   PR_PARAMS(slice->blur),
                   .gather = {PR_GATHER_SLICE_BLOCKS,
                              {{slice->window, .shift = PR_SLICE_BLOCK_SHIFT, .far = true}},
                              PR_SLICE_BLOCK * PR_SLICE_BLOCK}};
    PR_TRY(prLowerOp(lowering, &widest, &blocks, error));
    PrOp reach = {
        PR_OP_GATHER,
        {blocks},
        grid,
        PR_PARAMS(slice->blur),
        .gather = {PR_GATHER_SLICE_REACH, {{grid, around, around}}, (2 * around + 1) * (2 * around + 1)}};
    PR_TRY(prLowerOp(lowering, &reach, &blocks, error));
    PrOp map = {PR_OP_GATHER,
                {parts, blocks},
                slice->window,
                PR_PARAMS(slice->blur),
                .gather = {PR_GATHER_SLICE_MAP, {[1] = {.shift = -PR_SLICE_BLOCK_SHIFT, .far = true}}}};
    return prLowerOp(lowering, &map, &slice->inputs[1], error);
}

/* One result of the slice's blur, at full size. Those that add up to an alpha of 1 are `precise`, or it would
 * be off by their rounding. */
static PrStatus addBlur(PrLowering *lowering, const Slice *slice, PrGatherFunction function, bool precise,
                        const PrOp **blurred, PrError *error) {
    PrGatherInput around = {slice->window, slice->reach, slice->reach};
    bool reads_members = function == PR_GATHER_SLICE_COLOR || function == PR_GATHER_SLICE_OVER_GUESS;
    bool reads_behind = function == PR_GATHER_SLICE_GUESS || function == PR_GATHER_SLICE_OVER_GUESS;
    PrOp op = {
        PR_OP_GATHER,
        {reads_members ? slice->inputs[0] : NULL, slice->inputs[1], reads_behind ? slice->inputs[2] : NULL},
        slice->window,
        PR_PARAMS(slice->blur),
        slice->taps,
        .gather = {function, {around, around, around}, 2 * slice->blur.tap_count},
        .precise = precise};
    PR_TRY(prLowerOp(lowering, &op, blurred, error));
    return prLowerEnlarge(lowering, blurred, slice->field->circles->window, slice->factor, error);
}

/* Where the slice has hidden what lies behind it and now lets it show, a guess stands in for it. */
static PrStatus stackShrunk(PrLowering *lowering, const Slice *slice, const PrOp **stack, PrError *error) {
    PrRect window = slice->field->circles->window;
    PrMixParams by_mask = {.scale = 1};
    PrOp seen = {PR_OP_PIXEL, {*stack}, window, .function = PR_FUNCTION_BLEND, .variant = PR_BLEND_IN};
    PrOp behind = {PR_OP_PIXEL, {NULL}, window, PR_PARAMS(by_mask), .function = PR_FUNCTION_MIX};
    PrOp sum = {PR_OP_PIXEL,
                {NULL},
                window,
                .function = PR_FUNCTION_BLEND,
                .variant = PR_BLEND_ADD,
                .precise = (*stack)->precise,
                .coarse = true};
    PR_TRY(addBlur(lowering, slice, PR_GATHER_SLICE_OPENING, true, &seen.inputs[1], error));
    PR_TRY(addBlur(lowering, slice, PR_GATHER_SLICE_GUESS, true, &behind.inputs[0], error));
    PR_TRY(addBlur(lowering, slice, PR_GATHER_SLICE_COLOR, true, &sum.inputs[0], error));
    PR_TRY(prLowerOp(lowering, &seen, &behind.inputs[1], error));
    PR_TRY(addPart(lowering, slice, NULL, PR_SLICE_OPEN, &behind.inputs[2], error));
    PR_TRY(prLowerOp(lowering, &behind, &sum.inputs[1], error));
    return prLowerOp(lowering, &sum, stack, error);
}

/* Puts a slice of `picture` in front of `stack`, which is NULL for the hindmost. */
static PrStatus stackSlice(PrLowering *lowering, Slice *slice, const PrOp *picture, const PrOp **stack,
                           PrError *error) {
    PR_TRY(addShrunkPart(lowering, slice, picture, PR_SLICE_MEMBERS, &slice->inputs[0], error));
    PR_TRY(addMap(lowering, slice, picture, error));
    if (!*stack)
        return addBlur(lowering, slice, PR_GATHER_SLICE_COLOR, false, stack, error);
    PR_TRY(addShrunkPart(lowering, slice, *stack, PR_SLICE_BEHIND, &slice->inputs[2], error));
    return slice->number ? stackShrunk(lowering, slice, stack, error)
                         : addBlur(lowering, slice, PR_GATHER_SLICE_OVER_GUESS, false, stack, error);
}

PrStatus prLowerDepthOfField(PrLowering *lowering, const PrDepthOfField *field, const PrOp **op,
                             PrError *error) {
    const PrOp *picture = *op;
    int nearest = -levelFor(field->near_radius), farthest = levelFor(field->far_radius);
    *op = NULL;
    for (int number = farthest; number >= nearest; number--) {
        int level = abs(number);
        Slice slice = {field,
                       number,
                       cutsOf(number),
                       {factorAt(&field->aperture, level, 0), factorAt(&field->aperture, level, 1)}};
        slice.cuts.front = number == nearest ? -NO_CUT : slice.cuts.front;
        slice.cuts.back = number == farthest ? NO_CUT : slice.cuts.back;
        double radius = fmax(number <= 0 ? field->near_radius : 0, number >= 0 ? field->far_radius : 0);
        PR_TRY(
            listTaps(lowering, &slice, fmax(fmin(radius, largestAt(level)) * slice.cuts.scale, 0.5), error));
        PR_TRY(stackSlice(lowering, &slice, picture, op, error));
    }
    return PR_OK;
}
