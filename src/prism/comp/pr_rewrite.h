/* Changes the numbers in a comp's text, and nothing else in it. */
#pragma once

#include "graph/pr_value.h"

/* `before` was parsed from `*text`, and `after` is it with one part overridden by numbers. Points `*text` at
 * a copy, in `arena`, that spells `after`. It does not see an alias further down that shares what it changes.
 */
PrStatus prRewriteNumbers(const char **text, const PrValue *before, const PrValue *after, PrArena *arena,
                          PrError *error);
