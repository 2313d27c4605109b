/* A zlib encoder for grainy pixels, in which a search for repeats takes most of the time and finds nothing.
 * It codes runs and single bytes only, with one Huffman code for the low bytes of a chunk and one for the
 * high. */
#pragma once

#include <prism/pr_base.h>

/* Whether a predicted chunk has detail, and none that repeats. */
bool prExrIsGrainy(const uint8_t *predicted, size_t size);

/* `to` has room for `size` bytes. Gives the packed size, or 0 if it would come near that. */
size_t prExrDeflateGrain(const uint8_t *predicted, size_t size, uint8_t *to);
