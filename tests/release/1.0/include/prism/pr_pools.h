/* Where transient textures come from: the texture pool reuses them within a frame, and the attachment pool,
 * which alone creates them, between graphs.
 *
 * Both are empty when zeroed, and are used by one thread at a time. A texture is known by its description
 * and its place. Heaps belong to the caller, who has the pools drop a heap before destroying it. Destroy
 * graphs and texture pools, then reset the attachment pool, then destroy the device. */
#ifndef PRISM_PR_POOLS_H
#define PRISM_PR_POOLS_H

#include <prism/pr_rhi.h>

PR_BEGIN_DECLS

/* ---- The attachment pool ---- */

/* The most idle textures that a pool can keep, and the default. */
#define PR_ATTACHMENT_POOL_CAPACITY 64

typedef struct PrAttachmentPool {
    struct PrAttachmentPoolState *state;
} PrAttachmentPool;

/* Over either bound, the texture idle longest goes. */
typedef struct PrAttachmentPoolDesc {
    uint32_t capacity;       /* idle textures: 1 to PR_ATTACHMENT_POOL_CAPACITY */
    uint64_t max_idle_bytes; /* default: no bound */
} PrAttachmentPoolDesc;

/* A placed texture has no bytes of its own: they are its heap's. */
typedef struct PrAttachmentPoolReport {
    uint32_t leased, idle;
    uint64_t leased_bytes, idle_bytes;
    uint64_t created, reused, evicted; /* since Init; evicted counts idle textures destroyed for any reason */
} PrAttachmentPoolReport;

/* Allocates no device memory. A NULL `desc` gives the defaults. A second Init is PR_ERROR_INVALID_STATE and
 * changes nothing; any other failure leaves the pool empty. */
PR_API PrStatus prAttachmentPoolInit(PrAttachmentPool *pool, PrRhiDevice *device,
                                     const PrAttachmentPoolDesc *desc, PrError *error);

/* An idle texture with this description and place (which may be NULL) whose last use has completed, or else
 * a new one. Its contents are undefined. */
PR_API PrStatus prAttachmentPoolLease(PrAttachmentPool *pool, const PrTextureDesc *desc,
                                      const PrRhiPlace *place, PrRhiTexture **texture, PrError *error);

/* `last_use` is a serial of the main queue. Fails only for a texture that is not on lease from this pool. */
PR_API PrStatus prAttachmentPoolReturn(PrAttachmentPool *pool, PrRhiTexture *texture, uint64_t last_use,
                                       PrError *error);

/* Destroys the idle textures, each once the device is done with it; leased ones stay. */
PR_API void prAttachmentPoolTrim(PrAttachmentPool *pool);

/* Destroys the idle textures in the heap now, and the leased ones when they are returned. */
PR_API void prAttachmentPoolDropHeap(PrAttachmentPool *pool, const PrRhiHeap *heap);

/* All zero before Init. */
PR_API PrAttachmentPoolReport prAttachmentPoolReport(const PrAttachmentPool *pool);

/* Destroys the idle textures and lets go of the device, leaving the pool empty. With leases outstanding it
 * is PR_ERROR_INVALID_STATE and changes nothing. */
PR_API PrStatus prAttachmentPoolReset(PrAttachmentPool *pool, PrError *error);

/* ---- The texture pool ---- */

typedef struct PrTexturePool {
    struct PrTexturePoolState *state;
} PrTexturePool;

typedef struct PrTexturePoolDesc {
    PrRhiDevice *device;
    PrAttachmentPool *attachments;          /* on that device; default: one of its own */
    uint32_t initial_capacity;              /* slots; default 16; room grows by 8 */
    uint32_t maximum;                       /* slots; default 128 */
    uint32_t default_width, default_height; /* for a request without a width */
} PrTexturePoolDesc;

/* It never moves, and is the caller's from Acquire until it is free again. */
typedef struct PrTextureSlot {
    PrRhiTexture *texture;
    uint32_t readers; /* still to come */
    bool in_use;
    /* The only field that the caller writes: what the next barrier on the texture must wait for. It stays
     * with the texture from use to use and frame to frame, and is PR_ACCESS_NONE for one newly leased. */
    PrAccess access;
} PrTextureSlot;

typedef struct PrTexturePoolReport {
    uint32_t capacity, slots, in_use; /* room for slots; those with a texture; those not free */
    uint32_t peak_in_use;             /* since the last Reset */
} PrTexturePoolReport;

/* Creates no texture. */
PR_API PrStatus prTexturePoolInit(PrTexturePool *pool, const PrTexturePoolDesc *desc, PrError *error);

/* A free slot with this description and place, or else a new one. Either may be NULL: the default is RGBA16F
 * at the default size, to sample, store to, draw into and copy. A pass acquires its outputs before it
 * releases its inputs. With no `readers` the slot is free again at once, so a pass with several outputs
 * counts itself as a reader of each. With all slots in use it is PR_ERROR_LIMIT. */
PR_API PrStatus prTexturePoolAcquire(PrTexturePool *pool, const PrTextureDesc *desc, const PrRhiPlace *place,
                                     uint32_t readers, PrTextureSlot **slot, PrError *error);

/* One reader is done. Fails only for a slot that is already free. */
PR_API PrStatus prTexturePoolRelease(PrTexturePool *pool, PrTextureSlot *slot, PrError *error);

/* Once a frame, after the last frame was submitted or discarded: frees all slots, keeps the textures which
 * that frame used and returns the others to the attachment pool. Two Resets in a row return them all. */
PR_API void prTexturePoolReset(PrTexturePool *pool);

/* Between frames: gets rid of the textures in the heap, here and in the attachment pool. */
PR_API void prTexturePoolDropHeap(PrTexturePool *pool, const PrRhiHeap *heap);

PR_API PrTexturePoolReport prTexturePoolReport(const PrTexturePool *pool);

/* Returns every texture, and leaves the pool empty. */
PR_API void prTexturePoolDestroy(PrTexturePool *pool);

PR_END_DECLS

#endif
