/* Reads the rows of a CSV file, as spreadsheets save it. */
#pragma once

#include "base/pr_error.h"
#include "base/pr_util.h"

/* Release it with free(cells.items). */
typedef struct PrCsv {
    char *at;
    char separator;
    int line;                     /* of `at` */
    int row_line;                 /* where the last row started */
    PR_ARRAY(const char *) cells; /* of the last row, without the empty ones at its end */
} PrCsv;

/* The cells are cut out of `text` itself. The separator is the one that a first line such as "sep=;" names,
 * or else the first comma, semicolon or tab of the first row. */
PrCsv prCsvStart(char *text);

/* Reads the next row that is not empty; past the last, there are no cells. Spaces around a cell are dropped
 * unless they are in its quotes, and a line break in a cell becomes "\n". */
PrStatus prCsvNext(PrCsv *csv, PrError *error);
