/* Values into YAML or JSON text. */
#pragma once

#include <stdio.h>

#include "graph/pr_value.h"

typedef struct PrSpelling {
    FILE *out;
    bool json;
    bool quotes; /* around every text that is not a number */
    const char *newline;
    int step; /* spaces for each level */
} PrSpelling;

/* A text in double quotes. */
void prSpellQuoted(FILE *out, const char *text);

void prSpellKey(const PrSpelling *spelling, const char *key);

/* A value on one line, without its key. */
void prSpellInline(const PrSpelling *spelling, const PrValue *value);

/* Whether a value reads better with a line for each item. `depth` is 1 for that of a top-level key. */
bool prSpellWantsLines(const PrValue *value, int depth);

/* An item with its key or its dash, of a list or a map that has a line for each. It starts where the output
 * is, which is at column `indent`, and ends without a line break. `flow` tells that it is inside brackets,
 * and `lines` gives its own items a line each. */
void prSpellItem(const PrSpelling *spelling, const PrValue *item, bool flow, bool lines, int indent,
                 int depth);

/* A whole comp, in the arena. */
PrStatus prSpellComp(const PrValue *root, bool json, PrArena *arena, const char **text, PrError *error);

/* Fails unless a comp file can hold the text as a key: it must be UTF-8, and not too long. */
PrStatus prSpellCheckKey(const char *key, PrError *error);

/* Fails for a text that is not UTF-8. */
PrStatus prSpellCheckText(const char *text, PrError *error);
