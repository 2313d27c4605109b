/* Saves changed numbers into a comp file, once the new text is seen to mean exactly what it should. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <prism/pr_comp.h>

#include "base/pr_file.h"
#include "comp/pr_overrides.h"
#include "comp/pr_rewrite.h"

static bool isNumbers(const PrValue *value) {
    for (size_t i = 0; i < value->count; i++)
        if (!isNumbers(&value->items[i]))
            return false;
    return value->kind == PR_VALUE_LIST || prValueNumber(value, &(double){0}, NULL) == PR_OK;
}

/* Unlike prValueFind, this tells apart two names that differ only in letter case. */
static const PrValue *entryNamed(const PrValue *map, const char *key) {
    for (size_t i = 0; i < map->count; i++)
        if (strcmp(map->items[i].key, key) == 0)
            return &map->items[i];
    return prValueFind(map, key);
}

static bool isSame(const PrValue *a, const PrValue *b) {
    if (a->kind != b->kind || a->count != b->count)
        return false;
    if (a->kind == PR_VALUE_SCALAR)
        return strcmp(a->text, b->text) == 0 || prValueIsSameNumber(a, b);
    for (size_t i = 0; i < a->count; i++) {
        const PrValue *item = &a->items[i], *twin = &b->items[i];
        if (a->kind == PR_VALUE_MAP && strcmp(item->key, twin->key) != 0)
            twin = entryNamed(b, item->key); /* what << brings comes last, wherever it is typed */
        if (!twin || !isSame(item, twin))
            return false;
    }
    return true;
}

static PrStatus findBody(const PrValue *root, const PrOverride *change, PrValue **body, const char **key,
                         PrError *error) {
    const PrValue *nodes = prValueFind(root, "nodes");
    for (size_t i = 0; nodes && nodes->kind == PR_VALUE_MAP && i < nodes->count; i++) {
        *body = &nodes->items[i];
        *key = prOverrideKey(change, (*body)->key);
        if (*key && prOverrideReachesInside(*body, *key))
            return prFail(error, PR_ERROR_UNSUPPORTED,
                          "it is in an included file, which other comps may share");
        if (*key)
            return PR_OK;
    }
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the file has no such node");
}

/* `text` is replaced by one that lives in the store. */
static PrStatus applyChange(const char *path, const char *typed, const char **text, PrValueStore *store,
                            PrError *error) {
    PrOverride change;
    PrValue wanted, got, *body;
    const char *key;
    store->expanded = 0; /* the limit is for one reading of a comp */
    PR_TRY(prOverrideParse(typed, store, &change, error));
    if (!isNumbers(&change.value))
        return prValueMismatch(&change.value, "a number, or a list of numbers", error);
    PR_TRY(prYamlParse(path, *text, strlen(*text), store, &wanted, error));
    PR_TRY(findBody(&wanted, &change, &body, &key, error));
    const PrValue before = *body;
    PR_TRY(prValueOverride(body, key, &change.value, &store->arena, error));
    PrStatus status = prRewriteNumbers(text, &before, body, &store->arena, error);
    store->expanded = 0;
    if (status == PR_OK &&
        (prYamlParse(path, *text, strlen(*text), store, &got, NULL) != PR_OK || !isSame(&wanted, &got)))
        status =
            prFail(error, PR_ERROR_UNSUPPORTED, "other values would change with it, as through an alias");
    if (status != PR_OK)
        prErrorPrefix(error, "%s:%d", path, before.place.line);
    return status;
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

/* A symbolic link stays one. The file keeps its mode and, where the caller may give them, its owner and
 * group. */
static PrStatus replaceFile(const char *path, const char *text, PrError *error) {
    char real[PATH_MAX];
    struct stat about;
    if (!realpath(path, real) || stat(real, &about) != 0 || access(real, W_OK) != 0)
        return prFailErrno(error, "cannot write %s", path);
    PrOutputFile file;
    PR_TRY(prOutputFileOpen(&file, real, error));
    PrStatus status = prOutputFileWrite(&file, 0, text, strlen(text), error);
    (void)!fchown(file.descriptor, geteuid() == 0 ? about.st_uid : (uid_t)-1, about.st_gid);
    if (status == PR_OK &&
        (fchmod(file.descriptor, about.st_mode & ACCESSPERMS) != 0 || fsync(file.descriptor) != 0))
        status = prFailErrno(error, "cannot write %s", path);
    return prOutputFileClose(&file, status, error);
}

static PrStatus save(PrCompDesc desc, const PrBytes *old, const char *const *changes, size_t count,
                     PrValueStore *store, PrError *error) {
    desc.text = (const char *)old->data;
    if (strlen(desc.text) != old->size)
        return prFail(error, PR_ERROR_UNSUPPORTED, "%s is not UTF-8, the only encoding that is saved",
                      desc.path);
    for (size_t i = 0; i < count; i++) {
        PrStatus status = applyChange(desc.path, changes[i], &desc.text, store, error);
        if (status != PR_OK) {
            prErrorPrefix(error, "cannot save %.*s", (int)strcspn(changes[i], "="), changes[i]);
            return status;
        }
    }
    PR_TRY(checkLoads(desc, changes, count, &store->arena, error));
    return strcmp(desc.text, (const char *)old->data) == 0 ? PR_OK : replaceFile(desc.path, desc.text, error);
}

PrStatus prCompSave(const PrCompDesc *desc, const char *const *changes, size_t count, PrError *error) {
    if (!desc->path || desc->text || strcmp(desc->path, "-") == 0)
        return prFail(error, PR_ERROR_UNSUPPORTED, "the comp came from no file, so it cannot be saved");
    PrBytes old;
    PR_TRY(prFileRead(desc->path, PR_COMP_FILE_LIMIT, &old, error));
    PrValueStore store = {0};
    PrStatus status = save(*desc, &old, changes, count, &store, error);
    prArenaDestroy(&store.arena);
    free(old.data);
    return status;
}
