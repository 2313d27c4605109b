/* --set: changes to a comp's values, made before anything reads them. */
#pragma once

#include "comp/pr_yaml.h"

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

/* Puts `value` at a path of keys and list indices in `target`. Items that `target` shares stay as they are.
 */
PrStatus prValueOverride(PrValue *target, const char *path, const PrValue *value, PrArena *arena,
                         PrError *error);
