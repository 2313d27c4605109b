/* ICC profiles that are a curve and three primaries, as PNG, JPEG and TIFF files carry them. */
#pragma once

#include "color/pr_color_space.h"

enum { PR_ICC_SIZE_LIMIT = 640 };

/* Any other profile, or a damaged one, is PR_COLOR_FOREIGN. */
PrColorTag prIccParse(const uint8_t *profile, size_t size);

/* Returns the profile's size: 0 for sRGB, which needs none, and for a tag that no such profile can state. */
size_t prIccMake(const PrColorTag *tag, bool gray, uint8_t profile[PR_ICC_SIZE_LIMIT]);
