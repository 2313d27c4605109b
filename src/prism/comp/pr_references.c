/* Finds the names of nodes in a comp's values, without loading it. */
#include "comp/pr_references.h"

#include <string.h>

#include "comp/pr_node_keys.h"
#include "comp/pr_variables.h"
#include "nodes/pr_registry.h"

const PrNodeTypeEntry *prBodyType(const PrValue *body) {
    const PrValue *name = prValueFind(body, "type");
    PrNodeType type;
    return name && name->text && prNodeTypeFind(name->text, &type, NULL) == PR_OK ? prNodeTypeEntry(type)
                                                                                  : NULL;
}

static bool isPort(const PrNodeTypeEntry *type, const char *key, PrPortKind *kind) {
    *kind = PR_PORT_ONE;
    if (!type)
        return strcasecmp(key, "in") == 0 || strcasecmp(key, "mask") == 0;
    if (type == prNodeTypeEntry(PR_NODE_TYPE_INCLUDE))
        return !prIsIncludeKey(key);
    for (size_t i = 0; i <= PR_MASK_PORT; i++) {
        const PrPort *port = prNodeTypePort(type, i);
        if (port && strcasecmp(port->name, key) == 0) {
            *kind = port->kind;
            return true;
        }
    }
    return false;
}

bool prBodyPort(const PrValue *body, const char *key, PrPortKind *kind) {
    return isPort(prBodyType(body), key, kind);
}

static void dropItem(PrValue *parent, size_t index) {
    memmove(&parent->items[index], &parent->items[index + 1], (--parent->count - index) * sizeof(PrValue));
}

/* False if nothing is left on the port. */
static bool visitPort(PrValue *port, PrReferenceVisit visit, void *user) {
    if (port->kind == PR_VALUE_SCALAR)
        return port->null || visit(user, port);
    size_t before = port->count;
    for (size_t i = port->count; i-- > 0;) {
        PrValue *item = &port->items[i];
        PrValue *name = item->kind == PR_VALUE_MAP ? (PrValue *)prValueFind(item, "in") : item;
        if (name && name->kind == PR_VALUE_SCALAR && !name->null && !visit(user, name))
            dropItem(port, i);
    }
    return port->count || !before;
}

void prVisitPorts(PrValue *body, const char *key, PrReferenceVisit visit, void *user) {
    const PrNodeTypeEntry *type = prBodyType(body);
    for (size_t i = body->kind == PR_VALUE_MAP ? body->count : 0; i-- > 0;) {
        PrValue *entry = &body->items[i];
        if ((!key || strcasecmp(entry->key, key) == 0) && isPort(type, entry->key, &(PrPortKind){0}) &&
            !visitPort(entry, visit, user))
            dropItem(body, i);
    }
}

const char *prReferenceNode(const PrValue *name, PrArena *arena) {
    const char *text;
    if (prValueToText(name, arena, &text, NULL) != PR_OK)
        return NULL;
    return prArenaPrint(arena, "%.*s", (int)strcspn(text, "."), text);
}

typedef struct Renaming {
    PrLinkRename rename;
    void *user;
    PrArena *arena;
    bool failed;
} Renaming;

static bool renameName(void *user, PrValue *scalar) {
    Renaming *renaming = user;
    const char *old = prReferenceNode(scalar, renaming->arena);
    const char *name = old ? renaming->rename(renaming->user, old) : NULL;
    if (!name || name == old)
        return name || !old;
    PrValue escaped;
    const char *text = NULL;
    if (prValueFromText(name, renaming->arena, &escaped, NULL) == PR_OK)
        text = prArenaPrint(renaming->arena, "%s%s", escaped.text, strchrnul(scalar->text, '.'));
    renaming->failed |= !text;
    scalar->text = text ? text : scalar->text;
    return true;
}

static void renameLinks(Renaming *renaming, PrValue *value) {
    for (size_t i = 0; i < value->count; i++)
        renameLinks(renaming, &value->items[i]);
    if (value->kind != PR_VALUE_SCALAR || !value->key || strcasecmp(value->key, "expr") != 0)
        return;
    const char *text = prLinksRename(value->text, renaming->rename, renaming->user, renaming->arena);
    renaming->failed |= !text;
    value->text = text ? text : value->text;
}

PrStatus prRenameReferences(PrValue *root, PrLinkRename rename, void *user, PrArena *arena, PrError *error) {
    Renaming renaming = {rename, user, arena};
    renameLinks(&renaming, root);
    const PrValue *nodes = prValueFind(root, "nodes");
    for (size_t i = 0; nodes && i < nodes->count; i++)
        prVisitPorts(&nodes->items[i], NULL, renameName, &renaming);
    PrValue *output = (PrValue *)prValueFind(root, "output");
    if (output && output->kind == PR_VALUE_SCALAR && !output->null && !renameName(&renaming, output))
        dropItem(root, (size_t)(output - root->items));
    return renaming.failed ? prOutOfMemory(error) : PR_OK;
}
