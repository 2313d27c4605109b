/* The task that decodes OpenEXR's Huffman streams, for PIZ and DWA. The host reads the lengths of their
 * codes. */
#pragma once

#include "backends/gpu/codecs/pr_chunk_codec.h"
#include "image/exr/pr_exr_huffman.h"

typedef struct PrHuffmanWork {
    PrBufferRange streams; /* in the upload buffer; shaders/codecs/huffman.h has its layout */
    PrBufferRange values;  /* what comes out */
    uint32_t
        *symbols_at; /* the word of `streams` where each chunk's symbols start, and where the last ones end */
} PrHuffmanWork;

/* Adds the task, which gives each chunk its first verdict. False when memory runs out. */
bool prAddHuffmanDecoding(PrTaskList *list, const PrChunkWork *work, uint64_t value_bytes,
                          PrHuffmanWork *huffman);

/* For a decoder's `prepare`: describes an opened stream, which lies in the upload buffer, to the device. Its
 * `count` values go to byte `values_at`, a multiple of 4. False if the device cannot take it. */
bool prPrepareHuffman(const PrChunkWork *work, const PrHuffmanWork *huffman, size_t index,
                      const PrExrHuffman *opened, uint32_t values_at, uint32_t count, uint8_t *upload);
