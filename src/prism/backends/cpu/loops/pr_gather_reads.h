/* What shaders/ops/gather.h asks of a back end, in C over vectors. The lanes are neighbours in a row, in
 * order. */
#pragma once

#include "pr_vector_pixels.h"

#include "shaders/ops/gather.h"

#define PR_GATHER_CODE

/* One input, as a row of the result sees it. */
typedef struct GatherSource {
    /* A copy of the pixels within reach, as floats with each channel apart, so that a read is one load. With
     * a positive shift, a channel's row is dealt out into 2^shift phases; with a negative one, each pixel is
     * repeated. Either way the next lane's pixel is the next float. */
    const float *near;                            /* at the first pixel under the row's first */
    ptrdiff_t row_step, channel_step, phase_step; /* in floats */
    int32_t finer, coarser;                       /* the shift and its negative, or 0 */

    /* For readAt, which goes to the surface itself. It is never empty. */
    PrPixels surface;
    PrGatherInput input;
    float scale;
} GatherSource;

typedef struct Gather {
    Real x, y;
    Table table;
    int variant;
    const GatherSource *sources;
    ptrdiff_t column; /* of the first lane, in the row */
} Gather;

PR_INLINE Rgba loadPlanes(const float *at, ptrdiff_t step) {
    return rgba(*(const LooseReal *)at, *(const LooseReal *)(at + step), *(const LooseReal *)(at + 2 * step),
                *(const LooseReal *)(at + 3 * step));
}

PR_INLINE Rgba readNear(Gather g, int input, int dx, int dy) {
    const GatherSource *source = &g.sources[input];
    return loadPlanes(source->near + g.column + dy * source->row_step + dx, source->channel_step);
}

PR_INLINE Rgba readScaled(Gather g, int input, int dx, int dy) {
    const GatherSource *source = &g.sources[input];
    ptrdiff_t phase = dx & ((1 << source->finer) - 1),
              along = (ptrdiff_t)(dx >> source->finer) * (1 << source->coarser);
    return loadPlanes(source->near + g.column + dy * source->row_step + phase * source->phase_step + along,
                      source->channel_step);
}

PR_INLINE Bits wordsOneByOne(const uint32_t *words, Whole index) {
    Bits found;
    PR_UNROLL
    for (int lane = 0; lane < PR_LANES; lane++)
        memcpy((uint32_t *)&found + lane, words + index[lane], sizeof *words);
    return found;
}

/* Zero in the lanes that are not `wanted`. */
PR_INLINE Bits wordsAt(const uint32_t *words, Whole index, Mask wanted) {
    return (Bits)PR_BY_LEVEL(_mm512_i32gather_epi32((__m512i)index, words, 4),
                             _mm256_i32gather_epi32((const int *)words, (__m256i)index, 4),
                             wordsOneByOne(words, index), wordsOneByOne(words, index)) &
           (Bits)wanted;
}

PR_INLINE Real realOfHalves(Bits halves) {
    uint16_t packed[PR_LANES];
    storeShorts(packed, (Whole)halves);
    return loadHalves(packed);
}

/* `x` and `y` count from the surface's corner, and are 0 where they are not `inside` it. */
PR_INLINE Rgba pixelsAt(const PrPixels *surface, Whole x, Whole y, Mask inside) {
    const uint32_t *words = surface->data;
    Whole row = y * (int32_t)(surface->stride / sizeof *words);
    if (surface->type == PR_SAMPLE_FLOAT) {
        Whole at = row + x * 4;
        return rgba((Real)wordsAt(words, at, inside), (Real)wordsAt(words + 1, at, inside),
                    (Real)wordsAt(words + 2, at, inside), (Real)wordsAt(words + 3, at, inside));
    }
    if (surface->type == PR_SAMPLE_UINT8) {
        Bits all = wordsAt(words, row + x, inside);
        return rgba(realOf(all & 255) / 255.0f, realOf(all >> 8 & 255) / 255.0f,
                    realOf(all >> 16 & 255) / 255.0f, realOf(all >> 24) / 255.0f);
    }
    Bits rg = wordsAt(words, row + x * 2, inside), ba = wordsAt(words + 1, row + x * 2, inside);
    if (surface->type == PR_SAMPLE_HALF)
        return rgba(realOfHalves(rg & 65535), realOfHalves(rg >> 16), realOfHalves(ba & 65535),
                    realOfHalves(ba >> 16));
    return rgba(realOf(rg & 65535) / 65535.0f, realOf(rg >> 16) / 65535.0f, realOf(ba & 65535) / 65535.0f,
                realOf(ba >> 16) / 65535.0f);
}

/* The pixel that holds `place` along one axis, kept within the reach of `center` and then from `low` to
 * `high`. */
PR_INLINE Whole heldPixel(const GatherSource *source, Real center, Real place, int reach, int low, int high) {
    Real first = floor((center - 0.5f) * source->scale);
    Real near = lesser(greater(floor(place), first - (float)reach),
                       first + (float)((1 << source->finer) - 1 + reach));
    return nearestWhole(lesser(greater(near, real((float)low)), real((float)(high - 1))));
}

PR_INLINE Rgba readAt(Gather g, int input, Real x, Real y) {
    const GatherSource *source = &g.sources[input];
    PrRect clamp = source->input.edge_clamp, rect = source->surface.rect;
    Whole column = heldPixel(source, g.x, x, source->input.reach_x, clamp.x0, clamp.x1) - rect.x0;
    Whole row = heldPixel(source, g.y, y, source->input.reach_y, clamp.y0, clamp.y1) - rect.y0;
    Mask inside = ((Bits)column < (uint32_t)prRectWidth(rect)) & ((Bits)row < (uint32_t)prRectHeight(rect));
    return pixelsAt(&source->surface, column & inside, row & inside, inside);
}

PR_INLINE Rgba readShared(Gather g, int input, int x, int y) {
    const PrPixels *surface = &g.sources[input].surface;
    PrRect rect = surface->rect;
    if (surface->type != PR_SAMPLE_FLOAT || x < rect.x0 || x >= rect.x1 || y < rect.y0 || y >= rect.y1)
        return readAt(g, input, real((float)x), real((float)y));
    const float *pixel =
        (const float *)((const uint8_t *)surface->data + (size_t)(y - rect.y0) * surface->stride);
    pixel += 4 * (ptrdiff_t)(x - rect.x0);
    return rgba(real(pixel[0]), real(pixel[1]), real(pixel[2]), real(pixel[3]));
}
