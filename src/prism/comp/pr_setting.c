/* Finds the node or the file that a value names. */
#include "comp/pr_setting.h"

#include <string.h>

#include "base/pr_suggest.h"
#include "comp/pr_variables.h"

PrStatus prSettingPath(const PrSetting *setting, const PrValue *value, const char **path) {
    PR_TRY(prValueToText(value, setting->arena, path, setting->error));
    const char *folder = prValueFolder(value, setting->arena);
    *path = folder ? prPathFrom(folder, *path, setting->arena) : NULL;
    return *path ? PR_OK : prOutOfMemory(setting->error);
}

PrStatus prRefuseNode(const PrGraph *graph, const char *scope, const char *name, PrError *error) {
    PrSuggestion nearest = {.typed = name};
    const PrNodeManager *nodes = &graph->nodes;
    size_t skipped = strlen(scope);
    for (size_t i = 0; error && i < nodes->list.count; i++)
        if (strncmp(nodes->list.items[i]->name, scope, skipped) == 0)
            prSuggest(&nearest, nodes->list.items[i]->name + skipped);
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "there is no node '%.80s'%s", name, nearest.hint);
}

PrStatus prSettingNode(const PrSetting *setting, const PrValue *name, PrNode **node) {
    if (name->kind != PR_VALUE_SCALAR)
        return prValueMismatch(name, "the name of a node", setting->error);
    const char *text;
    PR_TRY(prValueToText(name, setting->arena, &text, setting->error));
    const char *whole = prArenaPrint(setting->arena, "%s%s", setting->scope, text);
    if (!whole)
        return prOutOfMemory(setting->error);
    *node = prGraphFindNode(setting->graph, whole);
    return *node ? PR_OK : prRefuseNode(setting->graph, setting->scope, text, setting->error);
}
