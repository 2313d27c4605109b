/* Draws text over a layer. */
#include "nodes/generate/pr_lettering.h"

#include "nodes/generate/pr_figure.h"
#include "nodes/generate/pr_generator.h"

static PrStatus drawBox(PrLowering *lowering, PrLettering lettering, const double block[4], PrLayer *layer,
                        PrError *error) {
    double across = round(lettering.padding / layer->pixel_aspect), down = round(lettering.padding);
    PrFigure box = {PR_SHAPE_RECTANGLE,
                    {block[0] - across, block[1] - down, block[2] + across, block[3] + down},
                    .color = prColor(lettering.background)};
    return prLowerFigure(lowering, &box, layer, error);
}

PrStatus prLowerText(PrLowering *lowering, const PrTypesetting *setting, PrLettering lettering,
                     PrLayer *layer, PrError *error) {
    PrGlyphs *glyphs = prArenaNew(lowering->arena, PrGlyphs, 1);
    if (!glyphs)
        return prOutOfMemory(error);
    double block[4];
    PR_TRY(prTypeset(lowering, setting, glyphs, block, error));
    if (lettering.background && !prRectEmpty(glyphs->bounds))
        PR_TRY(drawBox(lowering, lettering, block, layer, error));

    PrColor color = prColor(lettering.color);
    PrMixParams amount = {.scale = 1};
    PrOp coverage = prGlyphsCoverage(glyphs);
    PrOp ink = {PR_OP_PIXEL, {NULL}, glyphs->bounds, PR_PARAMS(color), .function = PR_FUNCTION_CONSTANT};
    PrOp letters = {PR_OP_PIXEL, {NULL}, glyphs->bounds, PR_PARAMS(amount), .function = PR_FUNCTION_MIX};
    PR_TRY(prLowerOp(lowering, &ink, &letters.inputs[1], error));
    PR_TRY(prLowerOp(lowering, &coverage, &letters.inputs[2], error));
    return prCanvasDraw(lowering, &letters, layer, error);
}
