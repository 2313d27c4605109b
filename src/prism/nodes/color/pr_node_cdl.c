/* The cdl node. */
#include <math.h>
#include <stdlib.h>

#include "nodes/color/pr_color_convert.h"

typedef struct Cdl {
    PrCdl values;
    const char *file, *id, *colorspace;
    bool clamp, inverse;
} Cdl;

#define VALUE(field) #field, offsetof(Cdl, values.field)

static const PrParam params[] = {
    {VALUE(slope), PR_PARAM_COLOR, "1 1 1 1", "Multiplies the input.", 0, INFINITY},
    {VALUE(offset), PR_PARAM_COLOR, "0 0 0 0", "Is added next."},
    {VALUE(power), PR_PARAM_COLOR, "1 1 1 1", "The exponent of that sum.", 0.001, 1000},
    {VALUE(saturation), PR_PARAM_NUMBER, "1", "Comes last, around Rec. 709 luma.", 0, INFINITY},
    {PR_FIELD(Cdl, file), PR_PARAM_PATH, NULL,
     "A `.cc`, `.ccc` or `.cdl` file, in place of the four values."},
    {PR_FIELD(Cdl, id), PR_PARAM_TEXT, NULL, "Which of the file's corrections: its id, or its index from 0."},
    {PR_FIELD(Cdl, colorspace), PR_PARAM_TEXT, NULL, "The space to apply it in. Default: the working space."},
    {PR_FIELD(Cdl, clamp), PR_PARAM_BOOL, "false", "Keep values between 0 and 1, as ASC CDL 1.2 does."},
    {PR_FIELD(Cdl, inverse), PR_PARAM_BOOL, "false", "Undo the correction."},
    {0},
};

static PrStatus createValues(const void *recipe, void **asset, PrError *error) {
    const Cdl *cdl = recipe;
    *asset = calloc(1, sizeof(PrCdl));
    PrStatus status = *asset ? prOcioReadCdl(cdl->file, cdl->id, *asset, error) : prOutOfMemory(error);
    if (status != PR_OK) {
        prErrorPrefix(error, "%s", cdl->file);
        free(*asset);
    }
    return status;
}

static PrStatus findValues(PrLowering *lowering, const Cdl *cdl, PrCdl *values, PrError *error) {
    static const PrAssetType type = {createValues, free};
    *values = cdl->values;
    if (!cdl->file)
        return cdl->id ? prFail(error, PR_ERROR_INVALID_DESCRIPTION, "id needs a file") : PR_OK;
    for (const PrParam *param = params; param->offset < sizeof *values; param++)
        if (prParamIsSet(&lowering->node->values, param->name))
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "set either file or %s, not both",
                          param->name);
    uint64_t key = 0;
    void *asset = NULL;
    PR_TRY(prLowerFileKey(lowering, cdl->file, &key, error));
    PR_TRY(prAssetGet(lowering->context->assets, &type, prHashText(key, cdl->id), cdl, &asset, error));
    *values = *(const PrCdl *)asset;
    return PR_OK;
}

static PrStatus invert(PrCdl *values, PrError *error) {
    if (values->saturation * values->slope[0] * values->slope[1] * values->slope[2] == 0)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a slope or saturation of 0 has no inverse");
    values->saturation = 1 / values->saturation;
    for (int c = 0; c < 3; c++) {
        values->slope[c] = 1 / values->slope[c];
        values->power[c] = 1 / values->power[c];
    }
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Cdl *cdl = settings;
    PrCdl values;
    PR_TRY(findValues(lowering, cdl, &values, error));
    if (cdl->inverse)
        PR_TRY(invert(&values, error));
    PrCdlParams correction = {prColor(values.slope), prColor(values.offset), prColor(values.power),
                              (float)values.saturation};

    PR_TRY(prLowerConvert(lowering, NULL, cdl->colorspace, layer, error));
    PrOp op = {PR_OP_PIXEL,
               {layer->op},
               prOpWindow(layer->op),
               PR_PARAMS(correction),
               .function = PR_FUNCTION_CDL,
               .variant = (cdl->clamp ? PR_CDL_CLAMP : 0) | (cdl->inverse ? PR_CDL_INVERSE : 0),
               .full_float = layer->op && layer->op->full_float};
    PR_TRY(prLowerOp(lowering, &op, &layer->op, error));
    return prLowerConvert(lowering, cdl->colorspace, NULL, layer, error);
}

const PrNodeTypeEntry pr_node_cdl = {
    .name = "cdl",
    .group = "Colour",
    .help = "An ASC colour decision: slope, offset, power and saturation.",
    .notes = "v = x * slope + offset, then v^power where v > 0, then the saturation. Alpha stays, whatever a "
             "fourth component says. See [Colour](color.md).",
    .ports = {{"in", "The picture to correct."}},
    .params = params,
    .settings_size = sizeof(Cdl),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .lower = lower,
};
