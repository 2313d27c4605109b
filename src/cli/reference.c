/* The node reference as plain text and as Markdown. */
#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 100, KEY_COLUMN = 20, TYPE_LIMIT = 256, DEFAULT_LIMIT = 32 };

/* A port or a parameter, in words. */
typedef struct Row {
    const char *help;
    char key[CLI_PATH_SIZE];
    char value[1024], initial[256];
    bool common;
} Row;

#define addTo(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

size_t cliDefaultNumbers(const PrParamInfo *param, double *numbers, size_t capacity) {
    size_t count = 0;
    for (char *rest = (char *)param->initial; rest && *rest && count < capacity;)
        numbers[count++] = strtod(rest, &rest);
    return count;
}

static void describeValue(const PrParamInfo *param, const char *tick, Row *row) {
    static const char *const kinds[] = {
        [PR_PARAM_NUMBER] = "number",   [PR_PARAM_INTEGER] = "whole number",
        [PR_PARAM_PAIR] = "pair",       [PR_PARAM_COLOR] = "colour",
        [PR_PARAM_NUMBERS] = "numbers", [PR_PARAM_BOOL] = "true or false",
        [PR_PARAM_CHOICE] = "",         [PR_PARAM_TEXT] = "text",
        [PR_PARAM_PATH] = "path",       [PR_PARAM_TEXTS] = "texts",
        [PR_PARAM_MAP] = "map",         [PR_PARAM_RECORD] = "record",
        [PR_PARAM_RECORDS] = "records",
    };
    if (param->row)
        addTo(row->value, "rows of %zu ", param->row);
    else if (param->max_count)
        addTo(row->value, "%s%zu ", param->min_count == param->max_count ? "" : "up to ", param->max_count);
    addTo(row->value, "%s", kinds[param->type]);
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        addTo(row->value, "%s%s%s%s", i ? ", " : "", tick, param->choices[i], tick);
    if (isfinite(param->min) && isfinite(param->max))
        addTo(row->value, ", %.10g to %.10g", param->min, param->max);
    else if (isfinite(param->min))
        addTo(row->value, ", at least %.10g", param->min);
    else if (isfinite(param->max))
        addTo(row->value, ", at most %.10g", param->max);
}

static void describeDefault(const PrParamInfo *param, const char *tick, Row *row) {
    double numbers[DEFAULT_LIMIT];
    size_t count = param->type <= PR_PARAM_NUMBERS ? cliDefaultNumbers(param, numbers, DEFAULT_LIMIT) : 0;
    if (param->required)
        addTo(row->initial, "required");
    else if (count <= 1 && param->initial && *param->initial)
        addTo(row->initial, "%s%s%s", tick, param->initial, tick);
    for (size_t i = 0; count > 1 && i < count; i++)
        addTo(row->initial, "%s%s%.10g%s%s", i ? "" : tick, i ? ", " : "[", numbers[i],
              i + 1 < count ? "" : "]", i + 1 < count ? "" : tick);
}

static bool isPort(PrNodeType type, const char *name) {
    PrPortInfo port;
    for (size_t i = 0; prNodeTypePortInfo(type, i, &port); i++)
        if (strcmp(port.name, name) == 0)
            return true;
    return false;
}

/* Counts `*index` down through a parameter and then its fields, and fills in the row at which it reaches 0.
 * The key of a field is its path, with 0 for any item of a list: "stops.0.at". `outer` is its record's path.
 */
static bool findParamRow(PrNodeType type, const char *outer, const PrParamInfo *param, size_t *index,
                         const char *tick, Row *row) {
    if ((*index)-- == 0) {
        *row = (Row){param->help, .common = param->common};
        addTo(row->key, "%s%s%s", outer, *outer ? "." : "", param->name);
        describeValue(param, tick, row);
        describeDefault(param, tick, row);
        return true;
    }
    char path[CLI_PATH_SIZE] = "";
    addTo(path, "%s%s%s%s", outer, *outer ? "." : "", param->name,
          param->type == PR_PARAM_RECORDS ? ".0" : "");
    PrParamInfo field;
    for (size_t i = 0; prNodeTypeFieldInfo(type, path, i, &field); i++)
        if (findParamRow(type, path, &field, index, tick, row))
            return true;
    return false;
}

/* Walks the ports, then the parameters. `tick` goes around what is typed as it stands. */
static bool findRow(PrNodeType type, size_t index, const char *tick, Row *row) {
    static const char *const kinds[] = {
        [PR_PORT_ONE] = "node", [PR_PORT_LIST] = "list of nodes", [PR_PORT_MAP] = "map of nodes"};
    PrPortInfo port;
    for (size_t i = 0; prNodeTypePortInfo(type, i, &port); i++) {
        if (index-- > 0)
            continue;
        *row = (Row){port.help, .common = port.common};
        addTo(row->key, "%s", port.name);
        addTo(row->value, "%s", kinds[port.kind]);
        addTo(row->initial, "%s", port.required ? "required" : "");
        return true;
    }
    PrParamInfo param;
    for (size_t i = 0; prNodeTypeParamInfo(type, i, &param); i++)
        if (!isPort(type, param.name) && findParamRow(type, "", &param, &index, tick, row))
            return true;
    return false;
}

typedef struct Listed {
    PrNodeType type;
    PrNodeTypeInfo info;
    size_t group_rank;
} Listed;

static int byGroupAndName(const void *a, const void *b) {
    const Listed *first = a, *second = b;
    if (first->group_rank != second->group_rank)
        return first->group_rank < second->group_rank ? -1 : 1;
    return strcmp(first->info.name, second->info.name);
}

/* Groups come in the order of their first types. */
static size_t listTypes(Listed types[TYPE_LIMIT]) {
    size_t count = 0;
    for (PrNodeTypeInfo info; count < TYPE_LIMIT && prNodeTypeInfo((PrNodeType)count, &info); count++) {
        types[count] = (Listed){(PrNodeType)count, info};
        while (strcmp(types[types[count].group_rank].info.group, info.group) != 0)
            types[count].group_rank++;
    }
    qsort(types, count, sizeof *types, byGroupAndName);
    return count;
}

static bool startsGroup(const Listed *types, size_t index) {
    return index == 0 || types[index].group_rank != types[index - 1].group_rank;
}

/* Goes on from `indent`, where the cursor is, and breaks lines between words. */
static void printWrapped(const char *text, int indent) {
    for (int column = indent; *text;) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text && *text++ == '\n')
            column = printf("\n%*s", indent, "") - 1;
    }
    putchar('\n');
}

void cliPrintNodeList(void) {
    Listed types[TYPE_LIMIT];
    for (size_t i = 0, count = listTypes(types); i < count; i++) {
        if (startsGroup(types, i))
            printf("%s%s\n", i ? "\n" : "", types[i].info.group);
        printWrapped(types[i].info.help, printf("  %-*s ", KEY_COLUMN - 3, types[i].info.name));
    }
    printf("\n`prism nodes TYPE` describes one.\n");
}

void cliPrintNodeText(PrNodeType type) {
    PrNodeTypeInfo info;
    prNodeTypeInfo(type, &info);
    printf("%s: %s\n\n", info.name, info.help);
    Row row;
    for (size_t i = 0; findRow(type, i, "", &row); i++) {
        if (row.initial[0])
            addTo(row.value, " (%s%s)", strcmp(row.initial, "required") == 0 ? "" : "default ", row.initial);
        printWrapped(row.value, printf("  %-*s ", KEY_COLUMN - 3, row.key));
        printWrapped(row.help, printf("%*s", KEY_COLUMN, ""));
    }
    if (info.notes) {
        putchar('\n');
        printWrapped(info.notes, 0);
    }
}

static const char table_head[] = "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";

static void printTableRow(const Row *row) {
    printf("| `%s` | %s | %s | ", row->key, row->value, row->initial);
    for (const char *c = row->help; *c; c++)
        printf("%s%c", *c == '|' ? "\\" : "", *c);
    printf(" |\n");
}

void cliPrintNodeMarkdown(PrNodeType type) {
    PrNodeTypeInfo info;
    prNodeTypeInfo(type, &info);
    printf("### %s\n\n%s\n\n", info.name, info.help);
    char common[1024] = "";
    Row row;
    size_t own = 0;
    for (size_t i = 0; findRow(type, i, "`", &row); i++) {
        if (row.common) {
            addTo(common, "%s`%s`", common[0] ? ", " : "", row.key);
            continue;
        }
        printf("%s", own++ ? "" : table_head);
        printTableRow(&row);
    }
    printf("%s[Common keys](#common-keys): %s.\n", own ? "\n" : "", common);
    if (info.notes)
        printf("\n%s\n", info.notes);
}

static size_t countCommon(PrNodeType type) {
    size_t count = 0;
    Row row;
    for (size_t i = 0; findRow(type, i, "", &row); i++)
        count += row.common;
    return count;
}

static void printCommonKeys(size_t type_count) {
    PrNodeType fullest = 0;
    for (size_t i = 0; i < type_count; i++)
        if (countCommon((PrNodeType)i) > countCommon(fullest))
            fullest = (PrNodeType)i;
    printf("\n## Common keys\n\nEach node lists those that it takes. With a mask or a mix, the picture is "
           "lerp(input, result, mix * mask).\n\n%s",
           table_head);
    Row row;
    for (size_t i = 0; findRow(fullest, i, "`", &row); i++)
        if (row.common)
            printTableRow(&row);
}

void cliPrintReferenceMarkdown(void) {
    printf("# Nodes\n\n<!-- Made from the nodes' parameter tables by `ninja -C build docs`. -->\n\n"
           "A pair is `[x, y]`, or one number for both. A colour is one number for R, G and B, three, or "
           "four with "
           "alpha.\nA record is a map of the fields that are listed after it.\nAny number can take keys or "
           "an expression: see [Comp files](comp-files.md).\n\n"
           "| Group | Nodes |\n|---|---|");
    Listed types[TYPE_LIMIT];
    size_t count = listTypes(types);
    for (size_t i = 0; i < count; i++) {
        if (startsGroup(types, i))
            printf("%s\n| %s |", i ? " |" : "", types[i].info.group);
        printf("%s [%s](#%s)", startsGroup(types, i) ? "" : ",", types[i].info.name, types[i].info.name);
    }
    printf(" |\n");
    printCommonKeys(count);
    for (size_t i = 0; i < count; i++) {
        if (startsGroup(types, i))
            printf("\n## %s\n", types[i].info.group);
        putchar('\n');
        cliPrintNodeMarkdown(types[i].type);
    }
}
