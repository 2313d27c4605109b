// Converts samples by their bits, as pr_samples.c does. A device's own conversions may round differently, and
// may change NaNs or flush small values.
#pragma once

// `value` shifted down by 1 to 31 bits, to the nearest and on a tie to the even.
uint roundedShift(uint value, uint shift) {
    uint kept = value >> shift, lost = value - (kept << shift), tie = 1u << (shift - 1);
    return kept + (lost + (kept & 1) > tie ? 1 : 0);
}

uint halfToFloat(uint sample) {
    uint magnitude = sample & 0x7fff;
    uint bits = (magnitude << 13) + (magnitude >= 0x7c00 ? 224u << 23 : 112u << 23);
    return (magnitude < 0x400 ? asuint(float(magnitude) / 16777216) : bits) | (sample & 0x8000) << 16;
}

// Finite values saturate at the largest half.
uint floatToHalf(uint sample) {
    uint sign = sample >> 16 & 0x8000, magnitude = sample & 0x7fffffff, exponent = magnitude >> 23;
    if (exponent == 255)
        return sign | (magnitude > 0x7f800000 ? 0x7e00 : 0x7c00);
    if (exponent < 113)
        return sign | roundedShift(magnitude & 0x7fffff | 0x800000, min(126 - exponent, 31));
    return sign | min(roundedShift(magnitude - (112u << 23), 13), 0x7bff);
}

// The nearest float to an integer, and the float that must be added to it to give the integer back.
uint2 uintToFloats(uint value) {
    if (value < 1u << 24)
        return uint2(asuint(float(value)), 0);
    uint shift = firstbithigh(value) - 23, top = roundedShift(value, shift);
    return uint2(asuint(float(top)) + (shift << 23), asuint(float(int(value - (top << shift)))));
}
