/* Writes a chunk in the DWAA or DWAB compression. */
#include "image/exr/pr_exr_dwa_encode.h"

#include <string.h>

#include "image/exr/pr_exr_cosine.h"
#include "image/exr/pr_exr_huffman.h"
#include "image/exr/pr_exr_rows.h"
#include "image/exr/pr_exr_runs.h"
#include "image/exr/pr_exr_zlib.h"

enum { DC_LEVEL = 4, LOSSLESS_LEVEL = 6 }; /* libdeflate's */

typedef struct Encode {
    const PrExrDwaPlan *plan;
    const uint8_t *raw;
    PrRect rect;
    size_t width, height, stride;
    PrExrScratch *scratch;
    PrExrDwaHeader header;
    uint8_t *at, *end; /* of the output; they meet once something has not fitted */
} Encode;

static const uint8_t *firstRow(const Encode *encode, size_t channel) {
    const uint8_t *row = encode->raw;
    for (size_t i = 0; i < channel; i++)
        row += encode->width * prExrSampleSize(encode->plan->part->channels[i].type);
    return row;
}

/* `size` is 0 if the stream did not fit. */
static uint64_t advance(Encode *encode, size_t size) {
    encode->at = size ? encode->at + size : encode->end;
    return size;
}

static PrStatus putDeflated(Encode *encode, PrExrBytes bytes, int level, uint64_t *packed_size,
                            PrError *error) {
    size_t size = (size_t)(encode->end - encode->at);
    PR_TRY(prExrDeflate(bytes, level, encode->at, &size, encode->scratch, error));
    *packed_size = advance(encode, size);
    return PR_OK;
}

/* The channels follow each other, each in whole. */
static PrStatus putPlain(Encode *encode, PrError *error) {
    const PrExrPart *part = encode->plan->part;
    size_t size = encode->header.plain_size = prExrDwaSchemeSize(encode->plan, PR_DWA_PLAIN, encode->rect);
    if (!size)
        return PR_OK;
    uint8_t *planes = prExrRoom(&encode->scratch->symbols, size), *to = planes;
    if (!planes)
        return prOutOfMemory(error);
    for (size_t c = 0; c < part->channel_count; c++) {
        const uint8_t *row = firstRow(encode, c);
        for (size_t y = 0; y < encode->height && encode->plan->schemes[c] == PR_DWA_PLAIN; y++)
            to = mempcpy(to, row + y * encode->stride,
                         encode->width * prExrSampleSize(part->channels[c].type));
    }
    return putDeflated(encode, (PrExrBytes){planes, size}, LOSSLESS_LEVEL, &encode->header.plain_packed_size,
                       error);
}

static PrStatus putTokens(Encode *encode, const uint16_t *tokens, size_t count, PrError *error) {
    encode->header.ac_count = count;
    if (encode->header.ac_is_deflated)
        return putDeflated(encode, (PrExrBytes){(const uint8_t *)tokens, count * sizeof *tokens},
                           LOSSLESS_LEVEL, &encode->header.ac_packed_size, error);
    size_t size = (size_t)(encode->end - encode->at);
    if (!prExrHuffmanEncode(tokens, count, encode->at, &size, encode->scratch))
        return prOutOfMemory(error);
    encode->header.ac_packed_size = advance(encode, size);
    return PR_OK;
}

static PrStatus putCoefficients(Encode *encode, float level, PrError *error) {
    const PrExrDwaPlan *plan = encode->plan;
    size_t blocks = prExrDwaBlockCount(encode->rect), dc_count = blocks * plan->cosine_count;
    if (!dc_count)
        return PR_OK;
    uint16_t *dc = prExrRoom(&encode->scratch->symbols, 64 * dc_count * sizeof *dc);
    uint8_t *predicted = prExrRoom(&encode->scratch->predicted, dc_count * sizeof *dc);
    if (!dc || !predicted)
        return prOutOfMemory(error);
    uint16_t *ac = dc + dc_count, *next_ac = ac, *next_dc = dc;
    for (const PrExrDwaGroup *group = plan->groups; group < plan->groups + plan->group_count; group++) {
        PrExrCosineInput input = {.count = group->count,
                                  .width = encode->width,
                                  .height = encode->height,
                                  .stride = encode->stride,
                                  .curved = prExrDwaIsCurved(plan->part, group),
                                  .level = level};
        for (size_t c = 0; c < group->count; c++) {
            input.rows[c] = firstRow(encode, group->channels[c]);
            input.types[c] = plan->part->channels[group->channels[c]].type;
        }
        next_ac = prExrCosineEncode(&input, next_dc, next_ac);
        next_dc += blocks * group->count;
    }
    encode->header.dc_count = dc_count;
    PR_TRY(putTokens(encode, ac, (size_t)(next_ac - ac), error));
    prExrPredict(predicted, (const uint8_t *)dc, dc_count * sizeof *dc);
    return putDeflated(encode, (PrExrBytes){predicted, dc_count * sizeof *dc}, DC_LEVEL,
                       &encode->header.dc_packed_size, error);
}

/* Each channel gives all its first bytes, then all its second, and so on. */
static PrStatus putRuns(Encode *encode, PrError *error) {
    const PrExrPart *part = encode->plan->part;
    size_t size = encode->header.runs_expanded_size =
        prExrDwaSchemeSize(encode->plan, PR_DWA_RUNS, encode->rect);
    if (!size)
        return PR_OK;
    uint8_t *planes = prExrRoom(&encode->scratch->symbols, size), *to = planes;
    uint8_t *runs = prExrRoom(&encode->scratch->predicted, 2 * size);
    if (!planes || !runs)
        return prOutOfMemory(error);
    for (size_t c = 0; c < part->channel_count; c++) {
        if (encode->plan->schemes[c] != PR_DWA_RUNS)
            continue;
        size_t sample_size = prExrSampleSize(part->channels[c].type), area = prRectArea(encode->rect);
        const uint8_t *row = firstRow(encode, c);
        for (size_t y = 0; y < encode->height; y++)
            prExrSplitBytes(to + y * encode->width, area, row + y * encode->stride, encode->width,
                            sample_size);
        to += area * sample_size;
    }
    encode->header.runs_size = prExrPackRuns((PrExrBytes){planes, size}, runs, 2 * size);
    return putDeflated(encode, (PrExrBytes){runs, encode->header.runs_size}, LOSSLESS_LEVEL,
                       &encode->header.runs_packed_size, error);
}

PrStatus prExrDwaCompress(const PrExrDwaPlan *plan, PrRect rect, float level, const uint8_t *raw,
                          uint8_t *packed, size_t *packed_size, PrExrScratch *scratch, PrError *error) {
    size_t size = *packed_size, height = (size_t)prRectHeight(rect);
    Encode encode = {plan,
                     raw,
                     rect,
                     (size_t)prRectWidth(rect),
                     height,
                     size / height,
                     scratch,
                     .header = {PR_DWA_VERSION, .ac_is_deflated = plan->deflates_ac},
                     .end = packed + size};
    *packed_size = 0;
    if (size <= sizeof encode.header + plan->rules_size)
        return PR_OK;
    encode.at = mempcpy(packed + sizeof encode.header, plan->rules, plan->rules_size);
    PR_TRY(putPlain(&encode, error));
    PR_TRY(putCoefficients(&encode, level, error));
    PR_TRY(putRuns(&encode, error));
    memcpy(packed, &encode.header, sizeof encode.header);
    *packed_size = encode.at < encode.end ? (size_t)(encode.at - packed) : 0;
    return PR_OK;
}
