/* Conversions between colour spaces. */
#pragma once

#include "core/pr_lower.h"
#include "image/pr_color_space.h"

typedef struct PrSpace {
    enum { PR_SPACE_RAW, PR_SPACE_BUILT_IN } kind;
    PrColorSpace built_in;
} PrSpace;

/* A NULL name is the working space. */
PrStatus prLowerFindSpace(PrLowering *lowering, const char *name, PrSpace *space, PrError *error);

/* The space as a built-in one; untagged if it is raw. */
PrStatus prLowerSpaceTag(PrLowering *lowering, const PrSpace *space, PrColorTag *tag, PrError *error);

typedef struct PrConversion {
    PrColorSpace from, to;
} PrConversion;

PrStatus prLowerFindConversion(PrLowering *lowering, const PrSpace *from, const PrSpace *to,
                               PrConversion *conversion, PrError *error);

/* Whether it gives the same before and after multiplying by alpha. */
bool prConversionIsLinear(const PrConversion *conversion);

/* Applies it to `*op` over `window`, adding only the operations that change something. */
PrStatus prLowerConversion(PrLowering *lowering, const PrConversion *conversion, PrRect window,
                           const PrOp **op, PrError *error);

/* All of the above, for a picture and two names. */
PrStatus prLowerConvert(PrLowering *lowering, const char *from, const char *to, PrPicture *picture,
                        PrError *error);
