/* The inner loops between an OpenEXR file's bytes and RGBA pixels. Nothing needs to be aligned. */
#pragma once

#include <prism/pr_base.h>

/* Before ZIP and RLE, a chunk's even bytes are put before its odd ones, and each byte is replaced by its
 * difference from the one before. `size` is even. */
void prExrPredict(uint8_t *predicted, const uint8_t *raw, size_t size);
void prExrUnpredict(uint8_t *raw, const uint8_t *predicted, size_t size);

/* Between four rows of `count` samples, each of 2 or 4 bytes, and pixels. `pixels` is touched once, in
 * order. */
void prExrInterleave(uint8_t *pixels, const uint8_t *const rows[4], size_t count, size_t sample_size,
                     bool streams); /* past the cache */
void prExrDeinterleave(uint8_t *const rows[4], const uint8_t *pixels, size_t count, size_t sample_size);

/* Puts the first byte of each of `count` samples at `planes`, the second `plane_size` further on, and so on.
 */
void prExrSplitBytes(uint8_t *planes, size_t plane_size, const uint8_t *samples, size_t count,
                     size_t sample_size);
