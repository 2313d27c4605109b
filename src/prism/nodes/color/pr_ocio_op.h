/* OpenColorIO while lowering: the comp's config, and transforms as operations. */
#pragma once

#include "color/pr_ocio.h"
#include "compile/pr_lower.h"

typedef struct PrColorConfig {
    const PrOcioConfig *ocio; /* NULL if the comp has none, or if it cannot be read */
    const char *path;
    uint64_t key;
    const PrError *unreadable; /* why it cannot be read, or NULL */
} PrColorConfig;

/* The config of the comp's `ocio`, else of $OCIO. It is read once, until its file changes. One that cannot be
 * read is no failure here, since many comps can do without it. */
PrStatus prLowerFindConfig(PrLowering *lowering, PrColorConfig *config, PrError *error);

/* The same for work that needs the config: fails if there is one that cannot be read. */
PrStatus prLowerColorConfig(PrLowering *lowering, PrColorConfig *config, PrError *error);

/* Warns that the comp goes on without its config, if that cannot be read. */
void prLowerWarnOfConfig(const PrLowering *lowering, const PrColorConfig *config);

/* Built once for each recipe. `source_key` stands for the content of the recipe's config or file. */
PrStatus prLowerFindTransform(PrLowering *lowering, const PrOcioRecipe *recipe, uint64_t source_key,
                              const PrOcioTransform **transform, PrError *error);

/* Applies it to `*op` over `window`: as nothing, as a matrix that fuses, or as a pass of its own. */
PrStatus prLowerTransform(PrLowering *lowering, const PrOcioTransform *transform, PrRect window,
                          const PrOp **op, PrError *error);
