/* Encodes OpenEXR's Huffman streams. */
#include "image/exr/pr_exr_huffman.h"

#include "base/pr_bytes.h"

enum {
    LONGEST_CODE = 27, /* so that a code and its length share a word, and two codes are written at once */
    LENGTH_BITS = 5,
    GROUP = 8, /* values that are tested together for a run */
    NODES = 2 * PR_HUFFMAN_SYMBOLS,
};

typedef struct Coder {
    /* How often each symbol occurs, and later `code << LENGTH_BITS | length`. */
    uint32_t entries[PR_HUFFMAN_SYMBOLS];
    uint32_t used[PR_HUFFMAN_SYMBOLS], used_count; /* the symbols that occur, in their order */
    uint32_t rarest_first[PR_HUFFMAN_SYMBOLS];
    uint32_t weights[NODES], links[NODES]; /* of the tree: the leaves, and then the nodes as they are made */
} Coder;

typedef struct Output {
    uint8_t *at;
    uint64_t bits, count; /* the lowest `count` of `bits` belong to the byte at `at` */
} Output;

/* From 1 to 56 bits. Writes eight bytes. */
static inline void put(Output *out, uint64_t bits, uint64_t count) {
    out->bits = out->bits << count | bits;
    out->count += count;
    uint64_t word = __builtin_bswap64(out->bits << (64 - out->count));
    memcpy(out->at, &word, sizeof word);
    out->at += out->count / 8;
    out->count %= 8;
}

static inline bool repeatsFour(const uint16_t *at) {
    return prLoad64((const uint8_t *)at, PR_LITTLE_ENDIAN) ==
           prLoad64((const uint8_t *)(at - 1), PR_LITTLE_ENDIAN);
}

/* How many values from `at` on repeat the one before them, or 0 if fewer than a group do. A group is left. */
static inline size_t runLength(const uint16_t *at, const uint16_t *end) {
    if (!repeatsFour(at) || !repeatsFour(at + 4))
        return 0;
    size_t length = GROUP, most = PR_MIN((size_t)(end - at), PR_HUFFMAN_LONGEST_RUN);
    while (length + 4 <= most && repeatsFour(at + length))
        length += 4;
    while (length < most && at[length] == *at)
        length++;
    return length;
}

/* Gives the number of runs. It must divide the values just as putValues does. */
static uint32_t countSymbols(const uint16_t *at, const uint16_t *end, Coder *coder) {
    uint32_t *counts = coder->entries, runs = 0;
    memset(counts, 0, sizeof coder->entries);
    for (counts[*at++]++; end - at >= GROUP;) {
        size_t run = runLength(at, end);
        runs += run > 0;
        at += run;
        if (run)
            continue;
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            counts[*at++]++;
    }
    while (at < end)
        counts[*at++]++;

    uint32_t used = 0;
    for (uint32_t group = 0; group < PR_HUFFMAN_SYMBOLS - 1; group += 16) {
        uint32_t any = 0;
        for (size_t i = 0; i < 16; i++)
            any |= counts[group + i];
        for (uint32_t symbol = group; any && symbol < group + 16; symbol++) {
            coder->used[used] = symbol;
            used += counts[symbol] > 0;
        }
    }
    uint32_t run_symbol = coder->used[used] = coder->used[used - 1] + 1;
    coder->used_count = used + 1;
    counts[run_symbol] = PR_MAX(runs, 1);
    return runs;
}

/* A radix sort by count, a byte at a time. `links` is still free, and takes every other round. */
static void sortSymbols(Coder *coder) {
    const uint32_t *from = coder->used;
    for (int shift = 0; shift < 32; shift += 8) {
        uint32_t starts[257] = {0}, *to = shift % 16 ? coder->rarest_first : coder->links;
        for (size_t i = 0; i < coder->used_count; i++)
            starts[(coder->entries[from[i]] >> shift & 255) + 1]++;
        for (size_t i = 0; i < 256; i++)
            starts[i + 1] += starts[i];
        for (size_t i = 0; i < coder->used_count; i++)
            to[starts[coder->entries[from[i]] >> shift & 255]++] = from[i];
        from = to;
    }
}

/* Leaves Huffman's lengths in `links`, in the order of `rarest_first`. Counts are raised to `least`, which
 * shortens the longest code. False if that is still too long. */
static bool findLengths(Coder *coder, uint32_t least) {
    size_t leaves = coder->used_count, root = 2 * leaves - 2;
    uint32_t *weights = coder->weights, *links = coder->links;
    for (size_t i = 0; i < leaves; i++)
        weights[i] = PR_MAX(coder->entries[coder->rarest_first[i]], least);
    for (size_t made = leaves, leaf = 0, node = leaves; made <= root; made++) {
        weights[made] = 0;
        for (int child = 0; child < 2; child++) {
            bool takes_leaf = leaf < leaves && (node == made || weights[leaf] <= weights[node]);
            size_t lightest = takes_leaf ? leaf++ : node++;
            weights[made] += weights[lightest];
            links[lightest] = (uint32_t)made;
        }
    }
    links[root] = 0;
    for (size_t i = root; i-- > 0;)
        links[i] = links[links[i]] + 1;
    return links[0] <= LONGEST_CODE;
}

/* Turns the counts into codes, and gives the bits that the counted symbols will take. */
static uint64_t makeCodes(Coder *coder) {
    sortSymbols(coder);
    for (uint32_t least = 1; !findLengths(coder, least);)
        least *= 2;
    uint32_t next[LONGEST_CODE + 1] = {0};
    uint64_t bits = 0;
    for (size_t i = 0; i < coder->used_count; i++) {
        uint32_t *entry = &coder->entries[coder->rarest_first[i]];
        bits += (uint64_t)*entry * coder->links[i];
        next[ *entry = coder->links[i]]++;
    }
    for (uint32_t length = LONGEST_CODE, code = 0; length > 0; length--) {
        uint32_t count = next[length];
        next[length] = code;
        code = (code + count) / 2;
    }
    for (size_t i = 0; i < coder->used_count; i++) {
        uint32_t *entry = &coder->entries[coder->used[i]];
        *entry |= next[*entry]++ << LENGTH_BITS;
    }
    return bits;
}

static inline uint32_t lengthOf(uint32_t entry) {
    return entry & ((1 << LENGTH_BITS) - 1);
}

/* False once the output passes `limit`. */
static bool putLengths(Output *out, const uint8_t *limit, const Coder *coder) {
    for (size_t i = 0; i < coder->used_count && out->at <= limit; i++) {
        size_t gap = i ? coder->used[i] - coder->used[i - 1] - 1 : 0;
        while (gap >= PR_HUFFMAN_LEAST_LONG_GAP && out->at <= limit) {
            size_t more = PR_MIN(gap - PR_HUFFMAN_LEAST_LONG_GAP, 255);
            put(out, PR_HUFFMAN_LONG_GAP << 8 | more, 14);
            gap -= PR_HUFFMAN_LEAST_LONG_GAP + more;
        }
        if (gap)
            put(out, gap == 1 ? 0 : (PR_HUFFMAN_SHORT_GAP + gap - 2) % 64, 6);
        put(out, lengthOf(coder->entries[coder->used[i]]), 6);
    }
    return out->at <= limit;
}

static void putValues(Output out, const uint32_t *entries, uint32_t run_entry, const uint16_t *at,
                      const uint16_t *end) {
    put(&out, entries[*at] >> LENGTH_BITS, lengthOf(entries[*at]));
    for (at++; end - at >= GROUP;) {
        size_t run = runLength(at, end);
        at += run;
        if (run) {
            put(&out, (uint64_t)(run_entry >> LENGTH_BITS) << 8 | run, lengthOf(run_entry) + 8);
            continue;
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < GROUP / 2; i++, at += 2) {
            uint32_t a = entries[at[0]], b = entries[at[1]];
            put(&out, (uint64_t)(a >> LENGTH_BITS) << lengthOf(b) | b >> LENGTH_BITS,
                lengthOf(a) + lengthOf(b));
        }
    }
    for (; at < end; at++)
        put(&out, entries[*at] >> LENGTH_BITS, lengthOf(entries[*at]));
}

bool prExrHuffmanEncode(const uint16_t *values, size_t count, uint8_t *to, size_t *size,
                        PrExrScratch *scratch) {
    enum { MARGIN = 16 }; /* for the whole words that `put` writes */
    Coder *coder = prExrRoom(&scratch->tables, sizeof *coder);
    size_t room = *size;
    *size = 0;
    if (!coder || room < PR_HUFFMAN_HEADER_SIZE + MARGIN)
        return coder;
    uint64_t runs = countSymbols(values, values + count, coder), bit_count = makeCodes(coder) + 8 * runs;
    uint32_t run_symbol = coder->used[coder->used_count - 1], run_entry = coder->entries[run_symbol];
    if (!runs) /* it was counted once all the same, to give it a code */
        bit_count -= lengthOf(run_entry);

    Output out = {to + PR_HUFFMAN_HEADER_SIZE};
    if (!putLengths(&out, to + room - MARGIN, coder) || bit_count > UINT32_MAX)
        return true;
    size_t start = (size_t)(out.at - to) + (out.count > 0), end = start + prCeilDiv(bit_count, 8);
    if (end + MARGIN > room)
        return true;
    uint32_t header[] = {coder->used[0], run_symbol, (uint32_t)start - PR_HUFFMAN_HEADER_SIZE,
                         (uint32_t)bit_count, 0};
    memcpy(to, header, sizeof header);
    putValues((Output){to + start}, coder->entries, run_entry, values, values + count);
    *size = end;
    return true;
}
