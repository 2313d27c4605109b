/* Parses .cube files: keywords and rows of three numbers, one to a line. */
#include "color/pr_cube.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/pr_error.h"
#include "base/pr_util.h"

#define BLANKS " \t"
#define LINE_ENDS "#\r\n"

typedef enum Keyword {
    SIZE_1D,
    SIZE_3D,
    RANGE_1D,
    RANGE_3D,
    DOMAIN_MIN,
    DOMAIN_MAX,
    VIDEO_IN,
    VIDEO_OUT,
    KEYWORDS
} Keyword;

static const struct {
    const char *name;
    size_t numbers;
} keywords[KEYWORDS] = {
    {"LUT_1D_SIZE", 1}, {"LUT_3D_SIZE", 1}, {"LUT_1D_INPUT_RANGE", 2}, {"LUT_3D_INPUT_RANGE", 2},
    {"DOMAIN_MIN", 3},  {"DOMAIN_MAX", 3},  {"LUT_IN_VIDEO_RANGE", 0}, {"LUT_OUT_VIDEO_RANGE", 0},
};

typedef struct Parser {
    locale_t locale; /* "C", whatever the application's is */
    bool given[KEYWORDS];
    float settings[KEYWORDS][3];
    PR_ARRAY(float) values;
} Parser;

static bool endsLine(char c) {
    return strchr(LINE_ENDS, c) != NULL; /* finds the 0, too */
}

enum { LONGEST_SHOWN = 40 }; /* bytes */

/* How much of a word to show in a message: whole UTF-8 characters only. */
static int shown(const char *word) {
    size_t length = PR_MIN(strcspn(word, BLANKS LINE_ENDS), LONGEST_SHOWN);
    while (length > 0 && prUtf8Continues(word[length]))
        length--;
    return (int)length;
}

/* The rest of a line, which must be `wanted` numbers. */
static PrStatus parseNumbers(const Parser *parser, const char *at, size_t wanted, float *numbers,
                             PrError *error) {
    size_t found = 0;
    for (at += strspn(at, BLANKS); !endsLine(*at); at += strspn(at, BLANKS), found++) {
        size_t length = strcspn(at, BLANKS LINE_ENDS);
        char *end = NULL;
        float number = strspn(at, "0123456789+-.eE") == length ? strtof_l(at, &end, parser->locale) : NAN;
        if (end != at + length || !isfinite(number))
            return prFail(error, PR_ERROR_BAD_FILE, "'%.*s' is not a finite number%s", shown(at), at,
                          memchr(at, ',', length) ? "; use a decimal point, and spaces between numbers" : "");
        if (found < wanted)
            numbers[found] = number;
        at = end;
    }
    if (found != wanted)
        return prFail(error, PR_ERROR_BAD_FILE, "expected %zu number%s, found %zu", wanted,
                      wanted == 1 ? "" : "s", found);
    return PR_OK;
}

static PrStatus parseKeyword(Parser *parser, Keyword keyword, const char *rest, PrError *error) {
    const char *name = keywords[keyword].name;
    if (parser->given[keyword])
        return prFail(error, PR_ERROR_BAD_FILE, "%s is given twice", name);
    parser->given[keyword] = true;
    PR_TRY(parseNumbers(parser, rest, keywords[keyword].numbers, parser->settings[keyword], error));
    if (keyword != SIZE_1D && keyword != SIZE_3D)
        return PR_OK;

    float size = parser->settings[keyword][0];
    int limit = keyword == SIZE_1D ? PR_CUBE_1D_LIMIT : PR_CUBE_3D_LIMIT;
    if (size > (float)limit)
        return prFail(error, PR_ERROR_LIMIT, "%s is %.9g, and the limit is %d", name, size, limit);
    if (size < 2 || size != floorf(size))
        return prFail(error, PR_ERROR_BAD_FILE, "%s must be a whole number of at least 2", name);
    return PR_OK;
}

static size_t rowsOf(const Parser *parser, int table) {
    size_t size = (size_t)parser->settings[SIZE_1D + table][0];
    return table == PR_CUBE_1D ? size : size * size * size;
}

static size_t rowsDeclared(const Parser *parser) {
    return rowsOf(parser, PR_CUBE_1D) + rowsOf(parser, PR_CUBE_3D);
}

static PrStatus parseRow(Parser *parser, const char *at, PrError *error) {
    if (rowsDeclared(parser) == 0)
        return prFail(error, PR_ERROR_BAD_FILE, "a row comes before LUT_1D_SIZE or LUT_3D_SIZE");
    if (parser->values.count / 3 == rowsDeclared(parser))
        return prFail(error, PR_ERROR_BAD_FILE, "more than the %zu rows declared", rowsDeclared(parser));
    if (!prArrayReserve(&parser->values, parser->values.count + 3))
        return prOutOfMemory(error);
    PR_TRY(parseNumbers(parser, at, 3, parser->values.items + parser->values.count, error));
    parser->values.count += 3;
    return PR_OK;
}

static bool isWord(const char *at, size_t length, const char *word) {
    return strlen(word) == length && strncasecmp(at, word, length) == 0;
}

static PrStatus parseLine(Parser *parser, const char *at, PrError *error) {
    at += strspn(at, BLANKS);
    if (endsLine(*at))
        return PR_OK;
    if (strchr("0123456789+-.", *at))
        return parseRow(parser, at, error);
    size_t length = strcspn(at, "\"" BLANKS LINE_ENDS);
    if (isWord(at, length, "TITLE"))
        return PR_OK;
    for (Keyword keyword = 0; keyword < KEYWORDS; keyword++)
        if (isWord(at, length, keywords[keyword].name))
            return parseKeyword(parser, keyword, at + length, error);
    return prFail(error, PR_ERROR_BAD_FILE, "'%.*s' is not a number or a supported keyword", shown(at), at);
}

static PrStatus parseLines(Parser *parser, const char *at, PrError *error) {
    for (size_t line = 1; *at; line++) {
        PrStatus status = parseLine(parser, at, error);
        if (status != PR_OK) {
            prErrorPrefix(error, "line %zu", line);
            return status;
        }
        at += strcspn(at, "\r\n");
        at += *at == '\r';
        at += *at == '\n';
    }
    if (rowsDeclared(parser) == 0)
        return prFail(error, PR_ERROR_BAD_FILE, "no LUT_1D_SIZE or LUT_3D_SIZE");
    if (parser->values.count / 3 != rowsDeclared(parser))
        return prFail(error, PR_ERROR_BAD_FILE, "cut short: %zu of %zu rows", parser->values.count / 3,
                      rowsDeclared(parser));
    return PR_OK;
}

/* DOMAIN_MIN and DOMAIN_MAX describe the file's input, and so belong to its first table. */
static PrStatus describeTable(const Parser *parser, int index, PrCubeTable *table, PrError *error) {
    size_t skipped = index == PR_CUBE_3D ? rowsOf(parser, PR_CUBE_1D) : 0;
    *table = (PrCubeTable){.size = (uint32_t)parser->settings[SIZE_1D + index][0],
                           .values = parser->values.items + 3 * skipped,
                           .count = 3 * rowsOf(parser, index)};
    if (table->size == 0)
        return PR_OK;
    const char *range_name = keywords[RANGE_1D + index].name;
    const float *range = parser->settings[RANGE_1D + index];
    bool domain = skipped == 0 && (parser->given[DOMAIN_MIN] || parser->given[DOMAIN_MAX]);
    for (int c = 0; c < 3; c++) {
        table->low[c] = domain ? parser->settings[DOMAIN_MIN][c] : range[0];
        table->high[c] = domain ? parser->settings[DOMAIN_MAX][c] : range[1];
        if (parser->given[RANGE_1D + index] && (table->low[c] != range[0] || table->high[c] != range[1]))
            return prFail(error, PR_ERROR_BAD_FILE, "%s disagrees with DOMAIN_MIN and DOMAIN_MAX",
                          range_name);
        float width = table->high[c] - table->low[c];
        if (width <= 0 || !isnormal((float)table->size / width))
            return prFail(error, PR_ERROR_BAD_FILE, "the inputs from %g to %g are not a usable range",
                          table->low[c], table->high[c]);
    }
    return PR_OK;
}

/* Video levels put black at code 64 of 1023, and white at 940. */
static float fromVideoLevels(float value) {
    return (float)((value * 1023.0 - 64) / (940 - 64));
}

/* Resolve marks a LUT that was made for video levels, on the way in or out. Pictures here are full range. */
static void adaptVideoRanges(Parser *parser, PrCube *cube) {
    PrCubeTable *first = &cube->tables[cube->tables[PR_CUBE_1D].size ? PR_CUBE_1D : PR_CUBE_3D];
    const PrCubeTable *last = &cube->tables[cube->tables[PR_CUBE_3D].size ? PR_CUBE_3D : PR_CUBE_1D];
    for (int c = 0; c < 3 && parser->given[VIDEO_IN]; c++) {
        first->low[c] = fromVideoLevels(first->low[c]);
        first->high[c] = fromVideoLevels(first->high[c]);
    }
    for (size_t i = parser->values.count - last->count; i < parser->values.count && parser->given[VIDEO_OUT];
         i++)
        parser->values.items[i] = PR_CLAMP(fromVideoLevels(parser->values.items[i]), -FLT_MAX, FLT_MAX);
}

PrStatus prCubeParse(const char *text, size_t size, PrCube *cube, PrError *error) {
    *cube = (PrCube){0};
    if (strlen(text) != size)
        return prFail(error, PR_ERROR_BAD_FILE, "not plain text; if it is UTF-16, save it as UTF-8");
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;

    Parser parser = {newlocale(LC_ALL_MASK, "C", NULL),
                     .settings = {[RANGE_1D] = {0, 1}, [RANGE_3D] = {0, 1}, [DOMAIN_MAX] = {1, 1, 1}}};
    if (!parser.locale)
        return prOutOfMemory(error);
    PrStatus status = parseLines(&parser, text, error);
    for (int i = PR_CUBE_1D; i <= PR_CUBE_3D && status == PR_OK; i++)
        status = describeTable(&parser, i, &cube->tables[i], error);
    if (status == PR_OK) {
        adaptVideoRanges(&parser, cube);
        cube->storage = parser.values.items;
    } else {
        free(parser.values.items);
    }
    freelocale(parser.locale);
    return status;
}
