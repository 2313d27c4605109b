/* A zlib decoder for grainy pixels, whose streams are mostly literals. */
#pragma once

#include "image/exr/pr_exr_scratch.h"

/* True if the stream gave exactly `size` bytes with the right checksum. Otherwise it is short, unusual or
 * damaged, and left to a general decoder. Both buffers have PR_EXR_SLACK. Uses `scratch->tables`. */
bool prExrInflateGrain(PrExrBytes packed, uint8_t *to, size_t size, PrExrScratch *scratch);
