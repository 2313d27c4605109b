/* OpenEXR's run-length code for bytes, which the RLE compression uses, and DWA for alpha. */
#pragma once

#include "image/exr/pr_exr_scratch.h"

/* False unless the runs give exactly `size` bytes. */
bool prExrExpandRuns(PrExrBytes packed, uint8_t *to, size_t size);

/* Gives the packed size, or 0 if that would be more than `room`. */
size_t prExrPackRuns(PrExrBytes bytes, uint8_t *to, size_t room);
