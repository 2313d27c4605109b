/* prCompSave: numbers into a file, through a document. It takes only what is a plain number in the file. */
#include <string.h>

#include "comp/pr_document.h"
#include "comp/pr_overrides.h"

#define refuse(error, ...) prFail(error, PR_ERROR_UNSUPPORTED, __VA_ARGS__)

static bool isNumbers(const PrValue *value) {
    for (size_t i = 0; i < value->count; i++)
        if (!isNumbers(&value->items[i]))
            return false;
    return value->kind == PR_VALUE_LIST || prValueNumber(value, &(double){0}, NULL) == PR_OK;
}

/* Fails unless the value is a number, or a list of such. */
static PrStatus checkPlain(const PrValue *value, PrError *error) {
    if (prValueFind(value, "expr"))
        return refuse(error, "it comes from an expression");
    if (prValueFind(value, "keys"))
        return refuse(error, "it comes from keys, of which only one at a time can be changed");
    if (value->kind == PR_VALUE_SCALAR && strstr(value->text, "${"))
        return refuse(error, "it comes from a variable, as %.80s", value->text);
    if (value->kind != PR_VALUE_LIST && !value->null && prValueNumber(value, &(double){0}, NULL) != PR_OK)
        return refuse(error, "it is not a number in the file");
    for (size_t i = 0; i < value->count; i++)
        PR_TRY(checkPlain(&value->items[i], error));
    return PR_OK;
}

/* Checks each part of `before` that `after`, which is an overridden copy of it, replaces. */
static PrStatus checkReplaced(const PrValue *before, PrValue *after, PrError *error) {
    if (prValueSame(before, after))
        return PR_OK;
    if (before->kind != after->kind || !before->count || before->count > after->count) {
        prValueKeepNumbers(after, before);
        return checkPlain(before, error);
    }
    for (size_t i = 0; i < before->count; i++)
        PR_TRY(checkReplaced(&before->items[i], &after->items[i], error));
    return PR_OK;
}

static PrStatus changeNode(PrDocument *document, const PrValue *old, const char *key, const PrValue *numbers,
                           PrError *error) {
    if (prOverrideReachesInside(old, key))
        return refuse(error, "it is in an included file, which other comps may share");
    PrValue body = *old;
    PR_TRY(prValueOverride(&body, key, numbers, &document->store.arena, error));
    PR_TRY(checkReplaced(old, &body, error));
    PR_TRY(prDocumentCommitNode(document, old->key, &body, error));
    return document->unshared ? refuse(error, "it shares its value with others, through an alias") : PR_OK;
}

static PrStatus applyChange(PrDocument *document, const char *typed, PrError *error) {
    PrOverride change;
    PR_TRY(prOverrideParse(typed, &document->store, &change, error));
    if (!isNumbers(&change.value))
        return prValueMismatch(&change.value, "a number, or a list of numbers", error);
    const PrValue *nodes = prValueFind(&document->root, "nodes");
    for (size_t i = 0; nodes && nodes->kind == PR_VALUE_MAP && i < nodes->count; i++) {
        const char *key = prOverrideKey(&change, nodes->items[i].key);
        if (!key)
            continue;
        int line = nodes->items[i].place.line;
        PrStatus status = changeNode(document, &nodes->items[i], key, &change.value, error);
        if (status != PR_OK)
            prErrorPrefix(error, "%s:%d", document->path, line);
        return status;
    }
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the file has no such node");
}

/* The changes come last, or a --set of the same key would hide a wrong one. */
static PrStatus checkLoads(PrCompDesc desc, const char *const *changes, size_t count, PrArena *arena,
                           PrError *error) {
    const char **sets = prArenaNew(arena, const char *, desc.set_count + count);
    if (!sets)
        return prOutOfMemory(error);
    for (size_t i = 0; i < desc.set_count + count; i++)
        sets[i] = i < desc.set_count ? desc.sets[i] : changes[i - desc.set_count];
    desc.sets = sets;
    desc.set_count += count;
    desc.errors = (PrLog){0};
    PrGraph *graph;
    PR_TRY(prCompLoad(&desc, &graph, error));
    prGraphDestroy(graph);
    return PR_OK;
}

static PrStatus save(PrDocument *document, PrCompDesc desc, const char *const *changes, size_t count,
                     PrError *error) {
    for (size_t i = 0; i < count; i++) {
        PrStatus status = applyChange(document, changes[i], error);
        if (status != PR_OK) {
            prErrorPrefix(error, "cannot save %.*s", (int)strcspn(changes[i], "="), changes[i]);
            return status;
        }
    }
    desc.text = document->text;
    PR_TRY(checkLoads(desc, changes, count, &document->arena, error));
    return prDocumentState(document).modified ? prDocumentSave(document, NULL, false, error) : PR_OK;
}

PrStatus prCompSave(const PrCompDesc *desc, const char *const *changes, size_t count, PrError *error) {
    if (!desc->path || desc->text || strcmp(desc->path, "-") == 0)
        return refuse(error, "the comp came from no file, so it cannot be saved");
    PrDocument *document;
    PR_TRY(prDocumentOpen(desc, &document, error));
    PrStatus status = save(document, *desc, changes, count, error);
    prDocumentDestroy(document);
    return status;
}
