/* Finds the valid name nearest to a mistyped one. */
#include "base/pr_suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/pr_util.h"

enum { LONGEST = 127 };

/* Insertions, deletions, changes and swaps of neighbours, ignoring letter case. */
static size_t editDistance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int changed = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int best = PR_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = PR_MIN(best, cost[i - 1][j - 1] + changed);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = PR_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

void prSuggest(PrSuggestion *suggestion, const char *valid) {
    size_t typed_length = strlen(suggestion->typed), valid_length = strlen(valid);
    if (typed_length > LONGEST || valid_length > LONGEST)
        return;
    size_t distance = editDistance(suggestion->typed, typed_length, valid, valid_length);
    bool near = distance * 2 <= PR_MAX(typed_length, valid_length);
    if (near && (!suggestion->hint[0] || distance < suggestion->distance)) {
        suggestion->distance = distance;
        snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s'?", valid);
    }
}

void prNameListAdd(PrNameList *list, const char *name) {
    size_t length = strlen(list->text), size = strlen(name);
    if (list->suggestion.typed)
        prSuggest(&list->suggestion, name);
    for (const char *at = list->text; size && (at = strstr(at, name)); at++)
        if ((at == list->text || at[-1] == ' ') && strchr(",", at[size]))
            return;
    if (length + size + sizeof ", , ..." <= sizeof list->text)
        sprintf(list->text + length, "%s%s", length ? ", " : "", name);
    else if (!strstr(list->text, "..."))
        sprintf(list->text + length, "%s...", length ? ", " : "");
}
