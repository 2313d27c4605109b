/* Between the rows that a plain raster file stores and RGBA pixels as seen. */
#include "image/pr_raster.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "color/pr_profile.h"
#include "image/pr_samples.h"
#include "image/pr_standard_attributes.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

PrOrientation prOrientationOfExif(uint32_t code) {
    return (PrOrientation){.flip_x = code == 2 || code == 3 || code == 7 || code == 8,
                           .flip_y = code == 3 || code == 4 || code == 6 || code == 7,
                           .transpose = code >= 5 && code <= 8};
}

static PrRect transposeIf(bool transpose, PrRect r) {
    return transpose ? prRect(r.y0, r.x0, r.y1, r.x1) : r;
}

PrStatus prRasterSetSize(PrImageSpec *spec, int64_t width, int64_t height, PrOrientation orientation,
                         PrError *error) {
    PR_TRY(prImageCheckSize(width, height, error));
    spec->data = transposeIf(orientation.transpose, prRect(0, 0, width, height));
    if (orientation.transpose && spec->pixel_aspect > 0)
        spec->pixel_aspect = 1 / spec->pixel_aspect;
    return PR_OK;
}

static bool upright(PrOrientation orientation) {
    return !orientation.flip_x && !orientation.flip_y && !orientation.transpose;
}

/* Mirrors a rectangle within a whole that starts at (0, 0). */
static PrRect flipWithin(PrRect whole, PrOrientation orientation, PrRect r) {
    return prRectMove(r, orientation.flip_x ? whole.x1 - r.x1 - r.x0 : 0,
                      orientation.flip_y ? whole.y1 - r.y1 - r.y0 : 0);
}

PrStatus prRasterPlace(PrImageSpec *spec, int32_t x, int32_t y, int64_t width, int64_t height,
                       PrOrientation orientation, PrError *error) {
    PR_TRY(prImageCheckSize(width, height, error));
    PrRect whole = prRect(0, 0, width, height), data = transposeIf(orientation.transpose, spec->data);
    spec->data = transposeIf(orientation.transpose, flipWithin(whole, orientation, prRectMove(data, x, y)));
    spec->display = transposeIf(orientation.transpose, whole);
    return PR_OK;
}

static PrRect fromCorner(const PrImageSpec *spec, PrRect rect) {
    return prRectMove(rect, -spec->data.x0, -spec->data.y0);
}

PrRect prRasterWanted(const PrImageSpec *spec, PrOrientation orientation, PrRect rect) {
    return flipWithin(transposeIf(orientation.transpose, fromCorner(spec, spec->data)), orientation,
                      transposeIf(orientation.transpose, fromCorner(spec, rect)));
}

uint64_t prRasterBytes(const PrImageSpec *spec, PrOrientation orientation, PrRect rect) {
    return upright(orientation) ? 0 : prPixelsBytes(spec->type, rect);
}

PrStatus prRasterBegin(PrRaster *raster, const PrImage *image, PrOrientation orientation,
                       const PrPixels *into, PrError *error) {
    const PrImageSpec *spec = &image->spec;
    PrRect whole = transposeIf(orientation.transpose, spec->data);
    PrPixels moved = {into->data, into->type, fromCorner(spec, into->rect), into->stride};
    *raster = (PrRaster){prRectWidth(whole), prRectHeight(whole), moved, orientation, moved};
    if (upright(orientation))
        return PR_OK;
    /* `into` must be written in order, so the pixels are gathered elsewhere first. */
    PrRect wanted = prRasterWanted(spec, orientation, into->rect);
    raster->wanted = prPixelsPacked(malloc(prPixelsBytes(into->type, wanted)), into->type, wanted);
    return raster->wanted.data ? PR_OK : prOutOfMemory(error);
}

PrRect prRasterCells(const PrRaster *raster, uint32_t width, uint32_t height) {
    PrRect r = raster->wanted.rect;
    return prRect(r.x0 / width, r.y0 / height, prCeilDiv(r.x1, width), prCeilDiv(r.y1, height));
}

ALWAYS_INLINE void gather(uint8_t *to, const uint8_t *from, ptrdiff_t pitch, int32_t count, size_t size) {
    for (int32_t i = 0; i < count; i++)
        memcpy(to + i * size, from + i * pitch, size);
}

static void orientRow(const PrRaster *raster, int32_t row) {
    PrOrientation o = raster->orientation;
    PrRect seen = raster->into.rect;
    size_t size = prPixelSize(raster->into.type);
    int32_t x = o.transpose ? row : seen.x0, y = o.transpose ? seen.x0 : row;
    const uint8_t *from = prPixelAt(&raster->wanted, o.flip_x ? raster->width - 1 - x : x,
                                    o.flip_y ? raster->height - 1 - y : y);
    ptrdiff_t pitch = (ptrdiff_t)(o.transpose ? raster->wanted.stride : size);
    pitch = (o.transpose ? o.flip_y : o.flip_x) ? -pitch : pitch;
    uint8_t *to = prPixelAt(&raster->into, seen.x0, row);
    switch (size) {
    case 4: gather(to, from, pitch, prRectWidth(seen), 4); break;
    case 8: gather(to, from, pitch, prRectWidth(seen), 8); break;
    default: gather(to, from, pitch, prRectWidth(seen), 16);
    }
}

PrStatus prRasterEnd(PrRaster *raster, PrStatus status) {
    if (upright(raster->orientation))
        return status;
    for (int32_t y = raster->into.rect.y0; status == PR_OK && y < raster->into.rect.y1; y++)
        orientRow(raster, y);
    free(raster->wanted.data);
    return status;
}

ALWAYS_INLINE void expand(uint8_t *to, const uint8_t *from, int32_t count, size_t channels, size_t size,
                          const void *one) {
    size_t color_pitch = channels < 3 ? 0 : size;
    for (int32_t i = 0; i < count; i++, from += channels * size, to += 4 * size) {
        memcpy(to, from, size);
        memcpy(to + size, from + color_pitch, size);
        memcpy(to + 2 * size, from + 2 * color_pitch, size);
        memcpy(to + 3 * size, channels == 2 ? from + size : one, size);
    }
}

void prRasterPut(const PrRaster *raster, int32_t x, int32_t y, int32_t count, const void *samples,
                 int channels) {
    PrRect run = prRectIntersect(raster->wanted.rect, prRect(x, y, x + count, y + 1));
    if (prRectEmpty(run))
        return;
    PrSampleType type = raster->wanted.type;
    const uint8_t *from = (const uint8_t *)samples + (size_t)(run.x0 - x) * channels * prSampleSize(type);
    uint8_t *to = prPixelAt(&raster->wanted, run.x0, y), one[4];
    prSamplesConvert(one, type, &(float){1}, PR_SAMPLE_FLOAT, 1);
    if (channels == 4)
        memcpy(to, from, prRectWidth(run) * prPixelSize(type));
    else if (type == PR_SAMPLE_UINT8)
        expand(to, from, prRectWidth(run), channels, 1, one);
    else if (type == PR_SAMPLE_FLOAT)
        expand(to, from, prRectWidth(run), channels, 4, one);
    else
        expand(to, from, prRectWidth(run), channels, 2, one);
}

void prSpecSetConverted(PrImageSpec *spec, int bits) {
    spec->coded = true;
    spec->type = PR_SAMPLE_FLOAT;
    spec->bits = bits;
    spec->color = prColorTagNamed("srgb");
}

bool prSpecFitsProfile(const PrImageSpec *spec) {
    return prProfileCanState(&spec->color);
}

int prStoredChannels(const PrImageSpec *spec) {
    return (spec->gray ? 1 : 3) + (spec->alpha != PR_ALPHA_NONE);
}

ALWAYS_INLINE void reduce(uint8_t *to, const uint8_t *from, int32_t count, size_t channels, size_t size) {
    for (int32_t i = 0; i < count; i++, from += 4 * size, to += channels * size) {
        memcpy(to, from, size);
        if (channels == 2)
            memcpy(to + size, from + 3 * size, size);
        else if (channels == 3)
            memcpy(to + size, from + size, 2 * size);
    }
}

void prPackRow(void *to, const PrPixels *strip, int32_t y, int channels) {
    const uint8_t *from = prPixelAt(strip, strip->rect.x0, y);
    int32_t count = prRectWidth(strip->rect);
    if (channels == 4)
        memcpy(to, from, count * prPixelSize(strip->type));
    else if (strip->type == PR_SAMPLE_UINT8)
        reduce(to, from, count, channels, 1);
    else if (strip->type == PR_SAMPLE_FLOAT)
        reduce(to, from, count, channels, 4);
    else
        reduce(to, from, count, channels, 2);
}

PrStatus prInputFileStream(const PrInputFile *file, FILE **stream, PrError *error) {
    int copy = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    *stream = copy >= 0 && lseek(copy, 0, SEEK_SET) == 0 ? fdopen(copy, "rb") : NULL;
    if (*stream)
        return PR_OK;
    prFailErrno(error, "cannot read %s", file->path);
    close(copy);
    return PR_ERROR_IO;
}

bool prMetadataSetStoredText(PrArena *arena, const PrMetadata **metadata, const char *name, const char *text,
                             size_t size, bool latin1) {
    size = strnlen(text, size);
    while (size > 0 && text[size - 1] == ' ')
        size--;
    if (size == 0)
        return true;
    char *copy = prArenaNew(arena, char, 2 * size + 1), *end = copy;
    for (size_t i = 0; copy && i < size; i++) {
        uint8_t byte = text[i];
        if (latin1 && byte >= 0x80) {
            *end++ = (char)(0xC0 | byte >> 6);
            byte &= 0xBF;
        }
        *end++ = (char)byte;
    }
    const PrStandardAttribute *standard = prStandardAttribute(name);
    PrAttributeWords value;
    if (copy && standard && prStandardParse(standard, copy, &value))
        return prMetadataSet(arena, metadata, prStandardWith(standard, &value));
    return copy && prMetadataSetText(arena, metadata, name, copy);
}

bool prMetadataTimecode(const PrMetadata *metadata, uint32_t *packed) {
    const PrAttribute *attribute = prMetadataFind(metadata, "timeCode");
    if (!attribute || strcmp(attribute->type, "timecode") != 0 || attribute->size < sizeof *packed)
        return false;
    memcpy(packed, attribute->value, sizeof *packed);
    return true;
}
