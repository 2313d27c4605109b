/* An arena: many allocations that end together. */
#pragma once

#include "base/pr_error.h"

PR_BEGIN_DECLS

/* Empty when zeroed. Allocations never move, and are NULL when memory runs out. */
typedef struct PrArena {
    struct PrArenaBlock *newest;
    struct PrArenaCleanup *cleanups;
} PrArena;

/* Zeroed, and aligned for any type. */
void *prArenaAlloc(PrArena *arena, size_t count, size_t size);
#define prArenaNew(arena, Type, count) ((Type *)prArenaAlloc(arena, count, sizeof(Type)))

void *prArenaCopy(PrArena *arena, const void *bytes, size_t size);
char *prArenaText(PrArena *arena, const char *text);
char *prArenaPrint(PrArena *arena, const char *format, ...) PR_PRINTF(2);

/* Makes room for one more item in an array of `count`, whose pointer is at `array`. The array must have come
 * from here, or have one item or none. False when memory runs out. */
#define prArenaGrow(arena, array, count) prArenaGrowItems(arena, array, count, sizeof **(array))
bool prArenaGrowItems(PrArena *arena, void *array, size_t count, size_t item_size);

/* Calls release(object) when the arena is reset, newest first. If memory runs out, it does so at once
 * and gives false. */
bool prArenaAdopt(PrArena *arena, void (*release)(void *object), void *object);

/* What its allocations take together. */
size_t prArenaBytes(const PrArena *arena);

/* Ends every allocation. Reset keeps the largest block for what comes next; Destroy keeps nothing. */
void prArenaReset(PrArena *arena);
void prArenaDestroy(PrArena *arena);

PR_END_DECLS
