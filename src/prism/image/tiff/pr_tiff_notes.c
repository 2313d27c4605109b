/* Reads what a TIFF file says besides its pixels: colour space, windows, pixel aspect and metadata. */
#include "image/tiff/pr_tiff.h"

#include <math.h>
#include <string.h>

#include "image/pr_exif.h"

/* Primaries without a curve leave a file rule free to say more. */
static bool readColorimetry(TIFF *handle, const PrTiffLayout *layout, PrImageSpec *spec, PrArena *arena) {
    PrColorTag tag = prColorTagNamed(prSpecIsFloating(spec) ? "lin_rec709" : "srgb");
    PrPrimaries stated = tag.space.primaries;
    const float *xy;
    if (TIFFGetField(handle, TIFFTAG_PRIMARYCHROMATICITIES, &xy)) {
        stated =
            (PrPrimaries){{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {stated.white[0], stated.white[1]}};
        if (TIFFGetField(handle, TIFFTAG_WHITEPOINT, &xy))
            memcpy(stated.white, (double[]){xy[0], xy[1]}, sizeof stated.white);
        if (prPrimariesMatrix(&stated, &pr_primaries_rec709, (double[9]){0})) {
            tag.space.primaries = stated;
            tag.vague = true;
            spec->color = tag;
        }
    }
    const uint16_t *curves[3] = {0};
    if (layout->bits < 2 || layout->bits > 16 || layout->number != SAMPLEFORMAT_UINT || layout->palette ||
        !TIFFGetField(handle, TIFFTAG_TRANSFERFUNCTION, &curves[0], &curves[1], &curves[2]) || !curves[0])
        return true;
    for (size_t c = 1; c < 3; c++)
        curves[c] = curves[c] ? curves[c] : curves[0];
    return prProfileTagOfCurves(&tag.space.primaries, curves, (size_t)1 << layout->bits, arena, &spec->color);
}

static bool readColor(TIFF *handle, PrTiffLayout *layout, PrImageSpec *spec, PrArena *arena) {
    uint32_t size;
    const uint8_t *profile;
    if (layout->to_srgb)
        return true;
    if (!TIFFGetField(handle, TIFFTAG_ICCPROFILE, &size, &profile))
        return readColorimetry(handle, layout, spec, arena);
    if (layout->photometric != PHOTOMETRIC_SEPARATED ||
        !(layout->to_srgb = prInksToSrgb(profile, size, arena)))
        return prProfileTag(profile, size, arena, &spec->color);
    prSpecSetConverted(spec, layout->bits);
    return true;
}

PrStatus prTiffReadNotes(const PrTiff *tiff, PrImage *image, PrArena *arena, PrError *error) {
    TIFF *handle = tiff->handle;
    PrImageSpec *spec = &image->spec;
    float across, down;
    if (TIFFGetField(handle, TIFFTAG_XRESOLUTION, &across) &&
        TIFFGetField(handle, TIFFTAG_YRESOLUTION, &down) && across > 0)
        spec->pixel_aspect = down / across;
    for (const struct PrTiffText *it = pr_tiff_texts; it->tag; it++) {
        const char *text;
        if (TIFFGetField(handle, it->tag, &text) && text &&
            !prMetadataSetStoredText(arena, &spec->metadata, it->name, text, SIZE_MAX, false))
            return prOutOfMemory(error);
    }
    bool done = readColor(handle, image->state, spec, arena) &&
                (image->choice.array_layer > 0 || prExifParseFile(tiff->input, spec, arena));
    return done ? PR_OK : prOutOfMemory(error);
}

/* A position is in the unit of the resolution, or in pixels if there is none. */
static int32_t positionOf(TIFF *handle, uint32_t position_tag, uint32_t resolution_tag) {
    float position = 0, resolution = 1;
    TIFFGetField(handle, position_tag, &position);
    TIFFGetField(handle, resolution_tag, &resolution);
    return (int32_t)lround(fmin(fmax((double)position * resolution, 0), PR_IMAGE_SIDE_LIMIT));
}

/* Renderers state the whole frame with two tags of Pixar's. Without them, a position is only where a scan lay
 * on its page. */
PrStatus prTiffReadWindows(TIFF *handle, PrImage *image, PrError *error) {
    uint32_t width, height;
    if (image->choice.mip > 0 || !TIFFGetField(handle, TIFFTAG_PIXAR_IMAGEFULLWIDTH, &width) ||
        !TIFFGetField(handle, TIFFTAG_PIXAR_IMAGEFULLLENGTH, &height) || !width || !height)
        return PR_OK;
    return prRasterPlace(&image->spec, positionOf(handle, TIFFTAG_XPOSITION, TIFFTAG_XRESOLUTION),
                         positionOf(handle, TIFFTAG_YPOSITION, TIFFTAG_YRESOLUTION), width, height,
                         ((const PrTiffLayout *)image->state)->orientation, error);
}
