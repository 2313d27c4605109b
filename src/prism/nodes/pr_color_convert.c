/* Finds colour spaces by name, and lowers conversions between them. */
#include "nodes/pr_color_convert.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/pr_suggest.h"

_Static_assert(PR_CURVE_SRGB == PR_TRANSFER_SRGB && PR_CURVE_POWER == PR_TRANSFER_POWER &&
                   PR_CURVE_ACESCCT == PR_TRANSFER_ACESCCT,
               "a transfer is its curve's variant");

PrStatus prLowerFindSpace(PrLowering *lowering, const char *name, PrSpace *space, PrError *error) {
    *space = (PrSpace){PR_SPACE_RAW};
    if (!name)
        name = lowering->context->graph->settings.working_space;
    if (name && strcasecmp(name, "raw") == 0)
        return PR_OK;
    space->kind = PR_SPACE_BUILT_IN;
    if (prColorSpaceFind(name ? name : "lin_rec709", &space->built_in))
        return PR_OK;
    PrSuggestion suggestion = {name};
    for (size_t i = 0; prColorSpaceNameAt(i); i++)
        prSuggest(&suggestion, prColorSpaceNameAt(i));
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "no color space '%s' is built in%s", name,
                  suggestion.hint);
}

PrStatus prLowerSpaceTag(PrLowering *lowering, const PrSpace *space, PrColorTag *tag, PrError *error) {
    (void)lowering, (void)error;
    *tag =
        (PrColorTag){space->kind == PR_SPACE_BUILT_IN ? PR_COLOR_TAGGED : PR_COLOR_UNTAGGED, space->built_in};
    return PR_OK;
}

PrStatus prLowerFindConversion(PrLowering *lowering, const PrSpace *from, const PrSpace *to,
                               PrConversion *conversion, PrError *error) {
    (void)lowering, (void)error;
    bool raw = from->kind == PR_SPACE_RAW || to->kind == PR_SPACE_RAW;
    *conversion = raw ? (PrConversion){0} : (PrConversion){from->built_in, to->built_in};
    return PR_OK;
}

static bool changesBetween(const PrConversion *conversion) {
    return !prTransferEqual(&conversion->from, &conversion->to) ||
           !prPrimariesEqual(&conversion->from.primaries, &conversion->to.primaries);
}

bool prConversionIsLinear(const PrConversion *conversion) {
    bool curved =
        conversion->from.transfer != PR_TRANSFER_LINEAR || conversion->to.transfer != PR_TRANSFER_LINEAR;
    return !(curved && changesBetween(conversion));
}

/* Half is too coarse for encoded values: one step of it is over half a percent of light in ACEScct. */
static PrStatus lowerCurve(PrLowering *lowering, const PrColorSpace *space, bool encoding, PrRect window,
                           const PrOp **op, PrError *error) {
    if (space->transfer == PR_TRANSFER_LINEAR)
        return PR_OK;
    PrTransferParams params = {0};
    if (space->transfer == PR_TRANSFER_POWER)
        params.power = (float)(encoding ? 1 / space->gamma : space->gamma);
    return prLowerOp(lowering,
                     &(PrOp){PR_OP_PIXEL,
                             {*op},
                             window,
                             PR_PARAMS(params),
                             .function = encoding ? PR_FUNCTION_ENCODE : PR_FUNCTION_DECODE,
                             .variant = (int32_t)space->transfer,
                             .full_float = encoding},
                     op, error);
}

static PrStatus lowerPrimaries(PrLowering *lowering, const PrPrimaries *from, const PrPrimaries *to,
                               const PrOp **op, PrError *error) {
    if (prPrimariesEqual(from, to))
        return PR_OK;
    double m[9];
    if (!prPrimariesMatrix(from, to, m))
        return prFail(error, PR_ERROR_BAD_FILE,
                      "the file's chromaticities span no color space; set colorspace");
    PrMatrixParams params = {prColor((double[4]){m[0], m[1], m[2]}), prColor((double[4]){m[3], m[4], m[5]}),
                             prColor((double[4]){m[6], m[7], m[8]})};
    return prLowerOp(
        lowering,
        &(PrOp){PR_OP_PIXEL, {*op}, prOpWindow(*op), PR_PARAMS(params), .function = PR_FUNCTION_COLOR_MATRIX},
        op, error);
}

PrStatus prLowerConversion(PrLowering *lowering, const PrConversion *conversion, PrRect window,
                           const PrOp **op, PrError *error) {
    if (changesBetween(conversion)) {
        PR_TRY(lowerCurve(lowering, &conversion->from, false, window, op, error));
        PR_TRY(lowerPrimaries(lowering, &conversion->from.primaries, &conversion->to.primaries, op, error));
        PR_TRY(lowerCurve(lowering, &conversion->to, true, window, op, error));
    }
    return PR_OK;
}

static PrStatus convertPicture(PrLowering *lowering, const PrSpace *from, const PrSpace *to,
                               PrPicture *picture, PrError *error) {
    PrConversion conversion;
    PR_TRY(prLowerFindConversion(lowering, from, to, &conversion, error));
    return prLowerConversion(lowering, &conversion, prOpWindow(picture->op), &picture->op, error);
}

PrStatus prLowerConvert(PrLowering *lowering, const char *from, const char *to, PrPicture *picture,
                        PrError *error) {
    if (!from && !to)
        return PR_OK;
    PrSpace source, target;
    PR_TRY(prLowerFindSpace(lowering, from, &source, error));
    PR_TRY(prLowerFindSpace(lowering, to, &target, error));
    return convertPicture(lowering, &source, &target, picture, error);
}
