/* Finds the positions of keys, values, commas and anchors from libyaml's events. */
#include "comp/pr_syntax.h"

#include <stdlib.h>
#include <string.h>

#include "base/pr_hash.h"
#include "base/pr_util.h"
#include "comp/pr_yaml_source.h"

typedef struct Reader {
    PrYamlSource source;
    yaml_parser_t parser;
    yaml_event_t event;
    PR_ARRAY(const PrSyntax *) anchors;
    PrHashMap anchor_by_name;
    PrArena *arena;
    PrError *error;
} Reader;

static PrStatus readValue(Reader *reader, size_t lead, PrSyntax **made);

static PrStatus advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event)
               ? PR_OK
               : prYamlExplain(&reader->source, &reader->parser, &(int){0}, reader->error);
}

/* Fails unless the text has that character where this reader expects it. YAML has a few forms that it does
 * not follow, such as line breaks beyond ASCII. */
static PrStatus expect(const Reader *reader, size_t at, char wanted) {
    if (reader->source.text[at] == wanted)
        return PR_OK;
    return prFail(reader->error, PR_ERROR_UNSUPPORTED,
                  "the comp cannot be edited, as it is typed near line %zu",
                  reader->event.start_mark.line + 1);
}

/* Passes over spaces, line breaks and comments. */
static size_t skipBlank(const char *text, size_t at) {
    for (at += strspn(text + at, " \t\r\n"); text[at] == '#'; at += strspn(text + at, " \t\r\n"))
        at += strcspn(text + at, "\r\n");
    return at;
}

static PrStatus readEntry(Reader *reader, size_t start, PrSyntax **entry) {
    const char *text = reader->source.text;
    bool scalar = reader->event.type == YAML_SCALAR_EVENT;
    const char *name =
        prArenaText(reader->arena, scalar ? (const char *)reader->event.data.scalar.value : "");
    if (!name)
        return prOutOfMemory(reader->error);
    PrSyntax *key;
    PR_TRY(readValue(reader, start, &key));
    PR_TRY(advance(reader));
    size_t colon = skipBlank(text, key->end);
    PR_TRY(readValue(reader, text[colon] == ':' ? colon + 1 : key->end, entry));
    (*entry)->key = name;
    (*entry)->key_end = key->end;
    (*entry)->no_colon = text[colon] != ':';
    return PR_OK;
}

static PrStatus readItems(Reader *reader, PrSyntax *syntax) {
    const char *text = reader->source.text;
    bool list = syntax->kind == PR_SYNTAX_LIST;
    size_t at = syntax->content + syntax->flow;
    PR_TRY(advance(reader));
    while (reader->event.type != (list ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT)) {
        size_t start = skipBlank(text, at);
        PrSyntax *item;
        PR_TRY(list && !syntax->flow ? expect(reader, start, '-') : PR_OK);
        PR_TRY(list ? readValue(reader, start + !syntax->flow, &item) : readEntry(reader, start, &item));
        if (!prArenaGrow(reader->arena, &syntax->items, syntax->count))
            return prOutOfMemory(reader->error);
        syntax->items[syntax->count++] = item;
        item->start = start;
        at = syntax->end = item->end;
        size_t next = skipBlank(text, at);
        if (syntax->flow && text[next] == ',')
            at = (item->comma = next) + 1;
        PR_TRY(advance(reader));
    }
    if (!syntax->flow)
        return PR_OK;
    syntax->end = skipBlank(text, at) + 1;
    return expect(reader, syntax->end - 1, list ? ']' : '}');
}

static PrStatus readAlias(Reader *reader, PrSyntax *syntax) {
    size_t index;
    uint64_t name = prHashText(0, (const char *)reader->event.data.alias.anchor);
    if (!prHashMapGet(&reader->anchor_by_name, name, &index))
        return prFail(reader->error, PR_ERROR_INVALID_DESCRIPTION, "an alias has no anchor");
    syntax->kind = PR_SYNTAX_ALIAS;
    syntax->target = reader->anchors.items[index];
    syntax->end = prYamlOffset(&reader->source, reader->event.end_mark);
    return PR_OK;
}

/* Starts at a value's first event, and stops at its last. */
static PrStatus readValue(Reader *reader, size_t lead, PrSyntax **made) {
    const yaml_event_t *event = &reader->event;
    const char *text = reader->source.text;
    PrSyntax *syntax = *made = prArenaNew(reader->arena, PrSyntax, 1);
    if (!syntax)
        return prOutOfMemory(reader->error);
    syntax->lead = lead;
    syntax->content = skipBlank(text, lead);
    if (event->type == YAML_ALIAS_EVENT)
        return readAlias(reader, syntax);

    /* Scalars, lists and maps all start with their anchor and their tag. */
    uint64_t anchor = prHashText(0, (const char *)event->data.scalar.anchor);
    syntax->anchored = event->data.scalar.anchor;
    for (int marks = syntax->anchored + !!event->data.scalar.tag; marks > 0; marks--) {
        const char *ends = text[syntax->content] == '&' ? " \t\r\n,]}" : " \t\r\n";
        syntax->lead = syntax->content + strcspn(text + syntax->content, ends);
        if (text[syntax->content] == '!') {
            syntax->tag = syntax->content;
            syntax->tag_end = syntax->lead;
        }
        syntax->content = skipBlank(text, syntax->lead);
    }
    if (event->type != YAML_SCALAR_EVENT) {
        bool list = event->type == YAML_SEQUENCE_START_EVENT;
        syntax->kind = list ? PR_SYNTAX_LIST : PR_SYNTAX_MAP;
        syntax->flow = text[syntax->content] == (list ? '[' : '{');
        PR_TRY(readItems(reader, syntax));
    } else if (event->data.scalar.length || event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE) {
        syntax->end = prYamlOffset(&reader->source, event->end_mark);
    } else {
        syntax->content = syntax->end = syntax->lead;
    }
    if (syntax->anchored && !(prHashMapPut(&reader->anchor_by_name, anchor, reader->anchors.count) &&
                              prArrayPush(&reader->anchors, syntax)))
        return prOutOfMemory(reader->error);
    return PR_OK;
}

static PrStatus readStream(Reader *reader, PrSyntax **root) {
    PR_TRY(advance(reader));
    PR_TRY(advance(reader));
    size_t lead = prYamlOffset(&reader->source, reader->event.end_mark); /* after any --- */
    PR_TRY(advance(reader));
    return readValue(reader, lead, root);
}

PrStatus prSyntaxRead(const char *text, PrArena *arena, PrSyntax **root, PrError *error) {
    Reader reader = {{text, strlen(text)}, .arena = arena, .error = error};
    size_t size;
    char *joined = prYamlJoinSurrogates(&reader.source, &size);
    PrStatus status = joined && yaml_parser_initialize(&reader.parser) ? PR_OK : prOutOfMemory(error);
    if (status == PR_OK) {
        yaml_parser_set_input_string(&reader.parser, (const unsigned char *)joined, size);
        status = readStream(&reader, root);
    }
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    prHashMapDestroy(&reader.anchor_by_name);
    free(reader.anchors.items);
    free(joined);
    return status;
}
