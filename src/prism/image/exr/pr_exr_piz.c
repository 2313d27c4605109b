/* The PIZ compression. A chunk holds the places of the first and the last byte of the bitmap that are not 0,
 * those bytes, the size of the Huffman stream, and the stream. The value 0 always has a rank, but no bit. */
#include "image/exr/pr_exr_piz.h"

#include "base/pr_bytes.h"
#include "image/exr/pr_exr_wavelet.h"

enum { BITMAP_SIZE = PR_PIZ_VALUES / 8 };

static size_t valuesInRow(const PrExrChannel *channel, PrRect rect) {
    return (size_t)prRectWidth(rect) * prExrSampleSize(channel->type) / 2;
}

static void transformChannel(const PrExrChannel *channel, PrRect rect, uint16_t *values, size_t rank_count,
                             void (*transform)(const PrExrWavePlane *)) {
    size_t step = prExrSampleSize(channel->type) / 2;
    for (size_t i = 0; i < step; i++)
        transform(&(PrExrWavePlane){values + i, (size_t)prRectWidth(rect), (size_t)prRectHeight(rect), step,
                                    rank_count > PR_PIZ_NARROW_RANKS});
}

/* Rows of one value, as alpha often has, are common enough to look for. */
static bool isFlat(const uint8_t *row, size_t count) {
    return memcmp(row, row + 2, 2 * count - 2) == 0;
}

static void lookUpRow(uint8_t *to, const uint8_t *from, size_t count, const uint16_t *table) {
    if (isFlat(from, count)) {
        memcpy(to, &table[prLoad16(from, PR_LITTLE_ENDIAN)], 2);
        for (size_t filled = 1; filled < count; filled *= 2)
            memcpy(to + 2 * filled, to, 2 * PR_MIN(filled, count - filled));
        return;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        prStore16(to + 2 * i, table[prLoad16(from + 2 * i, PR_LITTLE_ENDIAN)], PR_LITTLE_ENDIAN);
}

bool prExrPizOpen(PrExrBytes packed, PrExrPiz *piz) {
    if (packed.size < 8)
        return false;
    size_t first = prLoad16(packed.data, PR_LITTLE_ENDIAN),
           last = prLoad16(packed.data + 2, PR_LITTLE_ENDIAN);
    size_t bitmap_size = first <= last ? last - first + 1 : 0, start = 8 + bitmap_size;
    if (last >= BITMAP_SIZE || start > packed.size)
        return false;
    memset(piz->values, 0, sizeof piz->values);
    piz->rank_count = 1;
    for (size_t i = 0; i < bitmap_size; i++)
        for (unsigned bits = packed.data[4 + i] & (first + i ? 0xff : 0xfe); bits; bits &= bits - 1)
            piz->values[piz->rank_count++] = (uint16_t)(8 * (first + i) + (size_t)__builtin_ctz(bits));
    PrExrBytes stream = {packed.data + start, prLoad32(packed.data + start - 4, PR_LITTLE_ENDIAN)};
    return stream.size <= packed.size - start && prExrHuffmanOpen(stream, &piz->huffman);
}

PrStatus prExrPizDecompress(const PrExrPart *part, PrRect rect, PrExrBytes packed, uint8_t *raw,
                            PrExrScratch *scratch, PrError *error) {
    size_t size = prExrRawSize(part, rect), height = (size_t)prRectHeight(rect);
    PrExrPiz *piz = prExrRoom(&scratch->tables, sizeof *piz);
    uint16_t *ranks = prExrRoom(&scratch->symbols, size);
    if (!piz || !ranks)
        return prOutOfMemory(error);
    if (!prExrPizOpen(packed, piz) || !prExrHuffmanDecode(&piz->huffman, ranks, size / 2))
        return prExrDamaged(rect, error);
    for (const PrExrChannel *channel = part->channels; channel < part->channels + part->channel_count;
         channel++) {
        size_t count = valuesInRow(channel, rect);
        transformChannel(channel, rect, ranks, piz->rank_count, prExrWaveletInverse);
        for (size_t y = 0; y < height; y++, ranks += count)
            lookUpRow(raw + y * (size / height), (const uint8_t *)ranks, count, piz->values);
        raw += 2 * count;
    }
    return PR_OK;
}

typedef struct Ranking {
    uint8_t occurs[PR_PIZ_VALUES], bitmap[BITMAP_SIZE];
    uint16_t ranks[PR_PIZ_VALUES]; /* of the values that occur */
    size_t count;
    uint16_t first_byte, last_byte; /* of the bitmap that are not 0; the first is the greater if none is */
} Ranking;

static void rankValues(const uint8_t *raw, size_t size, Ranking *ranking) {
    memset(ranking->occurs, 0, sizeof ranking->occurs);
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i += 2)
        ranking->occurs[prLoad16(raw + i, PR_LITTLE_ENDIAN)] = 1;
    ranking->occurs[0] = ranking->ranks[0] = ranking->last_byte = 0;
    ranking->first_byte = BITMAP_SIZE - 1;
    ranking->count = 1;
    for (size_t i = 0; i < BITMAP_SIZE; i++) {
        /* The product gathers the lowest bits of eight bytes in its top byte. */
        uint64_t bits =
            prLoad64(ranking->occurs + 8 * i, PR_LITTLE_ENDIAN) * UINT64_C(0x0102040810204080) >> 56;
        if (!(ranking->bitmap[i] = (uint8_t)bits))
            continue;
        ranking->first_byte = PR_MIN(ranking->first_byte, (uint16_t)i);
        ranking->last_byte = (uint16_t)i;
        for (; bits; bits &= bits - 1)
            ranking->ranks[8 * i + (size_t)__builtin_ctzll(bits)] = (uint16_t)ranking->count++;
    }
}

PrStatus prExrPizCompress(const PrExrPart *part, PrRect rect, const uint8_t *raw, uint8_t *packed,
                          size_t *packed_size, PrExrScratch *scratch, PrError *error) {
    size_t size = *packed_size, height = (size_t)prRectHeight(rect);
    Ranking *ranking = prExrRoom(&scratch->tables, sizeof *ranking);
    uint16_t *ranks = prExrRoom(&scratch->symbols, size), *next = ranks;
    if (!ranking || !ranks)
        return prOutOfMemory(error);
    rankValues(raw, size, ranking);
    size_t first = ranking->first_byte, last = ranking->last_byte;
    size_t bitmap_size = first <= last ? last - first + 1 : 0, start = 8 + bitmap_size;
    *packed_size = 0;
    if (start >= size)
        return PR_OK;
    prStore32(packed, (uint32_t)(last << 16 | first), PR_LITTLE_ENDIAN);
    memcpy(packed + 4, ranking->bitmap + first, bitmap_size);

    for (const PrExrChannel *channel = part->channels; channel < part->channels + part->channel_count;
         channel++) {
        size_t count = valuesInRow(channel, rect);
        for (size_t y = 0; y < height; y++)
            lookUpRow((uint8_t *)(next + y * count), raw + y * (size / height), count, ranking->ranks);
        transformChannel(channel, rect, next, ranking->count, prExrWaveletForward);
        next += height * count;
        raw += 2 * count;
    }
    size_t stream_size = size - start - 1;
    if (!prExrHuffmanEncode(ranks, size / 2, packed + start, &stream_size, scratch))
        return prOutOfMemory(error);
    if (stream_size) {
        prStore32(packed + start - 4, (uint32_t)stream_size, PR_LITTLE_ENDIAN);
        *packed_size = start + stream_size;
    }
    return PR_OK;
}
