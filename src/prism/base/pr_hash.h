/* Hashes of content, and a map from them to numbers. */
#pragma once

#include <prism/pr_base.h>

PR_BEGIN_DECLS

/* Each continues from `seed`, so calls chain. A hashed struct must have no padding. */
uint64_t prHash(uint64_t seed, const void *bytes, size_t size);
uint64_t prHashText(uint64_t seed, const char *text); /* NULL differs from "" */
#define prHashValue(seed, value) prHash(seed, &(value), sizeof(value))

/* Empty when zeroed. Keys must be hashes: their low bits pick the slot. */
typedef struct PrHashMap {
    struct PrHashSlot *slots;
    size_t count, capacity;
} PrHashMap;

bool prHashMapGet(const PrHashMap *map, uint64_t key, size_t *value);
bool prHashMapPut(PrHashMap *map, uint64_t key, size_t value); /* false when memory runs out */
void prHashMapDestroy(PrHashMap *map);                         /* leaves it empty and usable */

PR_END_DECLS
