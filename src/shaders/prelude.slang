// What shared.h asks of a prelude, in Slang.
#pragma once

#include "pass_layout.h"

#define PR_PIXEL_CODE
#define PR_INLINE

typealias Real = float;
typealias Mask = bool;
typealias Bits = uint;

[[vk::binding(PR_BINDING_TABLES)]] StructuredBuffer<float> tables;

struct Table {
    uint first, count;
};

// The index may come from a NaN, so it is kept in range.
Real tableAt(Table table, Real index) { return tables[table.first + min(uint(int(index)), table.count - 1)]; }
float numberAt(Table table, int index) { return tables[table.first + index]; }
int rowOf(Real y) { return int(floor(y)); }
int firstColumnOf(Real x) { return int(floor(x)); }

Real real(float x) { return x; }
Mask both(Mask m, Mask n) { return and(m, n); }
Mask either(Mask m, Mask n) { return or(m, n); }
bool anyPixel(Mask mask) { return mask; }
Bits bits(Real whole) { return whole < 0 ? uint(int(whole)) : uint(whole); }
Real realOf(Bits value) { return float(value); }

// What the built-in min and max give for a NaN is undefined. These give the other operand.
Real min(Real a, Real b) { return spirv_asm { result:$$float = OpExtInst glsl450 NMin $a $b }; }
Real max(Real a, Real b) { return spirv_asm { result:$$float = OpExtInst glsl450 NMax $a $b }; }

// By its bits: drivers may assume that floats are finite.
Mask isFinite(Real x) { return (asuint(x) & 0x7f800000) != 0x7f800000; }

typealias ThreeReals = float3;
ThreeReals threePows(Real a, Real b, Real c, Real a_power, Real b_power, Real c_power) {
    return pow(float3(a, b, c), float3(a_power, b_power, c_power));
}

#include "full_math.slang"
#include "shared.h"
