/* The inside of a frame graph, shared by the files that declare, back and record it. */
#pragma once

#include <prism/pr_frame_graph.h>

#include "base/pr_hash.h"
#include "plan/pr_planner.h"

/* The texture or the buffer behind a resource; both are NULL until it has one. */
typedef struct PrBacking {
    PrRhiTexture *texture;
    PrRhiBuffer *buffer;
} PrBacking;

/* What the graph knows of a resource beyond the plan's entry of the same number. */
typedef struct PrGraphResource {
    PrBacking backing;
    bool owned;        /* an export that the graph made, and nobody has taken */
    bool any_usage;    /* its description left the usage open */
    uint64_t size;     /* of a buffer */
    PrAccess *access;  /* where an import's last access is kept */
    uint32_t previous; /* the resource that is its history; 0 for none, as a history is declared later */
    bool is_previous;
    uint32_t history; /* with `previous`, once compiled: its entry in `histories` */

    /* While recording: */
    uint32_t uses_left;
    uint32_t turn_plus_one; /* the last turn that declared it */
    PrTextureSlot *slot;
    uint32_t buffer_slot;
} PrGraphResource;

typedef struct PrGraphPass {
    PrStatus (*record)(const PrPassContext *pass, PrError *error);
    void *user;
    PrRect area;
    uint32_t first_attachment, attachment_count;
} PrGraphPass;

/* A transient buffer, kept from use to use and from frame to frame. */
typedef struct PrBufferSlot {
    PrRhiBuffer *buffer;
    PrRhiPlace place;
    PrAccess access;
    bool in_use, used_this_frame;
} PrBufferSlot;

/* A resource whose contents the next frame reads. Of each pair here, this frame writes [0], and the last
 * frame wrote [1]. */
typedef struct PrHistory {
    uint64_t name_hash;
    PrTextureDesc texture;
    uint64_t size;
    PrBacking backings[2];
    PrAccess accesses[2];
    bool written, wanted;
} PrHistory;

typedef struct PrKeptExtent {
    uint32_t width, height;
    uint32_t generation; /* of the last frame that declared it */
    uint32_t namesakes;  /* how many more of its name that frame declared */
} PrKeptExtent;

enum { PR_FRAMES_REMEMBERED = 16 };

/* What a recorded frame needs until its submission completes. Its times stay readable for a few frames more.
 */
typedef struct PrFrameInFlight {
    uint64_t serial;
    PrRhiDescriptorPool *descriptors;
    PrRhiTimestamps *timestamps;
    uint32_t timestamp_capacity;
    PrArena arena;
    PrPassTime *times;
    double *readings;
    uint32_t time_count;
    bool submitted;
} PrFrameInFlight;

typedef enum PrGraphPhase {
    PR_PHASE_DECLARING,
    PR_PHASE_RECORDING,
    PR_PHASE_RECORDED,
    PR_PHASE_FAILED, /* while recording */
    PR_PHASE_SUBMITTED,
} PrGraphPhase;

struct PrFrameGraph {
    PrFrameGraphDesc desc; /* `attachments` is set if there is a device */
    PrGraphPhase phase;
    uint32_t generation;
    uint32_t turn; /* being recorded */

    PrPlan plan;
    PR_ARRAY(PrGraphResource) resources;
    PR_ARRAY(PrGraphPass) passes;
    PR_ARRAY(PrPassAccess) attachments;
    PrHashMap imports; /* from an object's address to its resource; entries of earlier frames linger */
    PR_ARRAY(PrKeptExtent) extents;
    PrHashMap extent_index;

    PrAttachmentPool own_attachments;
    PrTexturePool textures;
    PR_ARRAY(PrBufferSlot) buffers;
    PR_ARRAY(PrHistory) histories;
    PrRhiHeap *heap;
    uint64_t heap_bytes;
    uint32_t heap_types, wanted_heap_types;
    PrAccess heap_access; /* every access that a resource in the heap has ended with */

    PrFrameInFlight frames[PR_FRAMES_REMEMBERED];
    uint32_t newest_frame;
    PR_ARRAY(PrRhiBarrier) barriers;
    PrFrameGraphReport peaks;
};

#define PR_ACCESS_ANY_DEPTH (PR_ACCESS_DEPTH_ATTACHMENT | PR_ACCESS_DEPTH_READ)

static inline bool prIsTexture(const PrPlanResource *resource) {
    return resource->texture.width;
}

/* ---- pr_declare_resources.c ---- */

/* Each fails the frame when it gives false. `pass` is the name of the pass that asks, or NULL. */
bool prMayDeclare(PrFrameGraph *graph);
bool prCheckHandle(PrFrameGraph *graph, PrResourceHandle handle, const char *pass);
bool prAllowAccess(PrFrameGraph *graph, uint32_t r, PrAccess access, const char *pass); /* adds its usage */

/* ---- pr_transients.c ---- */

/* Gives the resource an allocation of its own. */
PrStatus prBackingCreate(PrFrameGraph *graph, uint32_t r, PrBacking *backing, PrError *error);
void prBackingDestroy(PrBacking *backing);

/* Before a frame's first turn: makes the heap large enough, and frees the slots. */
PrStatus prTransientsBegin(PrFrameGraph *graph, PrError *error);

/* Before a resource's first turn, and after each of its uses. */
PrStatus prTransientAcquire(PrFrameGraph *graph, uint32_t r, PrError *error);
void prTransientRelease(PrFrameGraph *graph, uint32_t r);

/* What was done last to the memory that an acquired transient takes over. */
PrAccess *prTransientAccess(PrFrameGraph *graph, uint32_t r);

void prTransientsTrim(PrFrameGraph *graph);

/* ---- pr_history.c ---- */

/* These three are called in order: while compiling, once usages are known; before the first turn; and when
 * the frame is submitted. */
PrStatus prHistoriesBind(PrFrameGraph *graph, PrError *error);
PrStatus prHistoriesBegin(PrFrameGraph *graph, PrRhiCommandList *commands, PrError *error);
void prHistoriesAdvance(PrFrameGraph *graph);
void prHistoriesTrim(PrFrameGraph *graph);

/* ---- pr_frames_in_flight.c ---- */

/* Readies frames[newest_frame] for the compiled plan. */
PrStatus prFrameInFlightBegin(PrFrameGraph *graph, PrError *error);
void prFramesInFlightDestroy(PrFrameGraph *graph);
