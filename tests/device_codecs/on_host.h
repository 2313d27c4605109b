/* Runs the code of the ZIP and Huffman shaders on the host, so that sanitizers and fuzzers can watch it. Each
 * buffer is allocated at the size that the back end gives it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the inflater accepts a stream that starts `misalignment` bytes into a word. If so, `split` gets its
 * `size` bytes, with the predictor undone. */
bool inflateOnHost(const uint8_t *stream, size_t stream_size, size_t misalignment, uint8_t *split,
                   size_t size);

/* Deflates `size` bytes into `stream`, which has room for as many. Gives the stream's size; it is complete
 * only if that is less than `size`. With `backwards` the threads of each phase run in the opposite order. */
size_t deflateOnHost(const uint8_t *bytes, size_t size, uint32_t channel, uint32_t line, bool backwards,
                     uint8_t *stream);

/* The same with the deflater for grain. It gives 0 for other bytes. */
size_t deflateGrainOnHost(const uint8_t *bytes, size_t size, bool backwards, uint8_t *stream);

/* Decodes a Huffman stream of PIZ or DWA into `count` values, at least one. Gives NULL, or else how the
 * shader disagrees with the host's decoder. */
const char *checkHuffmanOnHost(const uint8_t *bytes, size_t size, uint32_t count, bool *accepted);
