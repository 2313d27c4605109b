/* Parameters: the table that a node type declares, and the values that a node holds. */
#pragma once

#include <prism/pr_comp.h>

#include "graph/pr_value.h"

typedef struct PrNumbers {
    const double *items; /* rows, one after another */
    size_t count;
} PrNumbers;

typedef struct PrTexts {
    const char *const *items;
    size_t count;
} PrTexts;

/* The field that each type fills in a node's settings:
 *   NUMBER   double                             BOOL    bool
 *   INTEGER  int; an animated one is rounded    CHOICE  int: an index into `choices`
 *   PAIR     double[2]                          TEXT    const char *, with the per-frame tokens filled in
 *   COLOR    double[4]                          PATH    the same, as seen from the current folder
 *   NUMBERS  PrNumbers                          TEXTS   PrTexts
 *                                               MAP     const PrValue * */
typedef struct PrParam {
    const char *name; /* NULL ends a table */
    size_t offset;    /* of its field in the node's settings */
    PrParamType type;
    const char *initial; /* numbers are set apart by spaces; NULL: unset, which reads as NAN, NULL or 0 */
    const char *help;
    double min, max;            /* no limits if both are 0; otherwise use INFINITY for an open end */
    const char *const *choices; /* ends with NULL */
    size_t row;
    size_t min_count, max_count; /* numbers or texts in all; a `max_count` of 0 is no limit */
    bool required;
} PrParam;

/* The first two members of a table's row, for a field that is named as its parameter is. */
#define PR_FIELD(Settings, field) #field, offsetof(Settings, field)

typedef struct PrMetadata PrMetadata;

/* What a value may depend on. */
typedef struct PrMoment {
    double frame; /* between frames for motion blur */
    double fps;
    const PrMetadata *metadata; /* of the node's main input; NULL until that is known */
} PrMoment;

/* The values set for one table. Empty when zeroed. */
typedef struct PrParamValues {
    struct PrParamValue *first;
    PrArena arena;
} PrParamValues;

/* Checks `value` against `param`, which must outlive `values`, and keeps a copy; a null value brings back the
 * default. Relative paths start at `folder`, which may be NULL. A failure names the parameter, and leaves its
 * value as it was. */
PrStatus prParamSet(PrParamValues *values, const PrParam *param, const PrValue *value, const char *folder,
                    PrError *error);

/* Fills in the field of every row of `table`. What the fields point to lives in `arena` or `values`. */
PrStatus prParamsEvaluate(const PrParamValues *values, const PrParam *table, PrMoment moment, PrArena *arena,
                          void *settings, PrError *error);

bool prParamIsSet(const PrParamValues *values, const char *name);

/* The value that was set, with the place of each of its parts, or NULL. */
const PrValue *prParamTyped(const PrParamValues *values, const char *name);

/* Whether the parameter may differ from frame to frame; for a NULL name, whether any may. */
bool prParamVaries(const PrParamValues *values, const char *name);

void prParamValuesDestroy(PrParamValues *values);

/* Holds a list to the parameter's `min_count` and `max_count`. `what` is the plural of its items. */
PrStatus prParamCheckCount(const PrParam *param, size_t count, const char *what, PrError *error);

/* `path` as seen from outside `folder`, which may be NULL; NULL when memory runs out. */
const char *prPathFrom(const char *folder, const char *path, PrArena *arena);
