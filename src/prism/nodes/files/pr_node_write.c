/* The write node. */
#include <math.h>
#include <stdlib.h>

#include "image/exr/pr_exr.h"
#include "image/pr_sequence.h"
#include "nodes/files/pr_write.h"

/* In the order of PrDepth. */
static const char *const depths[] = {"auto", "8", "10", "12", "16", "half", "float", NULL};

#define FIELD(field) PR_FIELD(PrWriteSettings, field)

static const PrParam params[] = {
    {FIELD(file), PR_PARAM_PATH, NULL, "Its extension picks the format.", .required = true},
    {FIELD(frames), PR_PARAM_TEXT, NULL, "Write only these frames of the render."},
    {FIELD(colorspace), PR_PARAM_TEXT, NULL, "The file's colour space, or raw."},
    {FIELD(convert), PR_PARAM_BOOL, "true",
     "If false, the pixels are in that space already and are only tagged."},
    {FIELD(alpha), PR_PARAM_BOOL, "true", "If false, the file gets no alpha: the picture is as over black."},
    {FIELD(depth), PR_PARAM_CHOICE, "auto", "By default the picture's precision for EXR, and 8 for PNG.",
     .choices = depths},
    {FIELD(compression), PR_PARAM_TEXT, NULL, "One that the format has. For EXR, zip by default."},
    {FIELD(quality), PR_PARAM_NUMBER, NULL,
     "Higher is truer if the compression is lossy, else smaller and slower.", 0, 100},
    {FIELD(layers), PR_PARAM_MAP, NULL,
     "EXR: for each name a node, or {in: NODE, channels: [Z], depth: float}."},
    {FIELD(metadata), PR_PARAM_MAP, NULL, "Attributes to add to the input's."},
    {FIELD(codec), PR_PARAM_TEXT, NULL, "Movies: such as prores_422, prores_4444, dnxhr_hq or h264."},
    {FIELD(timecode), PR_PARAM_TEXT, NULL, "Movies: the timecode of the first frame."},
    {FIELD(audio), PR_PARAM_PATH, NULL, "Movies: a file to take the sound from."},
    {FIELD(ffmpeg_args), PR_PARAM_TEXTS, NULL, "Movies: more output options for ffmpeg."},
    {0},
};

static const PrGraphEdge *edgeOn(const PrNode *node, size_t port) {
    const PrGraphEdge *edge = node->inputs;
    while (edge && edge->port != port)
        edge = edge->next_input;
    return edge;
}

/* With `keep` alone, the node converts that read's file. */
static bool converts(const PrNode *node) {
    return node->inputs && node->inputs->port == PR_WRITE_PORT_KEEP;
}

/* Finds the format, and how many frames the node writes at most: 0 if it skips this one. */
static PrStatus checkTarget(const PrLowering *lowering, const PrWriteSettings *write,
                            const PrFileFormat **format, size_t *count, PrError *error) {
    PR_TRY(prFormatForWriting(write->file, format, error));
    *count = PR_MAX(lowering->context->frame_count, 1);
    if (write->frames) {
        PrFrames frames;
        PR_TRY(prFramesParse(write->frames, &frames, error));
        bool active = prFramesContain(&frames, (int32_t)llround(lowering->moment.frame));
        *count = active ? PR_MIN(*count, frames.count) : 0;
        free(frames.items);
    }
    bool numbered = prIsPattern(write->file) || prParamVaries(&lowering->node->values, "file");
    if ((*format)->open_movie && numbered)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "%s is one movie for all frames, so its name cannot change with the frame",
                      write->file);
    if (!(*format)->open_movie && !numbered && *count > 1)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "%zu frames would overwrite one another in %s; put #### in its name, or set `frames`",
                      *count, write->file);
    if (*format != &pr_format_exr && !converts(lowering->node) &&
        (edgeOn(lowering->node, PR_WRITE_PORT_LAYERS) || edgeOn(lowering->node, PR_WRITE_PORT_KEEP)))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "a %s file holds one picture: `layers` and `keep` beside `in` need EXR",
                      (*format)->name);
    return PR_OK;
}

bool prWritesMovie(const PrNode *node, PrMoment moment, PrArena *arena) {
    PrWriteSettings write = {0};
    const PrFileFormat *format;
    return prParamsEvaluate(&node->values, params, moment, arena, &write, NULL) == PR_OK &&
           prFormatForWriting(write.file, &format, NULL) == PR_OK && format->open_movie;
}

/* Whether the kept file can be copied with no picture of it, which one of many layers may not even have. */
static bool copies(const PrWriteSettings *write, const PrFileFormat *format, const PrReadFile *kept) {
    return format == &pr_format_exr && kept->format == format && !kept->black && !kept->settings.fix_nan &&
           prIsRaw(kept->settings.colorspace) && prIsRaw(write->colorspace) && write->alpha;
}

static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    const PrNode *node = lowering->node;
    if (!node->inputs)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the input 'in' is missing");
    const PrFileFormat *format = NULL;
    size_t count = 0;
    if (prLowerWantsOutput(lowering))
        PR_TRY(checkTarget(lowering, settings, &format, &count, error));
    bool active = count > 0, shown = !prLowerWantsOutput(lowering) || node->reader_count > 0;
    for (const PrGraphEdge *edge = node->inputs; edge; edge = edge->next_input) {
        bool wanted = active || (shown && edge == node->inputs);
        if (active && edge->port == PR_WRITE_PORT_KEEP) {
            const PrNode *read;
            PrReadFile kept; /* if it cannot be found, the read node says why */
            PR_TRY(prReadNodeOn(edge, &read, error));
            wanted = prReadFindFile(lowering, read, &kept, NULL) != PR_OK ||
                     (converts(node) && (shown || !copies(settings, format, &kept)));
        }
        if (wanted)
            PR_TRY(prLowerWant(lowering, edge, lowering->moment.frame, error));
    }
    return PR_OK;
}

PrSampleType prWritePrecision(const PrLowering *lowering, const PrLayer *layer) {
    PrPrecision precision = lowering->context->graph->settings.precision;
    bool precise = layer->op && layer->op->precise;
    return precision == PR_PRECISION_FLOAT || (precision == PR_PRECISION_AUTO && precise) ? PR_SAMPLE_FLOAT
                                                                                          : PR_SAMPLE_HALF;
}

static PrStatus describe(PrLowering *lowering, const PrLayer *layer, PrWriteJob *job, PrError *error) {
    const PrWriteSettings *write = job->settings;
    const PrGraphSettings *comp = &lowering->context->graph->settings;
    int32_t frame = (int32_t)llround(lowering->moment.frame);
    job->desc = (PrWriteDesc){
        prPatternPath(write->file, frame, lowering->arena),
        {write->depth, write->compression, write->quality, write->codec, write->timecode, write->audio,
         write->ffmpeg_args.items, write->ffmpeg_args.count},
        frame,
        comp->fps_numerator,
        comp->fps_denominator,
        .frame_count = job->desc.frame_count,
        .spec = {job->format->windows ? prOpWindow(layer->op) : layer->display, layer->display,
                 layer->pixel_aspect, prWritePrecision(lowering, layer), .alpha = PR_ALPHA_PREMULTIPLIED,
                 .metadata = layer->metadata},
    };
    if (!job->desc.path)
        return prOutOfMemory(error);
    PrImageSpec *spec = &job->desc.spec;
    const PrImage *source = job->source;
    if (source && !source->choice.channel_count) {
        spec->type = source->spec.type;
        spec->bits = source->spec.bits;
        spec->gray = source->spec.gray;
        spec->alpha = source->spec.alpha;
    }
    if (!write->alpha)
        spec->alpha = PR_ALPHA_NONE;
    PR_TRY(job->format->plan(&job->desc.options, spec, error));
    if (write->audio && job->format->open_movie)
        PR_TRY(prLowerReads(lowering, write->audio, error));
    return prWriteAddMetadata(lowering, job, error);
}

static PrColorSpace spaceOfIntegers(const PrColorTag *tag) {
    return tag->kind == PR_COLOR_TAGGED ? tag->space : prColorTagNamed("srgb").space;
}

/* Whether a file's samples mean the same in the file that it is converted to. They then skip the way to
 * linear light and back, which would lose the colour under an alpha of 0. */
static bool samplesFit(const PrWriteJob *job, const PrReadFile *kept, const PrImage *source) {
    PrFileColor from = prFileColorOf(&source->spec, kept->settings.colorspace);
    PrFileColor to = prFileColorOf(&job->desc.spec, job->settings->colorspace);
    if (from.colorspace || to.colorspace || source->choice.channel_count || from.floating != to.floating ||
        (from.alpha != to.alpha && from.alpha != PR_FILE_ALPHA_NONE))
        return false;
    PrColorSpace theirs = spaceOfIntegers(&from.tag), ours = spaceOfIntegers(&to.tag);
    return from.floating || (source->format == job->format && to.tag.kind == PR_COLOR_UNTAGGED) ||
           prColorSpacesEqual(&theirs, &ours);
}

static PrStatus addMain(PrLowering *lowering, const PrLayer *layer, const PrReadFile *kept,
                        const PrReadResult *source, PrWriteJob *job, PrError *error) {
    PrImageSpec *spec = &job->desc.spec;
    const PrOp *op = layer->op;
    if (source && samplesFit(job, kept, source->image) &&
        (!source->ruled || source->image->format == job->format)) {
        op = source->samples;
        if (source->image->spec.color.kind == PR_COLOR_TAGGED)
            spec->color = source->image->spec.color;
    } else {
        PrFileColor color = prFileColorOf(spec, job->settings->colorspace);
        PR_TRY(prLowerToFile(lowering, &color, job->settings->convert, spec->data, &op, &spec->color, error));
    }
    job->has_main = true;

    job->planes[job->plane_count++] = (PrPlane){op, spec->data, spec->type};
    return PR_OK;
}

static PrStatus lowerJob(PrLowering *lowering, const PrLayer *layer, PrWriteJob *job, PrError *error) {
    const PrGraphEdge *keep = edgeOn(lowering->node, PR_WRITE_PORT_KEEP);
    PrReadFile kept = {0};
    if (keep) {
        const PrNode *read;
        PR_TRY(prReadNodeOn(keep, &read, error));
        PR_TRY(prReadFindFile(lowering, read, &kept, error));
    }
    bool converting = converts(lowering->node), keeps_channels = kept.format == &pr_format_exr && !kept.black;
    if (kept.format && kept.format != &pr_format_exr && !converting)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "keep: %s is not an EXR file", kept.path);
    const PrReadResult *source = converting && layer->metadata ? layer->metadata->source : NULL;
    job->source = source ? source->image : NULL;
    PR_TRY(describe(lowering, layer, job, error));
    if (converting ? !copies(job->settings, job->format, &kept)
                   : prLowerInput(lowering, PR_WRITE_PORT_IN) != NULL)
        PR_TRY(addMain(lowering, layer, &kept, source, job, error));
    if (job->format == &pr_format_exr)
        return prWriteLayOutExr(lowering, job, keeps_channels ? &kept : NULL, error);
    return prImageCheckSize(layer->display.x1, layer->display.y1, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    if (lowering->input_count)
        *layer = lowering->inputs[0].layer;
    if (!prLowerWantsOutput(lowering))
        return PR_OK;
    PrWriteJob *job = prArenaNew(lowering->arena, PrWriteJob, 1);
    if (!job || !(job->planes = prArenaNew(lowering->arena, PrPlane, lowering->input_count)))
        return prOutOfMemory(error);
    job->settings = settings;
    PR_TRY(checkTarget(lowering, settings, &job->format, &job->desc.frame_count, error));
    if (job->desc.frame_count == 0)
        return PR_OK;
    PR_TRY(lowerJob(lowering, layer, job, error));
    PrOutput output = prWriteOutput(job);
    return prLowerOutput(lowering, &output, error);
}

const PrNodeTypeEntry pr_node_write = {
    .name = "write",
    .group = "Files",
    .help = "Writes a picture to a file, and passes it on.",
    .notes =
        "A file appears under its name only when it is complete. With `keep` and no other input, the node "
        "converts that read's file and changes nothing that the format can hold. IDs and depth are never "
        "compressed lossily. [files.md](files.md) has the rest.",
    .ports =
        {
            {"in", "The picture to write.", .optional = true},
            {"layers", "EXR: more layers.", .optional = true, .kind = PR_PORT_MAP},
            {"keep", "A read node. All that its file has and nothing else replaces is copied.",
             .optional = true},
        },
    .params = params,
    .settings_size = sizeof(PrWriteSettings),
    .want = want,
    .lower = lower,
};
