/* Writes JPEG files. Each band is coded as a file of its own with the same tables, and their scans join at
 * restart markers. */
#include "image/jpeg/pr_jpeg.h"

#include <math.h>
#include <stdlib.h>

#include "base/pr_bytes.h"
#include "color/pr_profile.h"
#include "image/pr_bands.h"
#include "image/pr_exif.h"

/* There is a restart after each row of 8 or 16 pixels, and their numbers repeat after eight. So every band
 * counts from 0, and ends where number 7 is due. */
enum { BAND_ROWS = 128, USUAL_QUALITY = 92, FULL_CHROMA_QUALITY = 90 };
enum { MARKER_FRAME = 0xC0, MARKER_SCAN = 0xDA, MARKER_SIZE = 2 };

typedef struct Writer {
    PrBands bands;
    const PrOutputFile *file;
    uint64_t size;
    PrImageSpec spec;
    int quality;
} Writer;

typedef struct Encoder {
    struct jpeg_compress_struct info;
    PrJpegGuard guard;
    const Writer *writer;
    const PrPixels *pixels;
    FILE *stream;
    PrBytes profile;
} Encoder;

PrStatus prJpegPlan(const PrWriteOptions *options, PrImageSpec *spec, PrError *error) {
    PR_TRY(prPlanCompression("JPEG", options, (const char *const[]){"jpeg", NULL}, &(int){0}, error));
    spec->alpha = PR_ALPHA_NONE;
    return prPlanDepth("JPEG", options, 1u << PR_DEPTH_8, PR_DEPTH_8, spec, error);
}

static void configure(struct jpeg_compress_struct *info, const Writer *writer, PrRect rect) {
    info->image_width = prRectWidth(rect);
    info->image_height = prRectHeight(rect);
    info->input_components = 4;
    info->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(info);
    if (writer->spec.gray)
        jpeg_set_colorspace(info, JCS_GRAYSCALE);
    jpeg_set_quality(info, writer->quality, TRUE);
    if (writer->quality >= FULL_CHROMA_QUALITY)
        info->comp_info[0].h_samp_factor = info->comp_info[0].v_samp_factor = 1;
    info->restart_in_rows = 1;
    double aspect = writer->spec.pixel_aspect;
    if (aspect > 0 && aspect != 1) {
        info->X_density = lround(UINT16_MAX * fmin(aspect, 1));
        info->Y_density = lround(UINT16_MAX / fmax(aspect, 1));
    }
}

static void writeExif(struct jpeg_compress_struct *info, const PrMetadata *metadata) {
    enum { NAME_SIZE = 6 };
    uint8_t segment[NAME_SIZE + PR_EXIF_SIZE_LIMIT] = "Exif";
    size_t size = prExifMake(metadata, segment + NAME_SIZE);
    if (size)
        jpeg_write_marker(info, JPEG_APP0 + 1, segment, NAME_SIZE + size);
}

static PrStatus compress(void *user, PrError *error) {
    (void)error;
    Encoder *encoder = user;
    struct jpeg_compress_struct *info = &encoder->info;
    PrRect rect = encoder->pixels->rect;
    jpeg_create_compress(info);
    jpeg_stdio_dest(info, encoder->stream);
    configure(info, encoder->writer, rect);
    jpeg_start_compress(info, TRUE);
    if (rect.y0 == encoder->writer->spec.data.y0)
        writeExif(info, encoder->writer->spec.metadata);
    if (encoder->profile.size)
        jpeg_write_icc_profile(info, encoder->profile.data, encoder->profile.size);
    for (int32_t y = rect.y0; y < rect.y1; y++)
        jpeg_write_scanlines(info, &(JSAMPROW){prPixelAt(encoder->pixels, rect.x0, y)}, 1);
    jpeg_finish_compress(info);
    return PR_OK;
}

static PrStatus encodeBand(const void *user, PrBand *band, PrError *error) {
    Encoder encoder = {.writer = user, .pixels = &band->pixels};
    const PrImageSpec *spec = &encoder.writer->spec;
    if (band->index == 0)
        PR_TRY(prProfileMake(&spec->color, spec->gray, &encoder.profile, error));
    if (!(encoder.stream = open_memstream((char **)&band->bytes, &band->size))) {
        free(encoder.profile.data);
        return prOutOfMemory(error);
    }
    PrStatus status = prJpegGuarded((j_common_ptr)&encoder.info, &encoder.guard, compress, &encoder, error);
    jpeg_destroy_compress(&encoder.info);
    free(encoder.profile.data);
    return fclose(encoder.stream) == 0 && band->bytes ? status : prOutOfMemory(error);
}

/* Where the segment of that marker starts, and with `after` where it ends. */
static size_t findSegment(const uint8_t *bytes, uint8_t marker, bool after) {
    for (size_t at = MARKER_SIZE, end;; at = end) {
        end = at + MARKER_SIZE + prLoad16(bytes + at + MARKER_SIZE, PR_BIG_ENDIAN);
        if (bytes[at + 1] == marker)
            return after ? end : at;
    }
}

static PrStatus storeBand(void *user, const PrBand *band, PrError *error) {
    enum { HEIGHT_AT = 5 };
    Writer *writer = user;
    size_t start = band->index ? findSegment(band->bytes, MARKER_SCAN, true) : 0;
    if (band->index == 0)
        prStore16(band->bytes + findSegment(band->bytes, MARKER_FRAME, false) + HEIGHT_AT,
                  prRectHeight(writer->spec.data), PR_BIG_ENDIAN);
    if (band->pixels.rect.y1 < writer->spec.data.y1)
        band->bytes[band->size - 1] = JPEG_RST0 + 7; /* in place of the end of the image */
    return prAppend(writer->file, &writer->size, band->bytes + start, band->size - start, error);
}

PrStatus prJpegBegin(const PrWriteDesc *desc, const PrOutputFile *file, PrWorkers *workers, void **writer,
                     PrError *error) {
    PrRect window = desc->spec.data;
    if (PR_MAX(prRectWidth(window), prRectHeight(window)) > JPEG_MAX_DIMENSION)
        return prFail(error, PR_ERROR_LIMIT, "%dx%d is past JPEG's limit of %ld pixels a side",
                      prRectWidth(window), prRectHeight(window), JPEG_MAX_DIMENSION);
    Writer *made = *writer = malloc(sizeof *made);
    if (!made)
        return prOutOfMemory(error);
    double quality = desc->options.quality;
    *made = (Writer){.bands = {workers, window, BAND_ROWS, encodeBand, storeBand, made},
                     .file = file,
                     .spec = desc->spec,
                     .quality = isnan(quality) ? USUAL_QUALITY : lround(quality)};
    return PR_OK;
}
