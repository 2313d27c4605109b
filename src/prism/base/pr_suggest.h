/* Finds the valid name nearest to a mistyped one. */
#pragma once

#include <prism/pr_base.h>

PR_BEGIN_DECLS

/* Set `typed`, zero the rest, and offer each valid name. */
typedef struct PrSuggestion {
    const char *typed;
    size_t distance;
    char hint[160]; /* "; did you mean 'NAME'?", to end a message with, or empty if nothing was near */
} PrSuggestion;

void prSuggest(PrSuggestion *suggestion, const char *valid);

PR_END_DECLS
