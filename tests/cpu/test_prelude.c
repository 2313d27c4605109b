/* The prelude's functions against the C library's in float64, at the level that this file is built for. */
#include <float.h>

#include "backends/cpu/loops/pr_loops.h"

#include "cpu/scene.h"

enum { ROUNDS = 400000 / PR_LANES };

static const float specials[] = {0.0f,    -0.0f,    1.0f,     -1.0f,     0.5f, -0.5f,  2.0f,     -2.0f,
                                 3.0f,    -3.0f,    2.5f,     -2.5f,     1e9f, -1e9f,  16777215, -16777215,
                                 FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN,  FLT_MIN};

/* Results too small for a normal float may be flushed. */
static void assertUlps(float got, double wanted, double ulps, float x, float y) {
    bool same = isnan(wanted) ? isnan(got) : got == (float)wanted && !signbit(got) == !signbit(wanted);
    bool near = isfinite(wanted) && wanted != 0 && fabs(got - wanted) <= ldexp(ulps, ilogb(wanted) - 23);
    if (!same && !near && !(got == 0 && wanted != 0 && fabs(wanted) < FLT_MIN * 1.000001))
        fail_msg("for %.9g, %.9g: got %.9g, wanted %.9g", x, y, got, wanted);
}

static void checkPow(Real x, Real y) {
    Real got = pow(x, y);
    for (int lane = 0; lane < PR_LANES; lane++)
        assertUlps(got[lane], (pow)((double)x[lane], (double)y[lane]), 4, x[lane], y[lane]);
}

/* Exponents from those of a gamma to those that take a base near 1 to the ends of the range. */
TEST(powIsWithinFourUlps) {
    for (int round = 0; round < ROUNDS; round++) {
        Real x, y;
        for (int lane = 0; lane < PR_LANES; lane++) {
            double power = (drand48() * 2 - 1) * (round % 3 == 0 ? 126 : round % 3 == 1 ? 0.6 : 0.001);
            x[lane] = (float)(exp2)(power);
            y[lane] = (float)(round % 2 ? drand48() * 16 - 8 : (drand48() * 270 - 135) / power);
        }
        checkPow(x, y);
    }
}

TEST(powOfSpecialValuesIsAsInC) {
    for (size_t i = 0; i < PR_COUNT(specials); i++) {
        for (size_t j = 0; j < PR_COUNT(specials); j++) {
            Real x = real(0.3f), y = real(1.7f), alone = pow(x, y);
            x[1] = specials[i];
            y[1] = specials[j];
            checkPow(x, y);
            assert_true(pow(x, y)[0] == alone[0]);
        }
    }
}

static void checkOthers(Real x) {
    Real got[] = {exp(x), exp2(x), log(x), log2(x), sin(x), cos(x), sqrt(x), floor(x), atan2(x, -0.75f)};
    for (int lane = 0; lane < PR_LANES; lane++) {
        double v = x[lane];
        double wanted[] = {(exp)(v), (exp2)(v), (log)(v),   (log2)(v),        (sin)(v),
                           (cos)(v), (sqrt)(v), (floor)(v), (atan2)(v, -0.75)};
        for (size_t i = 0; i < PR_COUNT(got); i++)
            assertUlps(got[i][lane], wanted[i], i == 7 ? 0 : 4, x[lane], (float)i);
    }
}

TEST(otherFunctionsAreWithinFourUlps) {
    for (int round = 0; round < ROUNDS / 4; round++) {
        Real x;
        for (int lane = 0; lane < PR_LANES; lane++)
            x[lane] = (float)(round % 2 ? (exp2)(drand48() * 227 - 100) : drand48() * 280 - 140);
        checkOthers(x);
    }
    for (size_t i = 0; i < PR_COUNT(specials); i++)
        checkOthers(real(specials[i]));
}

TEST(minAndMaxPassOverNan) {
    assert_true(min(NAN, 2.0f)[0] == 2 && min(2.0f, NAN)[0] == 2 && min(3.0f, 2.0f)[0] == 2);
    assert_true(max(NAN, 2.0f)[0] == 2 && max(2.0f, NAN)[0] == 2 && max(3.0f, 2.0f)[0] == 3);
    assert_false(isFinite(NAN)[0] || isFinite(-INFINITY)[0] || !isFinite(FLT_MAX)[0]);
}

TEST(bitsWrap) {
    assert_int_equal(bits(-3.0f)[0], 0xfffffffd);
    assert_int_equal(bits(3221225472.0f)[0], 0xc0000000);
    assert_int_equal((bits(65537.0f) * 65537U >> 1)[0], 65536);
    assert_true(realOf(bits(-256.0f))[0] == 4294967040.0f);
}

TEST(tablesAreNeverReadOutOfRange) {
    const float values[] = {5, 6, 7};
    Real index = {2, -1, 3, NAN}, got = tableAt(((Table){values, 3}), index);
    assert_true(got[0] == 7 && got[1] == 5 && got[2] == 5 && got[3] == 5);
}

static __attribute__((noinline)) int runTests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powIsWithinFourUlps),
        cmocka_unit_test(powOfSpecialValuesIsAsInC),
        cmocka_unit_test(otherFunctionsAreWithinFourUlps),
        cmocka_unit_test(minAndMaxPassOverNan),
        cmocka_unit_test(bitsWrap),
        cmocka_unit_test(tablesAreNeverReadOutOfRange),
    };
    flushDenormals();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void) {
    return useLevel(PR_BY_LEVEL("avx512", "avx2", "sse2", "neon")) ? runTests() : 77;
}
