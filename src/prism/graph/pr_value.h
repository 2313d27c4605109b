/* Values as they are typed in a comp file, before a parameter gives them a type. */
#pragma once

#include "allocators/pr_arena.h"

/* Where something was typed. */
typedef struct PrPlace {
    const char *file; /* belongs to the graph; NULL for what came from no file */
    int line;
    int level; /* 1 in the comp's own file, 2 in one that it includes, and so on; 0 if that is not known */
    uint32_t start, end; /* bytes of that file, with the anchor and the quotes or brackets */
} PrPlace;

/* What the marks that count frames, such as #### and %d, mean in a file's name that holds a shot list's cell.
 */
typedef enum PrMarks {
    PR_MARKS_COUNT,    /* the last one is the frame, as in any name */
    PR_MARKS_ARE_TEXT, /* any that it has came from a cell */
    PR_MARKS_MIXED,    /* the comp's own is followed by a cell's */
} PrMarks;

/* A value is a scalar, a list or a map as YAML gives it. A scalar stays text until a parameter reads it, so
 * that 010 can be a name in one place and ten in another. Variables are already substituted. In text, "$$"
 * and the per-frame tokens are still as typed. */
typedef struct PrValue {
    enum { PR_VALUE_SCALAR, PR_VALUE_LIST, PR_VALUE_MAP } kind;
    bool null;        /* a scalar typed, without quotes, as null, ~ or nothing */
    const char *text; /* of a scalar */
    const char *key;  /* of an entry of a map */
    struct PrValue *items;
    size_t count;
    PrPlace place;
    size_t overridden; /* for the YAML reader: entries past `count` that a key in another case replaces */
    PrMarks marks;
} PrValue;

/* The entry of a map that has this key in any letter case, or NULL. */
const PrValue *prValueFind(const PrValue *map, const char *key);

/* The entry that has exactly this key, or NULL. The search starts at the index `hint`, and leaves that just
 * after what it finds, so that looking up keys in about their order is quick. */
const PrValue *prValueEntry(const PrValue *map, const char *key, size_t *hint);

/* Whether two values hold the same texts, whatever their places and the order of their maps. */
bool prValueSame(const PrValue *a, const PrValue *b);

/* Fails for a key of the map that is not among `keys`, which ends with NULL, and offers the nearest. */
PrStatus prValueCheckKeys(const PrValue *map, const char *const *keys, PrError *error);

/* Fails with "expected WANTED, found ...". */
void prValueSetMismatch(const PrValue *value, const char *wanted, PrError *error);
#define prValueMismatch(value, wanted, error)                                                                \
    (prValueSetMismatch(value, wanted, error), PR_ERROR_INVALID_DESCRIPTION)

/* A finite decimal number, the same in every locale. */
PrStatus prValueNumber(const PrValue *value, double *number, PrError *error);

/* Gives each number in `value` the spelling that it has in `old`, which may be NULL, if it is equal there. */
void prValueKeepNumbers(PrValue *value, const PrValue *old);

/* An index into `choices`, which ends with NULL. Letter case is ignored. */
PrStatus prValueChoice(const PrValue *value, const char *const *choices, int *index, PrError *error);

/* Gives the text of a scalar's copy, which must outlive the copy. */
typedef PrStatus (*PrTextRewrite)(void *user, const PrValue *scalar, const char **text, PrError *error);

/* A deep copy. Without `rewrite`, texts are copied as they are. */
PrStatus prValueCopy(const PrValue *value, PrTextRewrite rewrite, void *user, PrArena *arena, PrValue *copy,
                     PrError *error);

/* The folder in which a value's relative paths start; "" for the current one, NULL when memory runs out. */
const char *prValueFolder(const PrValue *value, PrArena *arena);

/* `path` as seen from outside `folder`, which may be NULL; NULL when memory runs out. */
const char *prPathFrom(const char *folder, const char *path, PrArena *arena);

/* The length of the decimal number, without a sign, that `text` starts with; 0 if there is none. */
size_t prDecimalLength(const char *text);
