/* Huffman-codes 64 bytes at a time. Vectors look the codes up, join them in fours and find their places. */
#include "image/exr/pr_exr_literals.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#define WIDE __attribute__((target("avx512bw,avx512vbmi,bmi2")))

typedef uint32_t Words __attribute__((vector_size(64)));
typedef uint64_t Longs __attribute__((vector_size(64)));

WIDE static inline Words lookUp(const uint8_t table[256], __m512i bytes) {
    __m512i low = _mm512_permutex2var_epi8(_mm512_loadu_si512(table), bytes, _mm512_loadu_si512(table + 64));
    __m512i high =
        _mm512_permutex2var_epi8(_mm512_loadu_si512(table + 128), bytes, _mm512_loadu_si512(table + 192));
    return (Words)_mm512_mask_blend_epi8(_mm512_movepi8_mask(bytes), low, high);
}

WIDE static inline Words runningSums(Words counts) {
    __m512i sums = (__m512i)counts, zero = _mm512_setzero_si512();
    sums = _mm512_add_epi32(sums, _mm512_alignr_epi32(sums, zero, 15));
    sums = _mm512_add_epi32(sums, _mm512_alignr_epi32(sums, zero, 14));
    sums = _mm512_add_epi32(sums, _mm512_alignr_epi32(sums, zero, 12));
    return (Words)_mm512_add_epi32(sums, _mm512_alignr_epi32(sums, zero, 8));
}

/* Sixteen times four codes, shifted to their places in the bytes at `offsets`. */
typedef struct Fours {
    Longs bits[2]; /* the even ones, and the odd */
    Words offsets, finished_bits;
} Fours;

/* `position` counts bits. */
WIDE static inline Fours join(const PrHuffmanCode *code, PrBits run, const uint8_t *at, uint32_t *position) {
    __m512i bytes = _mm512_loadu_si512(at);
    Words lengths = lookUp(code->lengths, bytes), low = lookUp(code->low, bytes),
          high = lookUp(code->high, bytes);
    Words even = (low & 0x00ff00ff) | (high << 8 & 0xff00ff00),
          odd = (low >> 8 & 0x00ff00ff) | (high & 0xff00ff00);
    Words first_pair = (even & 0xffff) | (odd & 0xffff) << (lengths & 255);
    Words second_pair = even >> 16 | odd >> 16 << (lengths >> 16 & 255);
    Words pair_lengths = lengths + (lengths >> 8), first_length = pair_lengths & 255;
    Words length = first_length + (pair_lengths >> 16 & 255);

    const Words heads = {~0u, 0, 0, 0, ~0u, 0, 0, 0, ~0u, 0, 0, 0, ~0u};
    Words runs = (Words)((Words)bytes == (Words)_mm512_loadu_si512(at - 1));
    runs &= (Words)_mm512_shuffle_epi32((__m512i)runs, _MM_PERM_CDAB);
    runs &= (Words)_mm512_shuffle_epi32((__m512i)runs, _MM_PERM_BADC);
    first_pair = (first_pair & ~runs) | (runs & heads & run.bits);
    second_pair &= ~runs;
    length = (length & ~runs) | (runs & heads & run.count);

    Words ends = runningSums(length) + *position, starts = ends - length;
    Longs first = (Longs)first_pair, second = (Longs)second_pair;
    Longs first_shift = (Longs)(starts & 7), second_shift = (Longs)((starts & 7) + first_length);
    *position = ends[15];
    return (Fours){{(first & UINT32_MAX) << (first_shift & 63) | (second & UINT32_MAX) << (second_shift & 63),
                    first >> 32 << (first_shift >> 32) | second >> 32 << (second_shift >> 32)},
                   starts >> 3,
                   (ends & ~7u) - (starts & ~7u)};
}

WIDE static inline bool isRun(const uint8_t *at) {
    return !_mm512_cmpneq_epi8_mask(_mm512_loadu_si512(at), _mm512_loadu_si512(at - 1));
}

/* In batches, since reading a part of a vector that was only just stored is slow. */
WIDE static const uint8_t *putLiterals(PrBitOutput *out, const uint8_t *limit, const PrHuffmanCode *code,
                                       PrBits run, const uint8_t *at, const uint8_t *end) {
    enum { BATCH = 16 };
    Fours batch[BATCH];
    for (size_t count = BATCH; count == BATCH;) {
        uint8_t *to = out->at;
        uint64_t bits = out->bits;
        uint32_t position = (uint32_t)out->count;
        for (count = 0; count < BATCH && end - at >= 64 && to + position / 8 <= limit && !isRun(at); at += 64)
            batch[count++] = join(code, run, at, &position);
        for (const Fours *fours = batch; fours < batch + count; fours++) {
#pragma GCC unroll 16
            for (size_t i = 0; i < 16; i++) {
                bits |= fours->bits[i % 2][i / 2];
                memcpy(to + fours->offsets[i], &bits, sizeof bits);
                bits >>= fours->finished_bits[i];
            }
        }
        *out = (PrBitOutput){to + position / 8, bits, position % 8};
    }
    return at;
}

PrPutLiterals *prWideLiterals(void) {
    return __builtin_cpu_supports("avx512vbmi") ? putLiterals : NULL;
}
#else
PrPutLiterals *prWideLiterals(void) {
    return NULL;
}
#endif
