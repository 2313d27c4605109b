/* One operator of a formula, on up to four channels at once. */
#pragma once

#include "../shared.h"

/* The low bits of the variant. POSITION takes no operands, and gives x in red and y in green. */
#define PR_ARITHMETIC_POSITION 0
#define PR_ARITHMETIC_ABS 1
#define PR_ARITHMETIC_FLOOR 2
#define PR_ARITHMETIC_SQRT 3
#define PR_ARITHMETIC_EXP 4
#define PR_ARITHMETIC_LOG2 5
#define PR_ARITHMETIC_SIN 6
#define PR_ARITHMETIC_COS 7
#define PR_ARITHMETIC_ADD 8
#define PR_ARITHMETIC_SUBTRACT 9
#define PR_ARITHMETIC_MULTIPLY 10
#define PR_ARITHMETIC_DIVIDE 11
#define PR_ARITHMETIC_MOD 12
#define PR_ARITHMETIC_POW 13
#define PR_ARITHMETIC_LESS 14
#define PR_ARITHMETIC_LESS_OR_EQUAL 15
#define PR_ARITHMETIC_EQUAL 16
#define PR_ARITHMETIC_MIN 17
#define PR_ARITHMETIC_MAX 18
#define PR_ARITHMETIC_ATAN2 19
#define PR_ARITHMETIC_SELECT 20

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
/* A device's quotient may fall just short of a whole number. */
PR_INLINE Real wrapped(Real x, Real y) {
    Real rest = x - y * floor(x / y);
    return select(rest * y < 0.0f, rest + y, select(abs(rest) >= abs(y), rest - y, rest));
}

/* Vulkan leaves powers of zero and of negative numbers undefined, so they are worked out here. */
PR_INLINE Real anyPower(Real x, Real y) {
    Real size = pow(abs(x), y), halved = y * 0.5f;
    Real of_negative = select(floor(y) == y, select(floor(halved) == halved, size, 0.0f - size), sqrt(x));
    return select(y == 0.0f, real(1.0f), select(x < 0.0f, of_negative, size));
}

PR_INLINE Real truth(Mask mask) {
    return select(mask, real(1.0f), real(0.0f));
}

PR_INLINE Real operate(int variant, int channel, Real a, Real b, Real c) {
    if (((variant >> (PR_ARITHMETIC_CHANNELS_SHIFT + channel)) & 1) == 0)
        return a;
    switch (variant & ((1 << PR_ARITHMETIC_CHANNELS_SHIFT) - 1)) {
    case PR_ARITHMETIC_ABS: return abs(a);
    case PR_ARITHMETIC_FLOOR: return floor(a);
    case PR_ARITHMETIC_SQRT: return sqrt(a);
    case PR_ARITHMETIC_EXP: return exp(a);
    case PR_ARITHMETIC_LOG2: return log2(a);
    case PR_ARITHMETIC_SIN: return sin(a);
    case PR_ARITHMETIC_COS: return cos(a);
    case PR_ARITHMETIC_ADD: return a + b;
    case PR_ARITHMETIC_SUBTRACT: return a - b;
    case PR_ARITHMETIC_MULTIPLY: return a * b;
    case PR_ARITHMETIC_DIVIDE: return a / b;
    case PR_ARITHMETIC_MOD: return wrapped(a, b);
    case PR_ARITHMETIC_POW: return anyPower(a, b);
    case PR_ARITHMETIC_LESS: return truth(a < b);
    case PR_ARITHMETIC_LESS_OR_EQUAL: return truth(a <= b);
    case PR_ARITHMETIC_EQUAL: return truth(a == b);
    case PR_ARITHMETIC_MIN: return min(a, b);
    case PR_ARITHMETIC_MAX: return max(a, b);
    case PR_ARITHMETIC_ATAN2: return select(both(a == 0.0f, b == 0.0f), real(0.0f), atan2(a, b));
    default: return select(a == 0.0f, c, b);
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
#endif
