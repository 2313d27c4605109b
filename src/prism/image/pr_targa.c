/* Reads Targa files: true colour, grey or a palette, plain or run-length coded. */
#include <math.h>
#include <stdlib.h>

#include "base/pr_bytes.h"
#include "image/pr_raster.h"

/* Where the fields of the header are. */
enum {
    ID_SIZE = 0,
    HAS_PALETTE = 1,
    TYPE = 2,
    PALETTE_FIRST = 3,
    PALETTE_COUNT = 5,
    PALETTE_BITS = 7,
    WIDTH = 12,
    HEIGHT = 14,
    BITS = 16,
    FLAGS = 17,
    HEADER_SIZE = 18,
};

enum { TYPE_PALETTE = 1, TYPE_COLOR = 2, TYPE_GRAY = 3, TYPE_RUNS = 8 /* added to those */ };
enum { FLAG_ALPHA_BITS = 0x0F, FLAG_LEFTWARD = 0x10, FLAG_DOWNWARD = 0x20, FLAG_INTERLEAVED = 0xC0 };

/* And those of the extension area, which the footer of a version 2 file points at. */
enum {
    COMMENTS = 43,
    COMMENT_SIZE = 81,
    COMMENT_COUNT = 4,
    ASPECT = 474,
    GAMMA = 478,
    ALPHA_KIND = 494,
    EXTENSION_SIZE = 495,
    FOOTER_SIZE = 26,
};

typedef struct Layout {
    PrOrientation orientation;
    int type, bits;
    bool runs, has_alpha;
    uint64_t pixels_at;
    uint8_t (*palette)[4];
    size_t palette_first, palette_count;
} Layout;

static size_t wordAt(const uint8_t *at) {
    return prLoad16(at, PR_LITTLE_ENDIAN);
}

static bool isColorDepth(int bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

/* There is no signature, only a header that makes sense. */
static bool recognizes(const uint8_t *start) {
    int type = start[TYPE] & ~TYPE_RUNS, bits = start[BITS];
    if (start[HAS_PALETTE] > 1 || (start[HAS_PALETTE] && !isColorDepth(start[PALETTE_BITS])))
        return false;
    if (type == TYPE_COLOR)
        return isColorDepth(bits);
    return (bits == 8 || bits == 16) && (type == TYPE_GRAY || (type == TYPE_PALETTE && start[HAS_PALETTE]));
}

static void decodeColor(const uint8_t *stored, int bits, uint8_t rgba[4]) {
    if (bits >= 24) {
        memcpy(rgba, (uint8_t[]){stored[2], stored[1], stored[0], bits == 32 ? stored[3] : 255}, 4);
        return;
    }
    size_t word = wordAt(stored);
    for (int c = 0; c < 3; c++)
        rgba[c] = ((word >> (10 - 5 * c) & 31) * 255 + 15) / 31;
    rgba[3] = word >> 15 ? 255 : 0;
}

static PrStatus readPalette(const uint8_t *header, const PrInputFile *file, Layout *layout, PrArena *arena,
                            PrError *error) {
    size_t count = header[HAS_PALETTE] ? wordAt(header + PALETTE_COUNT) : 0;
    size_t pitch = prCeilDiv(header[PALETTE_BITS], 8), at = HEADER_SIZE + header[ID_SIZE];
    layout->pixels_at = at + count * pitch;
    layout->palette_first = wordAt(header + PALETTE_FIRST);
    layout->palette_count = count;
    uint8_t *stored = prArenaNew(arena, uint8_t, count * pitch + 1);
    if (!stored || !(layout->palette = prArenaAlloc(arena, count + 1, sizeof *layout->palette)))
        return prOutOfMemory(error);
    PR_TRY(prInputFileRead(file, at, stored, count * pitch, error));
    for (size_t i = 0; i < count; i++)
        decodeColor(stored + i * pitch, header[PALETTE_BITS], layout->palette[i]);
    return PR_OK;
}

/* False if the file has none. */
static bool readExtension(const PrInputFile *file, uint8_t extension[EXTENSION_SIZE]) {
    static const char signature[] = "TRUEVISION-XFILE.";
    uint8_t footer[FOOTER_SIZE];
    return file->size >= HEADER_SIZE + FOOTER_SIZE &&
           prInputFileRead(file, file->size - FOOTER_SIZE, footer, sizeof footer, NULL) == PR_OK &&
           memcmp(footer + 8, signature, sizeof signature) == 0 && prLoad32(footer, PR_LITTLE_ENDIAN) &&
           prInputFileRead(file, prLoad32(footer, PR_LITTLE_ENDIAN), extension, EXTENSION_SIZE, NULL) ==
               PR_OK &&
           wordAt(extension) >= EXTENSION_SIZE;
}

/* Many programs store a matte in a fourth byte without saying so, and others leave rubbish there. */
static PrAlphaKind alphaOf(const uint8_t *header, const Layout *layout, const uint8_t *extension) {
    static const PrAlphaKind kinds[] = {PR_ALPHA_NONE, PR_ALPHA_NONE, PR_ALPHA_UNRELATED, PR_ALPHA_STRAIGHT,
                                        PR_ALPHA_PREMULTIPLIED};
    int bits = layout->type == TYPE_PALETTE ? header[PALETTE_BITS] : layout->bits;
    if (bits != 16 && bits != 32)
        return PR_ALPHA_NONE;
    if (extension && extension[ALPHA_KIND] < PR_COUNT(kinds))
        return kinds[extension[ALPHA_KIND]];
    if (header[FLAGS] & FLAG_ALPHA_BITS)
        return PR_ALPHA_STRAIGHT;
    return bits == 32 || layout->type == TYPE_GRAY ? PR_ALPHA_UNRELATED : PR_ALPHA_NONE;
}

/* 0 where it is not set. */
static double ratioAt(const uint8_t *at) {
    return wordAt(at + 2) ? (double)wordAt(at) / (double)wordAt(at + 2) : 0;
}

static bool followExtension(const uint8_t *extension, PrImageSpec *spec, PrArena *arena) {
    spec->pixel_aspect = ratioAt(extension + ASPECT);
    double gamma = ratioAt(extension + GAMMA);
    if (gamma == 1) {
        spec->color = prColorTagNamed("lin_rec709");
    } else if (gamma > 1 && fabs(gamma - 2.2) > 0.01) { /* 2.2 is what programs write for sRGB */
        spec->color = (PrColorTag){PR_COLOR_TAGGED, {pr_primaries_rec709, PR_TRANSFER_POWER, gamma}};
    }
    char comments[COMMENT_COUNT * COMMENT_SIZE] = "";
    for (size_t i = 0, length = 0; i < COMMENT_COUNT; i++) {
        const char *line = (const char *)extension + COMMENTS + i * COMMENT_SIZE;
        if (*line)
            length += sprintf(comments + length, "%s%.*s", length ? "\n" : "", COMMENT_SIZE - 1, line);
    }
    return prMetadataSetStoredText(arena, &spec->metadata, "comments", comments, sizeof comments, true);
}

static PrStatus openTarga(PrImage *image, const PrInputFile *file, PrArena *arena, PrError *error) {
    uint8_t header[HEADER_SIZE], extension[EXTENSION_SIZE];
    PR_TRY(prInputFileRead(file, 0, header, sizeof header, error));
    if (header[FLAGS] & FLAG_INTERLEAVED)
        return prFail(error, PR_ERROR_UNSUPPORTED, "Targa files with interleaved rows are not supported");
    Layout *layout = image->state = prArenaNew(arena, Layout, 1);
    if (!layout)
        return prOutOfMemory(error);
    *layout = (Layout){{.flip_x = header[FLAGS] & FLAG_LEFTWARD, .flip_y = !(header[FLAGS] & FLAG_DOWNWARD)},
                       header[TYPE] & ~TYPE_RUNS,
                       header[BITS],
                       header[TYPE] & TYPE_RUNS};
    PR_TRY(readPalette(header, file, layout, arena, error));
    bool extended = readExtension(file, extension);
    PrImageSpec *spec = &image->spec;
    *spec = (PrImageSpec){.type = PR_SAMPLE_UINT8,
                          .gray = layout->type == TYPE_GRAY,
                          .alpha = alphaOf(header, layout, extended ? extension : NULL)};
    layout->has_alpha = spec->alpha != PR_ALPHA_NONE;
    if (extended && !followExtension(extension, spec, arena))
        return prOutOfMemory(error);
    image->compression = layout->runs ? "rle" : "none";
    PR_TRY(
        prRasterSetSize(spec, wordAt(header + WIDTH), wordAt(header + HEIGHT), layout->orientation, error));
    if (!layout->runs && layout->pixels_at + prRectArea(spec->data) * prCeilDiv(layout->bits, 8) > file->size)
        return prFail(error, PR_ERROR_BAD_FILE, "the Targa file is cut short");
    return PR_OK;
}

/* A run may go on from one row into the next. */
typedef struct Reader {
    FILE *stream;
    size_t pitch, left; /* bytes of a pixel, and pixels of the run */
    bool repeats;
    uint8_t repeated[4];
} Reader;

static bool readCodedRow(Reader *reader, uint8_t *row, size_t width) {
    enum { REPEATS = 0x80 };
    for (size_t x = 0, count; x < width; x += count, reader->left -= count) {
        if (reader->left == 0) {
            int code = getc_unlocked(reader->stream);
            reader->repeats = code & REPEATS;
            reader->left = (code & (REPEATS - 1)) + 1;
            if (code == EOF ||
                (reader->repeats && !fread_unlocked(reader->repeated, reader->pitch, 1, reader->stream)))
                return false;
        }
        count = PR_MIN(reader->left, width - x);
        for (size_t i = x; reader->repeats && i < x + count; i++)
            memcpy(row + i * reader->pitch, reader->repeated, reader->pitch);
        if (!reader->repeats &&
            fread_unlocked(row + x * reader->pitch, reader->pitch, count, reader->stream) != count)
            return false;
    }
    return true;
}

/* False for an index outside the palette. */
static bool decodePixel(const Layout *layout, const uint8_t *stored, uint8_t rgba[4]) {
    if (layout->type == TYPE_COLOR) {
        decodeColor(stored, layout->bits, rgba);
    } else if (layout->type == TYPE_GRAY) {
        memcpy(rgba, (uint8_t[]){*stored, *stored, *stored, stored[layout->bits == 16]}, 4);
    } else {
        size_t index = (layout->bits == 16 ? wordAt(stored) : *stored) - layout->palette_first;
        if (index >= layout->palette_count)
            return false;
        memcpy(rgba, layout->palette[index], 4);
    }
    rgba[3] = layout->has_alpha ? rgba[3] : 255;
    return true;
}

/* All the rows of a coded file are gone through, since nothing else shows that it is whole. `rgba` has room
 * for two rows. */
static PrStatus decodeRows(const Layout *layout, const PrRaster *raster, FILE *stream, uint8_t (*rgba)[4],
                           PrError *error) {
    Reader reader = {stream, prCeilDiv(layout->bits, 8)};
    size_t width = raster->width;
    uint8_t *stored = rgba[width];
    PrRect wanted = raster->wanted.rect;
    int32_t top = layout->runs ? 0 : wanted.y0, bottom = layout->runs ? raster->height : wanted.y1;
    bool whole = fseeko(stream, (off_t)(layout->pixels_at + top * width * reader.pitch), SEEK_SET) == 0;
    for (int32_t y = top; whole && y < bottom; y++) {
        whole = layout->runs ? readCodedRow(&reader, stored, width)
                             : fread_unlocked(stored, reader.pitch, width, stream) == width;
        if (!whole || y < wanted.y0 || y >= wanted.y1)
            continue;
        for (int32_t x = wanted.x0; x < wanted.x1; x++)
            if (!decodePixel(layout, stored + x * reader.pitch, rgba[x]))
                return prFail(error, PR_ERROR_BAD_FILE, "a pixel of the Targa file lies outside its palette");
        prRasterPut(raster, 0, y, raster->width, rgba, 4);
    }
    return whole ? PR_OK : prFail(error, PR_ERROR_BAD_FILE, "the Targa file is cut short");
}

static PrStatus loadTarga(const PrImage *image, const PrInputFile *file, const PrPixels *into,
                          PrWorkers *workers, PrError *error) {
    (void)workers;
    const Layout *layout = image->state;
    PrRaster raster;
    PR_TRY(prRasterBegin(&raster, image, layout->orientation, into, error));
    FILE *stream = NULL;
    uint8_t(*rgba)[4] = calloc(raster.width, 2 * sizeof *rgba);
    PrStatus status = rgba ? prInputFileStream(file, &stream, error) : prOutOfMemory(error);
    if (status == PR_OK) {
        status = decodeRows(layout, &raster, stream, rgba, error);
        fclose(stream);
    }
    free(rgba);
    return prRasterEnd(&raster, status);
}

static uint64_t loadBytes(const PrImage *image, PrRect rect, uint32_t threads) {
    (void)threads;
    return prRasterBytes(&image->spec, ((const Layout *)image->state)->orientation, rect);
}

const PrFileFormat pr_format_targa = {
    .name = "Targa",
    .recognizes = recognizes,
    .open = openTarga,
    .load = loadTarga,
    .load_bytes = loadBytes,
};
