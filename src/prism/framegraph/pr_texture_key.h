/* What makes two pooled textures interchangeable. */
#pragma once

#include <string.h>

#include <prism/pr_rhi.h>

#include "base/pr_error.h"

typedef struct PrTextureKey {
    PrTextureDesc desc; /* resolved */
    PrRhiPlace place;   /* all zero without a heap */
} PrTextureKey;

static inline PrStatus prTextureKey(const PrTextureDesc *desc, const PrRhiPlace *place, PrTextureKey *key,
                                    PrError *error) {
    key->place = place && place->heap ? *place : (PrRhiPlace){0};
    return prTextureDescResolve(desc, &key->desc, error);
}

static inline bool prTextureKeyEqual(const PrTextureKey *a, const PrTextureKey *b) {
    return a->place.heap == b->place.heap && a->place.offset == b->place.offset &&
           memcmp(&a->desc, &b->desc, sizeof a->desc) == 0;
}

/* NULL before Init. */
struct PrAttachmentPool;
PrRhiDevice *prAttachmentPoolDevice(const struct PrAttachmentPool *pool);
