/* Spells values as a person would type them. libyaml's emitter cannot start in the middle of a file. */
#include "comp/pr_spell.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "comp/pr_yaml.h"

enum { LINE_WIDTH = 110, KEY_LIMIT = 255 };

/* The character at `at` if YAML takes it only as an escape, with its `length` in bytes; else 0. */
static unsigned needsEscape(const unsigned char *at, size_t *length) {
    *length = at[0] < 0x80 ? 1 : at[0] == 0xc2 ? 2 : 3;
    if (at[0] < ' ' || at[0] == 0x7f)
        return at[0];
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
        return at[1];
    if ((at[0] & 0xf0) != 0xe0 || (at[1] & 0xc0) != 0x80 || (at[2] & 0xc0) != 0x80)
        return 0;
    unsigned character = (at[0] & 0xfU) << 12 | (at[1] & 0x3fU) << 6 | (at[2] & 0x3fU);
    return character == 0x2028 || character == 0x2029 || character == 0xfeff || character >= 0xfffe
               ? character
               : 0;
}

void prSpellQuoted(FILE *out, const char *text) {
    fputc('"', out);
    for (size_t length; *text; text += length) {
        unsigned escaped = needsEscape((const unsigned char *)text, &length);
        if (escaped == '\n' || escaped == '\t') {
            fputs(escaped == '\n' ? "\\n" : "\\t", out);
        } else if (escaped) {
            fprintf(out, "\\u%04x", escaped);
        } else {
            fprintf(out, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
            length = 1;
        }
    }
    fputc('"', out);
}

/* JSON has no +1, 01, .5 or 5. */
static bool isJsonLiteral(const char *text) {
    const char *digits = text + (*text == '-'), *point = strchr(digits, '.');
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return true;
    return isdigit((unsigned char)*digits) && !digits[prDecimalLength(digits)] &&
           !(*digits == '0' && isdigit((unsigned char)digits[1])) &&
           (!point || isdigit((unsigned char)point[1]));
}

static bool isPlain(const char *text) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-";
    return text[strspn(text, "-.")] && !text[strspn(text, safe)] && strncmp(text, "//", 2) != 0 &&
           strcasecmp(text, "null") != 0;
}

void prSpellKey(const PrSpelling *spelling, const char *key) {
    if (!spelling->json && isPlain(key))
        fputs(key, spelling->out);
    else
        prSpellQuoted(spelling->out, key);
}

void prSpellInline(const PrSpelling *spelling, const PrValue *value) {
    FILE *out = spelling->out;
    if (value->kind == PR_VALUE_SCALAR) {
        if (value->null)
            fputs("null", out);
        else if (spelling->json || spelling->quotes ? isJsonLiteral(value->text) : isPlain(value->text))
            fputs(value->text, out);
        else
            prSpellQuoted(out, value->text);
        return;
    }
    bool map = value->kind == PR_VALUE_MAP;
    fputc(map ? '{' : '[', out);
    for (size_t i = 0; i < value->count; i++) {
        fputs(i ? ", " : "", out);
        prSpellItem(spelling, &value->items[i], true, false, 0, 0);
    }
    fputc(map ? '}' : ']', out);
}

/* About as many characters as it takes on one line. It stops counting past a line's width. */
static size_t widthOf(const PrValue *value) {
    size_t width = (value->key ? strlen(value->key) + 2 : 0) + (value->text ? strlen(value->text) : 0);
    for (size_t i = 0; i < value->count && width <= LINE_WIDTH; i++)
        width += widthOf(&value->items[i]) + 2;
    return width;
}

bool prSpellWantsLines(const PrValue *value, int depth) {
    bool nested = false;
    for (size_t i = 0; i < value->count; i++)
        nested |= value->items[i].kind != PR_VALUE_SCALAR;
    bool map = value->kind == PR_VALUE_MAP;
    bool listing = depth <= 1 || (depth == 2 && value->key && strcmp(value->key, "nodes") == 0);
    return value->count && (map || nested) && ((map && nested && listing) || widthOf(value) > LINE_WIDTH);
}

static void spellLines(const PrSpelling *spelling, const PrValue *value, bool flow, int indent, int depth) {
    for (size_t i = 0; i < value->count; i++) {
        const PrValue *item = &value->items[i];
        if (i)
            fprintf(spelling->out, "%s%s%*s", flow ? "," : "", spelling->newline, indent, "");
        prSpellItem(spelling, item, flow, prSpellWantsLines(item, depth + 1), indent, depth + 1);
    }
}

void prSpellItem(const PrSpelling *spelling, const PrValue *item, bool flow, bool lines, int indent,
                 int depth) {
    FILE *out = spelling->out;
    lines = lines && item->count;
    if (item->key)
        prSpellKey(spelling, item->key);
    fputs(item->key ? (lines && !flow ? ":" : ": ") : flow ? "" : "- ", out);
    if (!lines) {
        prSpellInline(spelling, item);
    } else if (!flow && !item->key) {
        spellLines(spelling, item, false, indent + 2, depth);
    } else {
        bool map = item->kind == PR_VALUE_MAP;
        fprintf(out, "%s%s%*s", !flow ? "" : map ? "{" : "[", spelling->newline, indent + spelling->step, "");
        spellLines(spelling, item, flow, indent + spelling->step, depth);
        if (flow)
            fprintf(out, "%s%*s%c", spelling->newline, indent, "", map ? '}' : ']');
    }
}

PrStatus prSpellComp(const PrValue *root, bool json, PrArena *arena, const char **text, PrError *error) {
    char *made = NULL;
    size_t size;
    const PrSpelling spelling = {open_memstream(&made, &size), json, .newline = "\n", .step = 2};
    if (!spelling.out)
        return prOutOfMemory(error);
    if (json)
        prSpellItem(&spelling, root, true, true, 0, 0);
    else
        spellLines(&spelling, root, false, 0, 0);
    fputc('\n', spelling.out);
    *text = fclose(spelling.out) == 0 ? prArenaText(arena, made) : NULL;
    free(made);
    return *text ? PR_OK : prOutOfMemory(error);
}

PrStatus prSpellCheckText(const char *text, PrError *error) {
    char *quoted = NULL;
    size_t size;
    FILE *out = open_memstream(&quoted, &size);
    if (!out)
        return prOutOfMemory(error);
    prSpellQuoted(out, text);
    PrValueStore store = {0};
    PrStatus status = fclose(out) == 0 ? prYamlParse(NULL, quoted, size, &store, &(PrValue){0}, error)
                                       : prOutOfMemory(error);
    prArenaDestroy(&store.arena);
    free(quoted);
    return status;
}

PrStatus prSpellCheckKey(const char *key, PrError *error) {
    if (!*key || strlen(key) > KEY_LIMIT || strcmp(key, "<<") == 0)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a name has 1 to %d bytes, and is not <<",
                      KEY_LIMIT);
    return prSpellCheckText(key, error);
}
