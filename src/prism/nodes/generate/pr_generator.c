/* What the nodes that draw have in common. */
#include "nodes/generate/pr_generator.h"

#include <string.h>

const char *const pr_falloffs[] = {"linear", "smooth", NULL};

PrStatus prCanvasDescribe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    const PrParam *size = lowering->node->entry->params;
    while (strcmp(size->name, "size") != 0)
        size++;
    const PrCanvas *canvas = (const PrCanvas *)((const char *)settings + size->offset);
    bool sized = !isnan(canvas->size[0]);
    if (lowering->main_input && (sized || !isnan(canvas->pixel_aspect)))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "'%s' comes from the input 'in', and cannot also be set",
                      sized ? "size" : "pixel_aspect");
    if (sized)
        picture->display = prRect(0, 0, (int32_t)lround(canvas->size[0]), (int32_t)lround(canvas->size[1]));
    picture->pixel_aspect = prUnlessUnset(canvas->pixel_aspect, picture->pixel_aspect);
    return PR_OK;
}

PrStatus prCanvasPut(PrLowering *lowering, const PrOp *front, PrLayer *layer, PrError *error) {
    const PrOp *behind = layer->op;
    layer->op = front ? front : behind;
    if (!front || !behind)
        return PR_OK;
    PrOp over = {PR_OP_PIXEL,
                 {front, behind},
                 prRectUnion(front->window, behind->window),
                 .function = PR_FUNCTION_BLEND,
                 .variant = PR_BLEND_OVER};
    return prLowerOp(lowering, &over, &layer->op, error);
}

PrStatus prCanvasDraw(PrLowering *lowering, const PrOp *drawing, PrLayer *layer, PrError *error) {
    const PrOp *front;
    PR_TRY(prLowerOp(lowering, drawing, &front, error));
    return prCanvasPut(lowering, front, layer, error);
}
