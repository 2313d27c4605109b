/* Surfaces that outlive their frame, found again by the key of what made them. Not thread-safe. */
#pragma once

#include "base/pr_util.h"
#include "image/pr_pixels.h"

typedef struct PrRetained {
    void *storage; /* the back end's, which it sets when it runs the pass that fills the surface */
    uint64_t key;
    PrRect rect;
    PrSampleType type;
    bool filled;
    uint32_t pins;
    uint64_t last_use;
} PrRetained;

/* Set `release` and `user`, and zero the rest. */
typedef struct PrRetainedSet {
    void (*release)(void *user, void *storage);
    void *user;
    PR_ARRAY(PrRetained *) entries;
    uint64_t bytes;
    uint64_t clock; /* counts pass lists */
} PrRetainedSet;

/* A filled entry that contains `rect`, or NULL. */
PrRetained *prRetainedFind(PrRetainedSet *set, uint64_t key, PrSampleType type, PrRect rect);

/* Counts every entry with that key as used now. */
void prRetainedTouch(PrRetainedSet *set, uint64_t key);

/* A new entry, not yet filled; NULL when memory runs out. */
PrRetained *prRetainedAdd(PrRetainedSet *set, uint64_t key, PrSampleType type, PrRect rect);

/* Drops entries without pins: those never filled, those idle for more than `age` pass lists, and then the
 * longest idle until no more than `bytes` are left. */
void prRetainedTrim(PrRetainedSet *set, uint64_t age, uint64_t bytes);

void prRetainedSetDestroy(PrRetainedSet *set);
