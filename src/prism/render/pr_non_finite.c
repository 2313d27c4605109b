/* Counting the pixels that hold a NaN or an Inf: those with a sample whose exponent is all ones. */
#include "render/pr_non_finite.h"

#include <stdatomic.h>
#include <string.h>

enum { BAND_ROWS = 64 };

typedef uint64_t Words __attribute__((vector_size(16)));

typedef struct Count {
    const PrPixels *pixels;
    /* Masks for all the samples in a word: each exponent, its lowest bit, and the sign above it. Adding one
     * to an exponent of all ones carries into the sign, so one addition tests several samples. */
    uint64_t exponents, ones, signs;
    atomic_uint_fast64_t found;
} Count;

/* Whether any sample in `size` bytes, a multiple of 8, is not finite. */
static bool anyIn(const Count *count, const uint8_t *bytes, size_t size) {
    Words carries = {0}, words = {0};
    size_t whole = size - size % sizeof words;
    for (size_t at = 0; at < whole; at += sizeof words) {
        memcpy(&words, bytes + at, sizeof words);
        carries |= (words & count->exponents) + count->ones;
    }
    uint64_t last;
    memcpy(&last, bytes + size - sizeof last, sizeof last);
    return (carries[0] | carries[1] | ((last & count->exponents) + count->ones)) & count->signs;
}

static PrStatus countBand(void *user, size_t band, uint32_t seat, PrError *error) {
    (void)seat, (void)error;
    Count *count = user;
    PrRect rect = count->pixels->rect;
    size_t pixel = prPixelSize(count->pixels->type), size = pixel * (size_t)prRectWidth(rect);
    int32_t top = rect.y0 + (int32_t)band * BAND_ROWS;
    uint64_t found = 0;
    for (int32_t y = top; y < PR_MIN(top + BAND_ROWS, rect.y1); y++) {
        const uint8_t *row = prPixelAt(count->pixels, rect.x0, y);
        if (anyIn(count, row, size))
            for (size_t at = 0; at < size; at += pixel)
                found += anyIn(count, row + at, pixel);
    }
    count->found += found;
    return PR_OK;
}

uint64_t prCountNonFinite(const PrPixels *pixels, PrWorkers *workers) {
    bool half = pixels->type == PR_SAMPLE_HALF;
    if (prRectEmpty(pixels->rect) || (!half && pixels->type != PR_SAMPLE_FLOAT))
        return 0;
    uint64_t each = half ? 0x0001000100010001 : 0x0000000100000001;
    Count count = {pixels, each * (half ? 0x7c00 : 0x7f800000), each * (half ? 0x0400 : 0x00800000),
                   each * (half ? 0x8000 : 0x80000000)};
    prParallelFor(workers, prCeilDiv((uint64_t)prRectHeight(pixels->rect), BAND_ROWS), countBand, &count,
                  NULL);
    return count.found;
}
