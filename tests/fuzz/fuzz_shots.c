/* Shot lists, as CSV and as JSON: every row that comes out has a cell, and each cell has a name and a text.
 * fuzz-module: comp
 */
// fuzz-seeds: tests/fuzz/seeds/*.shots
#include <string.h>

#include "comp/pr_rows.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PrValue declared[] = {{.key = "shot"}, {.key = "note"}, {.key = "Note"}};
    PrValueStore store = {0};
    PrRows rows = {"shots.csv", &(PrValue){PR_VALUE_MAP, .items = declared, .count = PR_COUNT(declared)},
                   &store};
    char *text = calloc(size + 1, 1);
    memcpy(text, data, size);
    PrError error;
    prRowsParse(&rows, text, size, &error);
    for (size_t row = 0; row < rows.list.count; row++) {
        const PrValue *cells = &rows.list.items[row].cells;
        if (!cells->count)
            abort();
        for (const PrValue *cell = cells->items; cell < cells->items + cells->count; cell++)
            if (!*cell->key || !cell->text)
                abort();
    }
    free(rows.list.items);
    prArenaDestroy(&store.arena);
    free(text);
    return 0;
}
