/* One operator of a formula, on up to four channels at once. */
#pragma once

#include "../shared.h"

/* The low bits of the variant. POSITION takes no operands, and gives x in red and y in green. */
#define PR_ARITHMETIC_POSITION 0
#define PR_ARITHMETIC_ABS 1
#define PR_ARITHMETIC_FLOOR 2
#define PR_ARITHMETIC_SQRT 3
#define PR_ARITHMETIC_ADD 4
#define PR_ARITHMETIC_SUBTRACT 5
#define PR_ARITHMETIC_MULTIPLY 6
#define PR_ARITHMETIC_DIVIDE 7
#define PR_ARITHMETIC_LESS 8
#define PR_ARITHMETIC_LESS_OR_EQUAL 9
#define PR_ARITHMETIC_EQUAL 10
#define PR_ARITHMETIC_MIN 11
#define PR_ARITHMETIC_MAX 12
#define PR_ARITHMETIC_SELECT 13

/* The operators from here on have much more code. They are a function of their own, so that a driver need
 * not sift it out of every sum and product. */
#define PR_ARITHMETIC_FIRST_LONG 14
#define PR_ARITHMETIC_EXP 14
#define PR_ARITHMETIC_LOG2 15
#define PR_ARITHMETIC_SIN 16
#define PR_ARITHMETIC_COS 17
#define PR_ARITHMETIC_MOD 18
#define PR_ARITHMETIC_POW 19
#define PR_ARITHMETIC_ATAN2 20
#define PR_ARITHMETIC_HYPOT 21

/* The variant also has a bit for each channel that is worked out, and four bits for each operand: 0 to 3 to
 * use that channel of the input throughout, or one of these. */
#define PR_ARITHMETIC_CHANNELS_SHIFT 8
#define PR_ARITHMETIC_OPERANDS_SHIFT 12
#define PR_OPERAND_WHOLE 4
#define PR_OPERAND_CONSTANT 5

PR_STRUCT(PrArithmeticParams) {
    PrColor first, second, third; /* constant operands */
};

#ifdef PR_PIXEL_CODE
/* The remainder with the divisor's sign. One that would round up to the divisor is 0. */
PR_INLINE Real wrapped(Real x, Real y) {
    Mask defined = both(both(isFinite(x), isFinite(y)), abs(y) >= 0x1p-126f);
    Real size = select(defined, abs(y), real(1.0f));
    Real rest = fullRemainder(select(defined, abs(x), real(0.0f)), size);
    rest = select(hasSign(x) != hasSign(y), fullDifference(size, rest), rest);
    rest = select(both(rest > 0.0f, rest < size), select(hasSign(y), -rest, rest), real(0.0f));
    return select(defined, rest, real(NOT_A_NUMBER));
}

PR_INLINE Real anyPower(Real x, Real y) {
    Real size = fullPow(abs(x), y), halved = y * 0.5f;
    Real of_whole = select(both(hasSign(x), floor(halved) != halved), -size, size);
    Real of_fraction = select(both(isFinite(x), x < 0.0f), real(NOT_A_NUMBER), size);
    return select(both(isNumber(y), floor(y) == y), of_whole, of_fraction);
}

/* Operands whose squares a float cannot hold are scaled first. */
PR_INLINE Real anyLength(Real a, Real b) {
    Real most = max(abs(a), abs(b));
    Real scale = select(most > 0x1p50f, real(0x1p-80f), select(most < 0x1p-50f, real(0x1p80f), real(1.0f)));
    Real x = fullProduct(a, scale), y = fullProduct(b, scale);
    Real length = fullQuotient(fullSqrt(fullSum(x * x, y * y)), scale);
    return select(both(isNumber(most), most > 0x1.fffffep127f), real(INFINITE), length);
}

/* No comparison with a NaN holds, whatever a driver assumes. */
PR_INLINE Mask holds(Mask comparison, Real a, Real b) {
    return both(comparison, both(isNumber(a), isNumber(b)));
}

PR_INLINE Real truth(Mask mask) {
    return select(mask, real(1.0f), real(0.0f));
}

PR_INLINE int operatorOf(int variant) {
    return variant & ((1 << PR_ARITHMETIC_CHANNELS_SHIFT) - 1);
}

PR_INLINE bool worksOut(int variant, int channel) {
    return ((variant >> (PR_ARITHMETIC_CHANNELS_SHIFT + channel)) & 1) != 0;
}

PR_INLINE Real operate(int variant, int channel, Real a, Real b, Real c) {
    if (!worksOut(variant, channel))
        return a;
    switch (operatorOf(variant)) {
    case PR_ARITHMETIC_ABS: return abs(a);
    case PR_ARITHMETIC_FLOOR: return floor(a);
    case PR_ARITHMETIC_SQRT: return fullSqrt(a);
    case PR_ARITHMETIC_ADD: return fullSum(a, b);
    case PR_ARITHMETIC_SUBTRACT: return fullDifference(a, b);
    case PR_ARITHMETIC_MULTIPLY: return fullProduct(a, b);
    case PR_ARITHMETIC_DIVIDE: return fullQuotient(a, b);
    case PR_ARITHMETIC_LESS: return truth(holds(a < b, a, b));
    case PR_ARITHMETIC_LESS_OR_EQUAL: return truth(holds(a <= b, a, b));
    case PR_ARITHMETIC_EQUAL: return truth(holds(a == b, a, b));
    case PR_ARITHMETIC_MIN: return select(isNumber(b), select(holds(a < b, a, b), a, b), a);
    case PR_ARITHMETIC_MAX: return select(isNumber(b), select(holds(a > b, a, b), a, b), a);
    default: return select(isZero(a), c, b);
    }
}

PR_INLINE Real operateAtLength(int variant, int channel, Real a, Real b) {
    if (!worksOut(variant, channel))
        return a;
    switch (operatorOf(variant)) {
    case PR_ARITHMETIC_EXP: return fullExp(a);
    case PR_ARITHMETIC_LOG2: return fullLog2(a);
    case PR_ARITHMETIC_MOD: return wrapped(a, b);
    case PR_ARITHMETIC_POW: return anyPower(a, b);
    case PR_ARITHMETIC_ATAN2: return select(both(isZero(a), isZero(b)), real(0.0f), fullAtan2(a, b));
    case PR_ARITHMETIC_HYPOT: return anyLength(a, b);
    default: return fullSine(a, operatorOf(variant) == PR_ARITHMETIC_COS);
    }
}

PR_INLINE Rgba operandOf(int variant, int index, Rgba input, PrColor values) {
    int form = (variant >> (PR_ARITHMETIC_OPERANDS_SHIFT + 4 * index)) & 15;
    if (form == PR_OPERAND_WHOLE)
        return input;
    if (form == PR_OPERAND_CONSTANT)
        return rgba(real(values.r), real(values.g), real(values.b), real(values.a));
    Real one = channelOf(input, form);
    return rgba(one, one, one, one);
}

PR_INLINE Rgba arithmetic(Pixel pixel, PrArithmeticParams p) {
    int variant = pixel.variant;
    if (variant == PR_ARITHMETIC_POSITION)
        return rgba(pixel.x, pixel.y, pixel.x, pixel.y);
    Rgba a = operandOf(variant, 0, pixel.first, p.first), b = operandOf(variant, 1, pixel.second, p.second);
    Rgba c = operandOf(variant, 2, pixel.third, p.third);
    return rgba(operate(variant, 0, a.r, b.r, c.r), operate(variant, 1, a.g, b.g, c.g),
                operate(variant, 2, a.b, b.b, c.b), operate(variant, 3, a.a, b.a, c.a));
}

PR_INLINE Rgba longArithmetic(Pixel pixel, PrArithmeticParams p) {
    int variant = pixel.variant;
    Rgba a = operandOf(variant, 0, pixel.first, p.first), b = operandOf(variant, 1, pixel.second, p.second);
    return rgba(operateAtLength(variant, 0, a.r, b.r), operateAtLength(variant, 1, a.g, b.g),
                operateAtLength(variant, 2, a.b, b.b), operateAtLength(variant, 3, a.a, b.a));
}
#endif
