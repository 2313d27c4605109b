/* Counting the pixels that hold a NaN or an Inf. */
#pragma once

#include "base/pr_workers.h"
#include "image/pr_pixels.h"

uint64_t prCountNonFinite(const PrPixels *pixels, PrWorkers *workers);
