/* Erodes and dilates in few passes.
 *
 * The extreme of extremes is the extreme of all that they cover. So each pass along an axis spaces its few
 * taps as far apart as the pass before it reached, and their number grows with the logarithm of the radius.
 */
#include "nodes/matte/pr_extreme.h"

#include <math.h>

#include "shaders/ops/extreme.h"

/* The fewest taps on each side that cover the radius in the fewest passes. */
static int32_t reachFor(int32_t radius) {
    double width = 2.0 * radius + 1;
    double passes = fmax(1, ceil(log(width) / log(2 * PR_EXTREME_REACH_LIMIT + 1) - 1e-9));
    return (int32_t)ceil((pow(width, 1 / passes) - 1) / 2 - 1e-9);
}

PrStatus prLowerExtreme(PrLowering *lowering, const PrOp **op, PrRect edge_clamp, bool vertical,
                        double radius, PrError *error) {
    PrRect data = prOpWindow(*op);
    int32_t whole = (int32_t)fabs(radius), covered = 0, most = reachFor(whole);
    for (bool last = radius == 0; !last;) {
        PrExtremeParams pass = {edge_clamp, .stride = 2 * covered + 1};
        pass.limit = PR_MIN(whole - covered, most * pass.stride);
        pass.reach = (pass.limit + pass.stride - 1) / pass.stride;
        covered += pass.limit;
        last = covered == whole;
        pass.fraction = last ? (float)(fabs(radius) - whole) : 0;
        int32_t growth = !last ? covered : radius > 0 ? (int32_t)ceil(radius) : 0;
        PrOp extreme = {
            PR_OP_EXTREME,
            {*op},
            prRectIntersect(prRectGrow(data, vertical ? 0 : growth, vertical ? growth : 0), edge_clamp),
            PR_PARAMS(pass),
            .variant = (radius > 0 ? PR_EXTREME_GREATEST : 0) | (vertical ? PR_EXTREME_VERTICAL : 0)};
        PR_TRY(prLowerOp(lowering, &extreme, op, error));
    }
    return PR_OK;
}
