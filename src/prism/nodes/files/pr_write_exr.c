/* What the write node does for OpenEXR alone: more layers, and the channels kept from another file. */
#include <string.h>
#include <strings.h>

#include "image/exr/pr_exr_write.h"
#include "nodes/files/pr_write.h"

static PrStatus readChannels(const PrValue *names, PrArena *arena, PrExrPlane *plane, PrError *error) {
    bool list = names->kind == PR_VALUE_LIST;
    const char **channels = prArenaNew(arena, const char *, 4);
    if (!channels)
        return prOutOfMemory(error);
    plane->channels = channels;
    plane->channel_count = list ? names->count : 1;
    if (plane->channel_count < 1 || plane->channel_count > 4)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "expected 1 to 4 channels, found %zu",
                      names->count);
    for (size_t i = 0; i < plane->channel_count; i++) {
        const PrValue *name = list ? &names->items[i] : names;
        if (name->kind != PR_VALUE_SCALAR)
            return prValueMismatch(name, "a channel's name", error);
        channels[i] = name->text;
    }
    return PR_OK;
}

static bool isColor(const PrExrPlane *plane) {
    for (size_t i = 0; i < plane->channel_count; i++) {
        char role = prExrRole(plane->channels[i]);
        if (role == 'R' || role == 'G' || role == 'B')
            return true;
    }
    return plane->channel_count == 0;
}

/* The node's `depth` and `colorspace` apply to colour. Data keeps its values and its precision. */
static PrStatus addLayer(PrLowering *lowering, PrWriteJob *job, const PrInput *input, PrExrPlane *plane,
                         PrError *error) {
    static const char *const keys[] = {"in", "channels", "depth", NULL};
    static const char *const depths[] = {"half", "float", NULL};
    const PrWriteSettings *write = job->settings;
    const PrValue *entry = NULL, *channels = NULL, *depth = NULL;
    for (size_t i = 0; write->layers && i < write->layers->count; i++)
        if (strcmp(write->layers->items[i].key, input->edge->key) == 0)
            entry = &write->layers->items[i];
    if (entry && entry->kind == PR_VALUE_MAP) {
        PR_TRY(prValueCheckKeys(entry, keys, error));
        channels = prValueFind(entry, "channels");
        depth = prValueFind(entry, "depth");
    }
    const PrOp *op = input->layer.op;
    const char *name = strcasecmp(input->edge->key, "rgba") == 0 ? NULL : input->edge->key;
    *plane = (PrExrPlane){name, .type = prWritePrecision(lowering, &input->layer), prOpWindow(op)};
    if (channels)
        PR_TRY(readChannels(channels, lowering->arena, plane, error));
    if (isColor(plane)) {
        if (write->depth != PR_DEPTH_AUTO)
            plane->type = job->desc.spec.type;
        PrFileColor color = {write->colorspace, true, PR_FILE_ALPHA_PREMULTIPLIED};
        PR_TRY(
            prLowerToFile(lowering, &color, write->convert, plane->rect, &op, &job->desc.spec.color, error));
    }
    if (depth) {
        int index;
        PR_TRY(prValueChoice(depth, depths, &index, error));
        plane->type = index == 0 ? PR_SAMPLE_HALF : PR_SAMPLE_FLOAT;
    }
    job->planes[job->plane_count++] = (PrPlane){op, .type = plane->type};
    return PR_OK;
}

static PrStatus openKept(PrLowering *lowering, const PrWriteJob *job, const PrReadFile *kept,
                         PrExrContents *contents, PrError *error) {
    PrExrFile *file = prArenaNew(lowering->arena, PrExrFile, 1);
    if (!file)
        return prOutOfMemory(error);
    contents->kept = file;
    contents->keeps_color = prIsRaw(kept->settings.colorspace) && prIsRaw(job->settings->colorspace);
    return prExrOpen(kept->path, lowering->arena, file, error);
}

PrStatus prWriteLayOutExr(PrLowering *lowering, PrWriteJob *job, const PrReadFile *kept, PrError *error) {
    PrExrContents contents = {prArenaNew(lowering->arena, PrExrPlane, lowering->input_count),
                              .added = job->added};
    if (!contents.planes)
        return prOutOfMemory(error);
    if (job->has_main) {
        contents.planes[0] = prExrPlaneOf(&job->desc.spec);
        contents.planes[0].source = job->source;
        contents.drops_alpha = !job->settings->alpha;
    }
    for (const PrInput *input = lowering->inputs; input < lowering->inputs + lowering->input_count; input++) {
        if (input->edge->port != PR_WRITE_PORT_LAYERS)
            continue;
        PrStatus status = addLayer(lowering, job, input, &contents.planes[job->plane_count], error);
        if (status != PR_OK) {
            prErrorPrefix(error, "layers: %s", input->edge->key);
            return status;
        }
    }
    contents.plane_count = job->plane_count;
    if (kept)
        PR_TRY(openKept(lowering, job, kept, &contents, error));
    PR_TRY(prExrLayOut(&job->desc, &contents, lowering->arena, &job->desc.layout, error));
    for (size_t i = 0; i < job->plane_count; i++)
        job->planes[i].rect = contents.planes[i].rect;
    if (job->desc.layout->spared)
        prLowerWarn(lowering, "'%s' holds IDs or depth, which %s would alter, so its part gets zip",
                    job->desc.layout->spared, job->settings->compression);
    return PR_OK;
}
