/* Any bytes as a .cube file: either an error, or tables that are safe to index. */
// fuzz-module: color
// fuzz-seeds: ../shared/corpus/lut/*.cube
#include "fuzz.h"

#include <math.h>
#include <string.h>

#include "color/pr_cube.h"

static bool isSound(const PrCubeTable *table, size_t entries) {
    bool sound = table->size != 1 && table->count == 3 * entries;
    for (size_t i = 0; i < table->count; i++)
        sound = sound && isfinite(table->values[i]);
    for (int c = 0; c < 3 && table->size; c++)
        sound = sound && table->high[c] > table->low[c] &&
                isfinite(table->size / (table->high[c] - table->low[c]));
    return sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text)
        abort();
    memcpy(text, data, size);
    PrCube cube;
    PrError error;
    if (prCubeParse(text, size, &cube, &error) == PR_OK) {
        size_t line = cube.tables[PR_CUBE_1D].size, edge = cube.tables[PR_CUBE_3D].size;
        if (line + edge == 0 || !isSound(&cube.tables[PR_CUBE_1D], line) ||
            !isSound(&cube.tables[PR_CUBE_3D], edge * edge * edge))
            abort();
        free(cube.storage);
    }
    free(text);
    return 0;
}
