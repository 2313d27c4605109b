/* Reads JPEG files through libjpeg-turbo. */
#include "image/jpeg/pr_jpeg.h"

#include <stdlib.h>
#include <string.h>

#include "color/pr_icc.h"
#include "image/pr_bands.h"
#include "image/pr_exif.h"

enum { MARKER_EXIF = JPEG_APP0 + 1, MARKER_ICC = JPEG_APP0 + 2, SCAN_LIMIT = 500 };

typedef struct Decoder {
    struct jpeg_decompress_struct info;
    struct jpeg_progress_mgr progress;
    PrJpegGuard guard;
    FILE *stream;
    PrImage *image; /* these two while opening, and the raster while loading */
    PrArena *arena;
    PrRaster raster;
} Decoder;

static bool recognizes(const uint8_t *start) {
    return memcmp(start, "\xFF\xD8\xFF", 3) == 0;
}

/* Each scan of a progressive file costs a pass over the picture, however few bytes it has. */
static void limitScans(j_common_ptr common) {
    Decoder *decoder = (Decoder *)common;
    if (decoder->info.input_scan_number <= SCAN_LIMIT)
        return;
    prErrorSet(&decoder->guard.error, PR_ERROR_LIMIT, "the JPEG file is past the limit of %d scans",
               SCAN_LIMIT);
    longjmp(decoder->guard.jump, 1);
}

static void readHeader(Decoder *decoder) {
    struct jpeg_decompress_struct *info = &decoder->info;
    jpeg_create_decompress(info);
    decoder->progress.progress_monitor = limitScans;
    info->progress = &decoder->progress;
    jpeg_stdio_src(info, decoder->stream);
    jpeg_save_markers(info, MARKER_EXIF, 0xFFFF);
    jpeg_save_markers(info, MARKER_ICC, 0xFFFF);
    jpeg_read_header(info, TRUE);
}

static PrStatus run(Decoder *decoder, const PrInputFile *file, PrStatus (*action)(void *, PrError *),
                    PrError *error) {
    PR_TRY(prInputFileStream(file, &decoder->stream, error));
    PrStatus status = prJpegGuarded((j_common_ptr)&decoder->info, &decoder->guard, action, decoder, error);
    jpeg_destroy_decompress(&decoder->info);
    fclose(decoder->stream);
    return status;
}

/* With no unit, the two numbers are the pixel's width and height to ffmpeg, Nuke and Photoshop. */
static double pixelAspect(const struct jpeg_decompress_struct *info) {
    if (!info->X_density || !info->Y_density)
        return 1;
    double ratio = (double)info->X_density / info->Y_density;
    return info->density_unit ? 1 / ratio : ratio;
}

static PrStatus describe(void *user, PrError *error) {
    Decoder *decoder = user;
    struct jpeg_decompress_struct *info = &decoder->info;
    readHeader(decoder);
    PrImageSpec *spec = &decoder->image->spec;
    *spec = (PrImageSpec){
        .type = PR_SAMPLE_UINT8, .gray = info->num_components == 1, .pixel_aspect = pixelAspect(info)};
    JOCTET *profile;
    unsigned profile_size;
    if (jpeg_read_icc_profile(info, &profile, &profile_size)) {
        spec->color = prIccParse(profile, profile_size);
        free(profile);
    }
    PrOrientation *orientation = decoder->image->state = prArenaNew(decoder->arena, PrOrientation, 1);
    if (!orientation)
        return prOutOfMemory(error);
    for (jpeg_saved_marker_ptr it = info->marker_list; it; it = it->next)
        if (it->marker == MARKER_EXIF && it->data_length > 6 && memcmp(it->data, "Exif", 5) == 0 &&
            !prExifParse(it->data + 6, it->data_length - 6, orientation, decoder->arena, &spec->metadata))
            return prOutOfMemory(error);
    decoder->image->compression = info->progressive_mode ? "progressive" : "sequential";
    return prRasterSetSize(spec, info->image_width, info->image_height, *orientation, error);
}

static PrStatus openJpeg(PrImage *image, const PrInputFile *file, PrArena *arena, PrError *error) {
    return run(&(Decoder){.image = image, .arena = arena}, file, describe, error);
}

/* Nearly all CMYK files are Adobe's, which store the inks inverted: 255 is no ink. */
static void inksToRgba(uint8_t *row, size_t count, bool inverted) {
    unsigned flip = inverted ? 0 : 255;
    for (uint8_t *pixel = row; pixel < row + 4 * count; pixel += 4) {
        for (int c = 0; c < 3; c++)
            pixel[c] = ((pixel[c] ^ flip) * (pixel[3] ^ flip) + 127) / 255;
        pixel[3] = 255;
    }
}

static PrStatus decode(void *user, PrError *error) {
    Decoder *decoder = user;
    struct jpeg_decompress_struct *info = &decoder->info;
    const PrRaster *raster = &decoder->raster;
    readHeader(decoder);
    if ((int32_t)info->image_width != raster->width || (int32_t)info->image_height != raster->height)
        return prFail(error, PR_ERROR_IO, "the file changed while it was being read");
    bool inks = info->num_components == 4;
    info->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(info);
    JSAMPARRAY row = info->mem->alloc_sarray((j_common_ptr)info, JPOOL_IMAGE, 4 * info->output_width, 1);

    /* Rows below those wanted are gone through as well, since nothing else shows that the file is whole. */
    PrRect wanted = raster->wanted.rect;
    jpeg_skip_scanlines(info, wanted.y0);
    for (int32_t y = wanted.y0; y < wanted.y1; y++) {
        jpeg_read_scanlines(info, row, 1);
        if (inks)
            inksToRgba(*row, raster->width, info->saw_Adobe_marker);
        prRasterPut(raster, 0, y, raster->width, *row, 4);
    }
    if (wanted.y1 < raster->height) {
        jpeg_skip_scanlines(info, raster->height - wanted.y1 - 1);
        jpeg_read_scanlines(info, row, 1);
    }
    jpeg_finish_decompress(info);
    return PR_OK;
}

static PrStatus loadJpeg(const PrImage *image, const PrInputFile *file, const PrPixels *into,
                         PrWorkers *workers, PrError *error) {
    (void)workers;
    Decoder decoder = {0};
    PR_TRY(prRasterBegin(&decoder.raster, image, *(const PrOrientation *)image->state, into, error));
    return prRasterEnd(&decoder.raster, run(&decoder, file, decode, error));
}

const PrFileFormat pr_format_jpeg = {
    .name = "JPEG",
    .extensions = {"jpg", "jpeg"},
    .recognizes = recognizes,
    .open = openJpeg,
    .load = loadJpeg,
    .plan = prJpegPlan,
    .begin = prJpegBegin,
    .rows = prBandsAdd,
    .end = prBandsEnd,
};
