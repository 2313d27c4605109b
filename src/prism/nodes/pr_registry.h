/* The registry of node types. */
#pragma once

#include "graph/pr_node.h"

size_t prNodeTypeCount(void);

/* NULL for a value that is no type. */
const PrNodeTypeEntry *prNodeTypeEntry(PrNodeType type);
