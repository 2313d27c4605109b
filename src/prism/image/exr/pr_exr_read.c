/* Reading a layer of an OpenEXR file as RGBA. */
#include <stdlib.h>
#include <string.h>

#include "image/exr/pr_exr_library.h"
#include "image/exr/pr_exr_rows.h"
#include "image/exr/pr_exr_write.h"
#include "image/pr_samples.h"

enum { CACHE_BYTES = 16 << 20 }; /* a larger picture would not stay in the cache until it is used */

typedef struct Reader {
    PrExrFile file;
    PrExrSelection selection;
    const PrExrLevel *level;
} Reader;

static bool recognizes(const uint8_t *start) {
    return memcmp(start, &(uint32_t){PR_EXR_MAGIC}, 4) == 0;
}

static bool describe(const PrExrPart *part, PrArena *arena, const PrMetadata **metadata) {
    PrMetadata *made = prArenaNew(arena, PrMetadata, 1);
    PrAttribute *attributes = prArenaNew(arena, PrAttribute, part->attributes.count);
    if (!made || !attributes)
        return false;
    *made = (PrMetadata){attributes, .origin_x = part->display.x0, .origin_y = part->display.y0};
    for (size_t i = 0; i < part->attributes.count; i++)
        if (!prExrIsStructural(part->attributes.attributes[i].name))
            attributes[made->count++] = part->attributes.attributes[i];
    *metadata = made;
    return true;
}

/* The first part's ID holds for the parts that have none. */
static const char *interopIdOf(const PrExrFile *file, const PrExrPart *part) {
    const PrAttribute *id = prMetadataFind(&part->attributes, "colorInteropID");
    id = id ? id : prMetadataFind(&file->parts[0].attributes, "colorInteropID");
    return id && id->size && strcmp(id->type, "string") == 0 && strcmp(id->value, "unknown") != 0 ? id->value
                                                                                                  : NULL;
}

PrColorTag prExrColorOf(const PrExrFile *file, const PrExrPart *part) {
    const char *id = interopIdOf(file, part);
    if (id) {
        PrColorTag tag = prColorTagNamed(id);
        tag.interop_id = id;
        return tag.kind == PR_COLOR_TAGGED ? tag
                                           : (PrColorTag){PR_COLOR_FOREIGN, .foreign = id, .interop_id = id};
    }
    const PrAttribute *attribute = prMetadataFind(&part->attributes, "chromaticities");
    float xy[8];
    if (!attribute || attribute->size != sizeof xy)
        return (PrColorTag){0};
    memcpy(xy, attribute->value, sizeof xy);
    return (PrColorTag){PR_COLOR_TAGGED, {{{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]}}}};
}

/* A smaller level's display window shrinks as its data window does. */
static void chooseLevel(PrImage *image, Reader *reader) {
    const PrExrPart *part = reader->selection.part;
    reader->level = part->levels;
    for (const PrExrLevel *level = part->levels; level < part->levels + part->level_count; level++) {
        image->mip_count += level->x == level->y;
        if (level->x == level->y && level->x == image->choice.mip)
            reader->level = level;
    }
    PrRect data = reader->level->rect;
    int64_t width = (int64_t)prRectWidth(part->display) * prRectWidth(data) / prRectWidth(part->data);
    int64_t height = (int64_t)prRectHeight(part->display) * prRectHeight(data) / prRectHeight(part->data);
    image->spec.data = prRectMove(data, -part->display.x0, -part->display.y0);
    image->spec.display = prRect(0, 0, (int32_t)PR_MAX(width, 1), (int32_t)PR_MAX(height, 1));
}

static PrStatus checkSampling(const Reader *reader, PrError *error) {
    const PrExrSelection *selection = &reader->selection;
    if (selection->luma_chroma && selection->part != reader->file.parts)
        return prFail(error, PR_ERROR_UNSUPPORTED,
                      "luminance and chroma are read only from a file's first part");
    for (size_t i = 0; i < 4; i++) {
        const PrExrChannel *channel = selection->channels[i];
        if (channel && (channel->x_sampling > 1 || channel->y_sampling > 1))
            return prFail(error, PR_ERROR_UNSUPPORTED,
                          "channel '%s' is subsampled, and is read only as the chroma of a Y channel",
                          channel->name);
    }
    return PR_OK;
}

static PrStatus open(PrImage *image, const PrInputFile *input, PrArena *arena, PrError *error) {
    Reader *reader = image->state = prArenaNew(arena, Reader, 1);
    if (!reader)
        return prOutOfMemory(error);
    PrExrLayers layers;
    const PrExrSelection *selection = &reader->selection;
    reader->file.stamp = image->stamp;
    PR_TRY(prExrParse(input, arena, &reader->file, error));
    PR_TRY(prExrListLayers(&reader->file, arena, &layers, error));
    PR_TRY(prExrSelect(&layers, &image->choice, &reader->selection, error));
    const PrExrPart *part = selection->part;
    if (part->deep)
        return prFail(error, PR_ERROR_UNSUPPORTED, "%s", pr_exr_deep_refusal);
    PR_TRY(checkSampling(reader, error));

    PrImageSpec *spec = &image->spec;
    chooseLevel(image, reader);
    image->compression = pr_exr_compressions[part->compression];
    spec->pixel_aspect = part->pixel_aspect;
    spec->type = PR_SAMPLE_HALF;
    for (size_t i = 0; i < 4 && !selection->luma_chroma; i++)
        if (selection->channels[i] && selection->channels[i]->type != PR_EXR_HALF)
            spec->type = PR_SAMPLE_FLOAT;
    spec->gray = selection->channels[0] == selection->channels[1] &&
                 selection->channels[0] == selection->channels[2] && !selection->luma_chroma;
    spec->alpha = selection->channels[3] ? PR_ALPHA_PREMULTIPLIED : PR_ALPHA_NONE;
    PrColorTag tag = prExrColorOf(&reader->file, part);
    spec->not_color = !selection->color || (tag.interop_id && strcmp(tag.interop_id, "data") == 0);
    if (!spec->not_color)
        spec->color = tag;
    return describe(part, arena, &spec->metadata) ? PR_OK : prOutOfMemory(error);
}

const PrExrFile *prExrFileOf(const PrImage *image) {
    return &((const Reader *)image->state)->file;
}

const PrExrSelection *prExrSelectionOf(const PrImage *image) {
    return &((const Reader *)image->state)->selection;
}

typedef struct Load {
    const Reader *reader;
    const PrInputFile *input;
    PrPixels into; /* in the file's coordinates */

    /* A turn of the loop takes `step` rows of chunks in one column. */
    size_t first_column, columns, first_row, end_row, step;
} Load;

/* `line` is a channel's samples from chunk.x0 on. Gives those of `wanted` in the type of the pixels,
 * through `spare` if they are not stored that way. */
static const uint8_t *samplesOf(const PrExrChannel *channel, const uint8_t *line, PrRect chunk, PrRect wanted,
                                PrExrType type, uint8_t *spare) {
    size_t skipped = (size_t)(wanted.x0 - chunk.x0), count = (size_t)prRectWidth(wanted);
    size_t size = prExrSampleSize(channel->type);
    if (channel->type == type)
        return line + skipped * size;
    prExrConvert(spare, type, line + skipped * size, channel->type, count);
    return spare;
}

static void storeChunk(const Load *load, PrRect chunk, const uint8_t *raw, uint8_t *spare) {
    const PrExrSelection *selection = &load->reader->selection;
    const PrExrPart *part = selection->part;
    PrRect wanted = prRectIntersect(chunk, load->into.rect);
    PrExrType type = load->into.type == PR_SAMPLE_HALF ? PR_EXR_HALF : PR_EXR_FLOAT;
    size_t size = prExrSampleSize(type), spare_size = (size_t)part->chunk_width * size;
    const uint8_t *rows[4] = {spare, spare + spare_size, spare + 2 * spare_size, spare + 3 * spare_size};
    bool streams = prPixelsBytes(load->into.type, load->into.rect) > CACHE_BYTES;
    for (int32_t y = chunk.y0; y < wanted.y1; y++) {
        for (const PrExrChannel *c = part->channels; c < part->channels + part->channel_count; c++) {
            for (size_t i = 0; i < 4 && y >= wanted.y0; i++)
                if (c == selection->channels[i])
                    rows[i] = samplesOf(c, raw, chunk, wanted, type, spare + i * spare_size);
            raw += prExrLineSize(c, chunk, y);
        }
        if (y >= wanted.y0)
            prExrInterleave(prPixelAt(&load->into, wanted.x0, y), rows, (size_t)prRectWidth(wanted), size,
                            streams);
    }
}

/* Fills the spare rows of the channels that the layer lacks with 0, or with 1 for alpha. */
static void fillMissing(const Load *load, uint8_t *spare) {
    const PrExrSelection *selection = &load->reader->selection;
    size_t size = prSampleSize(load->into.type), row_size = (size_t)selection->part->chunk_width * size;
    for (size_t i = 0; i < 4; i++, spare += row_size) {
        if (selection->channels[i])
            continue;
        prSamplesConvert(spare, load->into.type, &(float){i == 3}, PR_SAMPLE_FLOAT, 1);
        for (size_t filled = size; filled < row_size; filled *= 2)
            memcpy(spare + filled, spare, PR_MIN(filled, row_size - filled));
    }
}

static PrStatus loadChunks(void *user, size_t turn, uint32_t seat, PrError *error) {
    (void)seat;
    const Load *load = user;
    const Reader *reader = load->reader;
    const PrExrPart *part = reader->selection.part;
    PrExrScratch *scratch = prExrScratch();
    if (!scratch || !prArrayReserve(&scratch->rows, (size_t)part->chunk_width * prPixelSize(load->into.type)))
        return prOutOfMemory(error);
    fillMissing(load, scratch->rows.items);
    size_t column = load->first_column + turn % load->columns;
    size_t first = load->first_row + turn / load->columns * load->step;
    for (size_t row = first; row < PR_MIN(first + load->step, load->end_row); row++) {
        size_t index = reader->level->first_chunk + row * reader->level->columns + column;
        PrExrBytes raw;
        PR_TRY(prExrReadRaw(load->input, &reader->file, part, index, scratch, &raw, error));
        storeChunk(load, prExrChunkAt(&reader->file, part, index).rect, raw.data, scratch->rows.items);
    }
    return PR_OK;
}

/* The chroma filter reaches 13 lines past a band, so bands are tall. */
enum { LUMA_CHROMA_BAND = 256 };

static PrStatus loadLumaChroma(void *user, size_t turn, uint32_t seat, PrError *error) {
    (void)seat;
    const Load *load = user;
    const PrExrSelection *selection = &load->reader->selection;
    int32_t y = load->into.rect.y0 + (int32_t)turn * LUMA_CHROMA_BAND;
    PrRect band = {selection->part->data.x0, y, selection->part->data.x1,
                   PR_MIN(y + LUMA_CHROMA_BAND, load->into.rect.y1)};
    PrExrScratch *scratch = prExrScratch();
    if (!scratch || !prArrayReserve(&scratch->band, prRectArea(band) * prPixelSize(PR_SAMPLE_HALF)))
        return prOutOfMemory(error);
    PrPixels rows = prPixelsPacked(scratch->band.items, PR_SAMPLE_HALF, band);
    PR_TRY(prExrLibraryReadLumaChroma(load->input, selection->channels[0]->name, &rows, error));
    prPixelsCopy(&load->into, &rows);
    return PR_OK;
}

static PrStatus load(const PrImage *image, const PrInputFile *input, const PrPixels *into, PrWorkers *workers,
                     PrError *error) {
    const Reader *reader = image->state;
    const PrExrPart *part = reader->selection.part;
    Load job = {reader, input, *into};
    job.into.rect = prRectMove(into->rect, part->display.x0, part->display.y0);
    if (reader->selection.luma_chroma)
        return prParallelFor(workers, prCeilDiv(prRectHeight(into->rect), LUMA_CHROMA_BAND), loadLumaChroma,
                             &job, error);

    PrRect inside = prRectMove(job.into.rect, -part->data.x0, -part->data.y0);
    job.first_column = (size_t)(inside.x0 / part->chunk_width);
    job.columns = prCeilDiv(inside.x1, part->chunk_width) - job.first_column;
    job.first_row = (size_t)(inside.y0 / part->chunk_height);
    job.end_row = prCeilDiv(inside.y1, part->chunk_height);
    job.step = prCeilDiv(PR_EXR_BAND_LINES, part->chunk_height);
    return prParallelFor(workers, job.columns * prCeilDiv(job.end_row - job.first_row, job.step), loadChunks,
                         &job, error);
}

const PrFileFormat pr_format_exr = {
    .name = "OpenEXR",
    .extensions = {"exr", "sxr"},
    .windows = true,
    .named_channels = true,
    .recognizes = recognizes,
    .open = open,
    .load = load,
    .plan = prExrPlan,
    .begin = prExrBegin,
    .rows = prExrRows,
    .end = prExrEnd,
};
