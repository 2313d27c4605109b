/* Creates transient textures, and keeps them from one graph to the next. */
#include <stdlib.h>

#include <prism/pr_pools.h>

#include "base/pr_util.h"
#include "framegraph/pr_texture_key.h"

typedef struct Entry {
    PrRhiTexture *texture;
    PrTextureKey key;
    uint64_t bytes, last_use;
    bool heap_dropped;
} Entry;

typedef struct PrAttachmentPoolState {
    PrRhiDevice *device;
    PrAttachmentPoolDesc bounds;
    PrAttachmentPoolReport report; /* its `idle` is the length of the list below */
    PR_ARRAY(Entry) leases;
    /* The longest idle comes first. The one spare entry lets a texture be added before another is evicted. */
    Entry idle[PR_ATTACHMENT_POOL_CAPACITY + 1];
} State;

PrStatus prAttachmentPoolInit(PrAttachmentPool *pool, PrRhiDevice *device, const PrAttachmentPoolDesc *desc,
                              PrError *error) {
    PrAttachmentPoolDesc bounds = desc ? *desc : (PrAttachmentPoolDesc){PR_ATTACHMENT_POOL_CAPACITY};
    if (pool->state)
        return prFail(error, PR_ERROR_INVALID_STATE, "the attachment pool is already initialized");
    if (!device)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "an attachment pool needs a device");
    if (bounds.capacity < 1 || bounds.capacity > PR_ATTACHMENT_POOL_CAPACITY)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "an attachment pool's capacity is 1 to %d, not %u",
                      PR_ATTACHMENT_POOL_CAPACITY, bounds.capacity);
    PR_TRY(prRhiDeviceStatus(device, error));
    pool->state = calloc(1, sizeof *pool->state);
    if (!pool->state)
        return prOutOfMemory(error);
    pool->state->device = device;
    pool->state->bounds = bounds;
    if (!bounds.max_idle_bytes)
        pool->state->bounds.max_idle_bytes = UINT64_MAX;
    return PR_OK;
}

PrRhiDevice *prAttachmentPoolDevice(const PrAttachmentPool *pool) {
    return pool->state ? pool->state->device : NULL;
}

static Entry takeIdle(State *state, uint32_t at) {
    Entry entry = state->idle[at];
    state->report.idle--;
    state->report.idle_bytes -= entry.bytes;
    memmove(&state->idle[at], &state->idle[at + 1], (state->report.idle - at) * sizeof entry);
    return entry;
}

static void evict(State *state, uint32_t at) {
    prRhiDestroyTexture(takeIdle(state, at).texture);
    state->report.evicted++;
}

/* Takes the one returned last, so that textures in excess stay at the front and age out. */
static bool reuse(State *state, Entry *entry) {
    uint64_t completed = prRhiCompletedSerial(state->device, PR_RHI_QUEUE_MAIN);
    for (uint32_t at = state->report.idle; at-- > 0;) {
        if (state->idle[at].last_use <= completed && prTextureKeyEqual(&state->idle[at].key, &entry->key)) {
            *entry = takeIdle(state, at);
            state->report.reused++;
            return true;
        }
    }
    return false;
}

static PrStatus create(PrAttachmentPool *pool, Entry *entry, PrError *error) {
    State *state = pool->state;
    const PrTextureKey *key = &entry->key;
    PrRhiMemoryNeeds needs = {0};
    if (!key->place.heap)
        PR_TRY(prRhiTextureNeeds(state->device, &key->desc, &needs, error));
    PrStatus status = prRhiCreateTexture(state->device, &key->desc, &key->place, &entry->texture, error);
    if (status == PR_ERROR_OUT_OF_MEMORY && state->report.idle_bytes) {
        prAttachmentPoolTrim(pool);
        status = prRhiCreateTexture(state->device, &key->desc, &key->place, &entry->texture, error);
    }
    entry->bytes = needs.size;
    state->report.created += status == PR_OK;
    return status;
}

PrStatus prAttachmentPoolLease(PrAttachmentPool *pool, const PrTextureDesc *desc, const PrRhiPlace *place,
                               PrRhiTexture **texture, PrError *error) {
    State *state = pool->state;
    Entry entry = {0};
    *texture = NULL;
    if (!state)
        return prFail(error, PR_ERROR_INVALID_STATE, "the attachment pool is not initialized");
    PR_TRY(prTextureKey(desc, place, &entry.key, error));
    PR_TRY(prRhiDeviceStatus(state->device, error));
    if (!prArrayReserve(&state->leases, state->leases.count + 1))
        return prOutOfMemory(error);
    if (!reuse(state, &entry))
        PR_TRY(create(pool, &entry, error));
    state->leases.items[state->leases.count++] = entry;
    state->report.leased++;
    state->report.leased_bytes += entry.bytes;
    *texture = entry.texture;
    return PR_OK;
}

static void addIdle(State *state, Entry entry) {
    PrAttachmentPoolReport *report = &state->report;
    state->idle[report->idle++] = entry;
    report->idle_bytes += entry.bytes;
    /* A texture that could not stay even in an empty pool is evicted first, so that it does not push the
     * others out. */
    if (entry.heap_dropped || entry.bytes > state->bounds.max_idle_bytes)
        evict(state, report->idle - 1);
    while (report->idle > state->bounds.capacity || report->idle_bytes > state->bounds.max_idle_bytes)
        evict(state, 0);
}

PrStatus prAttachmentPoolReturn(PrAttachmentPool *pool, PrRhiTexture *texture, uint64_t last_use,
                                PrError *error) {
    State *state = pool->state;
    for (size_t at = state ? state->leases.count : 0; at-- > 0;) {
        if (state->leases.items[at].texture != texture)
            continue;
        Entry entry = state->leases.items[at];
        state->leases.items[at] = state->leases.items[--state->leases.count];
        state->report.leased--;
        state->report.leased_bytes -= entry.bytes;
        entry.last_use = last_use;
        addIdle(state, entry);
        return PR_OK;
    }
    return prFail(error, PR_ERROR_INVALID_STATE, "the texture is not on lease from this attachment pool");
}

void prAttachmentPoolTrim(PrAttachmentPool *pool) {
    while (pool->state && pool->state->report.idle)
        evict(pool->state, pool->state->report.idle - 1);
}

void prAttachmentPoolDropHeap(PrAttachmentPool *pool, const PrRhiHeap *heap) {
    State *state = pool->state;
    if (!state || !heap)
        return;
    for (uint32_t at = state->report.idle; at-- > 0;)
        if (state->idle[at].key.place.heap == heap)
            evict(state, at);
    for (size_t at = 0; at < state->leases.count; at++)
        state->leases.items[at].heap_dropped |= state->leases.items[at].key.place.heap == heap;
}

PrAttachmentPoolReport prAttachmentPoolReport(const PrAttachmentPool *pool) {
    return pool->state ? pool->state->report : (PrAttachmentPoolReport){0};
}

PrStatus prAttachmentPoolReset(PrAttachmentPool *pool, PrError *error) {
    State *state = pool->state;
    if (!state)
        return PR_OK;
    if (state->leases.count)
        return prFail(error, PR_ERROR_INVALID_STATE,
                      "the attachment pool still has %zu on lease; trim or destroy its graphs first",
                      state->leases.count);
    prAttachmentPoolTrim(pool);
    free(state->leases.items);
    free(state);
    pool->state = NULL;
    return PR_OK;
}
