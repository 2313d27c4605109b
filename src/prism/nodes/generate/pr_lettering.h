/* Draws text over a layer. */
#pragma once

#include "text/pr_typeset.h"

typedef struct PrLettering {
    const double *color;      /* R, G, B and A, premultiplied */
    const double *background; /* of a box behind the letters, or NULL for none */
    double padding;           /* around the lines, in that box, in pixel heights */
} PrLettering;

PrStatus prLowerText(PrLowering *lowering, const PrTypesetting *setting, PrLettering lettering,
                     PrLayer *layer, PrError *error);
