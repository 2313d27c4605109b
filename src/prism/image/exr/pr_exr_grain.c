/* A zlib encoder for grainy pixels. The names of things are those of RFC 1950 and RFC 1951. */
#include "image/exr/pr_exr_grain.h"

#include <libdeflate.h>

#include "base/pr_bytes.h"
#include "base/pr_util.h"
#include "image/exr/pr_exr_literals.h"

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = PR_DEFLATE_SYMBOLS,
    LONGEST_CODE = 14, /* so that four codes and a begun byte fit in 64 bits */
    GROUP = 16,        /* bytes that are all a run, or all literals */
    LONGEST_RUN = 256,
    MOST_SAMPLES = 8192,
    MARGIN = 256, /* more than a block's header, a group or the trailer takes */
};

/* Repeats at any distance are found by looking only behind one byte value, a difference of 3. */
bool prExrIsGrainy(const uint8_t *predicted, size_t size) {
    enum { ANCHOR = 128 + 3, WINDOW = 48 << 10, SLOT_BITS = 10 };
    if (size < 4096)
        return false;
    uint32_t seen[1 << SLOT_BITS] = {0};
    size_t anchors = 0, repeats = 0;
    const uint8_t *end = predicted + PR_MIN(size / 2, WINDOW);
    for (const uint8_t *at = predicted; at < end && (at = memchr(at, ANCHOR, (size_t)(end - at))); at += 32) {
        uint64_t hash = (prLoad64(at, PR_LITTLE_ENDIAN) << 16) * UINT64_C(0x9e3779b97f4a7c15);
        uint32_t *slot = &seen[hash >> (64 - SLOT_BITS)], print = (uint32_t)(hash >> 22);
        anchors++;
        repeats += *slot == print;
        *slot = print;
    }
    return anchors >= 8 && repeats * 16 <= anchors;
}

/* Whether the group goes on with the byte before it. */
static inline bool isRun(const uint8_t *group) {
    uint64_t first = prLoad64(group, PR_LITTLE_ENDIAN);
    return ((first ^ prLoad64(group - 1, PR_LITTLE_ENDIAN)) |
            (first ^ prLoad64(group + 8, PR_LITTLE_ENDIAN))) == 0;
}

static inline size_t runLength(const uint8_t *at, const uint8_t *end) {
    size_t length = 0;
    while (length < LONGEST_RUN && at + length + GROUP <= end && isRun(at + length))
        length += GROUP;
    return length;
}

/* From 11 on, a length has a symbol for its top three bits, and the rest follow as they are. */
static inline unsigned extraBits(size_t length) {
    return 29 - (unsigned)__builtin_clz((unsigned)length - 3);
}

static inline size_t lengthSymbol(size_t length) {
    return 257 + 4 * extraBits(length) + ((length - 3) >> extraBits(length));
}

/* Counts the symbols of evenly spread stretches, whose stride is odd so as not to fall in step with rows. */
static void sample(const uint8_t *from, size_t size, uint32_t counts[SYMBOLS]) {
    uint16_t bytes[4][256] = {0}; /* equal neighbours would wait for each other's increments */
    size_t stride = (PR_MAX(size / MOST_SAMPLES, 4) | 1) * LONGEST_RUN;
    for (size_t start = 1; start < size; start += stride) {
        const uint8_t *end = from + PR_MIN(start + LONGEST_RUN, size);
        for (const uint8_t *at = from + start; at + GROUP <= end;) {
            size_t run = runLength(at, end);
            for (size_t i = 0; i < GROUP && !run; i++)
                bytes[i % 4][at[i]]++;
            if (run)
                counts[lengthSymbol(run)]++;
            at += run ? run : GROUP;
        }
    }
    for (size_t i = 0; i < 256; i++)
        counts[i] = (uint32_t)bytes[0][i] + bytes[1][i] + bytes[2][i] + bytes[3][i];
}

/* A radix sort, since a chunk of one line leaves no time for qsort. Counts are below 65536. */
static void sortSymbols(const uint32_t counts[SYMBOLS], uint16_t order[SYMBOLS]) {
    for (size_t i = 0; i < SYMBOLS; i++)
        order[i] = (uint16_t)i;
    for (int shift = 0; shift < 16; shift += 8) {
        uint16_t before[SYMBOLS], starts[257] = {0};
        memcpy(before, order, sizeof before);
        for (size_t i = 0; i < SYMBOLS; i++)
            starts[(counts[i] >> shift & 255) + 1]++;
        for (size_t i = 0; i < 256; i++)
            starts[i + 1] += starts[i];
        for (size_t i = 0; i < SYMBOLS; i++)
            order[starts[counts[before[i]] >> shift & 255]++] = before[i];
    }
}

/* Huffman's lengths, with `extra` added to each count. False if the longest is too long. */
static bool findLengths(const uint32_t counts[SYMBOLS], const uint16_t order[SYMBOLS], uint32_t extra,
                        uint8_t lengths[SYMBOLS]) {
    enum { NODES = 2 * SYMBOLS - 1 };
    uint32_t weights[NODES];
    uint16_t parents[NODES], depths[NODES] = {0};
    for (size_t i = 0; i < SYMBOLS; i++)
        weights[i] = counts[order[i]] * 4 + extra;
    for (size_t made = SYMBOLS, leaf = 0, node = SYMBOLS; made < NODES; made++) {
        weights[made] = 0;
        for (int child = 0; child < 2; child++) {
            size_t least =
                leaf < SYMBOLS && (node == made || weights[leaf] <= weights[node]) ? leaf++ : node++;
            weights[made] += weights[least];
            parents[least] = (uint16_t)made;
        }
    }
    for (size_t i = NODES - 1; i-- > 0;)
        depths[i] = depths[parents[i]] + 1;
    for (size_t i = 0; i < SYMBOLS; i++)
        lengths[order[i]] = (uint8_t)depths[i];
    return depths[0] <= LONGEST_CODE;
}

static uint32_t reversed(uint32_t bits, unsigned length) {
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
    return (uint32_t)__builtin_bswap16((uint16_t)bits) >> (16 - length);
}

/* Every symbol gets a code, since the sample may have missed it. */
static void makeCode(const uint8_t *from, size_t size, PrHuffmanCode *code) {
    uint32_t counts[SYMBOLS] = {0}, next[LONGEST_CODE + 2] = {0};
    uint16_t order[SYMBOLS];
    sample(from, size, counts);
    sortSymbols(counts, order);
    for (uint32_t extra = 2; !findLengths(counts, order, extra, code->lengths);)
        extra *= 2;
    for (size_t i = 0; i < SYMBOLS; i++)
        next[code->lengths[i] + 1]++;
    for (size_t length = 2; length <= LONGEST_CODE; length++)
        next[length] = (next[length - 1] + next[length]) << 1;
    for (size_t i = 0; i < SYMBOLS; i++) {
        code->bits[i] = reversed(next[code->lengths[i]]++, code->lengths[i]);
        code->low[i] = (uint8_t)code->bits[i];
        code->high[i] = (uint8_t)(code->bits[i] >> 8);
    }
}

/* Up to 56 bits. */
static inline void put(PrBitOutput *out, uint64_t bits, uint64_t count) {
    out->bits |= bits << out->count;
    out->count += count;
    memcpy(out->at, &out->bits, sizeof out->bits);
    out->at += out->count >> 3;
    out->bits >>= out->count & 56;
    out->count &= 7;
}

/* The lengths 0 to 14 and the repeat, 16, take four bits each. Of two distances only the first, 1, is used.
 */
static void putHeader(PrBitOutput *out, const PrHuffmanCode *code, bool last) {
    static const uint8_t order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1};
    put(out, last | 2 << 1 | (SYMBOLS - 257) << 3 | 1 << 8 | (sizeof order - 4) << 13, 17);
    for (size_t i = 0; i < sizeof order; i++)
        put(out, order[i] > 16 ? 0 : 4, 3);
    for (size_t i = 0, same; i < SYMBOLS; i += same >= 3 ? same : 1) {
        for (same = 0;
             i && same < 6 && i + same < SYMBOLS && code->lengths[i + same] == code->lengths[i - 1];)
            same++;
        if (same >= 3)
            put(out, 15 | (same - 3) << 4, 6);
        else
            put(out, reversed(code->lengths[i], 4), 4);
    }
    put(out, reversed(1, 4) * UINT64_C(0x11), 8);
}

static inline void putFour(PrBitOutput *out, const PrHuffmanCode *code, const uint8_t *at) {
    uint64_t a = code->lengths[at[0]], b = code->lengths[at[1]], c = code->lengths[at[2]];
    uint64_t low = code->bits[at[0]] | (uint64_t)code->bits[at[1]] << a;
    uint64_t high = code->bits[at[2]] | (uint64_t)code->bits[at[3]] << c;
    put(out, low | high << (a + b), a + b + c + code->lengths[at[3]]);
}

/* Its length, and then the distance 1, which is a zero bit. */
static inline PrBits runBits(const PrHuffmanCode *code, size_t length) {
    size_t symbol = lengthSymbol(length), extra = (length - 3) & ((1u << extraBits(length)) - 1);
    return (PrBits){code->bits[symbol] | (uint32_t)extra << code->lengths[symbol],
                    code->lengths[symbol] + extraBits(length) + 1};
}

/* False once the output passes `limit`. */
static bool putBlock(PrBitOutput *output, const uint8_t *limit, const uint8_t *at, size_t size, bool last) {
    PrHuffmanCode code;
    makeCode(at, size, &code);
    putHeader(output, &code, last);
    PrBitOutput out = *output; /* a copy that stores cannot alias, so that it stays in registers */
    const uint8_t *end = at + size;
    put(&out, code.bits[*at], code.lengths[*at]);
    PrPutLiterals *put_wide = prWideLiterals();
    for (at++; at + GROUP <= end;) {
        if (out.at > limit)
            return false;
        size_t length = runLength(at, end);
        if (length) {
            PrBits run = runBits(&code, length);
            put(&out, run.bits, run.count);
            at += length;
        } else if (put_wide && end - at >= 64) {
            *output = out;
            at = put_wide(output, limit, &code, runBits(&code, GROUP), at, end);
            out = *output;
        } else {
#pragma GCC unroll 4
            for (size_t i = 0; i < GROUP / 4; i++, at += 4)
                putFour(&out, &code, at);
        }
    }
    for (; at < end && out.at <= limit; at++)
        put(&out, code.bits[*at], code.lengths[*at]);
    put(&out, code.bits[END_OF_BLOCK], code.lengths[END_OF_BLOCK]);
    *output = out;
    return out.at <= limit;
}

size_t prExrDeflateGrain(const uint8_t *predicted, size_t size, uint8_t *to) {
    if (size < 2 * (size_t)MARGIN)
        return 0;
    PrBitOutput out = {to};
    const uint8_t *limit = to + size - MARGIN;
    put(&out, 0x0178, 16);
    if (!putBlock(&out, limit, predicted, size / 2, false) ||
        !putBlock(&out, limit, predicted + size / 2, size - size / 2, true))
        return 0;
    out.at += out.count > 0;
    prStore32(out.at, libdeflate_adler32(1, predicted, size), PR_BIG_ENDIAN);
    return (size_t)(out.at + 4 - to);
}
