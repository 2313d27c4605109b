/* What the nodes that draw have in common. */
#include "nodes/pr_generator.h"

PrStatus prCanvasOpen(const PrLowering *lowering, const PrCanvas *canvas, PrPicture *picture,
                      PrError *error) {
    bool sized = !isnan(canvas->size[0]);
    if (prLowerInput(lowering, 0) && (sized || !isnan(canvas->pixel_aspect)))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "'%s' comes from the input 'in', and cannot also be set",
                      sized ? "size" : "pixel_aspect");
    if (sized)
        picture->display = prRect(0, 0, (int32_t)lround(canvas->size[0]), (int32_t)lround(canvas->size[1]));
    picture->pixel_aspect = prUnlessUnset(canvas->pixel_aspect, picture->pixel_aspect);
    return PR_OK;
}

PrStatus prCanvasDraw(PrLowering *lowering, const PrOp *drawing, PrPicture *picture, PrError *error) {
    const PrOp *behind = picture->op, *front;
    PR_TRY(prLowerOp(lowering, drawing, &front, error));
    picture->op = front ? front : behind;
    if (!front || !behind)
        return PR_OK;
    PrOp over = {PR_OP_PIXEL,
                 {front, behind},
                 prRectUnion(front->window, behind->window),
                 .function = PR_FUNCTION_BLEND,
                 .variant = PR_BLEND_OVER};
    return prLowerOp(lowering, &over, &picture->op, error);
}

static int32_t coordinate(double value) {
    return (int32_t)PR_CLAMP(value, -PR_COORDINATE_LIMIT, PR_COORDINATE_LIMIT);
}

PrRect prCanvasWindow(double left, double top, double right, double bottom) {
    return prRect(coordinate(floor(left)), coordinate(floor(top)), coordinate(ceil(right)),
                  coordinate(ceil(bottom)));
}
