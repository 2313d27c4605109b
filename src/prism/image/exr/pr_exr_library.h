/* What the OpenEXR library does for Prism: the compressions that Prism has no coder for, and luminance and
 * chroma. */
#pragma once

#include <OpenEXRConfig.h>

#include "image/exr/pr_exr_scratch.h"

PR_BEGIN_DECLS

/* From 3.3 on, OpenEXR's C interface codes single chunks. 3.4 adds HTJ2K. */
#define PR_EXR_HAS_CHUNK_CODECS (OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 303)
#define PR_EXR_HAS_HTJ2K (OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 304)

/* Compress leaves `packed_size` alone if the result would be no smaller than it. */
PrStatus prExrLibraryDecompress(const PrExrPart *part, PrRect rect, PrExrBytes packed, uint8_t *raw,
                                PrError *error);
PrStatus prExrLibraryCompress(const PrExrPart *part, PrRect rect, float dwa_level, const uint8_t *raw,
                              uint8_t *packed, size_t *packed_size, PrError *error);

/* `rows` is half RGBA, as wide as the first part's data window and in the file's coordinates. */
PrStatus prExrLibraryReadLumaChroma(const PrInputFile *input, const char *luma_channel, const PrPixels *rows,
                                    PrError *error);

PR_END_DECLS
