// What compute passes share: they work out the head at a pixel, and hand it to `finish`.
#pragma once

#include "library.slang"

[[vk::binding(PR_BINDING_OUTPUT)]] [format("unknown")] WTexture2D<float4> output;

[[vk::constant_id(PR_CONSTANT_VARIANT)]] const int head_variant = 0;

int4 outputRect() { return constants.rows[PR_ROW_OUTPUT]; }
int4 headWindow() { return constants.rows[PR_ROW_HEAD + PR_RECORD_WINDOW]; }

// Runs the pass's steps and stores the result. `at` is within the output.
void finish(float4 head, int2 at) { output.Store(uint2(at - outputRect().xy), resultAt(head, at)); }
