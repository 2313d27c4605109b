/* EXIF, as JPEG and PNG files carry it. */
#pragma once

#include "image/pr_raster.h"

/* `bytes` start at the TIFF header. Sets the orientation if one is stated, and adds what the camera noted to
 * `metadata` under OpenEXR's standard names. What is damaged is passed over. False when memory runs out. */
bool prExifParse(const uint8_t *bytes, size_t size, PrOrientation *orientation, PrArena *arena,
                 const PrMetadata **metadata);
