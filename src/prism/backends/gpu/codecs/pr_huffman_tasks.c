/* The task that decodes OpenEXR's Huffman streams, and the host's share of it. */
#include "backends/gpu/codecs/pr_huffman_tasks.h"

#include <string.h>

#include "shaders/codecs/huffman.h"

_Static_assert(sizeof(PrHuffmanStream) == PR_HUFFMAN_HEAD_WORDS * sizeof(uint32_t),
               "shaders read it by words");

bool prAddHuffmanDecoding(PrTaskList *list, const PrChunkWork *work, uint64_t value_bytes,
                          PrHuffmanWork *huffman) {
    if (!(huffman->symbols_at = prTasksNew(list, uint32_t, work->count + 1)))
        return false;
    uint64_t words = work->count * PR_HUFFMAN_STREAM_WORDS;
    for (size_t i = 0; i < work->count; i++) {
        /* A symbol takes six bits of the chunk for its length, and half a word here. */
        huffman->symbols_at[i] = (uint32_t)words;
        words += PR_MIN((uint64_t)work->chunks[i].packed_size * 8 / 6, PR_HUFFMAN_SYMBOLS) / 2 + 1;
    }
    huffman->symbols_at[work->count] = (uint32_t)words;
    huffman->streams = prTasksUpload(list, words * sizeof(uint32_t));
    huffman->values = prTasksZeros(list, "values", value_bytes);
    prTasksAdd(list, &(PrTask){"huffman_decode.comp",
                               {(uint32_t)work->count},
                               .reads = {work->table, work->packed, huffman->streams},
                               .writes = {huffman->values, work->verdicts}});
    return true;
}

bool prPrepareHuffman(const PrChunkWork *work, const PrHuffmanWork *huffman, size_t index,
                      const PrExrHuffman *opened, uint32_t values_at, uint32_t count, uint8_t *upload) {
    uint32_t symbols_at = huffman->symbols_at[index];
    if (opened->longest > PR_DEVICE_LONGEST_CODE || opened->run_place == opened->symbol_count ||
        opened->symbol_count > 2 * (huffman->symbols_at[index + 1] - symbols_at))
        return false;
    struct {
        PrHuffmanStream head;
        uint32_t lengths[PR_DEVICE_LONGEST_CODE + 1][2];
    } stream = {{.codes_at = (uint32_t)(opened->codes - (upload + work->packed.offset)),
                 .bit_count = opened->bit_count,
                 .values_at = values_at / 4,
                 .value_count = count,
                 .symbols_at = symbols_at,
                 .symbol_count = opened->symbol_count,
                 .shortest = opened->shortest}};
    for (uint32_t length = opened->shortest; length <= opened->longest; length++) {
        uint32_t least = (uint32_t)(opened->bases[length] >> (64 - length)), place = opened->places[length];
        stream.lengths[length][0] = least << (32 - length);
        stream.lengths[length][1] = place - least;
        if (opened->run_place >= place) {
            stream.head.run_code = (least + opened->run_place - place) << (32 - length);
            stream.head.run_length = length;
        }
    }
    uint8_t *streams = upload + huffman->streams.offset;
    memcpy(streams + index * sizeof stream, &stream, sizeof stream);
    memcpy(streams + symbols_at * sizeof(uint32_t), opened->symbols, opened->symbol_count * sizeof(uint16_t));
    return true;
}
