/* Adds, removes, renames, copies and pastes the nodes of a document. */
#include <string.h>

#include "base/pr_hash.h"
#include "comp/pr_comp.h"
#include "comp/pr_document_check.h"
#include "comp/pr_references.h"
#include "comp/pr_spell.h"
#include "comp/pr_value_path.h"

/* The maps that have an entry for each node. */
static const char *const listings[] = {"nodes", "x-layout.nodes"};

static const PrValue *listing(const PrValue *root, size_t which) {
    static const PrValue empty = {PR_VALUE_MAP};
    const PrValue *map = prValueAt(root, listings[which]);
    return map && map->kind == PR_VALUE_MAP ? map : &empty;
}

static PrStatus checkNewName(const PrDocument *document, const char *name, PrError *error) {
    if (!name)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a node needs a name");
    PR_TRY(prSpellCheckKey(name, error));
    if (strchr(name, '.'))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a node's name cannot hold a '.'");
    if (prValueEntry(listing(&document->root, 0), name, &(size_t){0}))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "there is a node named '%s' already", name);
    return PR_OK;
}

static bool listNames(PrHashMap *names, const PrValue *map) {
    for (size_t i = 0; i < map->count; i++)
        if (!prHashMapPut(names, prHashText(0, map->items[i].key), i))
            return false;
    return true;
}

static bool hasName(const PrHashMap *names, const char *name) {
    return prHashMapGet(names, prHashText(0, name), &(size_t){0});
}

/* Takes the first free name that is `like` with another number at its end. NULL when memory runs out. */
static const char *takeName(PrHashMap *taken, const char *like, PrArena *arena) {
    enum { STEM_LIMIT = 240 };
    size_t stem = strnlen(like, STEM_LIMIT);
    while (stem > 1 && (prUtf8Continues(like[stem]) || strchr("0123456789", like[stem - 1])))
        stem--;
    char name[STEM_LIMIT + 16];
    unsigned number = 1;
    do
        snprintf(name, sizeof name, "%.*s%u", (int)stem, like, number++);
    while (hasName(taken, name));
    return prHashMapPut(taken, prHashText(0, name), 0) ? prArenaText(arena, name) : NULL;
}

static PrStatus nameAfterType(PrDocument *document, const PrValue *body, const char **name, PrError *error) {
    const PrNodeTypeEntry *type = prBodyType(body);
    PrHashMap taken = {0};
    *name = listNames(&taken, listing(&document->root, 0))
                ? takeName(&taken, type ? type->name : "node", &document->store.arena)
                : NULL;
    prHashMapDestroy(&taken);
    return *name ? PR_OK : prOutOfMemory(error);
}

PrStatus prDocumentAddNode(PrDocument *document, const char *name, const char *yaml, const char **added,
                           PrError *error) {
    PrValue body;
    PR_TRY(prDocumentParse(document, NULL, yaml ? yaml : "", &body, error));
    if (!prValueFind(&body, "type"))
        return prValueMismatch(&body, "a map with a type, such as {type: blur}", error);
    PR_TRY(name ? checkNewName(document, name, error) : nameAfterType(document, &body, &name, error));
    for (size_t i = 0; i < body.count; i++) {
        PrStatus status = prDocumentCheckNodeKey(document, name, &body, &body.items[i], error);
        if (status != PR_OK) {
            prErrorPrefix(error, "node '%s'", name);
            return status;
        }
    }
    char kept[256]; /* the edit frees the document's texts */
    snprintf(kept, sizeof kept, "%s", name);
    PR_TRY(prDocumentCommitNode(document, name, &body, error));
    if (added)
        *added = prValueEntry(listing(&document->root, 0), kept, &(size_t){0})->key;
    return PR_OK;
}

typedef struct Renaming {
    const char *from, *to;
} Renaming;

static const char *renameOne(void *user, const char *name) {
    const Renaming *renaming = user;
    return strcmp(name, renaming->from) == 0 ? renaming->to : name;
}

/* A NULL `to` removes the node. */
static PrStatus renameNode(PrDocument *document, const char *from, const char *to, PrError *error) {
    PrArena *arena = &document->store.arena;
    PrValue root;
    PR_TRY(prValueCopy(&document->root, NULL, NULL, arena, &root, error));
    PR_TRY(prRenameReferences(&root, renameOne, &(Renaming){from, to}, arena, error));
    for (size_t which = 0; which < PR_COUNT(listings); which++) {
        PrValue *map = (PrValue *)listing(&root, which);
        PR_TRY(prValuePutEntry(map, to ? to : from, NULL, arena,
                               error)); /* a layout may have outlived its node */
        PrValue *entry = (PrValue *)prValueEntry(map, from, &(size_t){0});
        if (entry && to && !(entry->key = prArenaText(arena, to)))
            return prOutOfMemory(error);
    }
    return prDocumentCommit(document, &root, error);
}

PrStatus prDocumentRemoveNode(PrDocument *document, const char *name, PrError *error) {
    PR_TRY(prDocumentFindNode(document, name, &(const PrValue *){0}, error));
    return renameNode(document, name, NULL, error);
}

PrStatus prDocumentRenameNode(PrDocument *document, const char *name, const char *new_name, PrError *error) {
    PR_TRY(prDocumentFindNode(document, name, &(const PrValue *){0}, error));
    if (new_name && strcmp(name, new_name) == 0)
        return PR_OK;
    PR_TRY(checkNewName(document, new_name, error));
    return renameNode(document, name, new_name, error);
}

PrStatus prDocumentCopy(PrDocument *document, const char *const *names, size_t count, const char **text,
                        PrError *error) {
    PrArena *arena = &document->store.arena;
    PrValue root = {PR_VALUE_MAP};
    for (size_t i = 0; i < count; i++)
        PR_TRY(prDocumentFindNode(document, names[i], &(const PrValue *){0}, error));
    for (size_t which = 0; which < PR_COUNT(listings); which++) {
        const PrValue *all = listing(&document->root, which);
        PrValue chosen = {PR_VALUE_MAP, .items = prArenaNew(arena, PrValue, count)};
        if (!chosen.items)
            return prOutOfMemory(error);
        for (size_t i = 0, hint = 0; i < count; i++) {
            const PrValue *entry = prValueEntry(all, names[i], &hint);
            if (entry && !prValueEntry(&chosen, names[i], &(size_t){0}))
                chosen.items[chosen.count++] = *entry;
        }
        if (chosen.count || which == 0)
            PR_TRY(prValuePut(&root, listings[which], &chosen, arena, error));
    }
    return prSpellComp(&root, false, arena, text, error);
}

typedef struct Pasting {
    PrHashMap present, pasted, taken; /* the names in the document, in the text, and of both or given out */
    const char **names;               /* for each pasted node */
} Pasting;

static const char *renamePasted(void *user, const char *name) {
    const Pasting *pasting = user;
    size_t index;
    if (prHashMapGet(&pasting->pasted, prHashText(0, name), &index))
        return strcmp(pasting->names[index], name) == 0 ? name : pasting->names[index];
    return hasName(&pasting->present, name) ? name : NULL;
}

/* Appends the entries of pasted nodes, under their new names. */
static PrStatus appendPasted(PrValue *root, size_t which, const PrValue *pasted, const Pasting *pasting,
                             PrArena *arena, PrError *error) {
    const PrValue *old = listing(root, which), *typed = prValueAt(root, listings[which]);
    if (pasted->count && typed && !typed->null && typed != old)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the comp's '%s' is not a map", listings[which]);
    PrValue all = {PR_VALUE_MAP, .items = prArenaNew(arena, PrValue, old->count + pasted->count)};
    if (!all.items)
        return prOutOfMemory(error);
    for (size_t i = 0; i < old->count; i++)
        if (hasName(&pasting->present, old->items[i].key) || !hasName(&pasting->taken, old->items[i].key))
            all.items[all.count++] = old->items[i];
    for (size_t i = 0, index; i < pasted->count; i++) {
        if (!prHashMapGet(&pasting->pasted, prHashText(0, pasted->items[i].key), &index))
            continue;
        all.items[all.count] = pasted->items[i];
        all.items[all.count++].key = pasting->names[index];
    }
    return pasted->count ? prValuePut(root, listings[which], &all, arena, error) : PR_OK;
}

static PrStatus paste(PrDocument *document, PrValue *comp, Pasting *pasting, PrError *error) {
    PrArena *arena = &document->store.arena;
    const PrValue *present = listing(&document->root, 0), *pasted = listing(comp, 0);
    if (!pasted->count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the pasted text has no 'nodes'");
    pasting->names = prArenaNew(arena, const char *, pasted->count);
    if (!pasting->names || !listNames(&pasting->present, present) || !listNames(&pasting->pasted, pasted) ||
        !listNames(&pasting->taken, present) || !listNames(&pasting->taken, pasted))
        return prOutOfMemory(error);
    for (size_t i = 0; i < pasted->count; i++) {
        const char *name = pasted->items[i].key;
        pasting->names[i] = hasName(&pasting->present, name) ? takeName(&pasting->taken, name, arena) : name;
        if (!pasting->names[i])
            return prOutOfMemory(error);
    }
    PR_TRY(prRenameReferences(comp, renamePasted, pasting, arena, error));
    PrValue root = document->root;
    for (size_t which = 0; which < PR_COUNT(listings); which++)
        PR_TRY(appendPasted(&root, which, listing(comp, which), pasting, arena, error));
    return prDocumentCommit(document, &root, error);
}

PrStatus prDocumentPaste(PrDocument *document, const char *text, PrError *error) {
    PrValue parsed, comp;
    PR_TRY(prDocumentParse(document, "<pasted>", text, &parsed, error));
    PR_TRY(prCompCheckRoot(&parsed, error));
    PR_TRY(prValueCopy(&parsed, NULL, NULL, &document->store.arena, &comp, error));
    Pasting pasting = {0};
    PrStatus status = paste(document, &comp, &pasting, error);
    prHashMapDestroy(&pasting.present);
    prHashMapDestroy(&pasting.pasted);
    prHashMapDestroy(&pasting.taken);
    return status;
}
