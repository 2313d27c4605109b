/* The bindings and parameters of to_texture.comp and from_texture.comp. */
#pragma once

#include "../shared.h"

#define PR_TEXELS_BUFFER 0
#define PR_TEXELS_SAMPLED 1
#define PR_TEXELS_STORED 2

PR_STRUCT(PrTexelParams) {
    uint32_t x, y, width, height; /* in the texture */
    uint32_t words;               /* of one pixel */
};
