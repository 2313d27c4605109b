/* Surfaces that outlive their frame. */
#include "core/pr_kept.h"

#include <stdlib.h>

static uint64_t bytesOf(const PrKept *kept) {
    return prPixelsBytes(kept->type, kept->rect);
}

PrKept *prKeptFind(PrKeptSet *set, uint64_t hash, PrSampleType type, PrRect rect) {
    for (size_t i = 0; i < set->entries.count; i++) {
        PrKept *kept = set->entries.items[i];
        if (kept->filled && kept->hash == hash && kept->type == type && prRectContains(kept->rect, rect))
            return kept;
    }
    return NULL;
}

void prKeptTouch(PrKeptSet *set, uint64_t hash) {
    for (size_t i = 0; i < set->entries.count; i++)
        if (set->entries.items[i]->hash == hash)
            set->entries.items[i]->last_use = set->clock;
}

PrKept *prKeptAdd(PrKeptSet *set, uint64_t hash, PrSampleType type, PrRect rect) {
    PrKept *kept = malloc(sizeof *kept);
    if (!kept || !prArrayPush(&set->entries, kept)) {
        free(kept);
        return NULL;
    }
    *kept = (PrKept){.hash = hash, .rect = rect, .type = type};
    set->bytes += bytesOf(kept);
    return kept;
}

static int longestIdleFirst(const void *a, const void *b) {
    uint64_t first = (*(PrKept *const *)a)->last_use, second = (*(PrKept *const *)b)->last_use;
    return (first > second) - (first < second);
}

void prKeptTrim(PrKeptSet *set, uint64_t age, uint64_t bytes) {
    if (set->bytes > bytes)
        qsort(set->entries.items, set->entries.count, sizeof(PrKept *), longestIdleFirst);
    size_t left = 0;
    for (size_t i = 0; i < set->entries.count; i++) {
        PrKept *kept = set->entries.items[i];
        if (kept->pins || (kept->filled && set->clock - kept->last_use <= age && set->bytes <= bytes)) {
            set->entries.items[left++] = kept;
            continue;
        }
        if (kept->storage)
            set->release(set->user, kept->storage);
        set->bytes -= bytesOf(kept);
        free(kept);
    }
    set->entries.count = left;
}

void prKeptSetDestroy(PrKeptSet *set) {
    prKeptTrim(set, 0, 0);
    free(set->entries.items);
    *set = (PrKeptSet){0};
}
