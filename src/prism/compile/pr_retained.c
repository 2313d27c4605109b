/* Surfaces that outlive their frame. */
#include "compile/pr_retained.h"

#include <stdlib.h>

static uint64_t bytesOf(const PrRetained *retained) {
    return prPixelsBytes(retained->type, retained->rect);
}

PrRetained *prRetainedFind(PrRetainedSet *set, uint64_t key, PrSampleType type, PrRect rect) {
    for (size_t i = 0; i < set->entries.count; i++) {
        PrRetained *retained = set->entries.items[i];
        if (retained->filled && retained->key == key && retained->type == type &&
            prRectContains(retained->rect, rect))
            return retained;
    }
    return NULL;
}

void prRetainedTouch(PrRetainedSet *set, uint64_t key) {
    for (size_t i = 0; i < set->entries.count; i++)
        if (set->entries.items[i]->key == key)
            set->entries.items[i]->last_use = set->clock;
}

PrRetained *prRetainedAdd(PrRetainedSet *set, uint64_t key, PrSampleType type, PrRect rect) {
    PrRetained *retained = malloc(sizeof *retained);
    if (!retained || !prArrayPush(&set->entries, retained)) {
        free(retained);
        return NULL;
    }
    *retained = (PrRetained){.key = key, .rect = rect, .type = type};
    set->bytes += bytesOf(retained);
    return retained;
}

static int longestIdleFirst(const void *a, const void *b) {
    uint64_t first = (*(PrRetained *const *)a)->last_use, second = (*(PrRetained *const *)b)->last_use;
    return (first > second) - (first < second);
}

void prRetainedTrim(PrRetainedSet *set, uint64_t age, uint64_t bytes) {
    if (set->bytes > bytes)
        qsort(set->entries.items, set->entries.count, sizeof(PrRetained *), longestIdleFirst);
    size_t left = 0;
    for (size_t i = 0; i < set->entries.count; i++) {
        PrRetained *retained = set->entries.items[i];
        if (retained->pins ||
            (retained->filled && set->clock - retained->last_use <= age && set->bytes <= bytes)) {
            set->entries.items[left++] = retained;
            continue;
        }
        if (retained->storage)
            set->release(set->user, retained->storage);
        set->bytes -= bytesOf(retained);
        free(retained);
    }
    set->entries.count = left;
}

void prRetainedSetDestroy(PrRetainedSet *set) {
    prRetainedTrim(set, 0, 0);
    free(set->entries.items);
    *set = (PrRetainedSet){0};
}
