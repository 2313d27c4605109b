/* The node graph: adding, removing, connecting and sorting. */
#include "graph/pr_graph.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/pr_suggest.h"

PrStatus prGraphCreate(PrGraph **graph, PrError *error) {
    PrGraph *made = calloc(1, sizeof *made);
    if (!made)
        return prOutOfMemory(error);
    made->settings = (PrGraphSettings){.rate = {24, 1}, .width = 1920, .height = 1080};
    prPoolInit(&made->nodes.pool, sizeof(PrNode), 64);
    prPoolInit(&made->edges, sizeof(PrGraphEdge), 64);
    *graph = made;
    return PR_OK;
}

static void removeEdge(PrGraph *graph, PrGraphEdge **link) {
    PrGraphEdge *edge = *link;
    *link = edge->next_input;
    edge->from->reader_count--;
    free(edge->port_name);
    prPoolFree(&graph->edges, edge);
}

static void removeInputs(PrGraph *graph, PrNode *node) {
    while (node->inputs)
        removeEdge(graph, &node->inputs);
}

static void freeNode(PrGraph *graph, PrNode *node) {
    prParamValuesDestroy(&node->values);
    free(node->name);
    free(node->place);
    free(node->problem);
    free(node->attached);
    prPoolFree(&graph->nodes.pool, node);
}

const char *prNamesIntern(PrNames *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return names->items[i];
    char *copy = strdup(name);
    if (copy && prArrayPush(names, copy))
        return copy;
    free(copy);
    return NULL;
}

static void destroyNames(PrNames *names) {
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
}

void prGraphDestroy(PrGraph *graph) {
    if (!graph)
        return;
    PrNodeManager *nodes = &graph->nodes;
    for (size_t i = 0; i < nodes->list.count; i++)
        removeInputs(graph, nodes->list.items[i]);
    for (size_t i = 0; i < nodes->list.count; i++)
        freeNode(graph, nodes->list.items[i]);
    free(nodes->list.items);
    prHashMapDestroy(&nodes->by_name);
    prPoolDestroy(&nodes->pool);
    prPoolDestroy(&graph->edges);
    free(graph->problem);
    free(graph->settings.frames);
    free(graph->settings.ocio);
    free(graph->settings.working_space);
    free(graph->settings.output);
    destroyNames(&graph->files);
    destroyNames(&graph->environment);
    destroyNames(&graph->context);
    free(graph);
}

PrNode *prGraphFindNode(const PrGraph *graph, const char *name) {
    const PrNodeManager *nodes = &graph->nodes;
    size_t index;
    if (!prHashMapGet(&nodes->by_name, prHashText(0, name), &index) || index >= nodes->list.count)
        return NULL;
    return strcmp(nodes->list.items[index]->name, name) == 0 ? nodes->list.items[index] : NULL;
}

PrStatus prGraphAddEntry(PrGraph *graph, PrNodeType type, const PrNodeTypeEntry *entry, const char *name,
                         PrNode **node, PrError *error) {
    if (!name || !*name)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a node needs a name");
    if (prGraphFindNode(graph, name))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "there is a node named '%s' already", name);
    PrNodeManager *nodes = &graph->nodes;
    PrNode *made = prPoolAlloc(&nodes->pool);
    if (!made)
        return prOutOfMemory(error);
    *made = (PrNode){.type = type, .entry = entry, .name = strdup(name), .index = nodes->list.count};
    if (!made->name || !prHashMapPut(&nodes->by_name, prHashText(0, name), made->index) ||
        !prArrayPush(&nodes->list, made)) {
        freeNode(graph, made);
        return prOutOfMemory(error);
    }
    if (node)
        *node = made;
    return PR_OK;
}

void prGraphRemoveNode(PrGraph *graph, PrNode *node) {
    if (!node)
        return;
    PrNodeManager *nodes = &graph->nodes;
    for (size_t i = 0; i < nodes->list.count && node->reader_count; i++) {
        for (PrGraphEdge **link = &nodes->list.items[i]->inputs; *link;) {
            if ((*link)->from == node)
                removeEdge(graph, link);
            else
                link = &(*link)->next_input;
        }
    }
    removeInputs(graph, node);
    PrNode *last = nodes->list.items[--nodes->list.count];
    nodes->list.items[last->index = node->index] = last;
    prHashMapPut(&nodes->by_name, prHashText(0, last->name), last->index); /* cannot fail: the key is there */
    freeNode(graph, node);
}

size_t prGraphNodeCount(const PrGraph *graph) {
    return graph->nodes.list.count;
}

PrStatus prGraphUpstream(const PrGraph *graph, const PrNode *const *roots, size_t root_count, PrNode **order,
                         size_t *count, PrError *error) {
    /* Depth first. For each node on the path, the stack holds the next edge to follow. */
    typedef struct Visit {
        size_t node;
        const PrGraphEdge *next;
    } Visit;
    size_t room = graph->nodes.list.count + 1;
    Visit *stack = calloc(room, sizeof *stack + sizeof(bool));
    if (!stack)
        return prOutOfMemory(error);
    bool *seen = (bool *)(stack + room);
    *count = 0;
    for (size_t i = 0, depth = 0; i < root_count || depth > 0;) {
        Visit *top = depth > 0 ? &stack[depth - 1] : NULL;
        if (top && !top->next) {
            order[(*count)++] = graph->nodes.list.items[stack[--depth].node];
            continue;
        }
        const PrNode *node = top ? top->next->from : roots[i++];
        if (top)
            top->next = top->next->next_input;
        if (!seen[node->index])
            stack[depth++] = (Visit){node->index, node->inputs};
        seen[node->index] = true;
    }
    free(stack);
    return PR_OK;
}

PrStatus prGraphTopologicalSort(const PrGraph *graph, PrNode **order, PrError *error) {
    size_t count = graph->nodes.list.count;
    return prGraphUpstream(graph, (const PrNode *const *)graph->nodes.list.items, count, order, &count,
                           error);
}

/* The first node of `order`, an upstream order, that `node` feeds directly. */
static const PrNode *firstReader(const PrNode *node, PrNode *const **order) {
    for (;; (*order)++)
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the order holds such a node */
        for (const PrGraphEdge *edge = (**order)->inputs; edge; edge = edge->next_input)
            if (edge->from == node)
                return **order;
}

static PrStatus refuseCycle(const PrGraph *graph, const PrNode *from, const PrNode *to, PrError *error) {
    if (from != to && (!from->inputs || !to->reader_count))
        return PR_OK;
    size_t count = 0, at = 0;
    PrNode **order = calloc(graph->nodes.list.count, sizeof *order);
    PrStatus status = order ? prGraphUpstream(graph, &from, 1, order, &count, error) : prOutOfMemory(error);
    while (at < count && order[at] != to)
        at++;
    if (at < count) {
        status = prFail(error, PR_ERROR_CYCLE, "the nodes form a cycle: %s", to->name);
        PrNode *const *rest = order + at;
        for (const PrNode *node = to; error && node != from;) {
            node = firstReader(node, &rest);
            prErrorSet(error, status, "%s -> %s", error->message, node->name);
        }
        if (error)
            prErrorSet(error, status, "%s -> %s", error->message, to->name);
    }
    free(order);
    return status;
}

static PrStatus findPort(const PrNode *node, const char *name, size_t *index, PrError *error) {
    size_t length = strcspn(name, ".");
    const char *key = name[length] ? name + length + 1 : NULL;
    PrSuggestion nearest = {name};
    for (*index = 0; *index <= PR_MASK_PORT; ++*index) {
        const PrPort *port = prNodeTypePort(node->entry, *index);
        if (!port)
            continue;
        prSuggest(&nearest, port->name);
        if (strlen(port->name) != length || strncasecmp(port->name, name, length) != 0)
            continue;
        bool numbered = key && *key && !key[strspn(key, "0123456789")] && (key[0] != '0' || !key[1]);
        if (port->kind == PR_PORT_ONE ? !key : port->kind == PR_PORT_LIST ? numbered : key && *key)
            return PR_OK;
        static const char *const forms[] = {"", ".0", ".NAME"};
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the input '%s' is written like '%s%s'", name,
                      port->name, forms[port->kind]);
    }
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a %s node has no input '%s'%s", node->entry->name,
                  name, nearest.hint);
}

/* How two edges of one node are ordered. Equal only for the same port and key. */
static int compareEdges(const PrGraphEdge *a, const PrGraphEdge *b) {
    if (a->port != b->port || !a->key || !b->key)
        return (int)a->port - (int)b->port;
    return strverscmp(a->key, b->key);
}

/* Fills in where `edge` ends, and finds its place among the node's inputs. */
static PrStatus placeEdge(PrNode *to, const char *port, PrGraphEdge *edge, PrGraphEdge ***link,
                          PrError *error) {
    const char *dot = strchr(port, '.');
    *edge = (PrGraphEdge){.to = to, .key = dot ? dot + 1 : NULL};
    PR_TRY(findPort(to, port, &edge->port, error));
    for (*link = &to->inputs; **link && compareEdges(**link, edge) < 0;)
        *link = &(**link)->next_input;
    return PR_OK;
}

static bool owns(const PrGraph *graph, const PrNode *node) {
    return node && node->index < graph->nodes.list.count && graph->nodes.list.items[node->index] == node;
}

PrStatus prGraphConnect(PrGraph *graph, PrNode *from, PrNode *to, const char *port, PrError *error) {
    if (!owns(graph, from) || !owns(graph, to))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "only nodes of this graph can be connected");
    PrGraphEdge placed, **link;
    PR_TRY(placeEdge(to, port, &placed, &link, error));
    PR_TRY(refuseCycle(graph, from, to, error));
    PrGraphEdge *edge = prPoolAlloc(&graph->edges);
    char *name = strdup(port);
    if (!edge || !name) {
        prPoolFree(&graph->edges, edge);
        free(name);
        return prOutOfMemory(error);
    }
    const char *key = placed.key ? name + (placed.key - port) : NULL;
    if (*link && compareEdges(*link, &placed) == 0)
        removeEdge(graph, link);
    *edge = (PrGraphEdge){from, to, placed.port, name, key, *link};
    *link = edge;
    from->reader_count++;
    return PR_OK;
}

PrStatus prGraphDisconnect(PrGraph *graph, PrNode *to, const char *port, PrError *error) {
    if (!owns(graph, to))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the node is not of this graph");
    PrGraphEdge placed, **link;
    PR_TRY(placeEdge(to, port, &placed, &link, error));
    if (*link && compareEdges(*link, &placed) == 0)
        removeEdge(graph, link);
    return PR_OK;
}
