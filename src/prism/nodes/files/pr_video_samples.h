/* Lowers the way between the samples of video and R'G'B': range, matrix and chroma. */
#pragma once

#include "compile/pr_lower.h"

/* Turns `*op`, the samples of `image`, into R'G'B'. `chroma` has the samples of each of the image's `chroma`.
 * It adds nothing for plain RGB. */
PrStatus prLowerFromVideo(PrLowering *lowering, const PrImage *image, const PrOp *const chroma[2],
                          const PrOp **op, PrError *error);

/* Turns R'G'B' into the planes of a file: all its samples, and then its chroma alone if that is subsampled.
 * Plain RGB is one plane, as it came. */
PrStatus prLowerToVideo(PrLowering *lowering, const PrImageSpec *spec, const PrOp *op, PrPlane planes[2],
                        size_t *count, PrError *error);
