/* Reads the rows of a CSV file, as spreadsheets save it. */
#include "comp/pr_csv.h"

#include <string.h>

/* Moves past a line break of Windows, of Unix or of old Macs, if there is one. */
static bool takeLineBreak(PrCsv *csv) {
    if (*csv->at != '\r' && *csv->at != '\n')
        return false;
    csv->at += csv->at[0] == '\r' && csv->at[1] == '\n' ? 2 : 1;
    csv->line++;
    return true;
}

PrCsv prCsvStart(char *text) {
    PrCsv csv = {text, ',', .line = 1};
    const char *stated = text + (*text == '"');
    if (strncasecmp(stated, "sep=", 4) == 0 && stated[4] && !strchr("\"\r\n", stated[4])) {
        csv.separator = stated[4];
        csv.at += strcspn(text, "\r\n");
        takeLineBreak(&csv);
        return csv;
    }
    bool quoted = false;
    const char *c = text + strspn(text, " \r\n");
    for (; *c && (quoted || !strchr(",;\t\r\n", *c)); c++)
        quoted ^= *c == '"';
    if (*c == ';' || *c == '\t')
        csv.separator = *c;
    return csv;
}

static bool isSpace(const PrCsv *csv, char c) {
    return (c == ' ' || c == '\t') && c != csv->separator;
}

static bool endsCell(const PrCsv *csv, char c) {
    return !c || c == csv->separator || c == '\r' || c == '\n';
}

static void skipSpaces(PrCsv *csv) {
    while (isSpace(csv, *csv->at))
        csv->at++;
}

/* Starts at the opening quote, and moves the text down over it. `end` is where the text then ends. */
static PrStatus takeQuoted(PrCsv *csv, char **end, PrError *error) {
    char *to = csv->at++;
    while (*csv->at && (csv->at[0] != '"' || csv->at[1] == '"')) {
        csv->at += *csv->at == '"';
        if (takeLineBreak(csv))
            *to++ = '\n';
        else
            *to++ = *csv->at++;
    }
    if (!*csv->at)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a cell opens with a quote that is never closed");
    csv->at++;
    skipSpaces(csv);
    *end = to;
    if (endsCell(csv, *csv->at))
        return PR_OK;
    return prFail(
        error, PR_ERROR_INVALID_DESCRIPTION,
        "a cell goes on after its closing quote; put all of it in quotes, and double those inside it");
}

/* Gives the end of the cell's text. */
static char *takePlain(PrCsv *csv) {
    char *end = csv->at;
    for (; !endsCell(csv, *csv->at); csv->at++)
        end = isSpace(csv, *csv->at) ? end : csv->at + 1;
    return end;
}

static PrStatus takeRow(PrCsv *csv, PrError *error) {
    csv->row_line = csv->line;
    for (bool more = true; more;) {
        skipSpaces(csv);
        char *cell = csv->at, *end;
        if (*cell == '"')
            PR_TRY(takeQuoted(csv, &end, error));
        else
            end = takePlain(csv);
        more = *csv->at == csv->separator;
        if (more)
            csv->at++;
        else
            takeLineBreak(csv);
        *end = 0; /* only now, since it may take the place of the separator */
        if (!prArrayPush(&csv->cells, cell))
            return prOutOfMemory(error);
    }
    while (csv->cells.count && !*csv->cells.items[csv->cells.count - 1])
        csv->cells.count--;
    return PR_OK;
}

PrStatus prCsvNext(PrCsv *csv, PrError *error) {
    csv->cells.count = 0;
    while (*csv->at && !csv->cells.count)
        PR_TRY(takeRow(csv, error));
    return PR_OK;
}
