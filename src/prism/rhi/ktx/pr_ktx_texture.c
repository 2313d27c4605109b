/* A KTX file as a texture on a device. */
#include <stdlib.h>
#include <string.h>

#include <prism/pr_rhi.h>

#include "base/pr_util.h"
#include "image/ktx/pr_ktx.h"

typedef struct Upload {
    PrRhiDevice *device;
    PrArena arena;
    PrKtx ktx;
    bool as_stored;
    PrRhiTexture *texture;
    PrRhiBuffer *staging;
    uint64_t staged; /* bytes */
} Upload;

static PrStatus readFile(Upload *upload, const char *path, PrError *error) {
    uint64_t stamp;
    PrInputFile file;
    PR_TRY(prFileStamp(path, &stamp, error));
    PR_TRY(prInputFileOpen(&file, path, stamp, error));
    return prInputFileClose(&file, stamp, prKtxOpen(&file, &upload->arena, &upload->ktx, error), error);
}

static bool samplesAsStored(PrRhiDevice *device, const PrKtx *ktx, const PrTextureDesc *desc) {
    const PrKtxTexels *texels = &ktx->texels;
    bool hdr_astc = texels->format >= PR_FORMAT_ASTC_4X4 && texels->number == PR_KTX_FLOAT;
    return texels->format && !hdr_astc && !ktx->leftward && !ktx->upward &&
           strcmp(texels->swizzle, "rgba") == 0 &&
           prRhiTextureNeeds(device, desc, &(PrRhiMemoryNeeds){0}, NULL) == PR_OK;
}

static PrFormat decodedFormat(const PrKtxTexels *texels) {
    switch (prKtxSampleType(texels)) {
    case PR_SAMPLE_UINT8: return texels->srgb ? PR_FORMAT_RGBA8_SRGB : PR_FORMAT_RGBA8;
    case PR_SAMPLE_UINT16: return PR_FORMAT_RGBA16;
    case PR_SAMPLE_HALF: return PR_FORMAT_RGBA16F;
    default: return PR_FORMAT_RGBA32F;
    }
}

static PrStatus createResources(Upload *upload, PrError *error) {
    const PrKtx *ktx = &upload->ktx;
    PrTextureDesc desc = {ktx->texels.format,
                          ktx->width,
                          ktx->height,
                          ktx->depth,
                          .mips = ktx->mips,
                          .layers = ktx->layers * ktx->faces,
                          .dimension = ktx->dimension};
    upload->as_stored = samplesAsStored(upload->device, ktx, &desc);
    if (!upload->as_stored)
        desc.format = decodedFormat(&ktx->texels);
    PR_TRY(prRhiCreateTexture(upload->device, &desc, NULL, &upload->texture, error));
    PrBufferDesc staging = {prTextureDescBytes(&desc),
                            PR_MEMORY_READBACK}; /* cached: inflating rereads its output */
    return prRhiCreateBuffer(upload->device, &staging, NULL, &upload->staging, error);
}

static PrStatus decodeLevel(const PrKtx *ktx, uint32_t mip, uint8_t *into, size_t image_bytes,
                            PrError *error) {
    PrKtxLevel level = prKtxLevel(ktx, mip);
    uint8_t *stored = malloc(level.bytes);
    PrStatus status = stored ? prKtxReadLevel(ktx, mip, stored, error) : prOutOfMemory(error);
    for (size_t i = 0; status == PR_OK && i < level.images; i++)
        status = prKtxDecode(ktx, mip, stored + i * level.image_bytes, into + i * image_bytes, error);
    free(stored);
    return status;
}

static PrStatus uploadLevel(Upload *upload, PrRhiCommandList *list, uint32_t mip, PrError *error) {
    const PrKtx *ktx = &upload->ktx;
    PrKtxLevel level = prKtxLevel(ktx, mip);
    const PrTextureDesc *desc = prRhiTextureDesc(upload->texture);
    size_t image_bytes = prTextureDescBytes(&(PrTextureDesc){desc->format, level.width, level.height});
    uint8_t *into = (uint8_t *)prRhiBufferData(upload->staging) + upload->staged;
    PR_TRY(upload->as_stored ? prKtxReadLevel(ktx, mip, into, error)
                             : decodeLevel(ktx, mip, into, image_bytes, error));
    for (uint32_t layer = 0; layer < desc->layers; layer++) {
        prRhiCmdCopyBufferToTexture(list, &(PrRhiBufferRegion){upload->staging, upload->staged},
                                    &(PrRhiTextureRegion){upload->texture, .mip = mip, .layer = layer});
        upload->staged += image_bytes * level.depth;
    }
    return PR_OK;
}

static PrStatus record(Upload *upload, PrRhiCommandList *list, PrError *error) {
    const PrAccess copy = PR_ACCESS_COPY_DESTINATION;
    prRhiCmdBarriers(list, &(PrRhiBarrier){upload->texture, .after = copy}, 1);
    for (uint32_t mip = 0; mip < upload->ktx.mips; mip++)
        PR_TRY(uploadLevel(upload, list, mip, error));
    prRhiCmdBarriers(list, &(PrRhiBarrier){upload->texture, .before = copy, .after = PR_ACCESS_SAMPLED}, 1);
    return prRhiFlushBuffer(upload->staging, error);
}

static PrStatus load(Upload *upload, const char *path, PrError *error) {
    PR_TRY(readFile(upload, path, error));
    PR_TRY(createResources(upload, error));
    PrRhiCommandList *list;
    PR_TRY(prRhiBeginCommands(upload->device, PR_RHI_QUEUE_MAIN, &list, error));
    PrStatus status = record(upload, list, error);
    if (status != PR_OK) {
        prRhiDiscardCommands(list);
        return status;
    }
    uint64_t serial;
    PR_TRY(prRhiQueueSubmit(list, NULL, &serial, error));
    return prRhiWait(upload->device, PR_RHI_QUEUE_MAIN, serial, error);
}

PrStatus prRhiCreateTextureFromKtx(PrRhiDevice *device, const char *path, PrRhiTexture **texture,
                                   PrError *error) {
    Upload upload = {device};
    PrStatus status = prBlameFile(path, load(&upload, path, error), error);
    prRhiDestroyBuffer(upload.staging);
    prArenaDestroy(&upload.arena);
    if (status != PR_OK)
        prRhiDestroyTexture(upload.texture);
    *texture = status == PR_OK ? upload.texture : NULL;
    return status;
}
