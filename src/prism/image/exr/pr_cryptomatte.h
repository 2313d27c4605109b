/* Cryptomattes: layers NAME00, NAME01... hold pairs of an ID and its coverage, and a manifest maps the names
 * of things to their IDs. Attributes called cryptomatte/KEY/FIELD describe them. */
#pragma once

#include "image/exr/pr_exr.h"

bool prCryptomatteIsAttribute(const char *name);

/* Another field of the KEY that the attribute `sibling` has, or NULL if that is missing or empty. */
const PrAttribute *prCryptomatteField(const PrMetadata *metadata, const char *sibling, const char *field);

/* The names of the Cryptomattes that any part of a file declares, as far as they fit. */
typedef struct PrCryptomatteNames {
    const char *items[32];
    size_t count;
} PrCryptomatteNames;

PrCryptomatteNames prCryptomatteNamesOf(const PrExrFile *file);

/* Whether a channel of a part is in one of them. */
bool prCryptomatteNamesOwn(const PrCryptomatteNames *names, const PrExrPart *part, const char *channel);

/* The path of a manifest that lies beside a file; NULL when memory runs out. */
const char *prCryptomatteSidecar(const PrExrFile *file, const PrAttribute *manif_file, PrArena *arena);

/* It lives in an arena. */
typedef struct PrCryptomatte {
    const char *name;
    const char *path;     /* of the file that declares it */
    const char *manifest; /* JSON, or NULL */
    const char *sidecar;  /* the path of the manifest, or NULL */
} PrCryptomatte;

/* Looks in the files that these layers came from. `name` may be NULL if they have only one Cryptomatte. */
PrStatus prCryptomatteFind(const PrLayerDesc *layers, size_t layer_count, const char *name, PrArena *arena,
                           PrCryptomatte *matte, PrError *error);

/* As the floats that pixels hold, ascending. */
typedef struct PrCryptomatteIds {
    float *items;
    size_t count;
} PrCryptomatteIds;

/* The IDs of the things that have these names or, failing that, match them as shell wildcards. With `strict`,
 * a name that matches nothing is PR_ERROR_NOT_FOUND. Without a manifest, each name is hashed. A number
 * in angle brackets is an ID already. */
PrStatus prCryptomatteChoose(const PrCryptomatte *matte, const char *const *names, size_t count, bool strict,
                             PrArena *arena, PrCryptomatteIds *chosen, PrError *error);
