/* --set: changes to a comp's values, made before anything reads them. */
#pragma once

#include "comp/pr_yaml.h"
#include "graph/pr_param.h"

typedef struct PrOverride {
    const char *typed;
    const char *path; /* before the =: "look.cdl.slope" */
    PrValue value;
    bool used;
} PrOverride;

PrStatus prOverrideParse(const char *typed, PrValueStore *store, PrOverride *override, PrError *error);

/* What follows "NODE." in the path, or NULL if it starts otherwise. */
const char *prOverrideKey(const PrOverride *override, const char *node);

/* Whether the node is an include, and that key is meant for a node inside it. */
bool prOverrideReachesInside(const PrValue *body, const char *key);

/* Puts `value` at a path of keys and list indices in `target`, which is a node or a whole comp. The lists and
 * maps on the way are copied, so whatever shares them through an alias stays as it is. */
PrStatus prValueOverride(PrValue *target, const char *path, const PrValue *value, PrArena *arena,
                         PrError *error);

/* The same in one parameter's value. `fields` is the table of its records, or NULL. Without a table, a new
 * key takes the whole rest of the path, since the keys of metadata and the frames of an animation may hold
 * dots. */
PrStatus prValueOverrideIn(PrValue *target, const PrParam *fields, const char *path, const PrValue *value,
                           PrArena *arena, PrError *error);
