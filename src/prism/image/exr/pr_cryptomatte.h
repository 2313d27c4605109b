/* Cryptomattes: layers NAME00, NAME01... hold pairs of an ID and its coverage, and a manifest maps the names
 * of things to their IDs. */
#pragma once

#include "image/exr/pr_exr.h"

/* Attributes are called cryptomatte/KEY/FIELD. Whether this one is a `name`; and another field of the KEY
 * that `sibling` has, or NULL if that is missing or empty. */
bool prCryptomatteIsName(const PrAttribute *attribute);
const PrAttribute *prCryptomatteField(const PrMetadata *metadata, const char *sibling, const char *field);

/* It lives in an arena, and holds no file open. */
typedef struct PrCryptomatte {
    const char *name;
    const char *manifest; /* JSON, or NULL if it is in the sidecar */
    const char *sidecar;  /* a path, or NULL */
    const PrImage **ranks;
    size_t rank_count;
    PrRect window; /* of all the ranks */

    const uint32_t *ids; /* those chosen, ascending */
    size_t id_count;
} PrCryptomatte;

/* `name` may be NULL if the file has only one Cryptomatte. */
PrStatus prCryptomatteOpen(const char *path, const char *name, const char *view, PrArena *arena,
                           PrCryptomatte *matte, PrError *error);

/* Chooses the things that have these names or, failing that, match them as shell wildcards. With `strict`,
 * a name that matches nothing is PR_ERROR_NOT_FOUND. */
PrStatus prCryptomatteChoose(PrCryptomatte *matte, const char *const *names, size_t count, bool strict,
                             PrArena *arena, PrError *error);

/* Puts the coverage of the chosen things in all four channels of float pixels. */
PrStatus prCryptomatteLoad(const PrCryptomatte *matte, const PrPixels *into, PrWorkers *workers,
                           PrError *error);
