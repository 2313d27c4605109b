/* The memory behind a frame's resources: the heap, the slots in it, and allocations of their own. */
#include "framegraph/pr_frame_graph_state.h"

/* A heap that has proved too small gets a sixteenth more than it needs, so that it does not grow every frame.
 */
enum { HEADROOM_DIVISOR = 16 };

PrStatus prBackingCreate(PrFrameGraph *graph, uint32_t r, PrBacking *backing, PrError *error) {
    const PrPlanResource *resource = &graph->plan.resources.items[r];
    PrRhiDevice *device = graph->desc.device;
    if (prIsTexture(resource))
        return prRhiCreateTexture(device, &resource->texture, NULL, &backing->texture, error);
    return prRhiCreateBuffer(device, &(PrBufferDesc){graph->resources.items[r].size}, NULL, &backing->buffer,
                             error);
}

void prBackingDestroy(PrBacking *backing) {
    prRhiDestroyTexture(backing->texture);
    prRhiDestroyBuffer(backing->buffer);
    *backing = (PrBacking){0};
}

/* Frees every buffer slot, and keeps those that the last frame used, unless they are in a heap that goes. */
static void resetBuffers(PrFrameGraph *graph, const PrRhiHeap *going) {
    size_t kept = 0;
    for (size_t i = 0; i < graph->buffers.count; i++) {
        PrBufferSlot slot = graph->buffers.items[i];
        if (slot.used_this_frame && !(going && slot.place.heap == going))
            graph->buffers.items[kept++] = (PrBufferSlot){slot.buffer, slot.place, slot.access};
        else
            prRhiDestroyBuffer(slot.buffer);
    }
    graph->buffers.count = kept;
}

static void resetSlots(PrFrameGraph *graph, bool drop_heap) {
    prTexturePoolReset(&graph->textures);
    resetBuffers(graph, drop_heap ? graph->heap : NULL);
    if (!drop_heap || !graph->heap)
        return;
    prTexturePoolDropHeap(&graph->textures, graph->heap);
    prRhiDestroyHeap(graph->heap);
    graph->heap = NULL;
    graph->heap_bytes = graph->heap_access = 0;
}

void prTransientsTrim(PrFrameGraph *graph) {
    if (!graph->textures.state)
        return;
    resetSlots(graph, true);
    resetSlots(graph, false);
}

PrStatus prTransientsBegin(PrFrameGraph *graph, PrError *error) {
    uint64_t bytes = graph->plan.heap_bytes;
    bool suits = !bytes || (bytes <= graph->heap_bytes && !(graph->heap_types & ~graph->wanted_heap_types));
    if (graph->heap && bytes > graph->heap_bytes)
        bytes = PR_MIN(bytes + bytes / HEADROOM_DIVISOR, prRhiDeviceInfo(graph->desc.device)->max_allocation);
    bytes = PR_MAX(bytes, graph->heap_bytes);
    resetSlots(graph, !suits);
    if (suits)
        return PR_OK;
    graph->heap_types = graph->wanted_heap_types;
    PR_TRY(prRhiCreateHeap(graph->desc.device, bytes, graph->heap_types, &graph->heap, error));
    graph->heap_bytes = bytes;
    return PR_OK;
}

static bool serves(const PrBufferSlot *slot, uint64_t size, PrRhiPlace place) {
    return !slot->in_use && slot->place.heap == place.heap && slot->place.offset == place.offset &&
           prRhiBufferDesc(slot->buffer)->size == size;
}

static PrStatus acquireBuffer(PrFrameGraph *graph, PrGraphResource *resource, PrRhiPlace place,
                              PrError *error) {
    size_t i = 0;
    while (i < graph->buffers.count && !serves(&graph->buffers.items[i], resource->size, place))
        i++;
    if (i == graph->buffers.count) {
        PrBufferSlot made = {.place = place};
        if (!prArrayReserve(&graph->buffers, i + 1))
            return prOutOfMemory(error);
        PR_TRY(prRhiCreateBuffer(graph->desc.device, &(PrBufferDesc){resource->size}, &place, &made.buffer,
                                 error));
        graph->buffers.items[graph->buffers.count++] = made;
    }
    PrBufferSlot *slot = &graph->buffers.items[i];
    slot->in_use = slot->used_this_frame = true;
    resource->buffer_slot = i;
    resource->backing.buffer = slot->buffer;
    return PR_OK;
}

PrStatus prTransientAcquire(PrFrameGraph *graph, uint32_t r, PrError *error) {
    const PrPlanResource *planned = &graph->plan.resources.items[r];
    PrGraphResource *resource = &graph->resources.items[r];
    PrRhiPlace place = {0};
    if (prPlanIsAliased(&graph->plan, planned))
        place = (PrRhiPlace){graph->heap, graph->plan.places[r].offset};
    if (!prIsTexture(planned))
        return acquireBuffer(graph, resource, place, error);
    PR_TRY(prTexturePoolAcquire(&graph->textures, &planned->texture, &place, resource->uses_left,
                                &resource->slot, error));
    resource->backing.texture = resource->slot->texture;
    return PR_OK;
}

PrAccess *prTransientAccess(PrFrameGraph *graph, uint32_t r) {
    const PrGraphResource *resource = &graph->resources.items[r];
    if (prPlanIsAliased(&graph->plan, &graph->plan.resources.items[r]))
        return &graph->heap_access;
    return resource->slot ? &resource->slot->access : &graph->buffers.items[resource->buffer_slot].access;
}

void prTransientRelease(PrFrameGraph *graph, uint32_t r) {
    PrGraphResource *resource = &graph->resources.items[r];
    bool last = --resource->uses_left == 0;
    /* Added, not set: if this frame is discarded, the next still waits for the one before. */
    if (last)
        *prTransientAccess(graph, r) |= graph->plan.places[r].last_access;
    if (resource->slot)
        prTexturePoolRelease(&graph->textures, resource->slot, NULL);
    else if (last)
        graph->buffers.items[resource->buffer_slot].in_use = false;
}
