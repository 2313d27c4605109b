/* Assets, which are what nodes reuse from frame to frame: a parsed LUT, a font, a folder's listing, an open
 * movie. */
#pragma once

#include "base/pr_error.h"

typedef struct PrAssets PrAssets;

typedef struct PrAssetType {
    PrStatus (*create)(const void *recipe, void **asset, PrError *error);
    void (*destroy)(void *asset);

    /* Optional. Called about once a second during a render, while other threads may be using the asset, so
     * that one which is no longer needed can give memory back. */
    void (*rest)(void *asset);
} PrAssetType;

PrStatus prAssetsCreate(const PrLog *log, PrAssets **assets, PrError *error);
void prAssetsDestroy(PrAssets *assets);

/* The asset of this type and key, created from `recipe` the first time. Put the stamp of each file that
 * it comes from in the key. Any thread may call it, also from inside a `create`; threads share the result. */
PrStatus prAssetGet(PrAssets *assets, const PrAssetType *type, uint64_t key, const void *recipe, void **asset,
                    PrError *error);

/* Destroys what has not been asked for in the last `sweeps` calls. No program may be alive. */
void prAssetsSweep(PrAssets *assets, uint64_t sweeps);

/* For the key of an asset that must not outlast the call of the renderer that made it. */
uint64_t prAssetsSweepCount(const PrAssets *assets);

/* Logs a warning, unless the same one was logged before. */
void prAssetsWarn(PrAssets *assets, const char *message);
