/* Finds the paths in a comp's values by the tables of its nodes, and spells them from another folder. */
#include "comp/pr_relocate.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "comp/pr_references.h"
#include "comp/pr_setting.h"
#include "comp/pr_variables.h"

typedef struct Move {
    const char *from, *to; /* real folders that end with a slash, with $$ for each $ */
    const PrValue *vars;
    PrArena *arena;
    PrError *error;
} Move;

/* The folder of a file, which need not exist yet. NULL on failure. */
static const char *realFolder(const char *file, PrArena *arena) {
    const char *slash = file ? strrchr(file, '/') : NULL;
    const char *folder = slash ? prArenaPrint(arena, "%.*s", (int)(slash - file), file) : ".";
    char real[PATH_MAX];
    if (folder && realpath(*folder ? folder : "/", real))
        return prArenaPrint(arena, "%s%s", real, real[1] ? "/" : "");
    const char *outer = folder && slash ? realFolder(folder, arena) : NULL;
    return outer ? prArenaPrint(arena, "%s%s/", outer, basename(folder)) : NULL;
}

static PrStatus findFolder(const char *file, PrArena *arena, const char **folder, PrError *error) {
    const char *real = realFolder(file, arena);
    if (!real)
        return prFailErrno(error, "cannot find the folder of %s", file ? file : "the comp");
    PrValue escaped;
    PR_TRY(prValueFromText(real, arena, &escaped, error));
    *folder = escaped.text;
    return PR_OK;
}

/* A path that starts with a variable counts as relative if that variable's default is. */
static bool isRelative(const Move *move, const char *path) {
    if (strncmp(path, "${", 2) != 0)
        return *path && *path != '/' && !strstr(path, "://");
    const char *name = prArenaPrint(move->arena, "%.*s", (int)strcspn(path + 2, "}"), path + 2);
    const PrValue *declared = name ? prValueEntry(move->vars, name, &(size_t){0}) : NULL;
    return !declared || (declared->kind == PR_VALUE_SCALAR && !declared->null && *declared->text != '$' &&
                         isRelative(move, declared->text));
}

/* Between folders that have only the root in common, the path becomes absolute. */
static PrStatus movePath(const Move *move, PrValue *value) {
    if (value->kind != PR_VALUE_SCALAR || value->null || !isRelative(move, value->text))
        return PR_OK;
    const char *path = value->text;
    size_t kept = strlen(move->from), shared = 0;
    for (; strncmp(path, "../", 3) == 0 && kept > 1; path += 3)
        kept = (size_t)((const char *)memrchr(move->from, '/', kept - 1) + 1 - move->from);
    const char *whole = prArenaPrint(move->arena, "%.*s%s", (int)kept, move->from, path);
    for (size_t i = 0; whole && whole[i] && whole[i] == move->to[i]; i++)
        shared = whole[i] == '/' ? i + 1 : shared;
    if (whole && shared > 1) {
        whole += shared;
        for (const char *slash = strchr(move->to + shared, '/'); whole && slash;
             slash = strchr(slash + 1, '/'))
            whole = prArenaPrint(move->arena, "../%s", whole);
    }
    value->text = whole;
    return whole ? PR_OK : prOutOfMemory(move->error);
}

/* `record` is a map whose keys are the rows of `table`, or a list of such maps. */
static PrStatus movePaths(const Move *move, PrValue *record, const PrParam *table) {
    for (size_t i = 0; i < record->count; i++) {
        PrValue *item = &record->items[i];
        const PrParam *param = item->key ? prParamFind(table, item->key, strlen(item->key)) : NULL;
        if (!item->key || (param && param->fields))
            PR_TRY(movePaths(move, item, param ? param->fields : table));
        else if (param && param->type == PR_PARAM_PATH)
            PR_TRY(movePath(move, item));
    }
    return PR_OK;
}

PrStatus prRelocate(PrValue *root, const char *from, const char *to, PrArena *arena, PrError *error) {
    if (from == to || (from && to && strcmp(from, to) == 0))
        return PR_OK;
    Move move = {"", "", .vars = prValueFind(root, "vars"), .arena = arena, .error = error};
    PR_TRY(findFolder(from, arena, &move.from, error));
    PR_TRY(findFolder(to, arena, &move.to, error));
    if (strcmp(move.from, move.to) == 0)
        return PR_OK;
    PrValue moved;
    PR_TRY(prValueCopy(root, NULL, NULL, arena, &moved, error));
    PR_TRY(movePaths(&move, &moved, pr_graph_keys));
    const PrValue *nodes = prValueFind(&moved, "nodes");
    for (size_t i = 0; nodes && i < nodes->count; i++) {
        const PrNodeTypeEntry *type = prBodyType(&nodes->items[i]);
        PR_TRY(movePaths(&move, &nodes->items[i], type ? type->params : NULL));
    }
    *root = moved;
    return PR_OK;
}
