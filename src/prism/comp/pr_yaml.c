/* Builds values from libyaml's events. Its own loader has no limits, and lets keys repeat. */
#include "comp/pr_yaml.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_hash.h"
#include "base/pr_util.h"
#include "comp/pr_yaml_source.h"

typedef PR_ARRAY(PrValue) Values;

typedef struct Anchor {
    PrValue value;
    size_t expanded; /* bytes */
    int height;      /* levels of nesting */
} Anchor;

typedef struct Builder {
    const char *file;
    PrYamlSource source;
    yaml_parser_t parser;
    yaml_event_t event; /* the next to be used */
    int line;           /* for a failure */
    PrValueStore *store;
    PR_ARRAY(Anchor) anchors;
    PrHashMap anchor_by_name;
    int depth, deepest;
    const char *path[2]; /* the keys that lead here: "nodes" and a node's name */
    PrError *error;
} Builder;

#define refuse(builder, ...) prFail((builder)->error, PR_ERROR_INVALID_DESCRIPTION, __VA_ARGS__)

static PrStatus buildValue(Builder *builder, PrValue *value);

PrStatus prValueStoreCharge(PrValueStore *store, size_t bytes, PrError *error) {
    store->expanded += bytes;
    if (store->expanded <= PR_COMP_EXPANDED_LIMIT)
        return PR_OK;
    return prFail(
        error, PR_ERROR_LIMIT,
        "with its aliases, variables and includes expanded, the comp is larger than the limit of %d MiB",
        PR_COMP_EXPANDED_LIMIT >> 20);
}

static PrStatus advance(Builder *builder) {
    yaml_event_delete(&builder->event);
    if (!yaml_parser_parse(&builder->parser, &builder->event))
        return prYamlExplain(&builder->source, &builder->parser, &builder->line, builder->error);
    builder->line = (int)builder->event.start_mark.line + 1;
    return PR_OK;
}

static PrStatus reach(Builder *builder, int depth) {
    builder->deepest = PR_MAX(builder->deepest, depth);
    if (depth <= PR_COMP_DEPTH_LIMIT)
        return PR_OK;
    return prFail(builder->error, PR_ERROR_LIMIT, "values are nested deeper than the limit of %d",
                  PR_COMP_DEPTH_LIMIT);
}

static PrStatus buildScalar(Builder *builder, PrValue *value) {
    const char *text = (const char *)builder->event.data.scalar.value;
    size_t length = builder->event.data.scalar.length;
    if (strlen(text) != length)
        return refuse(builder, "text cannot hold a zero character");
    PR_TRY(prValueStoreCharge(builder->store, length, builder->error));
    value->text = prArenaText(&builder->store->arena, text);
    value->place.end = prYamlOffset(&builder->source, builder->event.end_mark);
    if (!value->text)
        return prOutOfMemory(builder->error);
    if (builder->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return PR_OK;
    value->null = !length || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
    return prYamlCheckComment(&builder->source, value, builder->error);
}

static PrStatus buildItems(Builder *builder, Values *items, PrPlace *place) {
    while (builder->event.type != YAML_SEQUENCE_END_EVENT) {
        PrValue item;
        PR_TRY(buildValue(builder, &item));
        place->end = item.place.end;
        if (!prArrayPush(items, item))
            return prOutOfMemory(builder->error);
        PR_TRY(advance(builder));
    }
    return PR_OK;
}

/* Between braces, YAML takes `frames: 1-3,7` and `radius:3` for keys without values. */
static PrStatus checkColon(Builder *builder, const PrValue *key, const PrValue *value,
                           const Values *entries) {
    const char *after = builder->source.text + key->place.end;
    if (!value->null || *value->text || !key->place.end || after[strspn(after, " \t")] == ':')
        return PR_OK;
    builder->line = key->place.line;
    if (strchr(key->text, ':'))
        return refuse(builder, "'%.80s' needs a space after its colon", key->text);
    if (!entries->count || entries->items[entries->count - 1].null)
        return PR_OK;
    return refuse(builder, "'%.80s' has no value; where a value has a comma, quote it", key->text);
}

bool prYamlHoldsNames(const char *key) {
    static const char *const keys[] = {"nodes", "vars", "layers", "metadata", "add", "rename"};
    for (size_t i = 0; i < PR_COUNT(keys); i++)
        if (strcasecmp(key, keys[i]) == 0)
            return true;
    return false;
}

static PrStatus buildEntry(Builder *builder, const Values *entries, PrHashMap *seen, PrValue *entry) {
    bool plain = builder->event.type == YAML_SCALAR_EVENT &&
                 builder->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    PrValue key;
    PR_TRY(buildValue(builder, &key));
    builder->line = key.place.line;
    if (key.kind != PR_VALUE_SCALAR)
        return refuse(builder, "a key must be text; where a value starts with { or [, quote it");
    const char *pasted = plain ? prYamlPasted(key.text) : NULL;
    if (pasted)
        return refuse(builder, "'%.80s' is no key; %s", key.text, pasted);
    size_t first_line;
    if (prHashMapGet(seen, prHashText(0, key.text), &first_line) && strcmp(key.text, "<<") != 0)
        return refuse(builder, "'%.80s' is repeated; it is first on line %zu", key.text, first_line);
    if (!prHashMapPut(seen, prHashText(0, key.text), (size_t)key.place.line))
        return prOutOfMemory(builder->error);

    const char **level = builder->depth <= 2 ? &builder->path[builder->depth - 1] : &(const char *){0};
    *level = key.text;
    PR_TRY(advance(builder));
    PR_TRY(buildValue(builder, entry));
    PR_TRY(checkColon(builder, &key, entry, entries));
    *level = NULL;
    bool is_node = builder->depth == 2 && strcasecmp(builder->path[0] ? builder->path[0] : "", "nodes") == 0;
    if (!is_node && prYamlHoldsNames(key.text)) {
        entry->count += entry->overridden;
        entry->overridden = 0;
    }
    entry->key = key.text;
    entry->place.line = key.place.line;
    return advance(builder);
}

/* Prism's own keys ignore letter case, so `Gain` overrides the `gain` that << brings. Users' names do not. An
 * anchored map may be used as either kind, so such entries are set aside until buildEntry sees which. */
typedef struct Merge {
    PrHashMap keys, lowercase_keys;
    Values entries, overridden;
} Merge;

/* Adds an entry unless there is one of its key. `own` entries are always added. */
static PrStatus mergeEntry(Builder *builder, const PrValue *entry, bool own, Merge *merge) {
    uint64_t exact = prHashText(0, entry->key), lowercase = 0;
    if (prHashMapGet(&merge->keys, exact, &(size_t){0}))
        return PR_OK;
    for (const char *c = entry->key; *c; c++)
        lowercase = prHash(lowercase, &(char){(char)tolower((unsigned char)*c)}, 1);
    bool overridden = !own && prHashMapGet(&merge->lowercase_keys, lowercase, &(size_t){0});
    Values *list = overridden ? &merge->overridden : &merge->entries;
    bool added = prHashMapPut(&merge->keys, exact, 0) && prHashMapPut(&merge->lowercase_keys, lowercase, 0) &&
                 prArrayPush(list, *entry);
    return added ? PR_OK : prOutOfMemory(builder->error);
}

/* A map's own entries win over those that << brings, and earlier ones of those over later. */
static PrStatus mergeEntries(Builder *builder, const Values *entries, Merge *merge) {
    for (size_t i = 0; i < entries->count; i++)
        if (strcmp(entries->items[i].key, "<<") != 0)
            PR_TRY(mergeEntry(builder, &entries->items[i], true, merge));
    for (size_t i = 0; i < entries->count; i++) {
        const PrValue *entry = &entries->items[i];
        bool list = entry->kind == PR_VALUE_LIST;
        for (size_t m = 0; strcmp(entry->key, "<<") == 0 && m < (list ? entry->count : 1); m++) {
            const PrValue *map = list ? &entry->items[m] : entry;
            if (map->kind != PR_VALUE_MAP) {
                builder->line = entry->place.line;
                return prValueMismatch(map, "a map after <<", builder->error);
            }
            for (size_t k = 0; k < map->count + map->overridden; k++)
                PR_TRY(mergeEntry(builder, &map->items[k], false, merge));
        }
    }
    for (size_t i = 0; i < merge->overridden.count; i++)
        if (!prArrayPush(&merge->entries, merge->overridden.items[i]))
            return prOutOfMemory(builder->error);
    return PR_OK;
}

static PrStatus buildEntries(Builder *builder, Values *entries, PrValue *map) {
    PrHashMap seen = {0};
    PrStatus status = PR_OK;
    while (status == PR_OK && builder->event.type != YAML_MAPPING_END_EVENT) {
        PrValue entry = {0};
        status = buildEntry(builder, entries, &seen, &entry);
        map->place.end = entry.place.end;
        if (status == PR_OK && !prArrayPush(entries, entry))
            status = prOutOfMemory(builder->error);
    }
    if (status == PR_OK && prHashMapGet(&seen, prHashText(0, "<<"), &(size_t){0})) {
        Merge merge = {0};
        status = mergeEntries(builder, entries, &merge);
        free(entries->items);
        *entries = merge.entries;
        map->overridden = merge.overridden.count;
        free(merge.overridden.items);
        prHashMapDestroy(&merge.keys);
        prHashMapDestroy(&merge.lowercase_keys);
    }
    prHashMapDestroy(&seen);
    return status;
}

static PrStatus buildCollection(Builder *builder, PrValue *value) {
    bool list = builder->event.type == YAML_SEQUENCE_START_EVENT;
    bool brackets = list ? builder->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                         : builder->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    PR_TRY(reach(builder, ++builder->depth));
    PR_TRY(advance(builder));
    Values items = {0};
    PrStatus status =
        list ? buildItems(builder, &items, &value->place) : buildEntries(builder, &items, value);
    if (status == PR_OK) {
        value->kind = list ? PR_VALUE_LIST : PR_VALUE_MAP;
        value->count = items.count - value->overridden;
        value->items = prArenaCopy(&builder->store->arena, items.items, items.count * sizeof *items.items);
        value->place.end =
            brackets ? prYamlOffset(&builder->source, builder->event.end_mark) : value->place.end;
        status = value->items ? PR_OK : prOutOfMemory(builder->error);
    }
    free(items.items);
    builder->depth--;
    return status;
}

/* An alias shares its anchor's items, but is charged for them as a copy would be. */
static PrStatus buildAlias(Builder *builder, PrValue *value) {
    const char *name = (const char *)builder->event.data.alias.anchor;
    size_t index;
    if (!prHashMapGet(&builder->anchor_by_name, prHashText(0, name), &index))
        return refuse(builder, "no complete value above has the anchor &%.80s; if *%.80s is text, quote it",
                      name, name);
    const Anchor *anchor = &builder->anchors.items[index];
    *value = anchor->value;
    value->place.start = prYamlOffset(&builder->source, builder->event.start_mark);
    value->place.end = prYamlOffset(&builder->source, builder->event.end_mark);
    PR_TRY(reach(builder, builder->depth + anchor->height));
    return prValueStoreCharge(builder->store, anchor->expanded, builder->error);
}

/* Starts at a value's first event, and stops at its last. */
static PrStatus buildValue(Builder *builder, PrValue *value) {
    const yaml_event_t *event = &builder->event;
    if (event->type == YAML_ALIAS_EVENT)
        return buildAlias(builder, value);
    /* Scalars, lists and maps all start with their anchor and their tag. */
    const char *anchor = (const char *)event->data.scalar.anchor, *tag = (const char *)event->data.scalar.tag;
    if (tag && !strstr(tag, "tag:yaml.org,"))
        return refuse(builder, "the tag %.80s means nothing here; if it is text, quote it", tag);
    bool anchored = anchor;
    uint64_t anchor_hash = prHashText(0, anchor);
    size_t expanded = builder->store->expanded;
    int deepest = builder->deepest;
    builder->deepest = builder->depth;

    *value = (PrValue){
        .place = {builder->file, builder->line, .start = prYamlOffset(&builder->source, event->start_mark)}};
    PR_TRY(prValueStoreCharge(builder->store, sizeof *value, builder->error));
    PR_TRY(event->type == YAML_SCALAR_EVENT ? buildScalar(builder, value) : buildCollection(builder, value));

    Anchor made = {*value, builder->store->expanded - expanded, builder->deepest - builder->depth};
    builder->deepest = PR_MAX(builder->deepest, deepest);
    if (anchored && !(prHashMapPut(&builder->anchor_by_name, anchor_hash, builder->anchors.count) &&
                      prArrayPush(&builder->anchors, made)))
        return prOutOfMemory(builder->error);
    return PR_OK;
}

static PrStatus buildStream(Builder *builder, PrValue *root) {
    *root = (PrValue){.null = true, .text = "", .place = {builder->file, 1}};
    PR_TRY(advance(builder));
    PR_TRY(advance(builder));
    if (builder->event.type == YAML_STREAM_END_EVENT)
        return builder->file ? PR_OK : prYamlCheckComment(&builder->source, root, builder->error);
    PR_TRY(advance(builder));
    PR_TRY(buildValue(builder, root));
    PR_TRY(advance(builder));
    PR_TRY(advance(builder));
    return builder->event.type == YAML_STREAM_END_EVENT
               ? PR_OK
               : refuse(builder, "a second document starts here, but a comp is one document");
}

PrStatus prYamlParse(const char *file, const char *text, size_t size, PrValueStore *store, PrValue *root,
                     PrError *error) {
    if (size > PR_COMP_FILE_LIMIT)
        return prFail(error, PR_ERROR_LIMIT, "the text is larger than the limit of %d bytes",
                      PR_COMP_FILE_LIMIT);
    PR_TRY(prValueStoreCharge(store, size, error));
    Builder builder = {file, {text, size}, .store = store, .error = error};
    char *joined = prYamlJoinSurrogates(&builder.source, &size);
    PrStatus status = joined && yaml_parser_initialize(&builder.parser) ? PR_OK : prOutOfMemory(error);
    if (status == PR_OK) {
        yaml_parser_set_input_string(&builder.parser, (const unsigned char *)joined, size);
        status = buildStream(&builder, root);
    }
    if (status != PR_OK && file) {
        if (builder.path[0] && builder.path[1] && strcasecmp(builder.path[0], "nodes") == 0)
            prErrorPrefix(error, "node '%.80s'", builder.path[1]);
        prErrorPrefix(error, "%s:%d", file, builder.line);
    }
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    prHashMapDestroy(&builder.anchor_by_name);
    free(builder.anchors.items);
    free(joined);
    return status;
}
