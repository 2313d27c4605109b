/* Finds and changes the parts of a document's values by paths such as "radius.keys.1050". */
#pragma once

#include "graph/pr_value.h"

/* The part of `value` at `path`, or NULL. A NULL path is the value itself. */
const PrValue *prValueAt(const PrValue *value, const char *path);

/* Puts `part` at `path`, or removes what is there if it is NULL. The lists and maps on the way are copied
 * into the arena, so `target` itself is all that changes, and whatever shares its items stays as it is. */
PrStatus prValuePut(PrValue *target, const char *path, const PrValue *part, PrArena *arena, PrError *error);

/* The same for the entry of a map that has exactly this key. A `target` that is null becomes a map. */
PrStatus prValuePutEntry(PrValue *target, const char *key, const PrValue *part, PrArena *arena,
                         PrError *error);
