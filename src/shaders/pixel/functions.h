/* The list of per-pixel functions. Each is `Rgba function(Pixel pixel, Params params)`. */
#pragma once

#include "alpha.h"
#include "arithmetic.h"
#include "blend.h"
#include "cdl.h"
#include "channels.h"
#include "color.h"
#include "curves.h"
#include "grade.h"
#include "key.h"
#include "light.h"
#include "lut.h"
#include "mix.h"
#include "noise.h"
#include "pattern.h"
#include "read.h"
#include "shape.h"

/* clang-format off */
#define PR_FUNCTIONS \
    PR_FUNCTION(ADD_LIGHT, addLight, PrColor) \
    PR_FUNCTION(ARITHMETIC, arithmetic, PrArithmeticParams) \
    PR_FUNCTION(BLEND, blend, PrNoParams) \
    PR_FUNCTION(CDL, cdl, PrCdlParams) \
    PR_FUNCTION(CHECKER, checker, PrCheckerParams) \
    PR_FUNCTION(CHROMA_KEY, chromaKey, PrChromaKeyParams) \
    PR_FUNCTION(CLAMP, clampColor, PrClampParams) \
    PR_FUNCTION(CLOUDS, clouds, PrNoiseParams) \
    PR_FUNCTION(COLOR_MATRIX, colorMatrix, PrMatrixParams) \
    PR_FUNCTION(CONSTANT, constant, PrColor) \
    PR_FUNCTION(COPY, copy, PrNoParams) \
    PR_FUNCTION(CURVES, curves, PrCurvesParams) \
    PR_FUNCTION(DECODE, decode, PrTransferParams) \
    PR_FUNCTION(DEPTH_ORDER, depthOrder, PrDepthParams) \
    PR_FUNCTION(DESPILL, despill, PrDespillParams) \
    PR_FUNCTION(EMIT_LIGHT, emitLight, PrEmitParams) \
    PR_FUNCTION(ENCODE, encode, PrTransferParams) \
    PR_FUNCTION(FIX_NAN, fixNan, PrNoParams) \
    PR_FUNCTION(GRADE, grade, PrGradeParams) \
    PR_FUNCTION(GRAIN, grain, PrGrainParams) \
    PR_FUNCTION(LUMA_KEY, lumaKey, PrLumaKeyParams) \
    PR_FUNCTION(LUT_1D, lut1d, PrLutParams) \
    PR_FUNCTION(LUT_3D, lut3d, PrLutParams) \
    PR_FUNCTION(MIX, mix, PrMixParams) \
    PR_FUNCTION(PICK, pick, PrPickParams) \
    PR_FUNCTION(PREMULT, premult, PrNoParams) \
    PR_FUNCTION(RADIAL, radial, PrRadialParams) \
    PR_FUNCTION(RAMP, ramp, PrRampParams) \
    PR_FUNCTION(REPREMULT, repremult, PrNoParams) \
    PR_FUNCTION(SHAPE, shape, PrShapeParams) \
    PR_FUNCTION(SHUFFLE, shuffle, PrColor) \
    PR_FUNCTION(UNPREMULT, unpremult, PrNoParams) \
    PR_FUNCTION(UNSHARP, unsharp, PrUnsharpParams) \
    /* end */
/* clang-format on */
