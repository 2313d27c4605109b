/* Writes a chunk in the DWAA or DWAB compression. */
#pragma once

#include "image/exr/pr_exr_dwa.h"

/* `packed_size` holds the raw size on the way in, and is 0 afterwards if the chunk would not shrink. */
PrStatus prExrDwaCompress(const PrExrDwaPlan *plan, PrRect rect, float level, const uint8_t *raw,
                          uint8_t *packed, size_t *packed_size, PrExrScratch *scratch, PrError *error);
