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

/* The valid names for a message to list, each once and as many as fit. Zero it, but for `suggestion.typed` if
 * a hint is wanted too. */
typedef struct PrNameList {
    PrSuggestion suggestion;
    char text[640]; /* "a, b, ..." */
} PrNameList;

void prNameListAdd(PrNameList *list, const char *name);

PR_END_DECLS
