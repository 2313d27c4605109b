/* The layout of YAML and JSON: where lines start and end, and what indents and commas an item needs. */
#include "comp/pr_splice.h"

#include <stdlib.h>
#include <string.h>

/* The bytes start..end of the text give way to the bytes from..to of the pieces. */
typedef struct PrSplice {
    size_t start, end, from, to, order;
} PrSplice;

static const char byte_order_mark[] = "\xef\xbb\xbf";

static size_t lineStart(const char *text, size_t at) {
    while (at > 0 && text[at - 1] != '\n' && text[at - 1] != '\r')
        at--;
    return at == 0 && strncmp(text, byte_order_mark, 3) == 0 ? 3 : at;
}

static int columnOf(const char *text, size_t at) {
    return (int)(at - lineStart(text, at));
}

static size_t skipSpaces(const char *text, size_t at) {
    return at + strspn(text + at, " \t");
}

static bool startsLine(const char *text, size_t at) {
    while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t'))
        at--;
    return at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r' || (at == 3 && lineStart(text, at) == 3);
}

/* Whether at most a comment follows on the line. */
static bool endsLine(const char *text, size_t at) {
    return strchr("#\r\n", text[skipSpaces(text, at)]);
}

/* The start of the line after a value that ends at `end`. A | or > text has taken its line break with it. */
static size_t nextLine(const char *text, size_t end) {
    if (text[end - 1] == '\n' || text[end - 1] == '\r')
        return end;
    end += strcspn(text + end, "\r\n");
    return end + (text[end] == '\r' && text[end + 1] == '\n' ? 2 : text[end] ? 1 : 0);
}

static size_t trimmedEnd(const char *text, const PrSyntax *syntax) {
    size_t end = syntax->end;
    while (end > syntax->content && strchr(" \t\r\n", text[end - 1]))
        end--;
    return end;
}

static bool isBlock(const PrSyntax *syntax) {
    return syntax->count && !syntax->flow;
}

/* New lines end as the line at `at` does. */
static void matchNewline(PrSplicer *splicer, size_t at) {
    const char *end = splicer->text + at + strcspn(splicer->text + at, "\r\n");
    splicer->spelling.newline = *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

/* Replaces start..end by what has been written to the stream since the last splice. */
static void splice(PrSplicer *splicer, size_t start, size_t end) {
    size_t count = splicer->splices.count, from = count ? splicer->splices.items[count - 1].to : 0;
    long to = ftell(splicer->spelling.out);
    splicer->failed |=
        to < 0 || !prArrayPush(&splicer->splices, (PrSplice){start, end, from, (size_t)to, count});
}

PrStatus prSplicerStart(PrSplicer *splicer, const char *text, const PrSyntax *root, PrError *error) {
    *splicer = (PrSplicer){text, {.newline = "\n", .step = 2}};
    splicer->spelling.json = root->flow && root->count && text[root->items[0]->start] == '"';
    for (size_t i = 0; i < root->count; i++) {
        const PrSyntax *outer = root->items[i], *inner = outer->count ? outer->items[0] : NULL;
        if (!inner || !startsLine(text, inner->start))
            continue;
        int step = columnOf(text, inner->start) - columnOf(text, outer->start);
        splicer->spelling.step = step > 0 ? step : splicer->spelling.step;
    }
    splicer->spelling.out = open_memstream(&splicer->pieces, &splicer->piece_bytes);
    return splicer->spelling.out ? PR_OK : prOutOfMemory(error);
}

/* At one position, what is added comes before what is replaced, and else in the order of the calls. */
static int byPosition(const void *first, const void *second) {
    const PrSplice *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

PrStatus prSplicerFinish(PrSplicer *splicer, char **result, PrError *error) {
    size_t size = strlen(splicer->text), done = 0;
    bool whole = fclose(splicer->spelling.out) == 0 && !splicer->failed;
    char *at = *result = whole ? malloc(size + splicer->piece_bytes + 1) : NULL;
    if (splicer->splices.count)
        qsort(splicer->splices.items, splicer->splices.count, sizeof(PrSplice), byPosition);
    for (size_t i = 0; at && i < splicer->splices.count; i++) {
        const PrSplice *next = &splicer->splices.items[i];
        if (next->start > done)
            at = mempcpy(at, splicer->text + done, next->start - done);
        at = mempcpy(at, splicer->pieces + next->from, next->to - next->from);
        done = PR_MAX(done, next->end);
    }
    if (at)
        memcpy(at, splicer->text + done, size - done + 1);
    free(splicer->pieces);
    free(splicer->splices.items);
    return *result ? PR_OK : prOutOfMemory(error);
}

/* Items on lines of their own, of a list or a map that has no brackets. */
static void spellLine(PrSplicer *splicer, const PrValue *item, bool lines, int indent, int depth) {
    fprintf(splicer->spelling.out, "%*s", indent, "");
    prSpellItem(&splicer->spelling, item, false, lines || prSpellWantsLines(item, depth), indent, depth);
    fputs(splicer->spelling.newline, splicer->spelling.out);
}

/* A text keeps its kind of quotes, and so does a number. */
static void spellLike(PrSplicer *splicer, const PrSyntax *old, const PrValue *value) {
    const char *typed = splicer->text + old->content;
    bool quoted = old->kind == PR_SYNTAX_SCALAR && old->end > old->content && strchr("\"'", *typed);
    if (quoted && value->kind == PR_VALUE_SCALAR && !value->null) {
        const char *digits = typed + 1 + (typed[1] == '-');
        bool was_number = prDecimalLength(digits) && digits[prDecimalLength(digits)] == *typed;
        quoted = was_number == (prValueNumber(value, &(double){0}, NULL) == PR_OK);
        bool simple = true;
        for (const char *c = value->text; *c; c++)
            simple &= *c >= ' ' && *c <= '~' && *c != '\'';
        if (quoted && *typed == '\'' && simple) {
            fprintf(splicer->spelling.out, "'%s'", value->text);
            return;
        }
        if (quoted) {
            prSpellQuoted(splicer->spelling.out, value->text);
            return;
        }
    }
    prSpellInline(&splicer->spelling, value);
}

void prSpliceValue(PrSplicer *splicer, const PrSyntax *parent, const PrSyntax *syntax, const PrValue *value,
                   int depth) {
    const char *text = splicer->text;
    bool below = !parent->flow && isBlock(syntax) && startsLine(text, syntax->content);
    bool lines = !parent->flow && syntax->key && !syntax->no_colon && value->count &&
                 (below || (!syntax->count && prSpellWantsLines(value, depth)));
    size_t end = trimmedEnd(text, syntax), next = nextLine(text, end);
    matchNewline(splicer, syntax->lead);
    if (syntax->tag) /* which may not suit the new value */
        splice(splicer, syntax->tag - (text[syntax->tag - 1] == ' '), syntax->tag_end);
    if (lines) {
        if (!below)
            splice(splicer, syntax->lead, end);
        int indent = columnOf(text, syntax->start) + splicer->spelling.step;
        for (size_t i = 0; i < value->count; i++)
            spellLine(splicer, &value->items[i], false, indent, depth + 1);
        splice(splicer, below ? lineStart(text, syntax->content) : next, next);
    } else if (below || syntax->content == syntax->end) {
        fputs(syntax->no_colon ? ": " : " ", splicer->spelling.out);
        prSpellInline(&splicer->spelling, value);
        splice(splicer, syntax->lead, syntax->lead);
        if (below)
            splice(splicer, lineStart(text, syntax->content), next);
    } else {
        spellLike(splicer, syntax, value);
        splice(splicer, syntax->content, end);
    }
}

void prSpliceKey(PrSplicer *splicer, const PrSyntax *entry, const char *key) {
    PrSpelling spelling = splicer->spelling;
    const char *text = splicer->text;
    spelling.json |= text[entry->start] == '"'; /* which alone may have no space after its colon */
    prSpellKey(&spelling, key);
    splice(splicer, text[entry->start] == '?' ? skipSpaces(text, entry->start + 1) : entry->start,
           entry->key_end);
}

static bool anyKept(const PrSplicedItems *items, size_t first, size_t end) {
    while (first < end && !items->kept[first])
        first++;
    return first < end;
}

/* The end of an item in brackets, with its comma if that is on the same line. */
static size_t endWithComma(const char *text, const PrSyntax *item) {
    return item->comma == skipSpaces(text, item->end) ? item->comma + 1 : item->end;
}

static bool hasOwnLines(const char *text, const PrSyntax *item) {
    size_t end = endWithComma(text, item);
    return startsLine(text, item->start) && endsLine(text, end) && item->comma < end;
}

/* Whether a new item is to have a line for each of its own, as its neighbour has. */
static bool takesLines(const PrSplicer *splicer, const PrSyntax *neighbour, const PrValue *item, int depth) {
    bool alike = neighbour->kind == PR_SYNTAX_MAP && item->kind == PR_VALUE_MAP && neighbour->count &&
                 (isBlock(neighbour) || startsLine(splicer->text, neighbour->items[0]->start));
    return alike || prSpellWantsLines(item, depth);
}

void prSpliceBefore(PrSplicer *splicer, const PrSplicedItems *items, size_t index,
                    const PrValue *const *added, size_t count) {
    const PrSyntax *item = items->syntax->items[index];
    bool flow = items->syntax->flow, own_line = !flow || hasOwnLines(splicer->text, item);
    int indent = own_line ? columnOf(splicer->text, item->start) : 1;
    matchNewline(splicer, item->start);
    for (size_t i = 0; i < count; i++) {
        bool lines = own_line && takesLines(splicer, item, added[i], items->depth);
        prSpellItem(&splicer->spelling, added[i], flow, lines, indent, items->depth);
        fprintf(splicer->spelling.out, "%s%s%*s", flow ? "," : "", own_line ? splicer->spelling.newline : "",
                indent, "");
    }
    splice(splicer, item->start, item->start);
}

static void spliceAfterInBrackets(PrSplicer *splicer, const PrSplicedItems *items, size_t index,
                                  const PrValue *const *added, size_t count) {
    const char *text = splicer->text;
    const PrSyntax *all = items->syntax, *item = all->items[index];
    FILE *out = splicer->spelling.out;
    bool ends_with_comma = anyKept(items, index + 1, all->count) || all->items[all->count - 1]->comma;
    if (!count || !hasOwnLines(text, item)) {
        for (size_t i = 0; i < count; i++) {
            fputs(", ", out);
            prSpellItem(&splicer->spelling, added[i], true, false, 0, items->depth);
        }
        if (count)
            splice(splicer, item->end, item->end);
        if (item->comma && !ends_with_comma)
            splice(splicer, item->comma,
                   endsLine(text, item->comma + 1) ? item->comma + 1 : skipSpaces(text, item->comma + 1));
        return;
    }
    if (!item->comma) {
        fputc(',', out);
        splice(splicer, item->end, item->end);
    }
    size_t line = lineStart(text, item->start), next = nextLine(text, item->end);
    int indent = (int)(item->start - line);
    matchNewline(splicer, item->end);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%.*s", indent, text + line);
        prSpellItem(&splicer->spelling, added[i], true, takesLines(splicer, item, added[i], items->depth),
                    indent, items->depth);
        fprintf(out, "%s%s", i + 1 < count || ends_with_comma ? "," : "", splicer->spelling.newline);
    }
    splice(splicer, next, next);
}

void prSpliceAfter(PrSplicer *splicer, const PrSplicedItems *items, size_t index, const PrValue *const *added,
                   size_t count) {
    const PrSyntax *item = items->syntax->items[index];
    if (items->syntax->flow) {
        spliceAfterInBrackets(splicer, items, index, added, count);
    } else if (count) {
        matchNewline(splicer, item->start);
        for (size_t i = 0; i < count; i++)
            spellLine(splicer, added[i], takesLines(splicer, item, added[i], items->depth),
                      columnOf(splicer->text, item->start), items->depth);
        size_t next = nextLine(splicer->text, item->end);
        splice(splicer, next, next);
    }
}

void prSpliceOut(PrSplicer *splicer, const PrSplicedItems *items, size_t index) {
    const char *text = splicer->text;
    const PrSyntax *all = items->syntax, *item = all->items[index];
    /* In "- at: 0", the first entry shares its line with a dash, so the first that is kept moves up to there.
     */
    if (!all->flow && !startsLine(text, all->items[0]->start) && !anyKept(items, 0, index)) {
        splice(splicer, item->start, all->items[index + 1]->start);
    } else if (!all->flow || hasOwnLines(text, item)) {
        splice(splicer, lineStart(text, item->start), nextLine(text, trimmedEnd(text, item)));
    } else {
        size_t end = endWithComma(text, item);
        splice(splicer, item->start, end > item->end && !endsLine(text, end) ? skipSpaces(text, end) : end);
        if (item->comma >= end)
            splice(splicer, item->comma, item->comma + 1);
    }
}
