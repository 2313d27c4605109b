/* The Gaussian blur that several nodes are built on. */
#pragma once

#include "core/pr_lower.h"

enum { PR_BLUR_RADIUS_LIMIT = 10000 };

/* Blurs with sigma = radius / 3, cut at ceil(radius), by which the data window grows. With `hold` it stops
 * growing at the union of the picture's two windows, beyond which the border pixels repeat. */
PrStatus prLowerGaussian(PrLowering *lowering, PrPicture *picture, const double radius[2], bool hold,
                         PrError *error);
