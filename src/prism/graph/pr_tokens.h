/* The ${...} in text, and those of them that change from frame to frame. */
#pragma once

#include "graph/pr_param.h"

/* Gives the text that stands for ${name}. */
typedef PrStatus (*PrTokenLookup)(void *user, const char *name, const char **text, PrError *error);

/* Replaces each ${NAME}, and each $$ by `dollars`. Any other $ stays. The result lives in `arena`. */
PrStatus prTokensReplace(const char *text, const char *dollars, PrTokenLookup lookup, void *user,
                         PrArena *arena, const char **result, PrError *error);

/* Whether ${name} is one of ${frame}, ${frame:04}, ${timecode}, ${timecode:source} and ${meta:KEY}. */
bool prTokenIsPerFrame(const char *name);

/* Fills in the per-frame tokens, and fails for any other. Sets `varies`, if not NULL, when there is one. */
PrStatus prTokensFill(const char *text, PrMoment moment, PrArena *arena, const char **result, bool *varies,
                      PrError *error);
