/* Finds a node type's keys by the names that a user types. */
#include "comp/pr_node_keys.h"

#include <string.h>

#include "base/pr_suggest.h"

const PrParam *prFindParam(const PrNodeTypeEntry *type, const char *key, size_t length) {
    const PrParam *param;
    for (size_t i = 0; (param = prNodeTypeParam(type, i)); i++)
        if (strncasecmp(param->name, key, length) == 0 && !param->name[length])
            break;
    return param;
}

PrStatus prRefuseKey(const PrNodeTypeEntry *type, const char *key, PrError *error) {
    PrSuggestion nearest = {.typed = key};
    for (size_t i = 0; i <= PR_MASK_PORT; i++)
        if (prNodeTypePort(type, i))
            prSuggest(&nearest, prNodeTypePort(type, i)->name);
    for (size_t i = 0; prNodeTypeParam(type, i); i++)
        prSuggest(&nearest, prNodeTypeParam(type, i)->name);
    if (nearest.hint[0])
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "unknown key '%.80s'%s", key, nearest.hint);
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "unknown key '%.80s'; `prism nodes %s` lists the keys",
                  key, type->name);
}

bool prIsIncludeKey(const char *key) {
    return !strcasecmp(key, "type") || !strcasecmp(key, "file") || !strcasecmp(key, "vars") ||
           !strcasecmp(key, "bypass");
}
