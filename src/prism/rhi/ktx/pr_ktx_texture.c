/* A KTX file as a texture on a device. */
#include <stdlib.h>
#include <string.h>

#include <prism/pr_rhi.h>

#include "base/pr_util.h"
#include "image/ktx/pr_ktx.h"

typedef struct Upload {
    PrRhiDevice *device;
    PrInputFile file;
    PrKtx ktx;
    bool as_stored;
    PrRhiTexture *texture;
    PrRhiBuffer *staging;
    uint64_t staged; /* bytes */
} Upload;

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
                            PR_MEMORY_READBACK}; /* cached: swapping bytes rereads them */
    return prRhiCreateBuffer(upload->device, &staging, NULL, &upload->staging, error);
}

static PrStatus readLevel(const Upload *upload, uint32_t mip, void *into, PrError *error) {
    PrKtxLevel level = prKtxLevel(&upload->ktx, mip);
    return prKtxReadRows(&upload->ktx, &upload->file, mip, 0, level.rows * level.images, into, error);
}

static PrStatus decodeLevel(const Upload *upload, uint32_t mip, uint8_t *into, size_t image_bytes,
                            PrError *error) {
    const PrKtx *ktx = &upload->ktx;
    PrKtxLevel level = prKtxLevel(ktx, mip);
    uint8_t *stored = malloc(level.bytes);
    PrStatus status = stored ? readLevel(upload, mip, stored, error) : prOutOfMemory(error);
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
    PR_TRY(upload->as_stored ? readLevel(upload, mip, into, error)
                             : decodeLevel(upload, mip, into, image_bytes, error));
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

static PrStatus load(Upload *upload, PrError *error) {
    PR_TRY(prKtxParse(&upload->file, &upload->ktx, error));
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
    uint64_t stamp;
    *texture = NULL;
    PR_TRY(prFileStamp(path, &stamp, error));
    PR_TRY(prInputFileOpen(&upload.file, path, stamp, error));
    PrStatus status = prInputFileClose(&upload.file, stamp, load(&upload, error), error);
    prRhiDestroyBuffer(upload.staging);
    if (status != PR_OK)
        prRhiDestroyTexture(upload.texture);
    *texture = status == PR_OK ? upload.texture : NULL;
    return status;
}
