/* Finds assets by their keys, creates them once, and drops those that are no longer asked for. */
#include "compile/pr_assets.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/pr_hash.h"
#include "base/pr_util.h"

typedef struct Entry {
    const PrAssetType *type;
    uint64_t key, last_sweep;
    void *asset;
} Entry;

struct PrAssets {
    pthread_mutex_t lock; /* recursive, and held through `create`, so that nothing is made twice */
    PrLog log;
    PR_ARRAY(Entry) entries; /* one made inside another's `create` comes before it */
    PrHashMap warned;
    uint64_t sweeps;
    double last_rest;
};

PrStatus prAssetsCreate(const PrLog *log, PrAssets **assets, PrError *error) {
    *assets = malloc(sizeof **assets);
    if (!*assets)
        return prOutOfMemory(error);
    **assets = (PrAssets){PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, log ? *log : (PrLog){0}};
    return PR_OK;
}

void prAssetsDestroy(PrAssets *assets) {
    if (!assets)
        return;
    for (size_t i = assets->entries.count; i-- > 0;)
        assets->entries.items[i].type->destroy(assets->entries.items[i].asset);
    free(assets->entries.items);
    prHashMapDestroy(&assets->warned);
    free(assets);
}

static PrStatus findOrCreate(PrAssets *assets, Entry *wanted, const void *recipe, PrError *error) {
    for (size_t i = assets->entries.count; i-- > 0;) {
        Entry *entry = &assets->entries.items[i];
        if (entry->type == wanted->type && entry->key == wanted->key) {
            wanted->asset = entry->asset;
            *entry = *wanted;
            return PR_OK;
        }
    }
    PR_TRY(wanted->type->create(recipe, &wanted->asset, error));
    if (prArrayPush(&assets->entries, *wanted))
        return PR_OK;
    wanted->type->destroy(wanted->asset);
    return prOutOfMemory(error);
}

static void restOthers(PrAssets *assets, const void *in_use) {
    double now = prNow();
    if (now - assets->last_rest < 1)
        return;
    assets->last_rest = now;
    for (const Entry *entry = assets->entries.items; entry < assets->entries.items + assets->entries.count;
         entry++)
        if (entry->type->rest && entry->asset != in_use)
            entry->type->rest(entry->asset);
}

PrStatus prAssetGet(PrAssets *assets, const PrAssetType *type, uint64_t key, const void *recipe, void **asset,
                    PrError *error) {
    pthread_mutex_lock(&assets->lock);
    Entry entry = {type, key, assets->sweeps};
    PrStatus status = findOrCreate(assets, &entry, recipe, error);
    if (status == PR_OK)
        restOthers(assets, entry.asset);
    pthread_mutex_unlock(&assets->lock);
    *asset = status == PR_OK ? entry.asset : NULL;
    return status;
}

void prAssetsSweep(PrAssets *assets, uint64_t sweeps) {
    size_t retained = 0;
    assets->sweeps++;
    for (size_t i = 0; i < assets->entries.count; i++) {
        Entry entry = assets->entries.items[i];
        if (assets->sweeps - entry.last_sweep > sweeps)
            entry.type->destroy(entry.asset);
        else
            assets->entries.items[retained++] = entry;
    }
    assets->entries.count = retained;
}

uint64_t prAssetsSweepCount(const PrAssets *assets) {
    return assets->sweeps;
}

void prAssetsWarn(PrAssets *assets, const char *message) {
    pthread_mutex_lock(&assets->lock);
    uint64_t key = prHashText(0, message);
    size_t unused;
    if (!prHashMapGet(&assets->warned, key, &unused)) {
        prHashMapPut(&assets->warned, key, 0);
        prLogWrite(&assets->log, PR_LOG_WARNING, "%s", message);
    }
    pthread_mutex_unlock(&assets->lock);
}
