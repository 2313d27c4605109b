/* Reads PNG files through libspng. */
#include "image/png/pr_png.h"

#include <math.h>
#include <spng.h>

#include "base/pr_bytes.h"
#include "color/pr_icc.h"
#include "image/pr_bands.h"
#include "image/pr_exif.h"

enum { CHUNK_MEMORY_LIMIT = 64 << 20, CHUNK_COUNT_LIMIT = 10000 };

typedef struct Decoder {
    FILE *stream;
    spng_ctx *context;
    struct spng_ihdr header;
} Decoder;

static bool recognizes(const uint8_t *start) {
    return memcmp(start, pr_png_signature, sizeof pr_png_signature) == 0;
}

static PrStatus check(int code, PrError *error) {
    if (code == SPNG_OK)
        return PR_OK;
    if (code == SPNG_EMEM)
        return prOutOfMemory(error);
    if (code == SPNG_ECHUNK_LIMITS)
        return prFail(error, PR_ERROR_LIMIT,
                      "the PNG file's metadata is past the limit of %d MiB or %d chunks",
                      CHUNK_MEMORY_LIMIT >> 20, CHUNK_COUNT_LIMIT);
    return prFail(error, PR_ERROR_BAD_FILE, "the PNG file is damaged: %s", spng_strerror(code));
}

/* Call closeDecoder whatever this returns. */
static PrStatus openDecoder(Decoder *decoder, const PrInputFile *file, PrError *error) {
    *decoder = (Decoder){.context = spng_ctx_new(0)};
    if (!decoder->context)
        return prOutOfMemory(error);
    PR_TRY(prInputFileStream(file, &decoder->stream, error));
    spng_set_png_file(decoder->context, decoder->stream);
    spng_set_chunk_limits(decoder->context, CHUNK_MEMORY_LIMIT, CHUNK_MEMORY_LIMIT);
    spng_set_option(decoder->context, SPNG_CHUNK_COUNT_LIMIT, CHUNK_COUNT_LIMIT);
    return check(spng_get_ihdr(decoder->context, &decoder->header), error);
}

static void closeDecoder(Decoder *decoder) {
    spng_ctx_free(decoder->context);
    if (decoder->stream)
        fclose(decoder->stream);
}

/* Finds the end, so that a file cut short is refused even where only its top is wanted; and on the way the
 * cICP chunk, which libspng does not know. */
static PrStatus walkChunks(const PrInputFile *file, PrColorTag *color, PrError *error) {
    uint8_t chunk[12];
    for (uint64_t at = sizeof pr_png_signature;; at += sizeof chunk + prLoad32(chunk, PR_BIG_ENDIAN)) {
        PR_TRY(prInputFileRead(file, at, chunk, sizeof chunk, error));
        if (memcmp(chunk + 4, "IEND", 4) == 0)
            return PR_OK;
        if (chunk[4] < 'A')
            return prFail(error, PR_ERROR_BAD_FILE, "the PNG file is damaged: a chunk has no name");
        if (memcmp(chunk + 4, "cICP", 4) == 0)
            *color = chunk[11] ? prColorTagFromCicp(chunk[8], chunk[9])
                               : (PrColorTag){PR_COLOR_FOREIGN, .foreign = "narrow-range codes"};
    }
}

/* In the order of precedence that the standard gives. */
static PrColorTag colorOfOlderChunks(spng_ctx *context) {
    struct spng_iccp profile;
    if (spng_get_iccp(context, &profile) == SPNG_OK)
        return prIccParse((const uint8_t *)profile.profile, profile.profile_len);
    PrColorTag tag = prColorTagNamed("srgb");
    if (spng_get_srgb(context, &(uint8_t){0}) == SPNG_OK)
        return tag;

    struct spng_chrm c;
    double exponent;
    bool has_primaries = spng_get_chrm(context, &c) == SPNG_OK;
    bool has_gamma = spng_get_gama(context, &exponent) == SPNG_OK && exponent > 0;
    if (has_primaries)
        tag.space.primaries = (PrPrimaries){{c.red_x, c.red_y},
                                            {c.green_x, c.green_y},
                                            {c.blue_x, c.blue_y},
                                            {c.white_point_x, c.white_point_y}};
    if (has_gamma && exponent == 1) {
        tag.space.transfer = PR_TRANSFER_LINEAR;
    } else if (has_gamma && fabs(exponent - 0.45455) > 1e-4) { /* what the standard has sRGB files state */
        tag.space.transfer = PR_TRANSFER_POWER;
        tag.space.gamma = 1 / exponent;
    }
    return has_primaries || has_gamma ? tag : (PrColorTag){0};
}

static bool addTexts(spng_ctx *context, PrArena *arena, const PrMetadata **metadata) {
    enum { TEXT_COUNT_LIMIT = 1000 };
    uint32_t count = 0;
    if (spng_get_text(context, NULL, &count) != SPNG_OK || count == 0)
        return true;
    struct spng_text *texts = prArenaNew(arena, struct spng_text, count);
    bool added = texts && spng_get_text(context, texts, &count) == SPNG_OK;
    for (uint32_t i = 0; added && i < PR_MIN(count, TEXT_COUNT_LIMIT); i++) {
        /* These two describe this file's own orientation and colour, so they must not pass through. */
        bool stale =
            strncmp(texts[i].keyword, "XML:", 4) == 0 || strncmp(texts[i].keyword, "Raw profile", 11) == 0;
        if (!stale && texts[i].text)
            added = prMetadataSetStoredText(arena, metadata, texts[i].keyword, texts[i].text, SIZE_MAX,
                                            texts[i].type != SPNG_ITXT);
    }
    return added;
}

static PrStatus describe(const Decoder *decoder, PrImage *image, PrArena *arena, PrError *error) {
    spng_ctx *context = decoder->context;
    const struct spng_ihdr *header = &decoder->header;
    PrImageSpec *spec = &image->spec;
    struct spng_trns transparency;
    int no_transparency = spng_get_trns(context, &transparency); /* which reads all chunks up to the pixels */
    if (no_transparency != SPNG_ECHUNKAVAIL)
        PR_TRY(check(no_transparency, error));
    spec->type = header->bit_depth == 16 ? PR_SAMPLE_UINT16 : PR_SAMPLE_UINT8;
    spec->gray = !(header->color_type & 2);
    spec->alpha = header->color_type & 4 || !no_transparency ? PR_ALPHA_STRAIGHT : PR_ALPHA_NONE;
    if (spec->color.kind == PR_COLOR_UNTAGGED)
        spec->color = colorOfOlderChunks(context);
    struct spng_phys density;
    if (spng_get_phys(context, &density) == SPNG_OK && density.ppu_x > 0)
        spec->pixel_aspect = (double)density.ppu_y / density.ppu_x;

    PrOrientation *orientation = image->state = prArenaNew(arena, PrOrientation, 1);
    struct spng_exif exif = {0};
    spng_get_exif(context, &exif);
    if (!orientation || !addTexts(context, arena, &spec->metadata) ||
        !prExifParse((const uint8_t *)exif.data, exif.length, orientation, arena, &spec->metadata))
        return prOutOfMemory(error);
    image->compression = "zip";
    return prRasterSetSize(spec, header->width, header->height, *orientation, error);
}

static PrStatus openPng(PrImage *image, const PrInputFile *file, PrArena *arena, PrError *error) {
    PR_TRY(walkChunks(file, &image->spec.color, error));
    Decoder decoder;
    PrStatus status = openDecoder(&decoder, file, error);
    if (status == PR_OK)
        status = describe(&decoder, image, arena, error);
    closeDecoder(&decoder);
    return status;
}

/* The passes of an interlaced file fill rows in by degrees, so it has `rows` to keep them in; any other has
 * just one. */
static PrStatus decodeRows(const Decoder *decoder, const PrRaster *raster, const PrPixels *rows,
                           PrError *error) {
    int format = rows->type == PR_SAMPLE_UINT16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    int code =
        spng_decode_image(decoder->context, NULL, 0, format, SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    bool interlaced = decoder->header.interlace_method;
    PrRect wanted = raster->wanted.rect;
    struct spng_row_info next;
    while (code == SPNG_OK && (code = spng_get_row_info(decoder->context, &next)) == SPNG_OK) {
        int32_t y = (int32_t)next.row_num, spare = rows->rect.y1 - 1;
        if (!interlaced && y >= wanted.y1)
            return PR_OK;
        void *row = prPixelAt(rows, 0, y >= rows->rect.y0 && y < spare ? y : spare);
        code = spng_decode_row(decoder->context, row, rows->stride);
        if (!interlaced)
            prRasterPut(raster, 0, y, raster->width, row, 4);
    }
    if (code != SPNG_EOI)
        return check(code, error);
    if (spng_decode_chunks(decoder->context) ==
        SPNG_ECHUNK_CRC) /* the last pixels' checksum is read only now */
        return check(SPNG_ECHUNK_CRC, error);
    for (int32_t y = wanted.y0; interlaced && y < wanted.y1; y++)
        prRasterPut(raster, 0, y, raster->width, prPixelAt(rows, 0, y), 4);
    return PR_OK;
}

static PrStatus loadPng(const PrImage *image, const PrInputFile *file, const PrPixels *into,
                        PrWorkers *workers, PrError *error) {
    (void)workers;
    PrRaster raster;
    PR_TRY(prRasterBegin(&raster, image, *(const PrOrientation *)image->state, into, error));
    Decoder decoder;
    PrStatus status = openDecoder(&decoder, file, error);
    if (status == PR_OK) {
        PrRect wanted = raster.wanted.rect;
        int32_t top = decoder.header.interlace_method ? wanted.y0 : wanted.y1;
        PrPixels rows = prPixelsPacked(NULL, into->type, (PrRect){0, top, raster.width, wanted.y1 + 1});
        rows.data = malloc(rows.stride * prRectHeight(rows.rect));
        status = rows.data ? decodeRows(&decoder, &raster, &rows, error) : prOutOfMemory(error);
        free(rows.data);
    }
    closeDecoder(&decoder);
    return prRasterEnd(&raster, status);
}

const PrFileFormat pr_format_png = {
    .name = "PNG",
    .extensions = {"png"},
    .recognizes = recognizes,
    .open = openPng,
    .load = loadPng,
    .plan = prPngPlan,
    .begin = prPngBegin,
    .rows = prBandsAdd,
    .end = prPngEnd,
};
