/* Finds a node type's keys by the names that a user types. */
#pragma once

#include "graph/pr_node.h"

/* The parameter that `length` characters of `key` name in any letter case, or NULL. */
const PrParam *prFindParam(const PrNodeTypeEntry *type, const char *key, size_t length);

/* Fails for a key that the type does not have, and offers the nearest. */
PrStatus prRefuseKey(const PrNodeTypeEntry *type, const char *key, PrError *error);

/* The keys of an include that are not the names of its file's inputs. */
bool prIsIncludeKey(const char *key);
