/* Keeps look-up tables, and makes operations of them. */
#include "nodes/color/pr_cube_op.h"

#include <stdlib.h>

#include "color/pr_profile.h"

PrStatus prCubeAssetCreate(PrCubeAsset contents, void **asset, PrError *error) {
    PrCubeAsset *made = *asset = malloc(sizeof *made);
    if (!made) {
        free(contents.cube.storage);
        return prOutOfMemory(error);
    }
    *made = contents;
    return PR_OK;
}

void prCubeAssetDestroy(void *asset) {
    free(((PrCubeAsset *)asset)->cube.storage);
    free(asset);
}

PrStatus prLowerCube(PrLowering *lowering, const PrCubeAsset *loaded, const PrOp **op, PrError *error) {
    for (int i = PR_CUBE_1D; i <= PR_CUBE_3D && *op; i++) {
        const PrCubeTable *table = &loaded->cube.tables[i];
        if (table->size == 0)
            continue;
        double low[4] = {0}, scale[4] = {0};
        for (int c = 0; c < 3; c++) {
            low[c] = table->low[c];
            scale[c] = (table->size - 1) / (table->high[c] - low[c]);
        }
        PrLutParams domain = {prColor(low), prColor(scale), (float)table->size};
        PrOp look_up = {PR_OP_PIXEL,
                        {*op},
                        (*op)->window,
                        PR_PARAMS(domain),
                        {table->values, table->count, prHashValue(loaded->key, i)},
                        .function = i == PR_CUBE_1D ? PR_FUNCTION_LUT_1D : PR_FUNCTION_LUT_3D,
                        .full_float = (*op)->full_float};
        PR_TRY(prLowerOp(lowering, &look_up, op, error));
    }
    return PR_OK;
}

static uint64_t keyOf(const PrColorTag *tag) {
    return prHash(0, tag->profile, tag->profile_size);
}

static PrStatus createOfProfile(const void *tag, void **asset, PrError *error) {
    PrCubeAsset contents = {.key = keyOf(tag)};
    PR_TRY(prProfileTables(tag, &contents.cube, error));
    return prCubeAssetCreate(contents, asset, error);
}

PrStatus prLowerProfile(PrLowering *lowering, const PrColorTag *tag, const PrOp **op, PrError *error) {
    static const PrAssetType type = {createOfProfile, prCubeAssetDestroy};
    void *asset = NULL;
    PR_TRY(prAssetGet(lowering->context->assets, &type, keyOf(tag), tag, &asset, error));
    return prLowerCube(lowering, asset, op, error);
}
