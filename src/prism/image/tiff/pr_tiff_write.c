/* Writes TIFF files through libtiff. A handle serves one thread, so each strip is compressed as an image of
 * its own in memory, and then copied into the file. */
#include "image/tiff/pr_tiff.h"

#include <stdlib.h>
#include <string.h>

#include "image/pr_bands.h"
#include "image/pr_samples.h"

enum { HEADER_SIZE = 8, ZIP_LEVEL = 1, ZSTD_LEVEL = 3 };
static const double dots_per_inch = 72; /* the customary value; only the ratio of x to y matters */

#define BIG_TIFF_FROM (UINT64_C(1) << 31) /* bytes of pixels, which LZW may swell towards TIFF's 4 GiB */

static const char *const compressions[] = {"zip", "none", "lzw", "packbits", "zstd", NULL};
static const uint16_t compression_codes[] = {COMPRESSION_ADOBE_DEFLATE, COMPRESSION_NONE, COMPRESSION_LZW,
                                             COMPRESSION_PACKBITS, COMPRESSION_ZSTD};

typedef struct Writer {
    PrBands bands;
    PrTiff tiff;
    PrImageSpec spec;
    uint16_t compression;
    size_t row_bytes;
} Writer;

PrStatus prTiffPlan(const PrWriteOptions *options, PrImageSpec *spec, PrError *error) {
    PR_TRY(prPlanCompression("TIFF", options, compressions, &(int){0}, error));
    unsigned depths = 1u << PR_DEPTH_8 | 1u << PR_DEPTH_16 | 1u << PR_DEPTH_HALF | 1u << PR_DEPTH_FLOAT;
    return prPlanDepth("TIFF", options, depths, PR_DEPTH_FLOAT, spec, error); /* few programs read half */
}

static void setLayout(TIFF *handle, const Writer *writer, PrRect rect) {
    const PrImageSpec *spec = &writer->spec;
    bool floating = spec->type == PR_SAMPLE_HALF || spec->type == PR_SAMPLE_FLOAT;
    TIFFSetField(handle, TIFFTAG_IMAGEWIDTH, prRectWidth(rect));
    TIFFSetField(handle, TIFFTAG_IMAGELENGTH, prRectHeight(rect));
    TIFFSetField(handle, TIFFTAG_ROWSPERSTRIP, PR_MIN(writer->bands.rows, prRectHeight(rect)));
    TIFFSetField(handle, TIFFTAG_BITSPERSAMPLE, (int)(8 * prSampleSize(spec->type)));
    TIFFSetField(handle, TIFFTAG_SAMPLEFORMAT, floating ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(handle, TIFFTAG_SAMPLESPERPIXEL, prStoredChannels(spec));
    TIFFSetField(handle, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(handle, TIFFTAG_PHOTOMETRIC, spec->gray ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    uint16_t kind = spec->alpha == PR_ALPHA_STRAIGHT    ? EXTRASAMPLE_UNASSALPHA
                    : spec->alpha == PR_ALPHA_UNRELATED ? EXTRASAMPLE_UNSPECIFIED
                                                        : EXTRASAMPLE_ASSOCALPHA;
    if (spec->alpha != PR_ALPHA_NONE)
        TIFFSetField(handle, TIFFTAG_EXTRASAMPLES, 1, &kind);

    uint16_t compression = writer->compression;
    TIFFSetField(handle, TIFFTAG_COMPRESSION, compression);
    if (compression != COMPRESSION_NONE && compression != COMPRESSION_PACKBITS)
        TIFFSetField(handle, TIFFTAG_PREDICTOR, floating ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
    if (compression == COMPRESSION_ADOBE_DEFLATE)
        TIFFSetField(handle, TIFFTAG_ZIPQUALITY, ZIP_LEVEL);
    if (compression == COMPRESSION_ZSTD)
        TIFFSetField(handle, TIFFTAG_ZSTD_LEVEL, ZSTD_LEVEL);
}

static PrStatus setNotes(TIFF *handle, const PrImageSpec *spec, PrError *error) {
    TIFFSetField(handle, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    TIFFSetField(handle, TIFFTAG_XRESOLUTION, dots_per_inch);
    TIFFSetField(handle, TIFFTAG_YRESOLUTION,
                 dots_per_inch * (spec->pixel_aspect > 0 ? spec->pixel_aspect : 1));
    for (const struct PrTiffText *it = pr_tiff_texts; it->tag; it++) {
        const PrAttribute *attribute = prMetadataFind(spec->metadata, it->name);
        if (attribute && strcmp(attribute->type, "string") == 0)
            TIFFSetField(handle, it->tag, attribute->value);
    }
    PrBytes profile;
    PR_TRY(prProfileMake(&spec->color, spec->gray, &profile, error));
    if (profile.size)
        TIFFSetField(handle, TIFFTAG_ICCPROFILE, (uint32_t)profile.size, profile.data);
    free(profile.data);
    return PR_OK;
}

static PrStatus compress(const Writer *writer, PrTiff *scratch, uint8_t *rows, PrBand *band, PrError *error) {
    PrRect rect = band->pixels.rect;
    for (int32_t y = rect.y0; y < rect.y1; y++)
        prPackRow(rows + (y - rect.y0) * writer->row_bytes, &band->pixels, y,
                  prStoredChannels(&writer->spec));
    PR_TRY(prTiffOpen(scratch, "w", error));
    setLayout(scratch->handle, writer, rect);
    tmsize_t size = prRectHeight(rect) * writer->row_bytes;
    PR_TRY(prTiffCheck(scratch, TIFFWriteEncodedStrip(scratch->handle, 0, rows, size) == size, error));
    band->size = TIFFGetStrileByteCount(scratch->handle, 0);
    return PR_OK;
}

/* The strip follows a header in the band's bytes. */
static PrStatus encodeBand(const void *user, PrBand *band, PrError *error) {
    const Writer *writer = user;
    PrTiff scratch = {0};
    uint8_t *rows = malloc(prRectHeight(band->pixels.rect) * writer->row_bytes);
    PrStatus status = rows ? compress(writer, &scratch, rows, band, error) : prOutOfMemory(error);
    prTiffClose(&scratch);
    band->bytes = scratch.memory.items;
    free(rows);
    return status;
}

static PrStatus storeBand(void *user, const PrBand *band, PrError *error) {
    PrTiff *tiff = &((Writer *)user)->tiff;
    return prTiffCheck(
        tiff, TIFFWriteRawStrip(tiff->handle, band->index, band->bytes + HEADER_SIZE, band->size) > 0, error);
}

PrStatus prTiffBegin(const PrWriteDesc *desc, const PrOutputFile *file, PrWorkers *workers, void **writer,
                     PrError *error) {
    const PrImageSpec *spec = &desc->spec;
    int compression;
    PR_TRY(prPlanCompression("TIFF", &desc->options, compressions, &compression, error));
    Writer *made = *writer = malloc(sizeof *made);
    if (!made)
        return prOutOfMemory(error);
    size_t row_bytes = prSampleSize(spec->type) * prStoredChannels(spec) * prRectWidth(spec->data);
    *made = (Writer){{workers, spec->data, prBandRows(row_bytes), encodeBand, storeBand, made},
                     {.output = file},
                     *spec,
                     compression_codes[compression],
                     row_bytes};
    PrStatus status =
        prTiffOpen(&made->tiff, row_bytes * prRectHeight(spec->data) < BIG_TIFF_FROM ? "w" : "w8", error);
    if (status != PR_OK)
        return prTiffEnd(made, status, error);
    setLayout(made->tiff.handle, made, spec->data);
    status = setNotes(made->tiff.handle, spec, error);
    return status == PR_OK ? PR_OK : prTiffEnd(made, status, error);
}

PrStatus prTiffEnd(void *user, PrStatus status, PrError *error) {
    Writer *writer = user;
    if (status == PR_OK)
        status = prTiffCheck(&writer->tiff, TIFFFlush(writer->tiff.handle), error);
    prTiffClose(&writer->tiff);
    return prBandsEnd(writer, status, error);
}
