/* Between the rows that a plain raster file stores and RGBA pixels as seen. */
#pragma once

#include <stdio.h>

#include "image/pr_format.h"

/* How stored rows are to be seen. The flips apply to the stored axes, before they are swapped. Zero is rows
 * from the top, each from the left. */
typedef struct PrOrientation {
    bool flip_x, flip_y, transpose;
} PrOrientation;

/* From the numbers 1 to 8 of EXIF and TIFF. Any other is upright. */
PrOrientation prOrientationOfExif(uint32_t code);

/* Checks the stored size against the limits, and sets the data window. */
PrStatus prRasterSetSize(PrImageSpec *spec, int64_t width, int64_t height, PrOrientation orientation,
                         PrError *error);

/* Then moves it to (x, y) in a display window of that size. All four are as stored. */
PrStatus prRasterPlace(PrImageSpec *spec, int32_t x, int32_t y, int64_t width, int64_t height,
                       PrOrientation orientation, PrError *error);

/* The destination of a load, in the file's own coordinates. */
typedef struct PrRaster {
    int32_t width, height; /* as stored */
    PrPixels wanted;       /* the stored pixels that the load needs */
    PrOrientation orientation;
    PrPixels into; /* moved so that the data window starts at (0, 0) */
} PrRaster;

/* After success, call prRasterEnd exactly once. It returns `status`. */
PrStatus prRasterBegin(PrRaster *raster, const PrImage *image, PrOrientation orientation,
                       const PrPixels *into, PrError *error);
PrStatus prRasterEnd(PrRaster *raster, PrStatus status);

/* Which stored pixels a load of `rect` needs. */
PrRect prRasterWanted(const PrImageSpec *spec, PrOrientation orientation, PrRect rect);

/* For a format's `load_bytes`: the memory that prRasterBegin takes. */
uint64_t prRasterBytes(const PrImageSpec *spec, PrOrientation orientation, PrRect rect);

/* Which cells of a grid of that size hold the wanted pixels. */
PrRect prRasterCells(const PrRaster *raster, uint32_t width, uint32_t height);

/* Takes what is wanted of `count` pixels from (x, y) on. They have the load's sample type, and 1 to 4
 * channels: grey, grey and alpha, RGB or RGBA. Threads may put different pixels side by side. */
void prRasterPut(const PrRaster *raster, int32_t x, int32_t y, int32_t count, const void *samples,
                 int channels);

/* The 1 to 4 channels that a file of this spec stores, and row `y` of a strip reduced to them. */
int prStoredChannels(const PrImageSpec *spec);
void prPackRow(void *to, const PrPixels *strip, int32_t y, int channels);

/* For integer samples of that many bits which a PrToSrgb converts. */
void prSpecSetConverted(PrImageSpec *spec, int bits);

/* The `states_color` of a format that carries ICC profiles. */
bool prSpecFitsProfile(const PrImageSpec *spec);

/* Between a code of 1 to 16 bits and one of 16, to the nearest. */
static inline uint16_t prWidenTo16(uint32_t code, int bits) {
    uint32_t largest = (1u << bits) - 1;
    return (uint16_t)((code * 65535 + largest / 2) / largest);
}

static inline uint32_t prNarrowFrom16(uint32_t code, int bits) {
    return (code * ((1u << bits) - 1) + 32767) / 65535;
}

/* Writes at `*end`, and moves it on. */
static inline PrStatus prAppend(const PrOutputFile *file, uint64_t *end, const void *bytes, size_t size,
                                PrError *error) {
    *end += size;
    return prOutputFileWrite(file, *end - size, bytes, size, error);
}

/* The file from its start, for a library that reads streams. Close it with fclose. */
PrStatus prInputFileStream(const PrInputFile *file, FILE **stream, PrError *error);

/* Adds text from a file, which ends at a 0 or after `size` bytes, unless it is blank. With `latin1` it is
 * converted to UTF-8. False when memory runs out. */
bool prMetadataSetStoredText(PrArena *arena, const PrMetadata **metadata, const char *name, const char *text,
                             size_t size, bool latin1);

/* The attribute "timeCode", packed. False if there is none. */
bool prMetadataTimecode(const PrMetadata *metadata, uint32_t *packed);
