/* PIZ's wavelet. A level replaces pairs of values by their mean and their difference, first along the rows
 * and then along the columns. The next level does the same to the means, for as long as both sides have a
 * pair. */
#include "image/exr/pr_exr_wavelet.h"

#include <string.h>

#include "base/pr_util.h"

typedef uint16_t Values __attribute__((vector_size(16)));
typedef int16_t Signed __attribute__((vector_size(16)));
typedef uint32_t Pairs __attribute__((vector_size(16)));

enum { LANES = 8, PIECE = 256 };

#define INLINE static inline __attribute__((always_inline))

/* `bias` is 0 for narrow values, whose difference is signed. Wide ones have 0x8000 added to theirs, which is
 * then halved as an unsigned number. */
INLINE void step(Values *a, Values *b, Values bias, bool inverse) {
    Values difference = inverse ? *b : (*a - *b) ^ bias;
    Values half = (Values)((Signed)difference >> 1) ^ (difference & bias);
    if (inverse) {
        *b = *a - half;
        *a = *b + (difference ^ bias);
    } else {
        *a = *b + half;
        *b = difference;
    }
}

INLINE Values stepAlongRow(Values row, Values bias, bool inverse) {
    Values right = (Values)((Pairs)row >> 16);
    step(&row, &right, bias, inverse);
    return (Values)(((Pairs)row & 0xffff) | (Pairs)right << 16);
}

/* Transforms `count` neighbouring values of two rows, a multiple of LANES. An odd last row has no `lower`. */
INLINE void stepRows(uint16_t *upper, uint16_t *lower, size_t count, Values bias, bool inverse) {
    for (size_t x = 0; x < count; x += LANES) {
        Values a, b;
        memcpy(&a, upper + x, sizeof a);
        if (lower) {
            memcpy(&b, lower + x, sizeof b);
            if (inverse)
                step(&a, &b, bias, true);
            a = stepAlongRow(a, bias, inverse);
            b = stepAlongRow(b, bias, inverse);
            if (!inverse)
                step(&a, &b, bias, false);
            memcpy(lower + x, &b, sizeof b);
        } else {
            a = stepAlongRow(a, bias, inverse);
        }
        memcpy(upper + x, &a, sizeof a);
    }
}

/* The same for any even count of values that lie `apart`, which are brought together a piece at a time. */
INLINE void stepSpreadRows(uint16_t *upper, uint16_t *lower, size_t count, size_t apart, Values bias,
                           bool inverse) {
    uint16_t pieces[2][PIECE] = {0}, *other = lower ? lower : upper;
    for (size_t start = 0; start < count; start += PIECE) {
        size_t size = PR_MIN(count - start, PIECE);
        for (size_t x = 0, at = start * apart; x < size; x++, at += apart) {
            pieces[0][x] = upper[at]; /* NOLINT(clang-analyzer-core.NullDereference): only `lower` can be */
            pieces[1][x] = other[at];
        }
        stepRows(pieces[0], lower ? pieces[1] : NULL, prRoundUp(size, LANES), bias, inverse);
        for (size_t x = 0, at = start * apart; x < size; x++, at += apart) {
            other[at] = pieces[1][x];
            upper[at] = pieces[0][x];
        }
    }
}

/* The level whose values are `spacing` pixels apart. */
INLINE void transformLevel(const PrExrWavePlane *plane, size_t spacing, bool inverse) {
    Values bias = (Values){0} + (uint16_t)(plane->wide ? 0x8000 : 0);
    size_t columns = plane->width / spacing, rows = plane->height / spacing, paired = columns & ~(size_t)1;
    size_t apart = spacing * plane->step, down = apart * plane->width;
    size_t direct = apart == 1 ? paired - paired % LANES : 0;
    for (size_t y = 0; y < rows; y += 2) {
        uint16_t *upper = plane->values + y * down, *lower = y + 1 < rows ? upper + down : NULL;
        stepRows(upper, lower, direct, bias, inverse);
        if (direct < paired)
            stepSpreadRows(upper + direct, lower ? lower + direct : NULL, paired - direct, apart, bias,
                           inverse);
        if (paired < columns && lower) {
            Values a = {upper[paired * apart]}, b = {lower[paired * apart]};
            step(&a, &b, bias, inverse);
            upper[paired * apart] = a[0];
            lower[paired * apart] = b[0];
        }
    }
}

void prExrWaveletForward(const PrExrWavePlane *plane) {
    for (size_t spacing = 1; 2 * spacing <= PR_MIN(plane->width, plane->height); spacing *= 2)
        transformLevel(plane, spacing, false);
}

void prExrWaveletInverse(const PrExrWavePlane *plane) {
    size_t spacing = 1;
    while (2 * spacing <= PR_MIN(plane->width, plane->height))
        spacing *= 2;
    while (spacing /= 2)
        transformLevel(plane, spacing, true);
}
