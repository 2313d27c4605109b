/* Follows a path through lists and maps, and copies them on the way to a change. */
#include "comp/pr_value_path.h"

#include <stdlib.h>
#include <string.h>

#include "comp/pr_spell.h"
#include "comp/pr_yaml.h"

/* The first part of a path. */
typedef struct Step {
    char name[512];
    const char *rest; /* NULL after the last part */
    size_t index;     /* of the item that it names, or of the place for a new one */
    bool found;
} Step;

static bool isKeyed(const PrValue *map, const char *key) {
    return map->key && strcasecmp(map->key, key) == 0;
}

static bool holdsFrames(const PrValue *map) {
    return isKeyed(map, "keys") || isKeyed(map, "tangents");
}

/* Frames are found by their numbers and kept in order. Users' names must match in letter case. */
static void findEntry(const PrValue *map, Step *step) {
    const PrValue *entry = prValueEntry(map, step->name, &(size_t){0});
    double frame, other;
    step->index = map->count;
    if (!entry && holdsFrames(map) && prValueNumber(&(PrValue){.text = step->name}, &frame, NULL) == PR_OK) {
        for (size_t i = map->count; i-- > 0;) {
            if (prValueNumber(&(PrValue){.text = map->items[i].key}, &other, NULL) != PR_OK)
                continue;
            entry = other == frame ? &map->items[i] : entry;
            step->index = other > frame ? i : step->index;
        }
    }
    if (!entry && !(map->key && prYamlHoldsNames(map->key)))
        entry = prValueFind(map, step->name);
    step->found = entry;
    step->index = entry ? (size_t)(entry - map->items) : step->index;
}

static void findItem(const PrValue *parent, const char *name, size_t length, Step *step) {
    snprintf(step->name, sizeof step->name, "%.*s", (int)length, name);
    if (parent->kind != PR_VALUE_LIST) {
        findEntry(parent, step);
        return;
    }
    const char *digits = step->name + (*name == '+');
    step->index = *digits && !digits[strspn(digits, "0123456789")] ? strtoul(digits, NULL, 10) : SIZE_MAX;
    step->found = *name != '+' && step->index < parent->count;
}

static Step takeStep(const PrValue *parent, const char *path) {
    Step step;
    const char *quote = *path == '"' ? strchr(path + 1, '"') : NULL;
    bool quoted = quote && (!quote[1] || quote[1] == '.');
    size_t length = quoted ? (size_t)(quote + 1 - path) : strcspn(path, ".");
    findItem(parent, path + quoted, length - (quoted ? 2 : 0), &step);
    /* Among keys, "10.5" is a frame, unless frame 10 has a list with such an item. */
    if (!quoted && path[length] && holdsFrames(parent) &&
        prValueNumber(&(PrValue){.text = path}, &(double){0}, NULL) == PR_OK &&
        !(step.found && prValueAt(&parent->items[step.index], path + length + 1)))
        findItem(parent, path, length = strlen(path), &step);
    step.rest = path[length] ? path + length + 1 : NULL;
    return step;
}

const PrValue *prValueAt(const PrValue *value, const char *path) {
    while (value && path) {
        Step step = takeStep(value, path);
        value = step.found ? &value->items[step.index] : NULL;
        path = step.rest;
    }
    return value;
}

/* Gives `target` its own items, among which the step's is replaced, added or, for a NULL `part`, removed. */
static PrStatus putItem(PrValue *target, const Step *step, const PrValue *part, PrArena *arena,
                        PrError *error) {
    static const PrValue none;
    const PrValue *old = target->items ? target->items : &none;
    size_t index = step->index, later = target->count - index - step->found;
    PrValue *items = prArenaNew(arena, PrValue, target->count + 1);
    if (!items)
        return prOutOfMemory(error);
    if (index)
        memcpy(items, old, index * sizeof *items);
    if (later)
        memcpy(items + index + !!part, old + index + step->found, later * sizeof *items);
    if (part && step->found) {
        items[index] = *part;
        items[index].key = old[index].key;
        items[index].place = old[index].place;
    } else if (part) {
        bool list = target->kind == PR_VALUE_LIST;
        PR_TRY(list ? PR_OK : prSpellCheckKey(step->name, error));
        items[index] = *part;
        items[index].place = (PrPlace){target->place.file, target->place.line};
        if (!(items[index].key = list ? NULL : prArenaText(arena, step->name)) && !list)
            return prOutOfMemory(error);
    }
    target->items = items;
    target->count = index + !!part + later;
    target->overridden = 0;
    return PR_OK;
}

static PrStatus makeCollection(PrValue *target, bool list, const char *path, PrError *error) {
    if (target->null)
        *target = (PrValue){list ? PR_VALUE_LIST : PR_VALUE_MAP, .key = target->key, .place = target->place};
    if (target->kind != PR_VALUE_SCALAR)
        return PR_OK;
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "'%.80s' has no part '%.80s'",
                  target->key ? target->key : target->text, path);
}

PrStatus prValuePut(PrValue *target, const char *path, const PrValue *part, PrArena *arena, PrError *error) {
    if (!part && !prValueAt(target, path))
        return PR_OK;
    PR_TRY(makeCollection(target, *path == '+', path, error));
    const Step step = takeStep(target, path);
    if (step.index > target->count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "the list has no item '%.80s'; it has %zu, counted from 0", step.name, target->count);
    if (!step.rest)
        return putItem(target, &step, part, arena, error);
    PrValue inner = step.found && target->items
                        ? target->items[step.index]
                        : (PrValue){.null = true, .text = "", .key = step.name, .place = target->place};
    PR_TRY(prValuePut(&inner, step.rest, part, arena, error));
    return putItem(target, &step, &inner, arena, error);
}

PrStatus prValuePutEntry(PrValue *target, const char *key, const PrValue *part, PrArena *arena,
                         PrError *error) {
    const PrValue *entry = prValueEntry(target, key, &(size_t){0});
    if (!part && !entry)
        return PR_OK;
    PR_TRY(makeCollection(target, false, key, error));
    if (target->kind != PR_VALUE_MAP)
        return prValueMismatch(target, "a map", error);
    Step step = {.index = entry ? (size_t)(entry - target->items) : target->count, .found = entry};
    snprintf(step.name, sizeof step.name, "%s", key);
    return putItem(target, &step, part, arena, error);
}
