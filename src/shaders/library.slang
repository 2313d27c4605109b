// The per-pixel functions as a library, all with one signature.
//
// At run time the body of `steps` is replaced with calls of those that a pass needs, and the others are
// dropped: see backends/gpu/pr_link.c, which finds them by name. All but the pixels are constant arguments,
// so the driver folds them away.
#pragma once

#include "images.slang"
#include "pixel_functions.h"

struct Constants {
    int4 rows[PR_ROW_COUNT];
};

[[vk::binding(PR_BINDING_CONSTANTS)]] ConstantBuffer<Constants> constants;
[[vk::constant_id(PR_CONSTANT_STORE)]] const int output_store = PR_STORE_FLOAT;

Table tableOf(int record) {
    int4 row = constants.rows[record + PR_RECORD_TABLE];
    Table table = {uint(row.x), uint(row.y)};
    return table;
}

Params paramsOf<Params, let count : int>(int record) {
    int words[count];
    [ForceUnroll] for (int i = 0; i < count; i++)
        words[i] = constants.rows[record + PR_RECORD_PARAMS + i / 4][i % 4];
    return bit_cast<Params>(words);
}

#define PARAMS_OF(Params, record) paramsOf<Params, sizeof(Params) / 4>(record)

float4 readSlot<let slot : int>(int2 at) { return fetch<slot>(constants.rows[PR_ROW_INPUTS + slot], at); }

#define INPUTS INPUT(0) INPUT(1) INPUT(2) INPUT(3) INPUT(4) INPUT(5) INPUT(6) INPUT(7) INPUT(8) INPUT(9) INPUT(10) INPUT(11)
#define INPUT(slot) [noinline] float4 input_##slot(int2 at) { return readSlot<slot>(at); }
INPUTS
#undef INPUT

#define PR_FUNCTION(NAME, function, Params)                                                                  \
    [noinline] float4 step_##function(float4 first, float4 second, float4 third, int2 at, int record,        \
                                      int variant, int clipped) {                                            \
        if (clipped != 0 && !contains(constants.rows[record + PR_RECORD_WINDOW], at))                        \
            return 0;                                                                                        \
        return vectorOf(function(pixelOf(first, second, third, at, tableOf(record), variant),                \
                                 PARAMS_OF(Params, record)));                                                \
    }
PR_FUNCTIONS
#undef PR_FUNCTION

// As compiled, it only keeps the library alive.
[noinline] float4 steps(float4 head, int2 at) {
#define INPUT(slot) head += input_##slot(at);
    INPUTS
#define PR_FUNCTION(NAME, function, Params) head = step_##function(head, head, head, at, at.x, at.y, at.x);
    PR_FUNCTIONS
    return head;
}

float4 resultAt(float4 head, int2 at) { return rounded(steps(head, at), output_store); }
