/* Loads TIFF files through libtiff: strips or tiles side by side, with a handle for each thread. */
#include "image/tiff/pr_tiff.h"

#include <stdlib.h>
#include <string.h>

#include "base/pr_bytes.h"
#include "image/pr_bands.h"
#include "image/pr_samples.h"

typedef struct Seat {
    PrTiff tiff;
    uint8_t *unit;    /* one plane after another */
    float (*rgba)[4]; /* a row, and room for it converted */
} Seat;

typedef struct Load {
    const PrTiffLayout *layout;
    const PrInputFile *file;
    PrRaster raster;
    PrRect units; /* those that hold the wanted pixels */
    size_t planes, row_bytes, plane_bytes;
    Seat *seats;
} Load;

static bool recognizes(const uint8_t *start) {
    uint16_t version = prLoad16(start + 2, *start == 'M' ? PR_BIG_ENDIAN : PR_LITTLE_ENDIAN);
    return (*start == 'I' || *start == 'M') && start[1] == *start &&
           (version == TIFF_VERSION_CLASSIC || version == TIFF_VERSION_BIG);
}

/* libtiff has put samples of whole bytes in the host's order. Others run from the top bit of each byte. */
static uint64_t codeAt(const uint8_t *row, size_t index, size_t bits) {
    uint64_t word = prLoad64(row + index * bits / 8, bits % 8 ? PR_BIG_ENDIAN : PR_LITTLE_ENDIAN);
    return word << (bits % 8 ? index * bits % 8 : 64 - bits) >> (64 - bits);
}

static float valueOf(const PrTiffLayout *layout, uint64_t code) {
    union {
        uint64_t code;
        float single;
        double wide;
    } word = {code};
    if (layout->number == SAMPLEFORMAT_IEEEFP)
        return layout->bits == 16 ? prHalfToFloat(code) : layout->bits == 32 ? word.single : word.wide;
    int64_t sign = layout->number == SAMPLEFORMAT_INT ? INT64_C(1) << (layout->bits - 1) : 0;
    int64_t largest = (INT64_C(1) << layout->bits) - 1 - sign;
    return (double)(((int64_t)code ^ sign) - sign) / PR_MAX(largest, 1);
}

static void decodePixel(const Load *load, const uint8_t *row, size_t x, float rgba[4]) {
    const PrTiffLayout *layout = load->layout;
    float values[5] = {0};
    uint64_t code = 0;
    for (size_t c = layout->channels; c-- > 0;) {
        code = layout->planar ? codeAt(row + c * load->plane_bytes, x, layout->bits)
                              : codeAt(row, x * layout->samples + c, layout->bits);
        values[c] = valueOf(layout, code);
    }
    rgba[3] = layout->channels > layout->colors ? values[layout->colors] : 1;
    for (int c = 0; c < 3; c++) {
        switch (layout->photometric) {
        case PHOTOMETRIC_MINISWHITE: rgba[c] = 1 - values[0]; break;
        case PHOTOMETRIC_MINISBLACK: rgba[c] = values[0]; break;
        case PHOTOMETRIC_PALETTE: rgba[c] = layout->palette[code][c]; break;
        case PHOTOMETRIC_SEPARATED: rgba[c] = (1 - values[c]) * (1 - values[3]); break;
        default: rgba[c] = values[c];
        }
    }
}

/* Whether rows are already grey or RGB, perhaps with alpha, in samples of this type. */
static bool plainRows(const PrTiffLayout *layout, PrSampleType type) {
    return (layout->photometric == PHOTOMETRIC_RGB || layout->photometric == PHOTOMETRIC_MINISBLACK) &&
           !layout->planar && layout->samples == layout->channels && layout->bits == 8 * prSampleSize(type) &&
           (type != PR_SAMPLE_FLOAT || layout->number == SAMPLEFORMAT_IEEEFP);
}

static void putRow(const Load *load, Seat *seat, const uint8_t *row, PrRect unit, int32_t y) {
    const PrTiffLayout *layout = load->layout;
    PrSampleType type = load->raster.wanted.type;
    size_t width = prRectWidth(unit);
    int channels = !layout->through_rgba && plainRows(layout, type) ? layout->channels : 0;
    if (!channels && !layout->through_rgba) {
        for (size_t x = 0; x < width; x++)
            decodePixel(load, row, x, seat->rgba[x]);
        prSamplesConvert(seat->rgba + width, type, seat->rgba, PR_SAMPLE_FLOAT, 4 * width);
        row = (const uint8_t *)(seat->rgba + width);
    }
    prRasterPut(&load->raster, unit.x0, y, width, row, channels ? channels : 4);
}

static PrStatus decodeRgba(Seat *seat, PrRect unit, PrError *error) {
    TIFFRGBAImage converter;
    char reason[1024];
    if (!TIFFRGBAImageBegin(&converter, seat->tiff.handle, true, reason))
        return prFail(error, PR_ERROR_UNSUPPORTED, "this kind of TIFF file is not supported: %s", reason);
    converter.req_orientation = converter.orientation; /* as stored */
    converter.col_offset = unit.x0;
    converter.row_offset = unit.y0;
    bool decoded =
        TIFFRGBAImageGet(&converter, (uint32_t *)seat->unit, prRectWidth(unit), prRectHeight(unit));
    TIFFRGBAImageEnd(&converter);
    return prTiffCheck(&seat->tiff, decoded, error);
}

static PrStatus decodePlanes(const Load *load, Seat *seat, PrRect unit, PrError *error) {
    TIFF *handle = seat->tiff.handle;
    tmsize_t size =
        load->row_bytes * (load->layout->tiled ? load->layout->unit_height : (size_t)prRectHeight(unit));
    for (size_t plane = 0; plane < load->planes; plane++) {
        void *to = seat->unit + plane * load->plane_bytes;
        tmsize_t got =
            load->layout->tiled
                ? TIFFReadEncodedTile(handle, TIFFComputeTile(handle, unit.x0, unit.y0, 0, plane), to, size)
                : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, unit.y0, plane), to, size);
        PR_TRY(prTiffCheck(&seat->tiff, got == size, error));
    }
    return PR_OK;
}

static PrStatus takeSeat(const Load *load, Seat *seat, PrError *error) {
    seat->tiff.input = load->file;
    PR_TRY(prTiffOpen(&seat->tiff, "r", error));
    TIFF *handle = seat->tiff.handle;
    uint64_t directory = load->layout->directory;
    PR_TRY(prTiffCheck(&seat->tiff,
                       TIFFCurrentDirOffset(handle) == directory || TIFFSetSubDirectory(handle, directory),
                       error));
    seat->unit =
        calloc(load->planes * load->plane_bytes + sizeof(uint64_t), 1); /* codeAt reads whole words */
    seat->rgba = calloc(load->layout->unit_width, 2 * sizeof *seat->rgba);
    return seat->unit && seat->rgba ? PR_OK : prOutOfMemory(error);
}

/* One iteration takes a whole row of tiles, so that no two threads write to one row of pixels. */
static PrStatus loadUnitRow(void *user, size_t index, uint32_t seat_index, PrError *error) {
    const Load *load = user;
    const PrTiffLayout *layout = load->layout;
    Seat *seat = &load->seats[seat_index];
    if (!seat->unit)
        PR_TRY(takeSeat(load, seat, error));
    int32_t width = layout->unit_width, height = layout->unit_height, top = (load->units.y0 + index) * height;
    for (int32_t left = load->units.x0 * width; left < load->units.x1 * width; left += width) {
        PrRect unit = {left, top, PR_MIN(left + width, load->raster.width),
                       PR_MIN(top + height, load->raster.height)};
        PR_TRY(layout->through_rgba ? decodeRgba(seat, unit, error) : decodePlanes(load, seat, unit, error));
        size_t stride = layout->through_rgba ? 4 * (size_t)prRectWidth(unit) : load->row_bytes;
        PrRect wanted = prRectIntersect(unit, load->raster.wanted.rect);
        for (int32_t y = wanted.y0; y < wanted.y1; y++)
            putRow(load, seat, seat->unit + (y - top) * stride, unit, y);
    }
    return PR_OK;
}

static PrStatus loadTiff(const PrImage *image, const PrInputFile *file, const PrPixels *into,
                         PrWorkers *workers, PrError *error) {
    const PrTiffLayout *layout = image->state;
    Load load = {layout, file, .planes = layout->planar && !layout->through_rgba ? layout->channels : 1};
    size_t pixel_bits = layout->through_rgba ? 32 : layout->bits * (layout->planar ? 1 : layout->samples);
    load.row_bytes = prCeilDiv(layout->unit_width * pixel_bits, 8);
    load.plane_bytes = load.row_bytes * layout->unit_height;
    PR_TRY(prRasterBegin(&load.raster, image, layout->orientation, into, error));
    load.units = prRasterCells(&load.raster, layout->unit_width, layout->unit_height);
    load.seats = calloc(prWorkersCount(workers), sizeof(Seat));
    PrStatus status = load.seats ? prParallelFor(workers, prRectHeight(load.units), loadUnitRow, &load, error)
                                 : prOutOfMemory(error);
    for (uint32_t i = 0; load.seats && i < prWorkersCount(workers); i++) {
        prTiffClose(&load.seats[i].tiff);
        free(load.seats[i].unit);
        free(load.seats[i].rgba);
    }
    free(load.seats);
    return prRasterEnd(&load.raster, status);
}

const PrFileFormat pr_format_tiff = {
    .name = "TIFF",
    .extensions = {"tif", "tiff"},
    .recognizes = recognizes,
    .open = prTiffDescribe,
    .load = loadTiff,
    .plan = prTiffPlan,
    .begin = prTiffBegin,
    .rows = prBandsAdd,
    .end = prTiffEnd,
};
