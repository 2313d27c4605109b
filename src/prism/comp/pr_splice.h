/* Replaces, adds and removes single items in a comp's text, laid out as their neighbours are. */
#pragma once

#include "base/pr_util.h"
#include "comp/pr_spell.h"
#include "comp/pr_syntax.h"

/* Collects changes to a text, whose positions all stay valid until the changes are applied together. */
typedef struct PrSplicer {
    const char *text;    /* ends with a line break */
    PrSpelling spelling; /* its stream holds the new pieces, one after another */
    char *pieces;
    size_t piece_bytes;
    PR_ARRAY(struct PrSplice) splices;
    bool failed; /* memory ran out */
} PrSplicer;

/* A list or a map, and what becomes of its items. */
typedef struct PrSplicedItems {
    const PrSyntax *syntax;
    const bool *kept; /* for each item; at least one is */
    int depth;        /* of the items; 1 for the top-level keys */
} PrSplicedItems;

/* The splicer must not move until prSplicerFinish, which is called exactly once after success. */
PrStatus prSplicerStart(PrSplicer *splicer, const char *text, const PrSyntax *root, PrError *error);

/* Gives the changed text, from malloc. */
PrStatus prSplicerFinish(PrSplicer *splicer, char **result, PrError *error);

/* `syntax` is an item of `parent`, at that depth. It keeps its anchor. */
void prSpliceValue(PrSplicer *splicer, const PrSyntax *parent, const PrSyntax *syntax, const PrValue *value,
                   int depth);

void prSpliceKey(PrSplicer *splicer, const PrSyntax *entry, const char *key);

/* Puts `count` new items before the first that is kept, which has that index. */
void prSpliceBefore(PrSplicer *splicer, const PrSplicedItems *items, size_t index,
                    const PrValue *const *added, size_t count);

/* Call this for each item that is kept, after the changes inside it. It puts `count` new items after it. */
void prSpliceAfter(PrSplicer *splicer, const PrSplicedItems *items, size_t index, const PrValue *const *added,
                   size_t count);

/* Call this for each item that is not kept. */
void prSpliceOut(PrSplicer *splicer, const PrSplicedItems *items, size_t index);
