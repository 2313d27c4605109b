/* Keeps a comp's relative paths true when it moves to another folder. */
#pragma once

#include "graph/pr_value.h"

/* `from` and `to` are the comp's files; NULL stands for one in the current folder. `root` gets items of its
 * own if anything may change. */
PrStatus prRelocate(PrValue *root, const char *from, const char *to, PrArena *arena, PrError *error);
