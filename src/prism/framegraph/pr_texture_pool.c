/* Hands out textures within a frame, and takes each back when its last reader is done. */
#include <stdlib.h>

#include <prism/pr_pool_allocator.h>
#include <prism/pr_pools.h>

#include "base/pr_hash.h"
#include "base/pr_util.h"
#include "framegraph/pr_texture_key.h"

enum { DEFAULT_CAPACITY = 16, DEFAULT_MAXIMUM = 128, GROWTH = 8, FREE_LISTS = 256 };

enum {
    DEFAULT_USAGE = PR_USAGE_SAMPLED | PR_USAGE_STORAGE | PR_USAGE_COLOR_ATTACHMENT | PR_USAGE_COPY_SOURCE |
                    PR_USAGE_COPY_DESTINATION
};

typedef struct Slot {
    PrTextureSlot shown; /* first, so that the caller's pointer is the slot's */
    PrTextureKey key;
    struct Slot *next_free;
    uint64_t last_use; /* the serial of the last frame before this one that used it */
    bool used;         /* by this frame */
} Slot;

typedef struct PrTexturePoolState {
    PrTexturePoolDesc desc;
    PrAttachmentPool own_attachments;
    PrTexturePoolReport report; /* its `slots` and `capacity` are those of the list below */
    Slot **slots;
    PrPool slot_memory;
    Slot *free_lists[FREE_LISTS]; /* by a hash of the key */
    /* Textures that gave up their slots. This frame uses them, so their last serial is not known yet. */
    PR_ARRAY(PrRhiTexture *) displaced;
} State;

static Slot **freeList(State *state, const PrTextureKey *key) {
    return &state->free_lists[prHashValue(key->place.offset, key->desc) % FREE_LISTS];
}

static void setFree(State *state, Slot *slot) {
    Slot **list = freeList(state, &slot->key);
    slot->next_free = *list;
    *list = slot;
    slot->shown.readers = 0;
    slot->shown.in_use = false;
}

static void giveBack(State *state, PrRhiTexture *texture, uint64_t last_use) {
    (void)prAttachmentPoolReturn(state->desc.attachments, texture, last_use, NULL); /* it is on lease */
}

static PrStatus setCapacity(State *state, uint32_t capacity, PrError *error) {
    Slot **slots = reallocarray(state->slots, capacity, sizeof *slots);
    if (!slots)
        return prOutOfMemory(error);
    state->slots = slots;
    state->report.capacity = capacity;
    return PR_OK;
}

static PrStatus setUp(State *state, PrError *error) {
    PrTexturePoolDesc *desc = &state->desc;
    if (!desc->maximum)
        desc->maximum = PR_MAX(DEFAULT_MAXIMUM, desc->initial_capacity);
    if (!desc->initial_capacity)
        desc->initial_capacity = PR_MIN(DEFAULT_CAPACITY, desc->maximum);
    if (desc->initial_capacity > desc->maximum)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "a texture pool's initial capacity of %u is over its maximum of %u",
                      desc->initial_capacity, desc->maximum);
    if (!desc->attachments) {
        desc->attachments = &state->own_attachments;
        PR_TRY(prAttachmentPoolInit(desc->attachments, desc->device, NULL, error));
    }
    if (prAttachmentPoolDevice(desc->attachments) != desc->device)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "a texture pool's attachment pool must be initialized, on the same device");
    prPoolInit(&state->slot_memory, sizeof(Slot), desc->initial_capacity);
    return setCapacity(state, desc->initial_capacity, error);
}

PrStatus prTexturePoolInit(PrTexturePool *pool, const PrTexturePoolDesc *desc, PrError *error) {
    if (pool->state)
        return prFail(error, PR_ERROR_INVALID_STATE, "the texture pool is already initialized");
    if (!desc->device)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a texture pool needs a device");
    pool->state = calloc(1, sizeof *pool->state);
    if (!pool->state)
        return prOutOfMemory(error);
    pool->state->desc = *desc;
    PrStatus status = setUp(pool->state, error);
    if (status != PR_OK)
        prTexturePoolDestroy(pool);
    return status;
}

static Slot *takeFree(State *state, const PrTextureKey *key) {
    Slot **link = freeList(state, key);
    while (*link && !prTextureKeyEqual(&(*link)->key, key))
        link = &(*link)->next_free;
    Slot *slot = *link;
    if (slot)
        *link = slot->next_free;
    return slot;
}

static PrStatus addSlot(State *state, Slot **slot, PrError *error) {
    PrTexturePoolReport *report = &state->report;
    if (report->slots == report->capacity)
        PR_TRY(setCapacity(state, report->capacity + PR_MIN(GROWTH, state->desc.maximum - report->capacity),
                           error));
    *slot = prPoolAlloc(&state->slot_memory);
    if (!*slot)
        return prOutOfMemory(error);
    state->slots[report->slots++] = *slot;
    return PR_OK;
}

/* Empties a free slot that holds another kind of texture: if possible, one that this frame has not used. */
static PrStatus displace(State *state, Slot **emptied, PrError *error) {
    Slot **chosen = NULL;
    for (size_t i = 0; i < FREE_LISTS; i++)
        for (Slot **link = &state->free_lists[i]; *link; link = &(*link)->next_free)
            if (!chosen || ((*chosen)->used && !(*link)->used))
                chosen = link;
    if (!chosen)
        return prFail(error, PR_ERROR_INVALID_STATE, "the texture pool's slots were changed from outside");
    Slot *slot = *chosen;
    if (!slot->used)
        giveBack(state, slot->shown.texture, slot->last_use);
    else if (!prArrayPush(&state->displaced, slot->shown.texture))
        return prOutOfMemory(error);
    *chosen = slot->next_free;
    *emptied = slot;
    return PR_OK;
}

static PrStatus fillSlot(State *state, const PrTextureKey *key, Slot **slot, PrError *error) {
    PrRhiTexture *texture;
    PR_TRY(prAttachmentPoolLease(state->desc.attachments, &key->desc, &key->place, &texture, error));
    PrStatus status = (state->report.slots < state->desc.maximum ? addSlot : displace)(state, slot, error);
    if (status == PR_OK)
        **slot = (Slot){.shown = {texture}, .key = *key};
    else
        giveBack(state, texture, 0);
    return status;
}

static PrStatus keyOf(const State *state, const PrTextureDesc *desc, const PrRhiPlace *place,
                      PrTextureKey *key, PrError *error) {
    PrTextureDesc sized = desc ? *desc : (PrTextureDesc){.usage = DEFAULT_USAGE};
    if (!sized.width) {
        sized.width = state->desc.default_width;
        sized.height = state->desc.default_height;
    }
    return prTextureKey(&sized, place, key, error);
}

PrStatus prTexturePoolAcquire(PrTexturePool *pool, const PrTextureDesc *desc, const PrRhiPlace *place,
                              uint32_t readers, PrTextureSlot **slot, PrError *error) {
    State *state = pool->state;
    *slot = NULL;
    if (!state)
        return prFail(error, PR_ERROR_INVALID_STATE, "the texture pool is not initialized");
    PrTexturePoolReport *report = &state->report;
    if (report->in_use == state->desc.maximum)
        return prFail(error, PR_ERROR_LIMIT, "texture pool exhausted: %u in use, max %u", report->in_use,
                      state->desc.maximum);
    PrTextureKey key;
    PR_TRY(keyOf(state, desc, place, &key, error));
    Slot *found = takeFree(state, &key);
    if (!found)
        PR_TRY(fillSlot(state, &key, &found, error));

    found->used = true;
    found->shown.readers = readers;
    found->shown.in_use = true;
    report->peak_in_use = PR_MAX(report->peak_in_use, report->in_use + 1);
    if (readers)
        report->in_use++;
    else
        setFree(state, found);
    *slot = &found->shown;
    return PR_OK;
}

PrStatus prTexturePoolRelease(PrTexturePool *pool, PrTextureSlot *slot, PrError *error) {
    if (!pool->state || !slot || !slot->in_use)
        return prFail(error, PR_ERROR_INVALID_STATE,
                      "a texture slot was released more often than it has readers");
    if (--slot->readers == 0) {
        setFree(pool->state, (Slot *)slot);
        pool->state->report.in_use--;
    }
    return PR_OK;
}

/* Returns the textures in `heap`, or without one those that this frame has not used. */
static void returnSlots(State *state, const PrRhiHeap *heap) {
    memset(state->free_lists, 0, sizeof state->free_lists);
    uint32_t kept = 0;
    state->report.in_use = 0;
    for (uint32_t i = 0; i < state->report.slots; i++) {
        Slot *slot = state->slots[i];
        if (heap ? slot->key.place.heap == heap : !slot->used) {
            giveBack(state, slot->shown.texture, slot->last_use);
            prPoolFree(&state->slot_memory, slot);
            continue;
        }
        state->slots[kept++] = slot;
        if (heap && slot->shown.in_use)
            state->report.in_use++;
        else
            setFree(state, slot);
    }
    state->report.slots = kept;
}

void prTexturePoolReset(PrTexturePool *pool) {
    State *state = pool->state;
    if (!state)
        return;
    uint64_t serial = prRhiSubmittedSerial(state->desc.device, PR_RHI_QUEUE_MAIN);
    returnSlots(state, NULL);
    for (size_t i = 0; i < state->displaced.count; i++)
        giveBack(state, state->displaced.items[i], serial);
    state->displaced.count = 0;
    for (uint32_t i = 0; i < state->report.slots; i++) {
        state->slots[i]->used = false;
        state->slots[i]->last_use = serial;
    }
    state->report.peak_in_use = 0;
}

void prTexturePoolDropHeap(PrTexturePool *pool, const PrRhiHeap *heap) {
    if (!pool->state || !heap)
        return;
    prAttachmentPoolDropHeap(pool->state->desc.attachments, heap);
    returnSlots(pool->state, heap);
}

PrTexturePoolReport prTexturePoolReport(const PrTexturePool *pool) {
    return pool->state ? pool->state->report : (PrTexturePoolReport){0};
}

void prTexturePoolDestroy(PrTexturePool *pool) {
    if (!pool || !pool->state)
        return;
    State *state = pool->state;
    prTexturePoolReset(pool);
    returnSlots(state, NULL);
    (void)prAttachmentPoolReset(&state->own_attachments, NULL); /* nothing is on lease any more */
    prPoolDestroy(&state->slot_memory);
    free(state->displaced.items);
    free(state->slots);
    free(state);
    pool->state = NULL;
}
