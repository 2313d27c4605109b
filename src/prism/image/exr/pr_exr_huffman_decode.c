/* Decodes OpenEXR's Huffman streams. */
#include "image/exr/pr_exr_huffman.h"

#include "base/pr_bytes.h"

enum {
    TABLE_BITS = 14,
    BURST = 4, /* this many codes from the table fit in the 57 bits that `peek` gives */
};

/* At least 57 bits from bit `at` on, at the top of the word. */
static inline uint64_t peek(const uint8_t *bytes, size_t at) {
    return prLoad64(bytes + at / 8, PR_BIG_ENDIAN) << at % 8;
}

/* Lists the symbols that have a code as `symbol << 8 | length`, and counts those of each length. Gives the
 * bytes that the lengths take, or 0 if they are damaged. */
static size_t readLengths(PrExrBytes table, uint32_t symbol, uint32_t last, PrExrHuffman *huffman,
                          uint32_t counts[PR_HUFFMAN_LONGEST + 1]) {
    size_t at = 0;
    huffman->symbol_count = 0;
    while (symbol <= last && at < 8 * table.size) {
        uint32_t bits = (uint32_t)(peek(table.data, at) >> 50), length = bits >> 8;
        at += length == PR_HUFFMAN_LONG_GAP ? 14 : 6;
        if (length == PR_HUFFMAN_LONG_GAP) {
            symbol += PR_HUFFMAN_LEAST_LONG_GAP + (bits & 255);
        } else if (length >= PR_HUFFMAN_SHORT_GAP) {
            symbol += length - PR_HUFFMAN_SHORT_GAP + 2;
        } else if (length > PR_HUFFMAN_LONGEST) {
            return 0;
        } else {
            huffman->listed[huffman->symbol_count] = symbol++ << 8 | length;
            huffman->symbol_count += length > 0;
            counts[length]++;
        }
    }
    return symbol == last + 1 && at <= 8 * table.size ? prCeilDiv(at, 8) : 0;
}

/* False unless every sequence of bits starts with exactly one code. */
static bool assignCodes(const uint32_t counts[PR_HUFFMAN_LONGEST + 1], PrExrHuffman *huffman) {
    uint64_t code = 0;
    uint32_t place = huffman->symbol_count;
    huffman->longest = huffman->shortest = 0;
    for (uint32_t length = PR_HUFFMAN_LONGEST; length > 0; length--) {
        huffman->bases[length] = code << (64 - length);
        huffman->places[length] = place -= counts[length];
        code += counts[length];
        if (code % 2)
            return false;
        code /= 2;
        if (counts[length]) {
            huffman->shortest = length;
            huffman->longest = PR_MAX(huffman->longest, length);
        }
    }
    return code == 1;
}

bool prExrHuffmanOpen(PrExrBytes stream, PrExrHuffman *huffman) {
    if (stream.size < PR_HUFFMAN_HEADER_SIZE)
        return false;
    uint32_t first = prLoad32(stream.data, PR_LITTLE_ENDIAN),
             run = prLoad32(stream.data + 4, PR_LITTLE_ENDIAN);
    if (run >= PR_HUFFMAN_SYMBOLS)
        return false;
    uint32_t counts[PR_HUFFMAN_LONGEST + 1] = {0}, next[PR_HUFFMAN_LONGEST + 1];
    PrExrBytes rest = {stream.data + PR_HUFFMAN_HEADER_SIZE, stream.size - PR_HUFFMAN_HEADER_SIZE};
    size_t table_size = readLengths(rest, first, run, huffman, counts);
    huffman->codes = rest.data + table_size;
    huffman->bit_count = prLoad32(stream.data + 12, PR_LITTLE_ENDIAN);
    if (!table_size || prCeilDiv(huffman->bit_count, 8) > rest.size - table_size ||
        !assignCodes(counts, huffman))
        return false;

    memcpy(next, huffman->places, sizeof next);
    huffman->run_place = huffman->symbol_count;
    for (size_t i = 0; i < huffman->symbol_count; i++) {
        uint32_t symbol = huffman->listed[i] >> 8, place = next[huffman->listed[i] & 255]++;
        huffman->symbols[place] = (uint16_t)symbol;
        if (symbol == run)
            huffman->run_place = place;
    }
    return true;
}

/* What the next TABLE_BITS bits start with. The length is 0 for a run and for a longer code. The lengths are
 * kept apart because each look-up waits for the length before it, so they should stay in the nearest cache.
 */
typedef struct Table {
    uint8_t lengths[1 << TABLE_BITS];
    uint16_t values[1 << TABLE_BITS];
} Table;

static void fillTable(const PrExrHuffman *huffman, Table *table) {
    memset(table->lengths, 0, sizeof table->lengths);
    for (uint32_t length = huffman->shortest; length <= TABLE_BITS; length++) {
        size_t at = huffman->bases[length] >> (64 - TABLE_BITS), stretch = (size_t)1 << (TABLE_BITS - length);
        for (size_t place = huffman->places[length]; place < huffman->places[length + 1]; place++)
            for (size_t end = at + stretch; at < end; at++) {
                table->lengths[at] = place == huffman->run_place ? 0 : (uint8_t)length;
                table->values[at] = huffman->symbols[place];
            }
    }
}

/* Decodes any one code at bit `*at`. Gives the new count of values, or 0 if the stream is damaged. */
static size_t decodeOne(const PrExrHuffman *huffman, size_t *at, uint16_t *values, size_t done,
                        size_t count) {
    uint64_t bits = peek(huffman->codes, *at);
    uint32_t length = bits < huffman->bases[TABLE_BITS] && huffman->shortest <= TABLE_BITS
                          ? TABLE_BITS + 1
                          : huffman->shortest;
    while (bits < huffman->bases[length])
        length++;
    size_t place = huffman->places[length] + ((bits - huffman->bases[length]) >> (64 - length));
    *at += length;
    if (place != huffman->run_place) {
        values[done] = huffman->symbols[place];
        return done < count ? done + 1 : 0;
    }
    size_t run = peek(huffman->codes, *at) >> 56;
    *at += 8;
    if (done == 0 || run > count - done)
        return 0;
    uint64_t four = values[done - 1] * UINT64_C(0x0001000100010001);
    for (size_t i = 0; i < run; i += 4)
        memcpy(values + done + i, &four, sizeof four);
    return done + run;
}

bool prExrHuffmanDecode(const PrExrHuffman *huffman, uint16_t *values, size_t count) {
    Table table;
    fillTable(huffman, &table);
    const uint8_t *codes = huffman->codes;
    size_t at = 0, done = 0, bit_count = huffman->bit_count;
    while (at < bit_count) {
        if (at + (size_t)BURST * TABLE_BITS <= bit_count && done + BURST <= count) {
            uint64_t bits = peek(codes, at);
            size_t length = 0;
            /* A length of 0 moves nothing, so the rest of the burst stays on that code. */
#pragma GCC unroll 4
            for (size_t i = 0; i < BURST; i++) {
                size_t index = bits >> (64 - TABLE_BITS);
                length = table.lengths[index];
                values[done] = table.values[index];
                done += length > 0;
                bits <<= length;
                at += length;
            }
            if (length > 0)
                continue;
        }
        size_t after = at; /* a copy, so that `at` stays in a register */
        if (!(done = decodeOne(huffman, &after, values, done, count)))
            return false;
        at = after;
    }
    return at == bit_count && done == count;
}
