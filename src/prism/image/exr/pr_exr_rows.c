/* The inner loops between an OpenEXR file's bytes and RGBA pixels, in 16-byte vectors. Each shuffle is one
 * that plain SSE2 and NEON have an instruction for. */
#include "image/exr/pr_exr_rows.h"

#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "image/exr/pr_exr_bmi.h"

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef uint16_t Halves __attribute__((vector_size(16)));
typedef uint32_t Words __attribute__((vector_size(16)));

#define shuffle __builtin_shufflevector

static inline Bytes load(const uint8_t *from) {
    Bytes bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

static inline void store(uint8_t *to, Bytes bytes) {
    memcpy(to, &bytes, sizeof bytes);
}

/* With `streams`, `to` is aligned, and is written without being read into the cache first. */
static inline __attribute__((always_inline)) void storePixels(uint8_t *to, Bytes bytes, bool streams) {
#ifdef __SSE2__
    if (streams) {
        _mm_stream_si128((__m128i *)to, (__m128i)bytes);
        return;
    }
#endif
    (void)streams;
    store(to, bytes);
}

typedef struct Pair {
    Bytes low, high;
} Pair;

/* Elements of `size` bytes from `a` and `b` in turn. */
static inline __attribute__((always_inline)) Pair zip(Bytes a, Bytes b, size_t size) {
    if (size == 1)
        return (Pair){shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
                      shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)};
    if (size == 2)
        return (Pair){(Bytes)shuffle((Halves)a, (Halves)b, 0, 8, 1, 9, 2, 10, 3, 11),
                      (Bytes)shuffle((Halves)a, (Halves)b, 4, 12, 5, 13, 6, 14, 7, 15)};
    return (Pair){(Bytes)shuffle((Words)a, (Words)b, 0, 4, 1, 5),
                  (Bytes)shuffle((Words)a, (Words)b, 2, 6, 3, 7)};
}

#ifdef __x86_64__
/* Does the bulk of prExrPredict in vectors of 32 bytes, and gives the pair that it has come to. */
PR_WITH_BMI static size_t predictWide(uint8_t *even, uint8_t *odd, const uint8_t *raw, size_t count) {
    const __m256i bias = _mm256_set1_epi8(-128), low = _mm256_set1_epi16(255);
    size_t i = 1;
    for (; i + 32 <= count; i += 32) {
        const __m256i *at = (const __m256i *)(raw + 2 * i), *before = (const __m256i *)(raw + 2 * i - 2);
        __m256i a = _mm256_sub_epi8(_mm256_loadu_si256(at), _mm256_loadu_si256(before)) ^ bias;
        __m256i b = _mm256_sub_epi8(_mm256_loadu_si256(at + 1), _mm256_loadu_si256(before + 1)) ^ bias;
        __m256i lows = _mm256_packus_epi16(a & low, b & low);
        __m256i highs = _mm256_packus_epi16(_mm256_srli_epi16(a, 8), _mm256_srli_epi16(b, 8));
        _mm256_storeu_si256((__m256i *)(even + i), _mm256_permute4x64_epi64(lows, _MM_SHUFFLE(3, 1, 2, 0)));
        _mm256_storeu_si256((__m256i *)(odd + i), _mm256_permute4x64_epi64(highs, _MM_SHUFFLE(3, 1, 2, 0)));
    }
    return i;
}
#endif

void prExrPredict(uint8_t *predicted, const uint8_t *raw, size_t size) {
    size_t count = size / 2, i = 1;
    uint8_t *even = predicted, *odd = predicted + count;
    even[0] = raw[0];
    odd[0] = (uint8_t)(raw[1] - raw[size - 2] + 128);
#ifdef __x86_64__
    i = prHasBmi() ? predictWide(even, odd, raw, count) : i;
#endif
    for (; i + 16 <= count; i += 16) {
        Bytes a = (load(raw + 2 * i) - load(raw + 2 * i - 2)) ^ 128;
        Bytes b = (load(raw + 2 * i + 16) - load(raw + 2 * i + 14)) ^ 128;
        store(even + i, shuffle(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30));
        store(odd + i, shuffle(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31));
    }
    for (; i < count; i++) {
        even[i] = (uint8_t)(raw[2 * i] - raw[2 * i - 2] + 128);
        odd[i] = (uint8_t)(raw[2 * i + 1] - raw[2 * i - 1] + 128);
    }
}

/* Running sums over pairs of an even and an odd byte. `carry` holds the pair before them in every lane. */
static inline Bytes accumulate(Bytes sums, Bytes *carry) {
    const Halves zero = {0};
    sums ^= 128;
    sums += (Bytes)shuffle((Halves)sums, zero, 8, 0, 1, 2, 3, 4, 5, 6);
    sums += (Bytes)shuffle((Halves)sums, zero, 8, 8, 0, 1, 2, 3, 4, 5);
    sums += (Bytes)shuffle((Halves)sums, zero, 8, 8, 8, 8, 0, 1, 2, 3);
    Words top = (Words)zip(sums, sums, 2).high;
    sums += *carry;
    *carry += (Bytes)shuffle(top, top, 3, 3, 3, 3);
    return sums;
}

void prExrUnpredict(uint8_t *raw, const uint8_t *predicted, size_t size) {
    size_t count = size / 2, i = 0;
    const uint8_t *even = predicted, *odd = predicted + count;

    /* The odd bytes go on from the last even one, which is their sum. Knowing it, both run in one pass. */
    Bytes lanes = {0};
    uint8_t last_even = 128, last_odd = (uint8_t)(128 + 128 * count);
#pragma GCC unroll 4
    for (; i + 16 <= count; i += 16)
        lanes += load(even + i);
    for (; i < count; i++)
        last_odd += even[i];
    for (size_t lane = 0; lane < 16; lane++)
        last_odd += lanes[lane];

    Bytes carry = zip((Bytes){0} + last_even, (Bytes){0} + last_odd, 1).low;
    for (i = 0; i + 16 <= count; i += 16) {
        Pair pairs = zip(load(even + i), load(odd + i), 1);
        store(raw + 2 * i, accumulate(pairs.low, &carry));
        store(raw + 2 * i + 16, accumulate(pairs.high, &carry));
    }
    for (last_even = carry[0], last_odd = carry[1]; i < count; i++) {
        raw[2 * i] = last_even += even[i] ^ 128;
        raw[2 * i + 1] = last_odd += odd[i] ^ 128;
    }
}

typedef struct Four {
    Bytes a, b, c, d;
} Four;

/* A perfect shuffle of the four vectors' elements. It rotates the bits of an element's index by one, so two
 * of them move the channel from the top of the index to the bottom, and the remaining ones move it back. */
static inline __attribute__((always_inline)) Four riffle(Four v, size_t size) {
    Pair first = zip(v.a, v.c, size), second = zip(v.b, v.d, size);
    return (Four){first.low, first.high, second.low, second.high};
}

static inline __attribute__((always_inline)) void interleave(uint8_t *pixels, const uint8_t *const rows[4],
                                                             size_t bytes, size_t size, bool streams) {
    const uint8_t *r = rows[0], *g = rows[1], *b = rows[2], *a = rows[3];
    size_t at = 0;
    for (; at + 16 <= bytes; at += 16, pixels += 64) {
        Four v = riffle(riffle((Four){load(r + at), load(g + at), load(b + at), load(a + at)}, size), size);
        storePixels(pixels, v.a, streams);
        storePixels(pixels + 16, v.b, streams);
        storePixels(pixels + 32, v.c, streams);
        storePixels(pixels + 48, v.d, streams);
    }
    for (; at < bytes; at += size)
        for (size_t c = 0; c < 4; c++, pixels += size)
            memcpy(pixels, rows[c] + at, size);
}

static inline __attribute__((always_inline)) void deinterleave(uint8_t *const rows[4], const uint8_t *pixels,
                                                               size_t bytes, size_t size) {
    uint8_t *r = rows[0], *g = rows[1], *b = rows[2], *a = rows[3];
    size_t at = 0;
    for (; at + 16 <= bytes; at += 16, pixels += 64) {
        Four v = {load(pixels), load(pixels + 16), load(pixels + 32), load(pixels + 48)};
        v = riffle(riffle(size == 2 ? riffle(v, size) : v, size), size);
        store(r + at, v.a);
        store(g + at, v.b);
        store(b + at, v.c);
        store(a + at, v.d);
    }
    for (; at < bytes; at += size)
        for (size_t c = 0; c < 4; c++, pixels += size)
            memcpy(rows[c] + at, pixels, size);
}

void prExrInterleave(uint8_t *pixels, const uint8_t *const rows[4], size_t count, size_t sample_size,
                     bool streams) {
    streams &= (uintptr_t)pixels % 16 == 0;
    if (sample_size == 2)
        interleave(pixels, rows, count * 2, 2, streams);
    else
        interleave(pixels, rows, count * 4, 4, streams);
#ifdef __SSE2__
    _mm_sfence();
#endif
}

void prExrDeinterleave(uint8_t *const rows[4], const uint8_t *pixels, size_t count, size_t sample_size) {
    if (sample_size == 2)
        deinterleave(rows, pixels, count * 2, 2);
    else
        deinterleave(rows, pixels, count * 4, 4);
}

void prExrSplitBytes(uint8_t *planes, size_t plane_size, const uint8_t *samples, size_t count,
                     size_t sample_size) {
    size_t i = 0;
    for (; sample_size == 2 && i + 16 <= count; i += 16) {
        Bytes a = load(samples + 2 * i), b = load(samples + 2 * i + 16);
        store(planes + i, shuffle(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30));
        store(planes + plane_size + i,
              shuffle(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31));
    }
    for (; i < count; i++)
        for (size_t byte = 0; byte < sample_size; byte++)
            planes[byte * plane_size + i] = samples[i * sample_size + byte];
}
