// Functions that give what C's do for every operand, for formulas that users write.
//
// Vulkan leaves its own undefined outside their usual range, and lets a driver assume that floats are finite.
// So each special case is found by an operand's bits. The CPU back end has the same names in its prelude.
#pragma once

static const float NOT_A_NUMBER = asfloat(0x7fc00000), INFINITE = asfloat(0x7f800000);
static const float HALF_TURN = 3.14159265;

uint sizeBits(float x) { return asuint(x) & 0x7fffffff; }
bool isNumber(float x) { return sizeBits(x) <= 0x7f800000; }
bool hasSign(float x) { return int(asuint(x)) < 0; }
bool isZero(float x) { return sizeBits(x) < 0x00800000; } // or denormal, which devices may flush
float withSignOf(float size, float x) { return asfloat(asuint(size) | (asuint(x) & 0x80000000)); }

// A driver may not fuse these with their neighbours, or reorder them.
#define STRICT(name, Op)                                                                                     \
    float name(float a, float b) {                                                                           \
        return spirv_asm {                                                                                   \
            %made:$$float = Op $a $b;                                                                        \
            OpDecorate %made NoContraction;                                                                  \
            result:$$float = OpCopyObject %made                                                              \
        };                                                                                                   \
    }
STRICT(strictSum, OpFAdd)
STRICT(strictProduct, OpFMul)
STRICT(strictQuotient, OpFDiv)
#undef STRICT

// It may still turn x - x and 0 * x into 0, so the results that are NaN are spelled out.
float unlessUndefined(float result, float a, float b, bool undefined) {
    return select(or(undefined, !and(isNumber(a), isNumber(b))), NOT_A_NUMBER, result);
}

float fullSum(float a, float b) {
    return unlessUndefined(strictSum(a, b), a, b, and(!isFinite(a), (asuint(a) ^ asuint(b)) == 0x80000000));
}

float fullDifference(float a, float b) { return fullSum(a, asfloat(asuint(b) ^ 0x80000000)); }

float fullProduct(float a, float b) {
    return unlessUndefined(strictProduct(a, b), a, b, and(or(isZero(a), isZero(b)), !and(isFinite(a), isFinite(b))));
}

// Devices multiply by a reciprocal, and that of the largest floats is denormal.
float fullQuotient(float a, float b) {
    float scale = select(sizeBits(b) > asuint(1e37), 0.0625, 1.0);
    return unlessUndefined(strictQuotient(strictProduct(a, scale), strictProduct(b, scale)), a, b,
                           or(and(isZero(a), isZero(b)), !or(isFinite(a), isFinite(b))));
}

float fullSqrt(float x) {
    return select(isZero(x), withSignOf(0, x), select(hasSign(x), NOT_A_NUMBER, select(isFinite(x), sqrt(x), x)));
}

float fullExp2(float x) {
    return select(isNumber(x), select(x >= 128, INFINITE, select(x < -126, 0, exp2(x))), x);
}

float fullExp(float x) { return fullExp2(x * 1.44269504); }

// Near 1 a device's logarithm has few correct digits, so there it is the series of 2 atanh(s).
float fullLog2(float x) {
    float s = (x - 1) / (x + 1), q = s * s;
    float series = s * 2.88539008 * (1 + q * (1.0 / 3 + q * (1.0 / 5 + q * (1.0 / 7 + q / 9))));
    float usual = select(abs(x - 1) < 0.3, series, log2(x));
    return select(isZero(x), -INFINITE, select(hasSign(x), NOT_A_NUMBER, select(isFinite(x), usual, x)));
}

// For an x without a sign.
float fullPow(float x, float y) {
    return select(or(isZero(y), asuint(x) == asuint(1.0)), 1, fullExp2(fullProduct(y, fullLog2(x))));
}

// The 24 bits of a float as a whole number, and the power of two that it is multiplied by.
uint significandOf(float x) { return (asuint(x) & 0x7fffff) | 0x800000; }
int exponentOf(float x) { return int(sizeBits(x) >> 23) - 150; }

// The exact remainder, for finite operands without signs and a y that is not zero. This is long division, eight
// bits at a time.
float fullRemainder(float x, float y) {
    if (sizeBits(x) < sizeBits(y))
        return x;
    uint divisor = significandOf(y), rest = significandOf(x) % divisor;
    for (int left = exponentOf(x) - exponentOf(y); left > 0; left -= 8)
        rest = (rest << select(left < 8, left, 8)) % divisor;
    return strictProduct(strictProduct(float(rest), 1.0 / 0x800000), asfloat(asuint(y) & 0x7f800000));
}

uint highProduct(uint a, uint b) {
    uint middle = (a >> 16) * (b & 0xffff) + ((a & 0xffff) * (b & 0xffff) >> 16);
    return (a >> 16) * (b >> 16) + (middle >> 16) + (((a & 0xffff) * (b >> 16) + (middle & 0xffff)) >> 16);
}

// The bits of 1 / (2 pi), after a word of zeros.
static const uint TURNS_PER_RADIAN[] = {0, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea};

uint turnBitsFrom(int bit) {
    return (TURNS_PER_RADIAN[bit >> 5] << (bit & 31)) | (TURNS_PER_RADIAN[(bit >> 5) + 1] >> 1 >> (31 - (bit & 31)));
}

// Splits a finite angle of at least 0.5 into quarter turns and a rest of at most an eighth, by Payne and Hanek's
// method: it is multiplied by just those bits of 1 / (2 pi) that give the first 64 bits of a fraction of a turn.
float reducedAngle(float angle, out uint quarters) {
    uint significand = significandOf(angle);
    int first = exponentOf(angle) + 32;
    uint middle = turnBitsFrom(first + 32), carried = highProduct(significand, turnBitsFrom(first + 64));
    uint low = significand * middle + carried;
    uint high = significand * turnBitsFrom(first) + highProduct(significand, middle) + uint(low < carried);
    quarters = (high + (1u << 29)) >> 30;
    float unit = 1.0 / 4294967296.0;
    return strictSum(float(int(high - (quarters << 30))), float(low) * unit) * (2 * HALF_TURN * unit);
}

float fullSine(float x, bool cosine) {
    uint quarters = 0;
    float r = abs(x);
    if (isFinite(x) && r > HALF_TURN / 4)
        r = reducedAngle(r, quarters);
    quarters += select(cosine, 1u, select(hasSign(x), 2u, 0u));
    float q = r * r;
    float value = select((quarters & 1) != 0, 1 + q * (-1.0 / 2 + q * (1.0 / 24 + q * (-1.0 / 720 + q / 40320))),
                         r + r * q * (-1.0 / 6 + q * (1.0 / 120 + q * (-1.0 / 5040 + q / 362880))));
    return select(isFinite(x), asfloat(asuint(value) ^ ((quarters & 2) << 30)), NOT_A_NUMBER);
}

// For operands that are not both zero.
float fullAtan2(float y, float x) {
    bool steep = sizeBits(y) > sizeBits(x);
    float lesser = abs(select(steep, x, y)), greater = abs(select(steep, y, x));
    float angle = atan(select(isFinite(lesser), select(isFinite(greater), fullQuotient(lesser, greater), 0), 1));
    angle = select(steep, HALF_TURN / 2 - angle, angle);
    angle = select(hasSign(x), HALF_TURN - angle, angle);
    return select(and(isNumber(x), isNumber(y)), withSignOf(angle, y), NOT_A_NUMBER);
}
