/* How many taps a resample takes. The GPU narrows its filters by the same function. */
#include "backends/cpu/loops/pr_footprint.h"

#include "cpu/scene.h"

enum { SIDE = 512 };

/* For each pixel of a square picture that is shrunk about its middle, turned, and held to its old size. */
static double meanTaps(int filter, float shrinking, float cosine, float sine) {
    PrResampleParams params = {{0, 0, SIDE, SIDE}, 1, 16};
    PrOp op = {PR_OP_RESAMPLE, PR_PARAMS(params), .variant = filter};
    const float middle = SIDE / 2.0f;
    double taps = 0;
    for (int32_t row = 0; row < SIDE; row++) {
        for (int32_t column = 0; column < SIDE; column += PR_LANES) {
            Real x = (laneCenters(column) - middle) * shrinking, y = real(((float)row - middle) * shrinking);
            Footprint u = footprintAt(&op, false, x * cosine - y * sine + middle, real(shrinking));
            Footprint v = footprintAt(&op, true, x * sine + y * cosine + middle, real(shrinking));
            for (int lane = 0; lane < PR_LANES; lane++)
                taps += u.count[lane] * v.count[lane];
        }
    }
    return taps / (SIDE * SIDE);
}

/* The picture, the strips beside it, those above and below, and the corners each take about as many taps as
 * the whole frame does when nothing shrinks. */
TEST(aHeldEdgeCostsNoMoreAsThePictureShrinks) {
    for (int filter = PR_SAMPLING_LINEAR; filter <= PR_SAMPLING_LANCZOS; filter++) {
        double unwidened = 4 * PR_SAMPLING_RADIUS(filter) * PR_SAMPLING_RADIUS(filter);
        for (int shrinking = 4; shrinking <= 16; shrinking += 6) {
            assert_true(meanTaps(filter, (float)shrinking, 0.8660254f, 0.5f) < 5 * unwidened);
            assert_true(meanTaps(filter, (float)shrinking, 1, 0) < 5 * unwidened);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(aHeldEdgeCostsNoMoreAsThePictureShrinks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
