/* Conversions between colour spaces, whether built in or of the comp's OpenColorIO config. */
#pragma once

#include "color/pr_color_space.h"
#include "nodes/color/pr_ocio_op.h"

typedef struct PrSpace {
    enum {
        PR_SPACE_RAW,
        PR_SPACE_BUILT_IN,
        PR_SPACE_CONFIG,
        /* One of the config's named transforms. Converting from it applies it, and converting to it undoes
         * it, whatever space is on the other side. */
        PR_SPACE_NAMED_TRANSFORM,
    } kind;
    PrColorSpace built_in;
    const char *name; /* in the config */
} PrSpace;

/* Looks in the config, then among the built-in spaces. A NULL name is the working space. */
PrStatus prLowerFindSpace(PrLowering *lowering, const char *name, PrSpace *space, PrError *error);

/* The working space, for work that can do without knowing it, such as tagging a file. If it is up to a config
 * that cannot be read, this warns and gives raw. */
PrStatus prLowerTryWorkingSpace(PrLowering *lowering, PrSpace *space, PrError *error);

/* The space as a built-in one; untagged if it is raw, or behaves like none of them. It may have an
 * `interop_id` even so. */
PrStatus prLowerSpaceTag(PrLowering *lowering, const PrSpace *space, PrColorTag *tag, PrError *error);

/* The stages of a conversion, in order. Each may be absent. */
typedef struct PrConversion {
    const PrOcioTransform *first;
    PrColorSpace from, to; /* equal where nothing lies between `first` and `last` */
    const PrOcioTransform *last;
} PrConversion;

PrStatus prLowerFindConversion(PrLowering *lowering, const PrSpace *from, const PrSpace *to,
                               PrConversion *conversion, PrError *error);

/* Whether it gives the same before and after multiplying by alpha. */
bool prConversionIsLinear(const PrConversion *conversion);

/* Applies it to `*op` over `window`, adding only the operations that change something. */
PrStatus prLowerConversion(PrLowering *lowering, const PrConversion *conversion, PrRect window,
                           const PrOp **op, PrError *error);

/* All of the above, for a picture and two names. */
PrStatus prLowerConvert(PrLowering *lowering, const char *from, const char *to, PrLayer *layer,
                        PrError *error);

/* Makes `*space` one of the config's, converting the picture if it was built in. */
PrStatus prLowerIntoConfig(PrLowering *lowering, PrSpace *space, PrLayer *layer, PrError *error);

/* The `describe` of a node that may change the colour space, and so may undo a display node. */
PrStatus prDescribeConversion(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error);

/* Whether two names stand for one space. NULL and raw count as the working space. */
PrStatus prLowerSameSpace(PrLowering *lowering, const char *a, const char *b, bool *same, PrError *error);
