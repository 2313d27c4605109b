/* The registry of node types. tools/lists.py finds them in this folder's files, and writes node_types.h. */
#include "nodes/pr_registry.h"

#include "graph/pr_graph.h"
#include "node_types.h"

#define PR_NODE_TYPE(name) extern const PrNodeTypeEntry pr_node_##name;
PR_NODE_TYPES
#undef PR_NODE_TYPE

static const PrNodeTypeEntry *const registry[] = {
#define PR_NODE_TYPE(name) &pr_node_##name,
    PR_NODE_TYPES
#undef PR_NODE_TYPE
};

size_t prNodeTypeCount(void) {
    return PR_COUNT(registry);
}

const PrNodeTypeEntry *prNodeTypeEntry(PrNodeType type) {
    return (size_t)type < PR_COUNT(registry) ? registry[type] : NULL;
}

PrStatus prGraphAddNode(PrGraph *graph, PrNodeType type, const char *name, PrNode **node, PrError *error) {
    const PrNodeTypeEntry *entry = prNodeTypeEntry(type);
    if (!entry)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%d is not a node type", (int)type);
    return prGraphAddEntry(graph, type, entry, name, node, error);
}
