/* Parses --set, and puts its value into a comp's values. */
#include "comp/pr_overrides.h"

#include <stdlib.h>
#include <string.h>

#include "nodes/pr_registry.h"

PrStatus prOverrideParse(const char *typed, PrValueStore *store, PrOverride *override, PrError *error) {
    const char *equals = strchr(typed, '=');
    if (!equals || equals == typed)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "expected NODE.KEY=VALUE");
    *override = (PrOverride){typed, prArenaPrint(&store->arena, "%.*s", (int)(equals - typed), typed)};
    if (!override->path)
        return prOutOfMemory(error);
    return prYamlParse(NULL, equals + 1, strlen(equals + 1), store, &override->value, error);
}

const char *prOverrideKey(const PrOverride *override, const char *node) {
    size_t length = strlen(node);
    bool matches = strncmp(override->path, node, length) == 0 && override->path[length] == '.';
    return matches ? override->path + length + 1 : NULL;
}

bool prOverrideReachesInside(const PrValue *body, const char *key) {
    const PrValue *type = prValueFind(body, "type");
    bool include = type && type->text && strcasecmp(type->text, "include") == 0;
    return include && strchr(key, '.') && strncasecmp(key, "vars.", 5) != 0;
}

/* The index of the item that `length` characters of `path` name, or the count. */
static size_t findItem(const PrValue *target, const char *path, size_t length) {
    if (target->kind == PR_VALUE_LIST)
        return length && strspn(path, "0123456789") == length ? strtoul(path, NULL, 10) : target->count;
    size_t i = 0;
    while (i < target->count &&
           (strncasecmp(target->items[i].key, path, length) != 0 || target->items[i].key[length]))
        i++;
    return i;
}

PrStatus prValueOverrideIn(PrValue *target, const PrParam *fields, const char *path, const PrValue *value,
                           PrArena *arena, PrError *error) {
    if (target->null)
        *target = (PrValue){PR_VALUE_MAP, .key = target->key, .place = target->place};
    if (target->kind == PR_VALUE_SCALAR)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "'%s' has no part '%s'",
                      target->key ? target->key : target->text, path);
    size_t length = strcspn(path, "."), index = findItem(target, path, length);
    if (index >= target->count && !fields)
        index = findItem(target, path, length = strlen(path));
    if (index >= target->count && target->kind == PR_VALUE_LIST)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "the list has no item '%s'; it has %zu, counted from 0", path, target->count);

    PrValue *items = prArenaNew(arena, PrValue, target->count + 1);
    const char *key = prArenaPrint(arena, "%.*s", (int)length, path);
    if (!items || !key)
        return prOutOfMemory(error);
    if (target->count)
        memcpy(items, target->items, target->count * sizeof *items);
    target->items = items;
    if (index == target->count)
        items[target->count++] = (PrValue){.null = true, .text = "", .key = key};
    if (path[length]) {
        const PrParam *field = prParamFind(fields, path, length);
        const PrParam *inner = target->kind == PR_VALUE_LIST ? fields : field ? field->fields : NULL;
        return prValueOverrideIn(&items[index], inner, path + length + 1, value, arena, error);
    }
    key = items[index].key;
    items[index] = *value;
    items[index].key = key;
    return PR_OK;
}

PrStatus prValueOverride(PrValue *target, const char *path, const PrValue *value, PrArena *arena,
                         PrError *error) {
    static const PrParam no_params[] = {{0}};
    const PrValue *name = prValueFind(target, "type");
    PrNodeType type;
    bool known = name && name->text && prNodeTypeFind(name->text, &type, NULL) == PR_OK;
    const PrParam *params = known ? prNodeTypeEntry(type)->params : NULL;
    return prValueOverrideIn(target, params ? params : no_params, path, value, arena, error);
}
