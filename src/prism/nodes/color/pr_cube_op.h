/* Look-up tables as operations: those of .cube files, and those that stand for ICC profiles. */
#pragma once

#include "color/pr_cube.h"
#include "compile/pr_lower.h"

/* Tables that are kept from frame to frame. */
typedef struct PrCubeAsset {
    PrCube cube;
    uint64_t key; /* equal keys mean equal tables */
} PrCubeAsset;

/* For a PrAssetType. The first takes over the cube's storage, even if it fails. */
PrStatus prCubeAssetCreate(PrCubeAsset contents, void **asset, PrError *error);
void prCubeAssetDestroy(void *asset);

PrStatus prLowerCube(PrLowering *lowering, const PrCubeAsset *loaded, const PrOp **op, PrError *error);

/* Takes the codes of a file with the tag PR_COLOR_PROFILE to lin_rec709. */
PrStatus prLowerProfile(PrLowering *lowering, const PrColorTag *tag, const PrOp **op, PrError *error);
