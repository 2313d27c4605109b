/* A value is checked by the loader, on a comp of that value alone. Ports are checked against the other nodes.
 */
#include "comp/pr_document_check.h"

#include <stdlib.h>
#include <string.h>

#include "base/pr_hash.h"
#include "comp/pr_comp.h"
#include "comp/pr_references.h"

/* Loads the comp's variables and `entry`, and fails with the problem of `node`, or for NULL of the comp. */
static PrStatus loadAlone(const PrDocument *document, const PrValue *root, const PrValue *entry,
                          const char *node, PrError *error) {
    const PrValue *vars = prValueFind(root, "vars");
    PrValue entries[] = {*entry, vars ? *vars : *entry};
    const PrValue alone = {PR_VALUE_MAP, .items = entries, .count = vars && vars != entry ? 2 : 1};
    const PrCompDesc desc = {document->path, .vars = document->options.vars,
                             .var_count = document->options.var_count};
    PrGraph *graph;
    PR_TRY(prCompLoadValues(&desc, &alone, PR_LOAD_FRAGMENT, &graph, error));
    const char *problem = prGraphProblem(graph, node ? prGraphFindNode(graph, node) : NULL);
    PrStatus status = problem ? prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%s", problem) : PR_OK;
    prGraphDestroy(graph);
    return status;
}

/* A search upstream from the nodes on an edited port, for the edited node itself. */
typedef struct Search {
    PrDocument *document;
    const PrValue *nodes;
    const char *edited;
    PrHashMap by_name;
    size_t *reader;       /* for each node that is reached, the one it was reached from; else SIZE_MAX */
    size_t *queue, count; /* the nodes that are reached */
    size_t current;       /* whose ports are being visited; the count of nodes stands for the edited one */
    PrStatus status;
    PrError *error;
} Search;

static void refuseCycle(Search *search) {
    search->status = prFail(search->error, PR_ERROR_CYCLE, "the nodes form a cycle: %s", search->edited);
    for (size_t at = search->current; search->error; at = search->reader[at]) {
        bool last = at == search->nodes->count;
        prErrorSet(search->error, PR_ERROR_CYCLE, "%s -> %s", search->error->message,
                   last ? search->edited : search->nodes->items[at].key);
        if (last)
            return;
    }
}

static bool reach(void *user, PrValue *scalar) {
    Search *search = user;
    const char *name = prReferenceNode(scalar, &search->document->store.arena);
    size_t index;
    if (!name || search->status != PR_OK)
        return true;
    if (strcmp(name, search->edited) == 0) {
        refuseCycle(search);
    } else if (!prHashMapGet(&search->by_name, prHashText(0, name), &index)) {
        if (search->current == search->nodes->count)
            search->status = prDocumentFindNode(search->document, name, &(const PrValue *){0}, search->error);
    } else if (search->reader[index] == SIZE_MAX) {
        search->reader[index] = search->current;
        search->queue[search->count++] = index;
    }
    return true;
}

static PrStatus checkSources(PrDocument *document, const char *name, const PrValue *body, const char *key,
                             PrError *error) {
    const PrValue *nodes = prValueFind(&document->root, "nodes"), none = {PR_VALUE_MAP};
    nodes = nodes && nodes->kind == PR_VALUE_MAP ? nodes : &none;
    size_t *room = calloc(2 * nodes->count + 1, sizeof *room);
    if (!room)
        return prOutOfMemory(error);
    Search search = {document, nodes, name, {0}, room, room + nodes->count, 0, nodes->count, PR_OK, error};
    for (size_t i = 0; i < nodes->count && search.status == PR_OK; i++) {
        search.reader[i] = SIZE_MAX;
        if (!prHashMapPut(&search.by_name, prHashText(0, nodes->items[i].key), i))
            search.status = prOutOfMemory(error);
    }
    prVisitPorts((PrValue *)body, key, reach, &search);
    bool is_new =
        !prHashMapGet(&search.by_name, prHashText(0, name), &(size_t){0}); /* and so has no readers */
    for (size_t i = 0; !is_new && i < search.count && search.status == PR_OK; i++)
        prVisitPorts(&nodes->items[search.current = search.queue[i]], NULL, reach, &search);
    prHashMapDestroy(&search.by_name);
    free(room);
    return search.status;
}

static PrStatus checkPortShape(const PrValue *port, PrPortKind kind, PrError *error) {
    bool variable = port->kind == PR_VALUE_SCALAR && strncmp(port->text, "${", 2) == 0;
    if (kind == PR_PORT_MAP && port->kind != PR_VALUE_MAP && !port->null && !variable)
        return prValueMismatch(port, "a map of nodes", error);
    bool several = kind == PR_PORT_MAP || (kind == PR_PORT_LIST && port->kind == PR_VALUE_LIST);
    for (size_t i = 0; i < (several ? port->count : 1); i++) {
        const PrValue *item = several ? &port->items[i] : port;
        const PrValue *name =
            kind == PR_PORT_MAP && item->kind == PR_VALUE_MAP ? prValueFind(item, "in") : item;
        if (!name)
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a map with a count has items */
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "'%s' needs an 'in'", item->key);
        if (name->kind != PR_VALUE_SCALAR)
            return prValueMismatch(name, "the name of a node", error);
    }
    return PR_OK;
}

PrStatus prDocumentCheckNodeKey(PrDocument *document, const char *name, const PrValue *body,
                                const PrValue *entry, PrError *error) {
    PrPortKind kind;
    if (prBodyPort(body, entry->key, &kind)) {
        PrStatus status = checkPortShape(entry, kind, error);
        if (status == PR_OK)
            status = checkSources(document, name, body, entry->key, error);
        if (status != PR_OK)
            prErrorPrefix(error, "%s", entry->key);
        return status;
    }
    const PrValue *type = prValueFind(body, "type");
    PrValue keys[] = {*entry, type ? *type : *entry};
    PrValue node = {PR_VALUE_MAP, .key = name, .items = keys, .count = type && type != entry ? 2 : 1};
    const PrValue nodes = {PR_VALUE_MAP, .key = "nodes", .items = &node, .count = 1};
    return loadAlone(document, &document->root, &nodes, name, error);
}

PrStatus prDocumentCheckTopKey(PrDocument *document, const PrValue *root, const PrValue *entry,
                               PrError *error) {
    if (strcasecmp(entry->key, "output") != 0)
        return strncasecmp(entry->key, "x-", 2) == 0 ? PR_OK : loadAlone(document, root, entry, NULL, error);
    PrStatus status = checkPortShape(entry, PR_PORT_ONE, error);
    const char *name =
        status == PR_OK && !entry->null ? prReferenceNode(entry, &document->store.arena) : NULL;
    if (name)
        status = prDocumentFindNode(document, name, &(const PrValue *){0}, error);
    if (status != PR_OK)
        prErrorPrefix(error, "output");
    return status;
}
