/* Changes a comp's text as little as will make it stand for other values. */
#pragma once

#include "graph/pr_value.h"

typedef struct PrRewrite {
    const char *text;      /* UTF-8 */
    const PrValue *before; /* parsed from the text */
    const PrValue *after;  /* an entry that has the place of one in `before`, but another key, was renamed */

    /* Plain and | texts depend on the comments and blank lines that follow them. This puts the new plain ones
     * and all | ones in quotes, for the rare text in which an edit brings the two together. */
    bool quotes;

    char *result;  /* from malloc */
    bool unshared; /* an alias or a << had to be spelled out, since its anchor no longer has its value */
} PrRewrite;

/* Fills in the last two members. The caller must parse the result to see that it means `after`. */
PrStatus prRewrite(PrRewrite *rewrite, PrError *error);
