/* The list of per-pixel functions. Each is `Rgba function(Pixel pixel, Params params)`. */
#pragma once

#include "alpha.h"
#include "blend.h"
#include "cdl.h"
#include "channels.h"
#include "color.h"
#include "grade.h"
#include "light.h"
#include "lut.h"
#include "mix.h"
#include "read.h"

/* clang-format off */
#define PR_FUNCTIONS \
    PR_FUNCTION(ADD_LIGHT, addLight, PrColor) \
    PR_FUNCTION(BLEND, blend, PrNoParams) \
    PR_FUNCTION(CDL, cdl, PrCdlParams) \
    PR_FUNCTION(CLAMP, clampColor, PrClampParams) \
    PR_FUNCTION(COLOR_MATRIX, colorMatrix, PrMatrixParams) \
    PR_FUNCTION(CONSTANT, constant, PrColor) \
    PR_FUNCTION(COPY, copy, PrNoParams) \
    PR_FUNCTION(DECODE, decode, PrTransferParams) \
    PR_FUNCTION(DEPTH_ORDER, depthOrder, PrDepthParams) \
    PR_FUNCTION(EMIT_LIGHT, emitLight, PrEmitParams) \
    PR_FUNCTION(ENCODE, encode, PrTransferParams) \
    PR_FUNCTION(FIX_NAN, fixNan, PrNoParams) \
    PR_FUNCTION(GRADE, grade, PrGradeParams) \
    PR_FUNCTION(LUT_1D, lut1d, PrLutParams) \
    PR_FUNCTION(LUT_3D, lut3d, PrLutParams) \
    PR_FUNCTION(MIX, mix, PrMixParams) \
    PR_FUNCTION(PICK, pick, PrPickParams) \
    PR_FUNCTION(PREMULT, premult, PrNoParams) \
    PR_FUNCTION(REPREMULT, repremult, PrNoParams) \
    PR_FUNCTION(SHUFFLE, shuffle, PrColor) \
    PR_FUNCTION(UNPREMULT, unpremult, PrNoParams) \
    PR_FUNCTION(UNSHARP, unsharp, PrUnsharpParams) \
    /* end */
/* clang-format on */
