/* Reads one mip level of a KTX file from front to back, so that no more of it than is wanted need be in
 * memory. */
#pragma once

#include "image/ktx/pr_ktx_container.h"

typedef struct PrKtxStream PrKtxStream;

/* The stream uses `ktx` and `file` until it is closed. Close accepts NULL. */
PrStatus prKtxStreamOpen(const PrKtx *ktx, const PrInputFile *file, uint32_t mip, PrKtxStream **stream,
                         PrError *error);
void prKtxStreamClose(PrKtxStream *stream);

/* Gives `count` rows of blocks, counted through all of the level's images: inflated, little-endian and
 * without padding, as Vulkan copies them. Orientation and swizzle are not applied. `first` may skip rows, but
 * never go back. */
PrStatus prKtxStreamRead(PrKtxStream *stream, size_t first, size_t count, void *into, PrError *error);

/* The same, for a stream that is read once. */
PrStatus prKtxReadRows(const PrKtx *ktx, const PrInputFile *file, uint32_t mip, size_t first, size_t count,
                       void *into, PrError *error);
