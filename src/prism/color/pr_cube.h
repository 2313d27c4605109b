/* Look-up tables in .cube files, in Adobe's dialect and in Resolve's. */
#pragma once

#include <prism/pr_base.h>

/* Shaders index tables with floats. Within these limits on the sizes, every such index is exact. */
enum { PR_CUBE_1D_LIMIT = 1 << 20, PR_CUBE_3D_LIMIT = 160, PR_CUBE_FILE_LIMIT = 256 << 20 };

typedef struct PrCubeTable {
    uint32_t size;         /* entries along an axis: 0 if the file has no such table, else at least 2 */
    float low[3], high[3]; /* the inputs that give the first and the last entry */
    const float *values;   /* R, G and B of each entry, all finite; in 3D, red changes fastest */
    size_t count;          /* of values */
} PrCubeTable;

enum { PR_CUBE_1D, PR_CUBE_3D };

/* The tables apply in order. `free(cube.storage)` releases them. */
typedef struct PrCube {
    PrCubeTable tables[2];
    float *storage;
} PrCube;

/* `text` has a 0 after its `size` bytes. */
PrStatus prCubeParse(const char *text, size_t size, PrCube *cube, PrError *error);
