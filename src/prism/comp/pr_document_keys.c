/* Reads and sets the keys of a document. */
#include <stdlib.h>
#include <string.h>

#include "comp/pr_document_check.h"
#include "comp/pr_node_keys.h"
#include "comp/pr_references.h"
#include "comp/pr_spell.h"
#include "comp/pr_value_path.h"
#include "comp/pr_variables.h"

static bool show(const PrValue *value, PrDocumentValue *shown) {
    if (value)
        *shown = (PrDocumentValue){value->key,
                                   value->null ? NULL : value->text,
                                   value->kind == PR_VALUE_LIST,
                                   value->kind == PR_VALUE_MAP,
                                   value->count,
                                   value};
    return value;
}

bool prDocumentGet(const PrDocument *document, const char *node, const char *key, PrDocumentValue *value) {
    const PrValue *root = &document->root;
    return show(prValueAt(node ? prValueEntry(prValueFind(root, "nodes"), node, &(size_t){0}) : root, key),
                value);
}

bool prDocumentItem(const PrDocumentValue *parent, size_t index, PrDocumentValue *item) {
    const PrValue *value = parent->internal;
    return show(index < parent->count ? &value->items[index] : NULL, item);
}

/* The entry of a node or of the comp in which a path starts, or NULL. */
static const PrValue *outermost(const PrValue *map, const char *path) {
    char key[256];
    snprintf(key, sizeof key, "%.*s", (int)strcspn(path, "."), path);
    return prValueAt(map, key);
}

static PrStatus setTopKey(PrDocument *document, const char *key, const PrValue *value, PrError *error) {
    if (strncasecmp(key, "nodes", 5) == 0 && strchr(".", key[5]))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "nodes are added, removed and set one by one");
    PrValue root = document->root;
    PR_TRY(prValuePut(&root, key, value, &document->store.arena, error));
    const PrValue *entry = outermost(&root, key);
    PR_TRY(entry ? prDocumentCheckTopKey(document, &root, entry, error) : PR_OK);
    return prDocumentCommit(document, &root, error);
}

static PrStatus setNodeKey(PrDocument *document, const PrValue *old, const char *key, PrValue *value,
                           PrError *error) {
    const PrNodeTypeEntry *type = prBodyType(old);
    const PrParam *param = type ? prFindParam(type, key, strcspn(key, ".")) : NULL;
    if (value && param && param->type <= PR_PARAM_NUMBERS)
        prValueKeepNumbers(value, prValueAt(old, key));
    PrValue body = *old;
    body.key = NULL; /* a node's name says nothing of what it holds */
    PR_TRY(prValuePut(&body, key, value, &document->store.arena, error));
    const PrValue *entry = outermost(&body, key);
    PR_TRY(entry ? prDocumentCheckNodeKey(document, old->key, &body, entry, error) : PR_OK);
    return prDocumentCommitNode(document, old->key, &body, error);
}

/* Takes `yaml`, `text` or, to remove the key, neither. */
static PrStatus readValue(PrDocument *document, const char *yaml, const char *text, PrValue *value,
                          PrError *error) {
    if (!text)
        return yaml ? prDocumentParse(document, NULL, yaml, value, error) : PR_OK;
    PR_TRY(prSpellCheckText(text, error));
    return prValueFromText(text, &document->store.arena, value, error);
}

static PrStatus set(PrDocument *document, const char *node, const char *key, const char *yaml,
                    const char *text, PrError *error) {
    if (!key)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a key is needed");
    size_t parts = 1;
    for (const char *c = key; *c; c++)
        parts += *c == '.';
    if (parts > PR_COMP_DEPTH_LIMIT)
        return prFail(error, PR_ERROR_LIMIT, "the key has more parts than the limit of %d",
                      PR_COMP_DEPTH_LIMIT);
    const PrValue *body = NULL;
    PR_TRY(node ? prDocumentFindNode(document, node, &body, error) : PR_OK);
    char name[256]; /* `node` may be the document's own text, which the edit frees */
    snprintf(name, sizeof name, "%s", node ? node : "");
    PrValue read, *value = yaml || text ? &read : NULL;
    PrStatus status = readValue(document, yaml, text, &read, error);
    if (status != PR_OK)
        prErrorPrefix(error, "%s", key);
    else
        status =
            body ? setNodeKey(document, body, key, value, error) : setTopKey(document, key, value, error);
    if (status != PR_OK && node)
        prErrorPrefix(error, "node '%s'", name);
    return status;
}

PrStatus prDocumentSet(PrDocument *document, const char *node, const char *key, const char *yaml,
                       PrError *error) {
    return set(document, node, key, yaml, NULL, error);
}

PrStatus prDocumentSetText(PrDocument *document, const char *node, const char *key, const char *text,
                           PrError *error) {
    return set(document, node, key, NULL, text, error);
}

/* A port that takes a list may be typed as one name. */
static PrStatus connectItem(PrValue *port, const char *index, const PrValue *from, PrArena *arena,
                            PrError *error) {
    if (port->kind == PR_VALUE_SCALAR) {
        PrValue only = *port;
        *port = (PrValue){PR_VALUE_LIST};
        PR_TRY(only.null ? PR_OK : prValuePut(port, "0", &only, arena, error));
    }
    return prValuePut(port, index, from, arena, error);
}

/* An entry of a map of nodes keeps what else it says. */
static PrStatus connectEntry(PrValue *port, const char *key, const PrValue *from, PrArena *arena,
                             PrError *error) {
    const PrValue *old = prValueEntry(port, key, &(size_t){0});
    if (!from || !old || old->kind != PR_VALUE_MAP)
        return prValuePutEntry(port, key, from, arena, error);
    PrValue entry = *old;
    PR_TRY(prValuePut(&entry, "in", from, arena, error));
    return prValuePutEntry(port, key, &entry, arena, error);
}

PrStatus prDocumentConnect(PrDocument *document, const char *from, const char *to, const char *port,
                           PrError *error) {
    PrArena *arena = &document->store.arena;
    const PrValue *body;
    PR_TRY(prDocumentFindNode(document, to, &body, error));
    const char *dot = strchr(port, '.'), *key = prArenaPrint(arena, "%.*s", (int)strcspn(port, "."), port);
    if (!key)
        return prOutOfMemory(error);
    PrPortKind kind;
    if (!prBodyPort(body, key, &kind))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "node '%s' has no input '%.80s'", to, port);
    static const char *const forms[] = {"", ".0", ".NAME"};
    if ((kind == PR_PORT_ONE) != !dot)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the input '%.80s' is written like '%s%s'", port,
                      key, forms[kind]);
    if (!dot)
        return set(document, to, key, NULL, from, error);

    const PrValue *old = prValueFind(body, key);
    PrValue name, value = old ? *old : (PrValue){.null = true, .text = ""};
    PR_TRY(readValue(document, NULL, from, &name, error));
    PR_TRY((kind == PR_PORT_LIST ? connectItem : connectEntry)(&value, dot + 1, from ? &name : NULL, arena,
                                                               error));
    return setNodeKey(document, body, key, value.count ? &value : NULL, error);
}
