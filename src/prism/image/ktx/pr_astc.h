/* Decodes ASTC through libastcenc, whose header is C++. */
#pragma once

#include "image/ktx/pr_ktx_container.h"

PR_BEGIN_DECLS

/* For one thread at a time. */
typedef struct PrAstcDecoder PrAstcDecoder;

PrStatus prAstcCreate(const PrKtxTexels *texels, PrAstcDecoder **decoder, PrError *error);
void prAstcDestroy(PrAstcDecoder *decoder);

/* Turns a row of `count` blocks into packed rows of RGBA, as many as a block is high. */
PrStatus prAstcDecode(PrAstcDecoder *decoder, const PrKtxTexels *texels, const uint8_t *blocks, size_t count,
                      float *rows, PrError *error);

PR_END_DECLS
