/* Reading values as they are typed in a comp file. */
#include "graph/pr_value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_suggest.h"
#include "base/pr_util.h"

const PrValue *prValueFind(const PrValue *map, const char *key) {
    for (size_t i = 0; map && map->kind == PR_VALUE_MAP && i < map->count; i++)
        if (strcasecmp(map->items[i].key, key) == 0)
            return &map->items[i];
    return NULL;
}

const PrValue *prValueEntry(const PrValue *map, const char *key, size_t *hint) {
    for (size_t n = 0; map && map->kind == PR_VALUE_MAP && n < map->count; n++) {
        size_t i = *hint + n < map->count ? *hint + n : (*hint + n) % map->count;
        if (strcmp(map->items[i].key, key) == 0) {
            *hint = i + 1;
            return &map->items[i];
        }
    }
    return NULL;
}

bool prValueSame(const PrValue *a, const PrValue *b) {
    if (a->kind != b->kind || a->count != b->count || a->null != b->null)
        return false;
    if (a->kind == PR_VALUE_SCALAR)
        return a->null || strcmp(a->text, b->text) == 0;
    for (size_t i = 0, hint = 0; a->items != b->items && i < a->count; i++) {
        const PrValue *twin =
            a->kind == PR_VALUE_MAP ? prValueEntry(b, a->items[i].key, &hint) : &b->items[i];
        if (!twin || !prValueSame(&a->items[i], twin))
            return false;
    }
    return true;
}

/* Fails with the nearest of the names or, if none is near, with all of them. */
static PrStatus findName(const char *typed, const char *const *names, const char *what, int *index,
                         PrError *error) {
    for (*index = 0; names[*index]; ++*index)
        if (strcasecmp(typed, names[*index]) == 0)
            return PR_OK;

    PrSuggestion nearest = {.typed = typed};
    char all[600] = "; use one of";
    for (size_t i = 0; names[i]; i++) {
        prSuggest(&nearest, names[i]);
        size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s %s", i ? "," : "", names[i]);
    }
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "unknown %s '%.80s'%s", what, typed,
                  nearest.hint[0] ? nearest.hint : all);
}

PrStatus prValueCheckKeys(const PrValue *map, const char *const *keys, PrError *error) {
    for (size_t i = 0; i < map->count; i++) {
        int index;
        PR_TRY(findName(map->items[i].key, keys, "key", &index, error));
        if (prValueFind(map, keys[index]) != &map->items[i])
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "'%s' is repeated", keys[index]);
    }
    return PR_OK;
}

PrStatus prValueChoice(const PrValue *value, const char *const *choices, int *index, PrError *error) {
    if (value->kind != PR_VALUE_SCALAR)
        return prValueMismatch(value, "a name", error);
    return findName(value->text, choices, "value", index, error);
}

void prValueSetMismatch(const PrValue *value, const char *wanted, PrError *error) {
    const PrStatus status = PR_ERROR_INVALID_DESCRIPTION;
    if (value->kind == PR_VALUE_SCALAR)
        prErrorSet(error, status, "expected %s, found '%.80s'", wanted, value->text);
    else if (value->kind == PR_VALUE_LIST)
        prErrorSet(error, status, "expected %s, found a list of %zu", wanted, value->count);
    else
        prErrorSet(error, status, "expected %s, found a map", wanted);
}

static size_t digitCount(const char *text) {
    return strspn(text, "0123456789");
}

size_t prDecimalLength(const char *text) {
    size_t digits = digitCount(text), length = digits;
    if (text[length] == '.') {
        digits += digitCount(text + length + 1);
        length = digits + 1;
    }
    if (!digits)
        return 0;
    if (text[length] != 'e' && text[length] != 'E')
        return length;
    size_t exponent = length + 1 + (text[length + 1] == '+' || text[length + 1] == '-');
    return digitCount(text + exponent) ? exponent + digitCount(text + exponent) : length;
}

PrStatus prValueNumber(const PrValue *value, double *number, PrError *error) {
    if (value->kind != PR_VALUE_SCALAR)
        return prValueMismatch(value, "a number", error);
    const char *start = value->text + strspn(value->text, " \t");
    const char *digits = start + (*start == '+' || *start == '-');
    const char *rest = digits + prDecimalLength(digits);
    if (rest > digits && *rest == ',')
        return prValueMismatch(value, "a number with a decimal point, or a list in [ ]", error);
    if (rest == digits || rest[strspn(rest, " \t\r\n")])
        return prValueMismatch(value, "a number", error);
    *number = prTextToDouble(start, NULL);
    return isfinite(*number) ? PR_OK : prValueMismatch(value, "a finite number", error);
}

void prValueKeepNumbers(PrValue *value, const PrValue *old) {
    double first, second;
    if (!old || old->kind != value->kind)
        return;
    if (prValueNumber(value, &first, NULL) == PR_OK && prValueNumber(old, &second, NULL) == PR_OK &&
        first == second)
        value->text = old->text;
    for (size_t i = 0, hint = 0; i < value->count; i++) {
        PrValue *item = &value->items[i];
        prValueKeepNumbers(item, item->key        ? prValueEntry(old, item->key, &hint)
                                 : i < old->count ? &old->items[i]
                                                  : NULL);
    }
}

PrStatus prValueCopy(const PrValue *value, PrTextRewrite rewrite, void *user, PrArena *arena, PrValue *copy,
                     PrError *error) {
    *copy = *value;
    copy->key = value->key ? prArenaText(arena, value->key) : NULL;
    if (value->key && !copy->key)
        return prOutOfMemory(error);
    if (value->kind == PR_VALUE_SCALAR) {
        if (rewrite)
            return rewrite(user, value, &copy->text, error);
        copy->text = prArenaText(arena, value->text);
        return copy->text ? PR_OK : prOutOfMemory(error);
    }
    copy->items = prArenaNew(arena, PrValue, value->count);
    if (!copy->items)
        return prOutOfMemory(error);
    for (size_t i = 0; i < value->count; i++)
        PR_TRY(prValueCopy(&value->items[i], rewrite, user, arena, &copy->items[i], error));
    return PR_OK;
}

const char *prValueFolder(const PrValue *value, PrArena *arena) {
    const char *file = value->place.file, *slash = file ? strrchr(file, '/') : NULL;
    return slash ? prArenaPrint(arena, "%.*s", (int)(slash + 1 - file), file) : "";
}

const char *prPathFrom(const char *folder, const char *path, PrArena *arena) {
    if (!folder || !*folder || *path == '/')
        return path;
    return prArenaPrint(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}
