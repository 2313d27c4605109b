/* Decides which colour space a file is in, and lowers the way from it and to it. */
#include "nodes/pr_file_color.h"

#include "nodes/pr_color_convert.h"

static PrStatus applyToAlpha(PrLowering *lowering, PrFunction function, const PrOp *original, const PrOp **op,
                             PrError *error) {
    PrNoParams params = {0};
    return prLowerOp(
        lowering,
        &(PrOp){PR_OP_PIXEL, {*op, original}, prOpWindow(*op), PR_PARAMS(params), .function = function}, op,
        error);
}

/* Integer files multiply by alpha after encoding. Float files hold the encoded product, as compositors
 * write them. */
static PrStatus convertSamples(PrLowering *lowering, const PrFileColor *color, const PrSpace *from,
                               const PrSpace *to, PrRect window, const PrOp **op, PrError *error) {
    PrConversion conversion;
    PR_TRY(prLowerFindConversion(lowering, from, to, &conversion, error));
    if (color->alpha != PR_FILE_ALPHA_PREMULTIPLIED || color->floating || prConversionIsLinear(&conversion))
        return prLowerConversion(lowering, &conversion, window, op, error);
    const PrOp *original = *op;
    PR_TRY(applyToAlpha(lowering, PR_FUNCTION_UNPREMULT, NULL, op, error));
    PR_TRY(prLowerConversion(lowering, &conversion, window, op, error));
    return applyToAlpha(lowering, PR_FUNCTION_REPREMULT, original, op, error);
}

static PrSpace spaceOfTag(const PrColorTag *tag) {
    return (PrSpace){PR_SPACE_BUILT_IN,
                     tag->kind == PR_COLOR_TAGGED ? tag->space : prColorTagNamed("srgb").space};
}

static PrStatus warnOfFloatTag(PrLowering *lowering, const PrColorSpace *said, PrError *error) {
    PrSpace working;
    PrColorTag tag;
    PR_TRY(prLowerFindSpace(lowering, NULL, &working, error));
    PR_TRY(prLowerSpaceTag(lowering, &working, &tag, error));
    if (working.kind == PR_SPACE_RAW ||
        (prPrimariesEqual(&said->primaries, &tag.space.primaries) && prTransferEqual(said, &tag.space)))
        return PR_OK;
    const char *name = prColorSpaceName(said);
    prLowerWarn(lowering,
                "the file is taken to be in the working space, but its chromaticities say %s; set colorspace "
                "to convert it, or to raw",
                name ? name : "otherwise");
    return PR_OK;
}

PrStatus prLowerFromFile(PrLowering *lowering, const PrFileColor *color, const PrOp **op, PrError *error) {
    PrSpace file = {PR_SPACE_RAW}, working = {PR_SPACE_RAW};
    if (color->colorspace)
        PR_TRY(prLowerFindSpace(lowering, color->colorspace, &file, error));
    else if (!color->floating)
        file = spaceOfTag(&color->tag);
    else if (color->tag.kind == PR_COLOR_TAGGED)
        PR_TRY(warnOfFloatTag(lowering, &color->tag.space, error));
    if (!color->colorspace && color->tag.kind == PR_COLOR_FOREIGN)
        prLowerWarn(lowering, "the file has %s, which is ignored: it is read as %s unless colorspace is set",
                    color->tag.foreign, color->floating ? "the working space" : "srgb");

    if (file.kind != PR_SPACE_RAW)
        PR_TRY(prLowerFindSpace(lowering, NULL, &working, error));
    PR_TRY(convertSamples(lowering, color, &file, &working, prOpWindow(*op), op, error));
    if (color->alpha == PR_FILE_ALPHA_STRAIGHT)
        return applyToAlpha(lowering, PR_FUNCTION_PREMULT, NULL, op, error);
    return PR_OK;
}

/* Follows the main inputs up to the nearest node that may change the colour space. */
static void warnOfEncodingTwice(const PrLowering *lowering) {
    const PrNode *node = lowering->node;
    while (node && node->type != PR_NODE_TYPE_DISPLAY && node->type != PR_NODE_TYPE_COLORSPACE &&
           node->type != PR_NODE_TYPE_LUT) {
        const PrGraphEdge *edge = node->inputs;
        while (edge && edge->port != 0)
            edge = edge->next_input;
        node = edge ? edge->from : NULL;
    }
    if (node && node->type == PR_NODE_TYPE_DISPLAY)
        prLowerWarn(lowering, "'%s' has encoded these pixels already; set convert: false to keep them so",
                    node->name);
}

PrStatus prLowerToFile(PrLowering *lowering, const PrFileColor *color, bool convert, PrRect rect,
                       const PrOp **op, PrColorTag *tag, PrError *error) {
    PrSpace file = spaceOfTag(&color->tag), working = {PR_SPACE_RAW};
    bool in_working_space = !color->colorspace && color->floating && color->tag.kind != PR_COLOR_TAGGED;
    if (color->colorspace || in_working_space)
        PR_TRY(prLowerFindSpace(lowering, color->colorspace, &file, error));
    PR_TRY(prLowerSpaceTag(lowering, &file, tag, error));

    if (color->alpha == PR_FILE_ALPHA_STRAIGHT)
        PR_TRY(applyToAlpha(lowering, PR_FUNCTION_UNPREMULT, NULL, op, error));
    if (!convert || in_working_space || file.kind == PR_SPACE_RAW)
        return PR_OK;
    warnOfEncodingTwice(lowering);
    PR_TRY(prLowerFindSpace(lowering, NULL, &working, error));
    return convertSamples(lowering, color, &working, &file, rect, op, error);
}
