/* Finds libyaml's marks in the text as it was saved, and explains the usual slips. */
#include "comp/pr_yaml_source.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_util.h"

enum { PAIR_LENGTH = 12, JOINED_LENGTH = 10 };

static bool startsWith(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The value of a \uXXXX escape, or 0. */
static unsigned escapeAt(const char *at) {
    char digits[5] = "";
    for (int i = 0; i < 4; i++) {
        if (!startsWith(at, "\\u") || !isxdigit((unsigned char)at[2 + i]))
            return 0;
        digits[i] = at[2 + i];
    }
    return (unsigned)strtoul(digits, NULL, 16);
}

/* UTF-16 spells a character from FIRST_PAIRED on as two surrogates, each of which carries ten bits. */
enum { HIGH_SURROGATES = 0xd800, LOW_SURROGATES = 0xdc00, SURROGATE_COUNT = 1 << 10, FIRST_PAIRED = 0x10000 };

/* The character that a surrogate pair stands for, or 0. */
static unsigned pairAt(const char *at) {
    unsigned high = *at == '\\' ? escapeAt(at) - HIGH_SURROGATES : SURROGATE_COUNT;
    unsigned low = high < SURROGATE_COUNT ? escapeAt(at + PAIR_LENGTH / 2) - LOW_SURROGATES : SURROGATE_COUNT;
    return low < SURROGATE_COUNT ? FIRST_PAIRED + high * SURROGATE_COUNT + low : 0;
}

char *prYamlJoinSurrogates(const PrYamlSource *source, size_t *size) {
    char *copy = malloc(source->size + 1);
    *size = 0;
    for (size_t i = 0; copy && i < source->size;) {
        unsigned character = pairAt(source->text + i);
        if (character)
            snprintf(copy + *size, JOINED_LENGTH + 1, "\\U%08X", character);
        else
            copy[*size] = source->text[i];
        *size += character ? JOINED_LENGTH : 1;
        i += character ? PAIR_LENGTH : 1;
    }
    return copy;
}

static bool isUtf16(const PrYamlSource *source) {
    return startsWith(source->text, "\xff\xfe") || startsWith(source->text, "\xfe\xff");
}

/* The length of the line break at `at`, or 0. YAML 1.1 has three beyond ASCII. */
static size_t breakAt(const char *at) {
    static const char *const breaks[] = {"\r\n",         "\n",           "\r", "\xc2\x85",
                                         "\xe2\x80\xa8", "\xe2\x80\xa9", NULL};
    for (const char *const *each = breaks; *each && !(*at >= ' ' && *at <= '~'); each++)
        if (startsWith(at, *each))
            return strlen(*each);
    return 0;
}

static void advance(PrYamlSource *source) {
    const char *at = source->text + source->offset;
    size_t length = breakAt(at);
    if (length) {
        source->line++;
        source->column = 0;
    } else if (pairAt(at)) {
        length = PAIR_LENGTH;
        source->column += JOINED_LENGTH;
    } else {
        for (length = 1; prUtf8Continues(at[length]);)
            length++;
        source->column++;
    }
    source->offset += length;
}

uint32_t prYamlOffset(PrYamlSource *source, yaml_mark_t mark) {
    if (isUtf16(source))
        return 0;
    if (source->offset == 0 && startsWith(source->text, "\xef\xbb\xbf"))
        source->offset = 3;
    while (source->offset < source->size &&
           (source->line < mark.line || (source->line == mark.line && source->column < mark.column)))
        advance(source);
    return (uint32_t)source->offset;
}

PrStatus prYamlCheckComment(const PrYamlSource *source, const PrValue *scalar, PrError *error) {
    const char *hash = source->text + scalar->place.end;
    hash += strspn(hash, " \t");
    if (*hash != '#')
        return PR_OK;
    const char *after = hash + strspn(hash, "#");
    bool pattern = *after && strchr("._", *after) && isalnum((unsigned char)after[1]);
    bool whole_value = !*scalar->text && isgraph((unsigned char)*after);
    bool numbering = isdigit((unsigned char)*after) && prValueNumber(scalar, &(double){0}, NULL) != PR_OK;
    if (scalar->place.file && !pattern && !whole_value && !numbering)
        return PR_OK;
    int shown = (int)strcspn(hash, " \t\r\n");
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                  "'%.*s' would be dropped as a comment; if it is part of the value, quote it",
                  shown < 40 ? shown : 40, hash);
}

static const char *lineAt(const PrYamlSource *source, size_t line) {
    PrYamlSource cursor = {source->text, source->size};
    return source->text + prYamlOffset(&cursor, (yaml_mark_t){.line = line});
}

const char *prYamlPasted(const char *line) {
    for (const char *at = line; *at && !breakAt(at); at++) {
        if (startsWith(at, "\xc2\xa0"))
            return "there is a no-break space where YAML needs a plain one";
        if (startsWith(at, "//") && (at == line || isblank((unsigned char)at[-1])))
            return "a comment starts with #, not with //";
    }
    return startsWith(line, "```") ? "take out the ``` lines, which are Markdown" : NULL;
}

enum { PASTED_LINES = 3 };

/* YAML reads pasted matter as the start of a text, and may fail only a line or two later. So the lines just
 * before the failure are searched too. */
static const char *findPasted(const PrYamlSource *source, yaml_mark_t *mark) {
    for (size_t back = 0; back < PASTED_LINES && back <= mark->line; back++) {
        const char *advice = prYamlPasted(lineAt(source, mark->line - back));
        if (advice) {
            mark->line -= back;
            return advice;
        }
    }
    return NULL;
}

/* Advice on what, outside quotes, breaks the line of `mark`; NULL if nothing stands out. */
static const char *adviceFor(const PrYamlSource *source, yaml_mark_t mark, bool in_brackets) {
    const char *line = lineAt(source, mark.line);
    if (line[strspn(line, " ")] == '\t' && !in_brackets)
        return "indent with spaces, not tabs";
    char quote = 0;
    for (const char *at = line; *at && !breakAt(at); at++) {
        bool starts_value = at == line || strchr(" \t[{,", at[-1]);
        if (quote && *at == quote)
            quote = 0;
        else if (quote)
            continue;
        else if (starts_value && (*at == '"' || *at == '\''))
            quote = *at;
        else if (startsWith(at, "${"))
            return "where a value has ${...}, quote it";
        else if (starts_value && *at == '#')
            return in_brackets && strpbrk(at, "]}\n") && *strpbrk(at, "]}\n") != '\n'
                       ? "a # starts a comment, so where a value has one, quote it"
                       : NULL;
        else if (starts_value && (*at == '@' || *at == '%'))
            return "where a value starts with @ or %, quote it";
    }
    return NULL;
}

static PrStatus explainEncoding(const PrYamlSource *source, const yaml_parser_t *parser, int *line,
                                PrError *error) {
    *line = 1;
    for (size_t i = 0; i < parser->problem_offset && i < source->size; i++)
        *line += source->text[i] == '\n';
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%s; a comp is YAML or JSON text, saved as UTF-8",
                  parser->problem);
}

PrStatus prYamlExplain(const PrYamlSource *source, const yaml_parser_t *parser, int *line, PrError *error) {
    if (parser->error == YAML_MEMORY_ERROR)
        return prOutOfMemory(error);
    if (parser->error == YAML_READER_ERROR)
        return explainEncoding(source, parser, line, error);

    const char *context = parser->context ? parser->context : "";
    bool in_brackets = strstr(context, "flow");
    yaml_mark_t mark = parser->problem_mark;
    const char *advice = adviceFor(source, mark, in_brackets);
    /* A bracket or a quote that is never closed shows only further down, but is mended where it opens. */
    const char *earlier = in_brackets ? adviceFor(source, parser->context_mark, true) : NULL;
    if (earlier || (!advice && (strstr(context, "quoted") || strstr(context, "simple key")))) {
        advice = earlier;
        mark = parser->context_mark;
    }
    if (!advice && strstr(parser->problem, "escape"))
        advice = "between double quotes a \\ is written \\\\";
    if (!advice && (strstr(context, "alias") || strstr(context, "anchor") || strstr(context, "tag")))
        advice = "where a value starts with *, & or !, quote it";
    if (!advice)
        advice = findPasted(source, &mark);
    if (!advice && strstr(parser->problem, "mapping values"))
        advice = "check the indentation or, where a value has ': ', quote it";
    *line = (int)mark.line + 1;

    char opened[64] = "";
    if (in_brackets && !advice && parser->context_mark.line != mark.line)
        snprintf(opened, sizeof opened, " for the bracket on line %zu", parser->context_mark.line + 1);
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "not valid YAML: %s%s%s%s", parser->problem, opened,
                  advice ? "; " : "", advice ? advice : "");
}
