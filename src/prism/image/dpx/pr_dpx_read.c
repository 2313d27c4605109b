/* Reads DPX files. */
#include "image/dpx/pr_dpx.h"

#include <math.h>
#include <stdlib.h>

#include "base/pr_bytes.h"
#include "image/pr_bands.h"

/* An element holds some of the channels. `order` has the index in RGBA of each. */
typedef struct Element {
    const uint8_t *order;
    size_t channels;
    PrDpxPacking packing;
    uint64_t at;
    size_t row_bytes, stride;
} Element;

typedef struct Layout {
    PrByteOrder order;
    PrOrientation orientation;
    int bits;
    size_t count;
    Element elements[PR_DPX_ELEMENT_LIMIT];
} Layout;

typedef struct Load {
    const PrImage *image;
    const PrInputFile *file;
    PrRaster raster;
    int32_t band_rows;
    uint16_t widened[1 << 12]; /* each code of 10 or 12 bits */
} Load;

static bool recognizes(const uint8_t *start) {
    return memcmp(start, "SDPX", 4) == 0 || memcmp(start, "XPDS", 4) == 0;
}

/* 0 where the field is not set. */
static uint32_t number(const uint8_t *at, PrByteOrder order) {
    uint32_t value = prLoad32(at, order);
    return value == UINT32_MAX ? 0 : value;
}

static PrStatus parseElement(const uint8_t *fields, const Layout *layout, Element *element, PrError *error) {
    static const struct {
        uint8_t descriptor, channels, order[4];
    } kinds[] = {
        {0, 1, {0}},
        {1, 1, {0}},
        {2, 1, {1}},
        {3, 1, {2}},
        {4, 1, {3}},
        {PR_DPX_LUMA, 1, {0}},
        {8, 1, {0}},
        {PR_DPX_RGB, 3, {0, 1, 2}},
        {PR_DPX_RGBA, 4, {0, 1, 2, 3}},
        {52, 4, {3, 2, 1, 0}},
    };
    int bits = fields[PR_DPX_BITS], packing = prLoad16(fields + PR_DPX_PACKING, layout->order);
    for (size_t i = 0; i < PR_COUNT(kinds); i++)
        if (kinds[i].descriptor == fields[PR_DPX_DESCRIPTOR])
            *element = (Element){kinds[i].order, kinds[i].channels, packing};
    if (!element->order)
        return prFail(error, PR_ERROR_UNSUPPORTED,
                      "DPX descriptor %d is not supported, only grey, RGB and alpha",
                      fields[PR_DPX_DESCRIPTOR]);
    if ((bits != 8 && bits != 10 && bits != 12 && bits != 16) || bits != layout->bits)
        return prFail(error, PR_ERROR_UNSUPPORTED,
                      "DPX samples of %d bits are not supported: all must have 8, 10, 12 or 16", bits);
    if (prLoad16(fields + PR_DPX_ENCODING, layout->order) == 1 ||
        number(fields + PR_DPX_SIGN, layout->order) == 1)
        return prFail(error, PR_ERROR_UNSUPPORTED, "run-length coded and signed DPX files are not supported");
    if (bits % 8 && packing > PR_DPX_SPARE_HIGH)
        return prFail(error, PR_ERROR_UNSUPPORTED, "DPX packing %d is not supported", packing);
    return PR_OK;
}

static PrStatus locateElement(const uint8_t *header, size_t index, uint64_t file_size, Layout *layout,
                              PrError *error) {
    const uint8_t *fields = header + PR_DPX_ELEMENTS + index * PR_DPX_ELEMENT_SIZE;
    Element *element = &layout->elements[index];
    PrByteOrder order = layout->order;
    PR_TRY(parseElement(fields, layout, element, error));
    uint64_t width = prLoad32(header + PR_DPX_WIDTH, order), height = prLoad32(header + PR_DPX_HEIGHT, order);
    element->at = number(fields + PR_DPX_DATA_AT, order);
    if (index == 0 && element->at == 0)
        element->at = number(header + PR_DPX_PIXELS_AT, order);
    if (element->at < PR_DPX_GENERIC_SIZE)
        return prFail(error, PR_ERROR_BAD_FILE, "the DPX header does not say where the pixels are");
    element->row_bytes = prDpxRowBytes(width * element->channels, layout->bits, element->packing);
    element->stride = prRoundUp(element->row_bytes + number(fields + PR_DPX_LINE_PADDING, order), 4);

    /* Some programs do not round rows up, which shows only in the size that they state for the file. */
    uint64_t stated = PR_MAX(number(header + PR_DPX_FILE_SIZE, order), file_size);
    if (stated == element->at + height * element->row_bytes)
        element->stride = element->row_bytes;
    if (element->at + height * element->stride > file_size)
        return prFail(error, PR_ERROR_BAD_FILE, "the DPX file is cut short");
    return PR_OK;
}

static PrColorTag colorOf(const uint8_t *header) {
    if (memcmp(header + PR_DPX_CREATOR, "Lavc", 4) == 0) /* ffmpeg calls whatever it writes linear */
        return (PrColorTag){0};
    switch (header[PR_DPX_ELEMENTS + PR_DPX_TRANSFER]) {
    case PR_DPX_PRINTING_DENSITY:
    case PR_DPX_LOGARITHMIC:
        return (PrColorTag){PR_COLOR_FOREIGN, .foreign = "a logarithmic curve", .vague = true};
    case PR_DPX_LINEAR: return prColorTagNamed("lin_rec709");
    case PR_DPX_REC709: return prColorTagNamed("rec709");
    default: return (PrColorTag){0};
    }
}

static bool addFrameRate(const uint8_t *field, PrByteOrder order, PrArena *arena,
                         const PrMetadata **metadata) {
    uint32_t word = number(field, order);
    float rate;
    memcpy(&rate, &word, sizeof rate);
    if (!(rate >= 1 && rate <= 1000))
        return true;
    bool whole = fabsf(rate - roundf(rate)) < 1e-3f, ntsc = fabs(rate * 1.001 - round(rate * 1.001)) < 0.01;
    int32_t numerator = whole ? lroundf(rate) : ntsc ? 1000 * lround(rate * 1.001) : lroundf(rate * 1000);
    return prMetadataSetRational(arena, metadata, "framesPerSecond", numerator,
                                 whole  ? 1
                                 : ntsc ? 1001
                                        : 1000);
}

static bool addNotes(const uint8_t *header, PrByteOrder order, PrArena *arena, const PrMetadata **metadata) {
    for (const struct PrDpxText *it = pr_dpx_texts; it->size; it++)
        if (it->name && header[it->at] != 0xFF &&
            !prMetadataSetStoredText(arena, metadata, it->name, (const char *)header + it->at, it->size,
                                     false))
            return false;
    uint32_t timecode = prLoad32(header + PR_DPX_TIMECODE, order);
    return (timecode == UINT32_MAX || prMetadataSetTimecode(arena, metadata, "timeCode", timecode)) &&
           addFrameRate(header + PR_DPX_VIDEO_RATE, order, arena, metadata) &&
           addFrameRate(header + PR_DPX_FILM_RATE, order, arena, metadata);
}

static PrStatus parseElements(const uint8_t *header, uint64_t file_size, Layout *layout, PrImageSpec *spec,
                              PrError *error) {
    if (layout->count < 1 || layout->count > PR_DPX_ELEMENT_LIMIT)
        return prFail(error, PR_ERROR_BAD_FILE, "the DPX header states %zu image elements", layout->count);
    unsigned filled = 0;
    for (size_t i = 0; i < layout->count; i++) {
        PR_TRY(locateElement(header, i, file_size, layout, error));
        Element *element = &layout->elements[i];
        if (layout->count == 1 && element->channels == 1) /* a lone channel of any kind is grey */
            element->order = (const uint8_t *)"";
        unsigned own = 0;
        for (size_t c = 0; c < element->channels; c++)
            own |= 1u << element->order[c];
        if (own & filled) /* a second picture, or depth */
            element->channels = 0;
        else
            filled |= own;
    }
    spec->gray = !(filled & 6);
    spec->alpha = filled & 8 ? PR_ALPHA_PREMULTIPLIED : PR_ALPHA_NONE;
    return PR_OK;
}

static PrStatus openDpx(PrImage *image, const PrInputFile *file, PrArena *arena, PrError *error) {
    uint8_t header[PR_DPX_HEADER_SIZE];
    memset(header, 0xFF, sizeof header);
    PR_TRY(prInputFileRead(file, 0, header, PR_DPX_GENERIC_SIZE, error));
    PrByteOrder order = *header == 'S' ? PR_BIG_ENDIAN : PR_LITTLE_ENDIAN;
    if (number(header + PR_DPX_PIXELS_AT, order) >= sizeof header)
        PR_TRY(prInputFileRead(file, 0, header, sizeof header, error));
    Layout *layout = image->state = prArenaNew(arena, Layout, 1);
    if (!layout)
        return prOutOfMemory(error);
    unsigned turn = prLoad16(header + PR_DPX_ORIENTATION, order);
    *layout = (Layout){order, .bits = header[PR_DPX_ELEMENTS + PR_DPX_BITS],
                       .count = prLoad16(header + PR_DPX_ELEMENT_COUNT, order)};
    if (turn < 8)
        layout->orientation =
            (PrOrientation){turn & (turn < 4 ? 1 : 2), turn & (turn < 4 ? 2 : 1), turn >= 4};

    PrImageSpec *spec = &image->spec;
    uint32_t across = number(header + PR_DPX_ASPECT, order), down = number(header + PR_DPX_ASPECT + 4, order);
    *spec = (PrImageSpec){.type = layout->bits == 8 ? PR_SAMPLE_UINT8 : PR_SAMPLE_UINT16,
                          .bits = layout->bits,
                          .pixel_aspect = down ? (double)across / down : 1,
                          .color = colorOf(header)};
    PR_TRY(prRasterSetSize(spec, prLoad32(header + PR_DPX_WIDTH, order),
                           prLoad32(header + PR_DPX_HEIGHT, order), layout->orientation, error));
    PR_TRY(parseElements(header, file->size, layout, spec, error));
    image->compression = "none";
    return addNotes(header, order, arena, &spec->metadata) ? PR_OK : prOutOfMemory(error);
}

/* `codes` has room for two more than `count`, and `row` for a word past its end. */
static void unpackRow(const Load *load, const Element *element, const uint8_t *row, size_t count,
                      uint16_t *codes) {
    const Layout *layout = load->image->state;
    PrByteOrder order = layout->order;
    size_t bits = layout->bits, spare = element->packing != PR_DPX_SPARE_LOW ? 0 : bits == 10 ? 2 : 4;
    if (bits == 8) {
        for (size_t i = 0; i < count; i++)
            codes[i] = row[i];
    } else if (bits == 16) {
        for (size_t i = 0; i < count; i++)
            codes[i] = prLoad16(row + 2 * i, order);
    } else if (element->packing == PR_DPX_PACKED) {
        for (size_t i = 0; i < count; i++) {
            const uint8_t *word = row + i * bits / 32 * 4;
            uint64_t pair = (uint64_t)prLoad32(word + 4, order) << 32 | prLoad32(word, order);
            codes[i] = load->widened[pair >> i * bits % 32 & ((1u << bits) - 1)];
        }
    } else if (bits == 12) {
        for (size_t i = 0; i < count; i++)
            codes[i] = load->widened[prLoad16(row + 2 * i, order) >> spare & 0xFFF];
    } else {
        int first = prDpxShift(0, element->channels), third = prDpxShift(2, element->channels);
        for (size_t i = 0; i < count; i += 3, row += 4) {
            uint32_t word = prLoad32(row, order) >> spare;
            codes[i] = load->widened[word >> first & 0x3FF];
            codes[i + 1] = load->widened[word >> 10 & 0x3FF];
            codes[i + 2] = load->widened[word >> third & 0x3FF];
        }
    }
}

/* Moves an element's codes to their places among the `channels` of each pixel. */
static void scatter(const Element *element, const uint16_t *codes, size_t width, PrSampleType type,
                    size_t channels, void *to) {
    for (size_t c = 0; c < element->channels; c++) {
        size_t place = PR_MIN(element->order[c], channels - 1);
        for (size_t x = 0, at = c; x < width; x++, place += channels, at += element->channels) {
            if (type == PR_SAMPLE_UINT8)
                ((uint8_t *)to)[place] = codes[at];
            else
                ((uint16_t *)to)[place] = codes[at];
        }
    }
}

/* `scratch` has room for two rows of RGBA, and then the band's rows of every element. */
static PrStatus decodeBand(const Load *load, int32_t top, size_t rows, uint16_t *scratch, PrError *error) {
    const PrImageSpec *spec = &load->image->spec;
    const Layout *layout = load->image->state;
    const Element *first = layout->elements;
    size_t width = load->raster.width, channels = prStoredChannels(spec);
    uint16_t *pixels = scratch, *codes = scratch + 4 * width;
    uint8_t *stored = (uint8_t *)(codes + 4 * width + 2), *starts[PR_DPX_ELEMENT_LIMIT];
    for (size_t e = 0; e < layout->count; stored += rows * first[e++].stride) {
        starts[e] = stored;
        PR_TRY(prInputFileRead(load->file, first[e].at + top * first[e].stride, stored,
                               rows * first[e].stride, error));
    }
    bool in_order = layout->count == 1 && *first->order == 0 && spec->type == PR_SAMPLE_UINT16;
    for (size_t row = 0; row < rows; row++) {
        for (size_t e = 0; e < layout->count; e++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the count is as above */
            unpackRow(load, &first[e], starts[e] + row * first[e].stride, width * first[e].channels, codes);
            if (!in_order)
                scatter(&first[e], codes, width, spec->type, channels, pixels);
        }
        prRasterPut(&load->raster, 0, top + row, width, in_order ? codes : pixels, channels);
    }
    return PR_OK;
}

static size_t bytesPerRow(const Layout *layout) {
    size_t bytes = 0;
    for (size_t e = 0; e < layout->count; e++)
        bytes += layout->elements[e].stride;
    return bytes;
}

static PrStatus loadBand(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)seat;
    const Load *load = user;
    PrRect wanted = load->raster.wanted.rect;
    int32_t top = wanted.y0 + index * load->band_rows, rows = PR_MIN(load->band_rows, wanted.y1 - top);
    uint16_t *scratch =
        calloc(16 * (size_t)load->raster.width + rows * bytesPerRow(load->image->state) + 8, 1);
    PrStatus status = scratch ? decodeBand(load, top, rows, scratch, error) : prOutOfMemory(error);
    free(scratch);
    return status;
}

static PrStatus loadDpx(const PrImage *image, const PrInputFile *file, const PrPixels *into,
                        PrWorkers *workers, PrError *error) {
    const Layout *layout = image->state;
    Load load = {image, file, .band_rows = prBandRows(bytesPerRow(layout))};
    for (uint32_t code = 0; layout->bits % 8 && code < 1u << layout->bits; code++)
        load.widened[code] = prWidenTo16(code, layout->bits);
    PR_TRY(prRasterBegin(&load.raster, image, layout->orientation, into, error));
    size_t bands = prCeilDiv(prRectHeight(load.raster.wanted.rect), load.band_rows);
    return prRasterEnd(&load.raster, prParallelFor(workers, bands, loadBand, &load, error));
}

bool prDpxRowsOf(const PrImage *image, PrDpxRows *rows) {
    const Layout *layout = image->state;
    const Element *element = layout->elements;
    PrOrientation turn = layout->orientation;
    *rows = (PrDpxRows){element->at,  element->stride,  element->channels,
                        layout->bits, element->packing, layout->order == PR_BIG_ENDIAN};
    return layout->count == 1 && element->order[0] == 0 && !turn.flip_x && !turn.flip_y && !turn.transpose;
}

const PrFileFormat pr_format_dpx = {
    .name = "DPX",
    .extensions = {"dpx"},
    .recognizes = recognizes,
    .open = openDpx,
    .load = loadDpx,
    .plan = prDpxPlan,
    .begin = prDpxBegin,
    .rows = prBandsAdd,
    .end = prBandsEnd,
    .encoded = prDpxEncoded,
};
