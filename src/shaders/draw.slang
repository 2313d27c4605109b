// What the nodes' own fragment shaders share.
#pragma once

#include "images.slang"
#include "push_constants.h"

int2 pixelAt(PrDraw draw, float4 position) { return cornersOf(draw.target).xy + int2(position.xy); }

float4 firstInput(PrDraw draw, int2 at) { return fetch<PR_SLOT_HEAD>(cornersOf(draw.first), at); }

Pixel inputsAt(PrDraw draw, int2 at) {
    Table none = {0, 0};
    float4 second = fetch<PR_SLOT_HEAD + 1>(cornersOf(draw.second), at);
    return pixelOf(firstInput(draw, at), second, 0, at, none, draw.variant);
}
