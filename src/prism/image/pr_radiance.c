/* Reads Radiance pictures: three mantissas and a shared exponent for each pixel, run-length coded. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/pr_raster.h"

enum { HEADER_LIMIT = 1 << 16, RUN_FLAG = 128, BAND_ROWS = 32 };

typedef struct Layout {
    PrOrientation orientation;
    size_t pixels_at, size; /* of the coded pixels, at most */
} Layout;

enum { EXPONENT_BIAS = 128, MANTISSA_BITS = 8 };
enum { MOST_PIXEL_BYTES = 12 }; /* no coding spends more on a pixel */

typedef struct Cursor {
    const uint8_t *at, *end;
} Cursor;

typedef struct Load {
    PrRaster raster;
    Cursor *bands; /* where each starts, from the first wanted row on */
    float scales[256];
} Load;

static bool recognizes(const uint8_t *start) {
    return memcmp(start, "#?", 2) == 0;
}

/* The next line without its ending, or NULL if it has none. */
static char *takeLine(char **at, char *end) {
    char *line = *at, *ending = memchr(line, '\n', end - line);
    if (!ending)
        return NULL;
    *at = ending + 1;
    ending[ending > line && ending[-1] == '\r' ? -1 : 0] = '\0';
    return line;
}

/* "-Y 480 +X 640" is upright. The first axis is the one from row to row, and Y points up. */
static PrStatus parseResolution(const char *line, PrImageSpec *spec, PrOrientation *orientation,
                                PrError *error) {
    char signs[2][2], axes[2][2], counts[2][19];
    if (sscanf(line, "%1[+-]%1[XY] %18[0-9] %1[+-]%1[XY] %18[0-9]", signs[0], axes[0], counts[0], signs[1],
               axes[1], counts[1]) != 6 ||
        *axes[0] == *axes[1])
        return prFail(error, PR_ERROR_BAD_FILE, "the Radiance header states no size");
    *orientation = (PrOrientation){.flip_x = (*signs[1] == '+') == (*axes[1] == 'Y'),
                                   .flip_y = (*signs[0] == '+') == (*axes[0] == 'Y'),
                                   .transpose = *axes[0] == 'X'};
    return prRasterSetSize(spec, strtoll(counts[1], NULL, 10), strtoll(counts[0], NULL, 10), *orientation,
                           error);
}

/* False unless the line is that name and `count` numbers. */
static bool readNumbers(char *line, const char *name, double *numbers, size_t count) {
    bool found = strncmp(line, name, strlen(name)) == 0;
    char *at = found ? line + strlen(name) : NULL, *end;
    for (size_t i = 0; found && i < count; i++, at = end) {
        numbers[i] = prTextToDouble(at, &end);
        found = end != at;
    }
    return found;
}

static PrStatus parseLine(char *line, PrImageSpec *spec, PrError *error) {
    double n[8];
    if (strncmp(line, "FORMAT=", 7) == 0 && !strstr(line, "32-bit_rle_rgbe"))
        return prFail(error, PR_ERROR_UNSUPPORTED, "Radiance's %.40s is not supported, only RGBE", line);
    if (readNumbers(line, "PIXASPECT=", n, 1)) /* height over width; several lines multiply */
        spec->pixel_aspect /= n[0];
    if (readNumbers(line, "PRIMARIES=", n, 8) && n[7] > 0) /* some programs write all zeros */
        spec->color =
            (PrColorTag){PR_COLOR_TAGGED, {{{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, {n[6], n[7]}}}};
    return PR_OK;
}

static PrStatus openRadiance(PrImage *image, const PrInputFile *file, PrArena *arena, PrError *error) {
    size_t size = PR_MIN(file->size, HEADER_LIMIT);
    Layout *layout = image->state = prArenaNew(arena, Layout, 1);
    char *header = prArenaNew(arena, char, size), *at = header, *line;
    if (!layout || !header)
        return prOutOfMemory(error);
    PR_TRY(prInputFileRead(file, 0, header, size, error));
    image->spec.pixel_aspect = 1;
    while ((line = takeLine(&at, header + size)) && *line)
        PR_TRY(parseLine(line, &image->spec, error));
    if (!line || !(line = takeLine(&at, header + size))) {
        if (size < file->size)
            return prFail(error, PR_ERROR_LIMIT, "the Radiance header is past the limit of %d bytes",
                          HEADER_LIMIT);
        return prFail(error, PR_ERROR_BAD_FILE, "the Radiance file is cut short");
    }
    layout->pixels_at = at - header;
    image->spec.type = PR_SAMPLE_FLOAT;
    image->compression = "rle";
    double aspect = image->spec.pixel_aspect; /* which is as seen, whichever way the rows run */
    PR_TRY(parseResolution(line, &image->spec, &layout->orientation, error));
    image->spec.pixel_aspect = aspect;
    layout->size = PR_MIN(file->size - layout->pixels_at, MOST_PIXEL_BYTES * prRectArea(image->spec.data));
    return PR_OK;
}

/* The newer coding: each of the four components in turn, as runs and literal bytes. */
static bool decodeComponents(Cursor *in, size_t width, uint8_t (*pixels)[4]) {
    for (int c = 0; c < 4; c++) {
        for (size_t x = 0; x < width;) {
            if (in->at == in->end)
                return false;
            size_t code = *in->at++;
            bool literal = code <= RUN_FLAG;
            size_t count = literal ? code : code - RUN_FLAG, size = literal ? count : 1;
            if (count == 0 || count > width - x || size > (size_t)(in->end - in->at))
                return false;
            for (size_t i = 0; pixels && i < count; i++)
                pixels[x + i][c] = in->at[literal ? i : 0];
            in->at += size;
            x += count;
        }
    }
    return true;
}

/* The older one: whole pixels, where (1, 1, 1, n) repeats the last, and several such make a longer count. */
static bool decodePixels(Cursor *in, size_t width, uint8_t (*pixels)[4]) {
    const uint8_t *last = NULL;
    for (size_t x = 0, shift = 0; x < width; in->at += 4) {
        if (in->end - in->at < 4)
            return false;
        bool repeat = memcmp(in->at, "\1\1\1", 3) == 0;
        size_t count = repeat ? (size_t)in->at[3] << shift : 1;
        last = repeat ? last : in->at;
        shift = repeat ? shift + 8 : 0;
        if (!last || count > width - x || shift > 24)
            return false;
        for (size_t i = 0; pixels && i < count; i++)
            memcpy(pixels[x + i], last, 4);
        x += count;
    }
    return true;
}

/* Without `pixels` it only checks the row and moves past it. */
static bool decodeRow(Cursor *in, size_t width, uint8_t (*pixels)[4]) {
    const uint8_t *start = in->at;
    if (width < 8 || width > INT16_MAX || in->end - start < 4 || start[0] != 2 || start[1] != 2 ||
        start[2] & 0x80)
        return decodePixels(in, width, pixels);
    in->at += 4;
    return (size_t)(start[2] << 8 | start[3]) == width && decodeComponents(in, width, pixels);
}

static PrStatus loadBand(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)seat;
    const Load *load = user;
    size_t width = load->raster.width;
    float(*rgba)[4] = calloc(width, sizeof *rgba + 4);
    if (!rgba)
        return prOutOfMemory(error);
    uint8_t(*pixels)[4] = (void *)(rgba + width);
    Cursor in = load->bands[index];
    PrRect wanted = load->raster.wanted.rect;
    int32_t top = wanted.y0 + index * BAND_ROWS;
    for (int32_t y = top; y < PR_MIN(top + BAND_ROWS, wanted.y1); y++) {
        decodeRow(&in, width, pixels);
        for (size_t x = 0; x < width; x++) {
            for (int c = 0; c < 3; c++)
                rgba[x][c] = pixels[x][c] * load->scales[pixels[x][3]];
            rgba[x][3] = 1;
        }
        prRasterPut(&load->raster, 0, y, width, rgba, 4);
    }
    free(rgba);
    return PR_OK;
}

static PrStatus decode(Load *load, Cursor in, PrWorkers *workers, PrError *error) {
    PrRect wanted = load->raster.wanted.rect;
    size_t bands = 0;
    for (int32_t y = 0; y < load->raster.height; y++) {
        if (y >= wanted.y0 && y < wanted.y1 && (y - wanted.y0) % BAND_ROWS == 0)
            load->bands[bands++] = in;
        if (!decodeRow(&in, load->raster.width, NULL))
            return prFail(error, PR_ERROR_BAD_FILE, "the Radiance file is damaged or cut short at row %d", y);
    }
    for (int exponent = 1; exponent < 256; exponent++)
        load->scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS - MANTISSA_BITS);
    return prParallelFor(workers, bands, loadBand, load, error);
}

static PrStatus loadRadiance(const PrImage *image, const PrInputFile *file, const PrPixels *into,
                             PrWorkers *workers, PrError *error) {
    const Layout *layout = image->state;
    Load load = {0};
    PR_TRY(prRasterBegin(&load.raster, image, layout->orientation, into, error));
    size_t size = layout->size;
    uint8_t *bytes = malloc(size + 1);
    load.bands = calloc(prCeilDiv(load.raster.height, BAND_ROWS), sizeof(Cursor));
    PrStatus status = bytes && load.bands ? prInputFileRead(file, layout->pixels_at, bytes, size, error)
                                          : prOutOfMemory(error);
    if (status == PR_OK)
        status = decode(&load, (Cursor){bytes, bytes + size}, workers, error);
    free(load.bands);
    free(bytes);
    return prRasterEnd(&load.raster, status);
}

static uint64_t loadBytes(const PrImage *image, PrRect rect, uint32_t threads) {
    (void)threads;
    const Layout *layout = image->state;
    return layout->size + prRasterBytes(&image->spec, layout->orientation, rect);
}

const PrFileFormat pr_format_radiance = {
    .name = "Radiance HDR",
    .recognizes = recognizes,
    .open = openRadiance,
    .load = loadRadiance,
    .load_bytes = loadBytes,
};
