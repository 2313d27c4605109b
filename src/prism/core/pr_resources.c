/* What nodes keep from frame to frame. */
#include "core/pr_resources.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/pr_hash.h"
#include "base/pr_util.h"

typedef struct Entry {
    const PrResourceType *type;
    uint64_t key, last_sweep;
    void *resource;
} Entry;

struct PrResources {
    pthread_mutex_t lock; /* recursive, and held through `create`, so that nothing is made twice */
    PrLog log;
    PR_ARRAY(Entry) entries; /* one made inside another's `create` comes before it */
    PrHashMap warned;
    uint64_t sweeps;
};

PrStatus prResourcesCreate(const PrLog *log, PrResources **resources, PrError *error) {
    *resources = malloc(sizeof **resources);
    if (!*resources)
        return prOutOfMemory(error);
    **resources = (PrResources){PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, log ? *log : (PrLog){0}};
    return PR_OK;
}

void prResourcesDestroy(PrResources *resources) {
    if (!resources)
        return;
    for (size_t i = resources->entries.count; i-- > 0;)
        resources->entries.items[i].type->destroy(resources->entries.items[i].resource);
    free(resources->entries.items);
    prHashMapDestroy(&resources->warned);
    free(resources);
}

static PrStatus findOrCreate(PrResources *resources, Entry *wanted, const void *recipe, PrError *error) {
    for (size_t i = resources->entries.count; i-- > 0;) {
        Entry *entry = &resources->entries.items[i];
        if (entry->type == wanted->type && entry->key == wanted->key) {
            wanted->resource = entry->resource;
            *entry = *wanted;
            return PR_OK;
        }
    }
    PR_TRY(wanted->type->create(recipe, &wanted->resource, error));
    if (prArrayPush(&resources->entries, *wanted))
        return PR_OK;
    wanted->type->destroy(wanted->resource);
    return prOutOfMemory(error);
}

PrStatus prResourceGet(PrResources *resources, const PrResourceType *type, uint64_t key, const void *recipe,
                       void **resource, PrError *error) {
    pthread_mutex_lock(&resources->lock);
    Entry entry = {type, key, resources->sweeps};
    PrStatus status = findOrCreate(resources, &entry, recipe, error);
    pthread_mutex_unlock(&resources->lock);
    *resource = status == PR_OK ? entry.resource : NULL;
    return status;
}

void prResourcesSweep(PrResources *resources, uint64_t sweeps) {
    size_t kept = 0;
    resources->sweeps++;
    for (size_t i = 0; i < resources->entries.count; i++) {
        Entry entry = resources->entries.items[i];
        if (resources->sweeps - entry.last_sweep > sweeps)
            entry.type->destroy(entry.resource);
        else
            resources->entries.items[kept++] = entry;
    }
    resources->entries.count = kept;
}

void prResourcesWarn(PrResources *resources, const char *message) {
    pthread_mutex_lock(&resources->lock);
    uint64_t key = prHashText(0, message);
    size_t unused;
    if (!prHashMapGet(&resources->warned, key, &unused)) {
        prHashMapPut(&resources->warned, key, 0);
        prLogWrite(&resources->log, PR_LOG_WARNING, "%s", message);
    }
    pthread_mutex_unlock(&resources->lock);
}
