/* OpenColorIO while lowering: the comp's config, and transforms as operations. */
#pragma once

#include "core/pr_lower.h"
#include "image/pr_ocio.h"

typedef struct PrColorConfig {
    const PrOcioConfig *ocio; /* NULL if the comp has none */
    const char *path;
    uint64_t key;
} PrColorConfig;

/* The config of the comp's `ocio`, else of $OCIO. It is read once, until its file changes. */
PrStatus prLowerColorConfig(PrLowering *lowering, PrColorConfig *config, PrError *error);

/* Built once for each recipe. `source_key` stands for the content of the recipe's config or file. */
PrStatus prLowerFindTransform(PrLowering *lowering, const PrOcioRecipe *recipe, uint64_t source_key,
                              const PrOcioTransform **transform, PrError *error);

/* Applies it to `*op` over `window`: as nothing, as a matrix that fuses, or as a pass of its own. */
PrStatus prLowerTransform(PrLowering *lowering, const PrOcioTransform *transform, PrRect window,
                          const PrOp **op, PrError *error);
