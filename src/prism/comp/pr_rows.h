/* Reads a shot list, which is CSV or JSON, into rows of cells for a comp. */
#pragma once

#include "base/pr_util.h"
#include "comp/pr_yaml.h"

enum { PR_ROW_LIMIT = 10000 };

typedef struct PrRow {
    PrValue cells;     /* as prCompLoadWithCells takes them; there is at least one */
    const char *fault; /* why this row cannot be used, or NULL */
} PrRow;

/* Set the first three, and zero the rest. Release it with free(list.items). */
typedef struct PrRows {
    const char *path;         /* what places and messages call the list */
    const PrValue *variables; /* the comp's `vars`, or NULL */
    PrValueStore *store;
    PR_ARRAY(PrRow) list;
} PrRows;

/* `text` has a 0 after its `size` bytes. The rows point into it, and it is changed. */
PrStatus prRowsParse(PrRows *rows, char *text, size_t size, PrError *error);

/* Makes one row, from cells of the form "COLUMN=TEXT". */
PrStatus prRowsFromCells(PrRows *rows, const char *const *cells, size_t count, PrError *error);
