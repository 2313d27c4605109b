/* A zlib encoder for grainy pixels. The names of things are those of RFC 1950 and RFC 1951. */
#include "image/exr/pr_exr_grain.h"

#include <libdeflate.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/pr_bytes.h"
#include "base/pr_util.h"
#include "image/exr/pr_exr_bmi.h"
#include "image/exr/pr_exr_literals.h"

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = PR_DEFLATE_SYMBOLS,
    LONGEST_CODE = 14, /* so that four codes and a begun byte fit in 64 bits */
    GROUP = 16,        /* bytes that are all a run, or all literals */
    LONGEST_RUN = 256,
    SHORTEST_RUN = 3,
    BATCH = 64, /* bytes whose changes are found at once */
    MOST_SAMPLES = 8192,
    SLOT_BITS = 10,
    MARGIN = 256, /* more than a block's header, a batch or the trailer takes */
};

#define INLINE static inline __attribute__((always_inline))

/* Whether the same print was seen before, in a table that forgets. */
static bool isRepeat(uint32_t seen[1 << SLOT_BITS], uint64_t bytes) {
    uint64_t hash = bytes * UINT64_C(0x9e3779b97f4a7c15);
    uint32_t *slot = &seen[hash >> (64 - SLOT_BITS)], before = *slot;
    *slot = (uint32_t)(hash >> 22);
    return *slot == before;
}

/* Repeats at any distance are found by looking only behind one byte value, a difference of 3. Those of six
 * bytes come by chance in softened grain. So where anchors are plenty, only those of ten count. */
bool prExrIsGrainy(const uint8_t *predicted, size_t size) {
    enum { ANCHOR = 128 + 3, WINDOW = 48 << 10, BUSY = 256 };
    if (size < 4096)
        return false;
    uint32_t seen[2][1 << SLOT_BITS] = {0};
    size_t anchors = 0, of_six = 0, of_ten = 0;
    const uint8_t *end = predicted + PR_MIN(size / 2, WINDOW);
    for (const uint8_t *at = predicted; at < end && (at = memchr(at, ANCHOR, (size_t)(end - at))); at += 32) {
        anchors++;
        of_six += isRepeat(seen[0], prLoad64(at, PR_LITTLE_ENDIAN) << 16);
        of_ten += isRepeat(seen[1], prLoad64(at + 2, PR_LITTLE_ENDIAN) ^ at[1]);
    }
    return anchors >= 8 && (of_six * 16 <= anchors || (anchors >= BUSY && of_ten * 16 <= anchors));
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
    return 29 - (unsigned)__builtin_clz(((unsigned)length - SHORTEST_RUN) | 4);
}

static inline size_t lengthSymbol(size_t length) {
    return 257 + 4 * extraBits(length) + ((length - SHORTEST_RUN) >> extraBits(length));
}

/* A bit for each of BATCH bytes that differs from the one before it. */
static inline uint64_t changes(const uint8_t *at) {
    uint64_t found = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (size_t i = 0; i < BATCH; i += 16) {
        __m128i same = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(at + i)),
                                      _mm_loadu_si128((const __m128i *)(at + i - 1)));
        found |= (uint64_t)(_mm_movemask_epi8(same) ^ 0xffff) << i;
    }
#else
    /* The sum sets the top bit of each byte that is not 0, and the product gathers those bits. */
    const uint64_t lows = UINT64_C(0x7f7f7f7f7f7f7f7f);
    for (size_t i = 0; i < BATCH; i += 8) {
        uint64_t differing = prLoad64(at + i, PR_LITTLE_ENDIAN) ^ prLoad64(at + i - 1, PR_LITTLE_ENDIAN);
        found |=
            ((((differing & lows) + lows) | differing) & ~lows) * UINT64_C(0x0002040810204081) >> 56 << i;
    }
#endif
    return found;
}

/* The high bytes of a chunk are often calm: fewer than one in eight differs from the one before it. A calm
 * block is coded from change to change. Any other is coded in groups, which misses the shorter runs. */
static bool isCalm(const uint8_t *from, size_t size) {
    size_t bytes = 0, changed = 0;
    for (size_t at = 1; at + BATCH <= size; at += (size / MOST_SAMPLES | 1) * BATCH, bytes += BATCH)
        changed += (size_t)__builtin_popcountll(changes(from + at));
    return changed * 8 < bytes;
}

/* The changes in a batch. A run that began at `start` and could grow too long in it is given an end. */
static inline uint64_t runEnds(const uint8_t *batch, const uint8_t *start) {
    return changes(batch) | (batch - start > LONGEST_RUN - BATCH);
}

/* Counts the symbols of evenly spread stretches of a calm block. They are long, since symbols are few. */
static void sampleCalm(const uint8_t *from, size_t size, uint32_t counts[SYMBOLS]) {
    enum { STRETCH = 16 * BATCH };
    size_t stride = (PR_MAX(size / MOST_SAMPLES / 4, 2) | 1) * STRETCH;
    for (size_t first = 0; first < size; first += stride) {
        const uint8_t *start = from + first, *end = from + PR_MIN(first + 1 + STRETCH, size);
        for (const uint8_t *batch = start + 1; end - batch >= BATCH; batch += BATCH)
            for (uint64_t ends = runEnds(batch, start); ends; ends &= ends - 1) {
                size_t repeats = (size_t)(batch + __builtin_ctzll(ends) - start) - 1;
                counts[*start] += repeats < SHORTEST_RUN ? 1 + (uint32_t)repeats : 1;
                counts[lengthSymbol(PR_MAX(repeats, SHORTEST_RUN))] += repeats >= SHORTEST_RUN;
                start += 1 + repeats;
            }
    }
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
static void makeCode(const uint8_t *from, size_t size, bool calm, PrHuffmanCode *code) {
    uint32_t counts[SYMBOLS] = {0}, next[LONGEST_CODE + 2] = {0};
    uint16_t order[SYMBOLS];
    (calm ? sampleCalm : sample)(from, size, counts);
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

/* An entry has a literal's code at the top of the word, and its length at the bottom. A shift looks only at
 * the lowest six bits of its count, so one load serves for both, and the last shift drops the lengths. */
INLINE void putFour(PrBitOutput *out, const uint64_t entries[256], const uint8_t *at) {
    uint64_t a = entries[at[0]], b = entries[at[1]], c = entries[at[2]], d = entries[at[3]];
    uint64_t bits = ((a >> (b & 63) | b) >> (c & 63) | c) >> (d & 63) | d, count = a + b + c + d;
    put(out, bits >> (-count & 63), (uint32_t)count);
}

/* Its length, and then the distance 1, which is a zero bit. */
static inline PrBits runBits(const PrHuffmanCode *code, size_t length) {
    size_t symbol = lengthSymbol(length), extra = (length - SHORTEST_RUN) & ((1u << extraBits(length)) - 1);
    return (PrBits){code->bits[symbol] | (uint32_t)extra << code->lengths[symbol],
                    code->lengths[symbol] + extraBits(length) + 1};
}

/* This and the next stop a little short of `end`, or once the output passes `limit`. They give the first byte
 * that they leave. */
INLINE const uint8_t *putCalm(PrBitOutput *output, const uint8_t *limit, const PrHuffmanCode *code,
                              const uint8_t *start, const uint8_t *end) {
    /* A literal is followed by a run, or by itself up to twice. Both are always added, and one is empty. */
    PrBits runs[LONGEST_RUN];
    for (size_t repeats = 0; repeats < LONGEST_RUN; repeats++)
        runs[repeats] = repeats < SHORTEST_RUN ? (PrBits){0} : runBits(code, repeats);
    PrBitOutput out = *output;
    for (const uint8_t *batch = start + 1; end - batch >= BATCH && out.at <= limit; batch += BATCH)
        for (uint64_t ends = runEnds(batch, start); ends; ends &= ends - 1) {
            const uint8_t *next = batch + __builtin_ctzll(ends);
            size_t repeats = (size_t)(next - start) - 1;
            uint64_t bits = code->bits[*start], length = code->lengths[*start];
            uint64_t few = repeats * (repeats < SHORTEST_RUN) * length, twice = bits | bits << length;
            uint64_t rest = (twice & ((UINT64_C(1) << few) - 1)) | runs[repeats].bits;
            put(&out, bits | rest << length, length + few + runs[repeats].count);
            start = next;
        }
    *output = out;
    return start;
}

INLINE const uint8_t *putGroups(PrBitOutput *output, const uint8_t *limit, const PrHuffmanCode *code,
                                const uint8_t *at, const uint8_t *end) {
    PrBitOutput out = *output; /* a copy that stores cannot alias, so that it stays in registers */
    put(&out, code->bits[*at], code->lengths[*at]);
    uint64_t entries[256];
    for (size_t i = 0; i < PR_COUNT(entries); i++)
        entries[i] = (uint64_t)code->bits[i] << (64 - code->lengths[i]) | code->lengths[i];
    PrPutLiterals *put_wide = prWideLiterals();
    for (at++; at + GROUP <= end && out.at <= limit;) {
        size_t length = runLength(at, end);
        if (length) {
            PrBits run = runBits(code, length);
            put(&out, run.bits, run.count);
            at += length;
        } else if (put_wide && end - at >= 64) {
            *output = out;
            at = put_wide(output, limit, code, runBits(code, GROUP), at, end);
            out = *output;
        } else {
#pragma GCC unroll 4
            for (size_t i = 0; i < GROUP / 4; i++, at += 4)
                putFour(&out, entries, at);
        }
    }
    *output = out;
    return at;
}

/* False once the output passes `limit`. */
INLINE bool putBlock(PrBitOutput *out, const uint8_t *limit, const uint8_t *at, size_t size, bool last) {
    PrHuffmanCode code;
    bool calm = isCalm(at, size);
    makeCode(at, size, calm, &code);
    putHeader(out, &code, last);
    const uint8_t *end = at + size;
    at = calm ? putCalm(out, limit, &code, at, end) : putGroups(out, limit, &code, at, end);
    for (; at < end && out->at <= limit; at++)
        put(out, code.bits[*at], code.lengths[*at]);
    put(out, code.bits[END_OF_BLOCK], code.lengths[END_OF_BLOCK]);
    return out->at <= limit;
}

static bool putBlockAnywhere(PrBitOutput *output, const uint8_t *limit, const uint8_t *at, size_t size,
                             bool last) {
    return putBlock(output, limit, at, size, last);
}

PR_WITH_BMI static bool putBlockWithBmi(PrBitOutput *output, const uint8_t *limit, const uint8_t *at,
                                        size_t size, bool last) {
    return putBlock(output, limit, at, size, last);
}

size_t prExrDeflateGrain(const uint8_t *predicted, size_t size, uint8_t *to) {
    if (size < 2 * (size_t)MARGIN)
        return 0;
    PrBitOutput out = {to};
    const uint8_t *limit = to + size - MARGIN;
    put(&out, 0x0178, 16);
    __typeof__(&putBlockAnywhere) put_block = prHasBmi() ? putBlockWithBmi : putBlockAnywhere;
    if (!put_block(&out, limit, predicted, size / 2, false) ||
        !put_block(&out, limit, predicted + size / 2, size - size / 2, true))
        return 0;
    out.at += out.count > 0;
    prStore32(out.at, libdeflate_adler32(1, predicted, size), PR_BIG_ENDIAN);
    return (size_t)(out.at + 4 - to);
}
