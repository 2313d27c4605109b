/* Reads a shot list, which is CSV or JSON, into rows of cells for a comp. */
#include "comp/pr_rows.h"

#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "base/pr_suggest.h"
#include "comp/pr_csv.h"

#define refuse(error, ...) prFail(error, PR_ERROR_INVALID_DESCRIPTION, __VA_ARGS__)

static PrStatus blame(const PrRows *rows, int line, PrStatus status, PrError *error) {
    if (status != PR_OK && line)
        prErrorPrefix(error, "%s:%d", rows->path, line);
    return status;
}

static PrStatus refuseColumn(const PrRows *rows, const char *typed, PrError *error) {
    PrNameList names = {.suggestion.typed = typed};
    for (size_t i = 0; rows->variables && i < rows->variables->count; i++)
        prNameListAdd(&names, rows->variables->items[i].key);
    prNameListAdd(&names, "frames");
    if (names.suggestion.hint[0])
        return refuse(error, "the comp has no variable for the column '%.80s'%s", typed,
                      names.suggestion.hint);
    return refuse(
        error,
        "the comp has no variable for the column '%.80s'; the first row names the columns, which are "
        "among %s; one that starts with x- is ignored",
        typed, names.text);
}

/* Gives the comp's own spelling of a column's name, or NULL for a column that is ignored. */
static PrStatus findColumn(const PrRows *rows, const char *typed, const char **name, PrError *error) {
    size_t length = strlen(typed += strspn(typed, " \t\n"));
    while (length && strchr(" \t\n", typed[length - 1]))
        length--;
    if (!(typed = prArenaPrint(&rows->store->arena, "%.*s", (int)length, typed)))
        return prOutOfMemory(error);
    size_t alike = 0; /* variables that differ from it only in letter case */
    *name = NULL;
    for (size_t i = 0; rows->variables && i < rows->variables->count; i++) {
        const char *variable = rows->variables->items[i].key;
        if (strcasecmp(variable, typed) != 0)
            continue;
        *name = variable;
        if (strcmp(variable, typed) == 0)
            return PR_OK;
        alike++;
    }
    if (!alike && strcasecmp(typed, "frames") == 0)
        *name = "frames";
    bool known = *name ? alike <= 1 : strncasecmp(typed, "x-", 2) == 0;
    return known ? PR_OK : refuseColumn(rows, typed, error);
}

/* Adds a cell to a row. A header is a row too, whose cells have no text. */
static PrStatus addCell(PrRows *rows, PrValue *row, const char *name, const char *text, PrError *error) {
    for (size_t i = 0; i < row->count; i++)
        if (strcmp(row->items[i].key, name) == 0)
            return refuse(error, "the column '%.80s' is there twice", name);
    PR_TRY(prValueStoreCharge(rows->store, sizeof *row, error));
    if (!prArenaGrow(&rows->store->arena, &row->items, row->count))
        return prOutOfMemory(error);
    row->items[row->count++] = (PrValue){.key = name, .text = text, .place = row->place};
    return PR_OK;
}

static PrRow rowAt(const PrRows *rows, int line) {
    return (PrRow){{PR_VALUE_MAP, .place = {rows->path, line}}};
}

/* A row with no cell is no shot. */
static PrStatus addRow(PrRows *rows, const PrRow *row, PrError *error) {
    if (!row->cells.count)
        return row->fault ? refuse(error, "%s", row->fault) : PR_OK;
    if (rows->list.count == PR_ROW_LIMIT)
        return prFail(error, PR_ERROR_LIMIT, "the list has more shots than the limit of %d", PR_ROW_LIMIT);
    return prArrayPush(&rows->list, *row) ? PR_OK : prOutOfMemory(error);
}

/* ---- CSV ---- */

typedef struct Header {
    const char **names; /* as findColumn gives them, and "" for a column that has none */
    size_t count;
} Header;

static PrStatus readHeader(PrRows *rows, PrCsv *csv, Header *header, PrError *error) {
    PR_TRY(prCsvNext(csv, error));
    header->count = csv->cells.count;
    if (!(header->names = prArenaNew(&rows->store->arena, const char *, header->count + 1)))
        return prOutOfMemory(error);
    PrValue seen = {0};
    for (size_t i = 0; i < header->count; i++) {
        const char **name = &header->names[i];
        if (*(*name = csv->cells.items[i]))
            PR_TRY(findColumn(rows, *name, name, error));
        if (*name && **name)
            PR_TRY(addCell(rows, &seen, *name, NULL, error));
    }
    return PR_OK;
}

static PrStatus addCsvRow(PrRows *rows, const PrCsv *csv, const Header *header, PrError *error) {
    PrRow row = rowAt(rows, csv->row_line);
    for (size_t i = 0; i < csv->cells.count; i++) {
        const char *name = i < header->count ? header->names[i] : "", *text = csv->cells.items[i];
        if (!name || !*text)
            continue;
        if (*name)
            PR_TRY(addCell(rows, &row.cells, name, text, error));
        else if (!row.fault && !(row.fault = prArenaPrint(
                                     &rows->store->arena,
                                     "'%.80s' is in column %zu, which has no name; a cell that holds the "
                                     "separator needs quotes",
                                     text, i + 1)))
            return prOutOfMemory(error);
    }
    return addRow(rows, &row, error);
}

static PrStatus readCsv(PrRows *rows, PrCsv *csv, PrError *error) {
    Header header;
    PR_TRY(readHeader(rows, csv, &header, error));
    do {
        PR_TRY(prCsvNext(csv, error));
        PR_TRY(addCsvRow(rows, csv, &header, error));
    } while (csv->cells.count);
    return PR_OK;
}

static PrStatus parseCsv(PrRows *rows, char *text, PrError *error) {
    PrCsv csv = prCsvStart(text);
    PrStatus status = readCsv(rows, &csv, error);
    free(csv.cells.items);
    return blame(rows, csv.row_line, status, error);
}

/* ---- JSON ---- */

static PrStatus addJsonRow(PrRows *rows, const char *source, const PrValue *object, PrError *error) {
    if (object->kind != PR_VALUE_MAP)
        return prValueMismatch(object, "a shot, such as {\"shot\": \"sh010\"}", error);
    PrRow row = rowAt(rows, object->place.line);
    for (const PrValue *entry = object->items; entry < object->items + object->count; entry++) {
        const char *name, *text = entry->text;
        PR_TRY(findColumn(rows, entry->key, &name, error));
        if (entry->kind != PR_VALUE_SCALAR) /* a list is its text as typed, as in a CSV file */
            text = prArenaPrint(&rows->store->arena, "%.*s", (int)(entry->place.end - entry->place.start),
                                source + entry->place.start);
        if (!text)
            return prOutOfMemory(error);
        if (name && !entry->null)
            PR_TRY(addCell(rows, &row.cells, name, text, error));
    }
    return addRow(rows, &row, error);
}

/* The reader of comp files takes JSON too, and it keeps a number such as 1.10 as it was typed. */
static PrStatus parseJson(PrRows *rows, const char *text, PrError *error) {
    PrValue root;
    PR_TRY(prYamlParse(rows->path, text, strlen(text), rows->store, &root, error));
    if (root.kind != PR_VALUE_LIST)
        return blame(rows, root.place.line, prValueMismatch(&root, "a list of shots in [ ]", error), error);
    for (const PrValue *object = root.items; object < root.items + root.count; object++)
        PR_TRY(blame(rows, object->place.line, addJsonRow(rows, text, object, error), error));
    return PR_OK;
}

/* ---- Either ---- */

static bool isUtf8Text(const char *text, size_t size) {
    json_t *checked = strlen(text) == size ? json_string(text) : NULL;
    bool valid = checked;
    json_decref(checked);
    return valid;
}

PrStatus prRowsParse(PrRows *rows, char *text, size_t size, PrError *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (!isUtf8Text(text, size))
        return refuse(error, "%s is not UTF-8 text; in the spreadsheet, save it as \"CSV UTF-8\"",
                      rows->path);
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    char first = text[strspn(text, " \t\r\n")];
    PR_TRY(first == '[' || first == '{' ? parseJson(rows, text, error) : parseCsv(rows, text, error));
    return rows->list.count ? PR_OK : refuse(error, "%s has no shots", rows->path);
}

PrStatus prRowsFromCells(PrRows *rows, const char *const *cells, size_t count, PrError *error) {
    PrRow row = rowAt(rows, 0);
    for (size_t i = 0; i < count; i++) {
        char *typed = prArenaText(&rows->store->arena, cells[i]);
        if (!typed)
            return prOutOfMemory(error);
        char *equals = strchr(typed, '=');
        if (!equals)
            return refuse(error, "expected a cell as COLUMN=TEXT, found '%.80s'", typed);
        *equals = 0;
        const char *name;
        PR_TRY(findColumn(rows, typed, &name, error));
        if (name)
            PR_TRY(addCell(rows, &row.cells, name, equals + 1, error));
    }
    return row.cells.count ? addRow(rows, &row, error) : refuse(error, "all of the cells are ignored");
}
