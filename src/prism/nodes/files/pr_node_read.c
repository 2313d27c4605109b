/* The read node. */
#include <string.h>

#include "image/exr/pr_exr.h"
#include "nodes/files/pr_read.h"
#include "shaders/push_constants.h"

static const char *const policies[] = {"error", "hold", "nearest", "black", NULL};

static const PrParam params[] = {
    {PR_FIELD(PrReadSettings, file), PR_PARAM_PATH, NULL, "A still, a sequence or a movie.",
     .required = true},
    {PR_FIELD(PrReadSettings, layer), PR_PARAM_TEXT, NULL, "EXR: a part's name or a channel prefix."},
    {PR_FIELD(PrReadSettings, view), PR_PARAM_TEXT, NULL, "EXR: the view; by default the file's first."},
    {PR_FIELD(PrReadSettings, channels), PR_PARAM_TEXTS, NULL,
     "Channels to put into R, G, B and A; a single one fills all four.", .min_count = 1, .max_count = 4},
    {PR_FIELD(PrReadSettings, colorspace), PR_PARAM_TEXT, NULL, "The file's colour space, or raw."},
    {PR_FIELD(PrReadSettings, missing), PR_PARAM_CHOICE, "error", "What stands in for a missing frame.",
     .choices = policies},
    {PR_FIELD(PrReadSettings, fix_nan), PR_PARAM_BOOL, "false", "Turn NaN and infinity into 0."},
    {PR_FIELD(PrReadSettings, mip), PR_PARAM_INTEGER, "0", "KTX and EXR: the mip level.", 0, 31},
    {PR_FIELD(PrReadSettings, face), PR_PARAM_INTEGER, "0", "KTX: the face of a cube.", 0, 5},
    {0},
};

/* In a format without named layers, `layer` is the number of an array's layer. */
static PrImageChoice choiceOf(const PrReadFile *file) {
    const PrReadSettings *read = &file->settings;
    PrImageChoice choice = {read->layer, read->view,         read->channels.items, read->channels.count,
                            read->mip,   .face = read->face, file->movie,          file->movie_frame};
    size_t digits = read->layer ? strspn(read->layer, "0123456789") : 0;
    if (!file->format->named_channels && digits && digits < 10 && !read->layer[digits]) {
        choice.array_layer = (int)prTextToDouble(read->layer, NULL);
        choice.layer = NULL;
    }
    return choice;
}

static PrStatus addSource(PrLowering *lowering, const PrImage *image, const PrOp **op, PrError *error) {
    const PrImageChoice *choice = &image->choice;
    int32_t indices[] = {choice->mip, choice->array_layer, choice->face, choice->frame};
    uint64_t key = prHashValue(prHashValue(image->stamp, indices), image->layer_key);
    PrSampleType type = image->spec.type;
    PrOp source = {
        PR_OP_SOURCE,
        .window = image->spec.data,
        .source = {key, type, .image = image},
        .precise = type == PR_SAMPLE_FLOAT || type == PR_SAMPLE_UINT16,
    };
    return prLowerOp(lowering, &source, op, error);
}

/* For a format whose channels are always R, G, B and A. */
static PrStatus pickChannels(PrLowering *lowering, PrTexts names, PrLayer *layer, PrError *error) {
    static const char order[] = "RGBA";
    int from[] = {PR_PICK_ZERO, PR_PICK_ZERO, PR_PICK_ZERO, PR_PICK_ONE};
    for (size_t i = 0; i < (names.count == 1 ? 4 : names.count); i++) {
        const char *name = names.items[i % names.count];
        char role = prExrRole(name);
        if (!role || role == 'C' || strchr(name, '.'))
            return prFail(error, PR_ERROR_NOT_FOUND, "there is no channel '%s' among R, G, B, A", name);
        from[i] = role == 'Y' ? 1 : (int)(strchr(order, role) - order);
    }
    PrPickParams pick = {from[0], from[1], from[2], from[3]};
    return prLowerPixel(lowering, layer, PR_FUNCTION_PICK, pick, error);
}

static PrStatus lowerPixels(PrLowering *lowering, const PrReadSettings *read, PrReadResult *result,
                            PrLayer *layer, PrError *error) {
    const PrImage *image = result->image;
    PrFileColor color = prFileColorOf(&image->spec, read->colorspace);
    PrNoParams none = {0};
    PR_TRY(prLowerDecideSpace(lowering, image, &color, error));
    result->ruled = color.colorspace != read->colorspace;
    PR_TRY(addSource(lowering, image, &layer->op, error));
    if (read->fix_nan && color.floating)
        PR_TRY(prLowerPixel(lowering, layer, PR_FUNCTION_FIX_NAN, none, error));
    result->samples = layer->op;
    PR_TRY(prLowerFromFile(lowering, &color, &layer->op, error));
    if (read->channels.count && !image->format->named_channels)
        return pickChannels(lowering, read->channels, layer, error);
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    PrReadFile file;
    PR_TRY(prReadFindFile(lowering, lowering->node, &file, error));
    lowering->varying = file.varies;
    if (!file.path)
        return PR_OK;
    PrReadResult *result = prArenaNew(lowering->arena, PrReadResult, 1);
    PrMetadata *metadata = prArenaNew(lowering->arena, PrMetadata, 1);
    if (!result || !metadata)
        return prOutOfMemory(error);
    PrImageChoice choice = choiceOf(&file);
    PR_TRY(prImageOpen(file.path, &choice, lowering->arena, &result->image, error));
    const PrImageSpec *spec = &result->image->spec;
    if (spec->metadata)
        *metadata = *spec->metadata;
    metadata->source = file.black ? NULL : result;
    *layer = (PrLayer){NULL, spec->display, spec->pixel_aspect, metadata};
    return file.black ? PR_OK : lowerPixels(lowering, settings, result, layer, error);
}

const PrNodeTypeEntry pr_node_read = {
    .name = "read",
    .group = "Files",
    .help = "A picture from a file.",
    .notes =
        "In `file`, each `#` or `@` is one digit of the frame; `%04d`, `$F4` and `${frame:04}` work too. "
        "A movie starts at frame 1. Without `layer`, an EXR file gives its unprefixed R, G, B and A, or "
        "else its only colour layer; in a KTX array, `layer` is a number. `hold` repeats the frame before "
        "a gap. [files.md](files.md) has the rest.",
    .params = params,
    .settings_size = sizeof(PrReadSettings),
    .shader = {PR_SHADER_TYPE_FRAGMENT, "read.frag", sizeof(PrReadPushConstants), "load"},
    .lower = lower,
    .range = prReadRange,
};
