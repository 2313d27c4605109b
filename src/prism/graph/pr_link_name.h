/* How an expression names another node's parameter: `warm.gain[0]`, or `'sky-2'.stops[1].at`. */
#pragma once

#include "allocators/pr_arena.h"

/* The length of the link that `text` starts with, or 0. It is a node's name and then at least one part. */
size_t prLinkLength(const char *text);

/* Such a link as a path with only dots, "warm.gain.0", or NULL when memory runs out. */
const char *prLinkPath(const char *text, size_t length, PrArena *arena);

/* Gives a node's new name, or `name` itself or NULL to leave it. */
typedef const char *(*PrLinkRename)(void *user, const char *name);

/* An expression with the nodes of its links renamed, and all else as it was. NULL when memory runs out. */
const char *prLinksRename(const char *text, PrLinkRename rename, void *user, PrArena *arena);
