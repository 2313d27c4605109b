/* Decides the parts, channels, windows and compressions of an OpenEXR file to be written. */
#pragma once

#include "image/exr/pr_exr_output.h"

/* The plane of a whole picture. */
PrExrPlane prExrPlaneOf(const PrImageSpec *spec);

/* The format's `plan`. */
PrStatus prExrPlan(const PrWriteOptions *options, PrImageSpec *spec, PrError *error);

/* Makes every check that needs no pixels. The layout lives in `arena`, and points into `contents`. */
PrStatus prExrLayOut(const PrWriteDesc *desc, const PrExrContents *contents, PrArena *arena,
                     const PrExrLayout **layout, PrError *error);
