/* YAML and JSON text into values, within limits. */
#pragma once

#include "graph/pr_value.h"

enum {
    PR_COMP_FILE_LIMIT = 16 << 20, /* bytes */
    PR_COMP_DEPTH_LIMIT = 64,      /* of values, of variables made of variables, and of includes */
    PR_COMP_EXPANDED_LIMIT =
        256 << 20 /* bytes of values, once aliases, variables and includes are expanded */
};

/* Where the values of one load live, and how much they would take if nothing were shared. */
typedef struct PrValueStore {
    PrArena arena;
    size_t expanded;
} PrValueStore;

/* Fails past PR_COMP_EXPANDED_LIMIT. */
PrStatus prValueStoreCharge(PrValueStore *store, size_t bytes, PrError *error);

/* Parses one document, with aliases and << resolved. `text` has a 0 after its `size` bytes. Places point to
 * `file`, and a failure starts with the file, the line and the node. Text from no file is one value, in which
 * a # starts no comment. */
PrStatus prYamlParse(const char *file, const char *text, size_t size, PrValueStore *store, PrValue *root,
                     PrError *error);

/* Whether the map under this key holds names that the user made up, in which letter case counts. */
bool prYamlHoldsNames(const char *key);
