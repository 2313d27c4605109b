/* Splices numbers into a comp's text. It works from the end backwards, so that no splice moves a place that
 * is still to be changed.
 */
#include "comp/pr_rewrite.h"

#include <string.h>

typedef struct Editor {
    const char *text;
    PrArena *arena;
    PrError *error;
} Editor;

#define refuse(editor, ...) prFail((editor)->error, PR_ERROR_UNSUPPORTED, __VA_ARGS__)

static PrStatus rewrite(Editor *editor, const PrValue *before, const PrValue *after);

/* `with` is NULL if memory ran out. */
static PrStatus splice(Editor *editor, size_t start, size_t end, const char *with) {
    const char *text = editor->text;
    editor->text = with ? prArenaPrint(editor->arena, "%.*s%s%s", (int)start, text, with, text + end) : NULL;
    return editor->text ? PR_OK : prOutOfMemory(editor->error);
}

static const char *spellItem(const PrValue *item, const char *quote, PrArena *arena);

/* Numbers, or lists and maps of them, on one line; `quote` goes around keys. NULL when memory runs out. */
static const char *spell(const PrValue *numbers, const char *quote, PrArena *arena) {
    if (numbers->kind == PR_VALUE_SCALAR)
        return numbers->text;
    const char *items = "";
    for (size_t i = 0; items && i < numbers->count; i++) {
        const char *item = spellItem(&numbers->items[i], quote, arena);
        items = item ? prArenaPrint(arena, "%s%s%s", items, i ? ", " : "", item) : NULL;
    }
    return items ? prArenaPrint(arena, numbers->kind == PR_VALUE_MAP ? "{%s}" : "[%s]", items) : NULL;
}

/* The same, after its key if it is an entry of a map. */
static const char *spellItem(const PrValue *item, const char *quote, PrArena *arena) {
    const char *text = spell(item, quote, arena);
    return text && item->key ? prArenaPrint(arena, "%s%s%s: %s", quote, item->key, quote, text) : text;
}

static size_t lineStart(const char *text, size_t at) {
    while (at > 0 && text[at - 1] != '\n' && text[at - 1] != '\r')
        at--;
    return at;
}

/* Adds an item after the last of a list or a map, laid out as that one is. */
static PrStatus append(Editor *editor, const PrPlace *place, const char *item) {
    const char *text = editor->text;
    size_t line = lineStart(text, place->last_start), end = place->last_end;
    int lead = (int)(place->last_start - line);
    bool brackets = place->end > end, own_line = line > 0 && strspn(text + line, " \t-") >= (size_t)lead;
    if (!own_line)
        return splice(editor, end, end, prArenaPrint(editor->arena, ", %s", item));

    const char *newline = text[line - 1] == '\r' ? "\r" : line > 1 && text[line - 2] == '\r' ? "\r\n" : "\n";
    if (lineStart(text, end) == end) /* after a | or > text, which takes its line break with it */
        return splice(editor, end, end,
                      prArenaPrint(editor->arena, "%.*s%s%s", lead, text + line, item, newline));

    /* A comment stays on the line that it is about. */
    size_t next = end + strspn(text + end, " \t,");
    bool comma = memchr(text + end, ',', next - end);
    size_t at = strchr("#\r\n", text[next]) ? next + strcspn(text + next, "\r\n") : end;
    PR_TRY(splice(editor, at, at,
                  prArenaPrint(editor->arena, "%s%.*s%s%s", newline, lead, text + line, item,
                               comma && at > end ? "," : "")));
    return brackets && !(comma && at > end) ? splice(editor, end, end, ",") : PR_OK;
}

/* Fails unless the value is a number that is typed right there, or a list of such. */
static PrStatus checkPlain(const Editor *editor, const PrValue *value) {
    if (editor->text[value->place.start] == '*')
        return refuse(editor, "it comes from an alias");
    if (prValueFind(value, "expr"))
        return refuse(editor, "it comes from an expression");
    if (prValueFind(value, "keys"))
        return refuse(editor, "it comes from keys, of which only one at a time can be changed");
    if (value->kind == PR_VALUE_SCALAR && strstr(value->text, "${"))
        return refuse(editor, "it comes from a variable, as %.80s", value->text);
    if (value->kind != PR_VALUE_LIST && !value->null && prValueNumber(value, &(double){0}, NULL) != PR_OK)
        return refuse(editor, "it is not a number in the file");
    for (size_t i = 0; i < value->count; i++)
        PR_TRY(checkPlain(editor, &value->items[i]));
    return PR_OK;
}

/* A number keeps its quotes, and anything its anchor or tag. */
static PrStatus replace(Editor *editor, const PrValue *before, const PrValue *after) {
    PR_TRY(checkPlain(editor, before));
    const char *text = editor->text, *spelled = spell(after, "", editor->arena);
    size_t start = before->place.start, end = before->place.end;
    while (start < end && strchr("&!", text[start])) {
        start += strcspn(text + start, " \t\r\n");
        start += strspn(text + start, " \t\r\n");
    }
    if (start >= end)
        return splice(editor, end, end, spelled ? prArenaPrint(editor->arena, " %s", spelled) : NULL);
    if (lineStart(text, end) > start || (before->kind == PR_VALUE_LIST && text[start] != '['))
        return refuse(editor, "the file has it over several lines, which cannot take fewer numbers");
    bool quoted = strchr("\"'", text[start]) && after->kind == PR_VALUE_SCALAR;
    return splice(editor, start + quoted, end - quoted, spelled);
}

static PrStatus rewriteItems(Editor *editor, const PrValue *before, const PrValue *after) {
    if (editor->text[before->place.start] == '*')
        return refuse(editor, "it comes from an alias");
    for (size_t i = after->count; i-- > before->count;) {
        const char *quote = editor->text[before->place.last_start] == '"' ? "\"" : "";
        const char *item = spellItem(&after->items[i], quote, editor->arena);
        PR_TRY(item ? append(editor, &before->place, item) : prOutOfMemory(editor->error));
    }
    for (size_t i = before->count; i-- > 0;)
        PR_TRY(rewrite(editor, &before->items[i], &after->items[i]));
    return PR_OK;
}

static PrStatus rewrite(Editor *editor, const PrValue *before, const PrValue *after) {
    bool untouched = after->place.file && after->items == before->items;
    if (untouched || prValueIsSameNumber(before, after))
        return PR_OK;
    if (before->kind == after->kind && before->count && before->count <= after->count)
        return rewriteItems(editor, before, after);
    if (after->kind == PR_VALUE_MAP)
        return refuse(editor, "the file has nothing there to add it to");
    return replace(editor, before, after);
}

PrStatus prRewriteNumbers(const char **text, const PrValue *before, const PrValue *after, PrArena *arena,
                          PrError *error) {
    Editor editor = {*text, arena, error};
    PR_TRY(rewrite(&editor, before, after));
    *text = editor.text;
    return PR_OK;
}
