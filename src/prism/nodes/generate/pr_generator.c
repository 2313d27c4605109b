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

PrStatus prCanvasDraw(PrLowering *lowering, const PrOp *drawing, PrLayer *layer, PrError *error) {
    const PrOp *behind = layer->op, *front;
    PR_TRY(prLowerOp(lowering, drawing, &front, error));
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

static int32_t coordinate(double value) {
    return (int32_t)PR_CLAMP(value, -PR_COORDINATE_LIMIT, PR_COORDINATE_LIMIT);
}

PrOp prCanvasShape(const PrLayer *layer, const double box[4], int kind, PrShapeParams *params) {
    params->pixel_aspect = (float)layer->pixel_aspect;
    params->x = (float)((box[0] + box[2]) / 2);
    params->y = (float)((box[1] + box[3]) / 2);
    params->half_width = (float)((box[2] - box[0]) / 2 * layer->pixel_aspect);
    params->half_height = (float)((box[3] - box[1]) / 2);
    float least = fminf(params->half_width, params->half_height);
    params->corner_radius = fminf(params->corner_radius, least);
    double down = params->feather / 2, across = down / layer->pixel_aspect;
    PrRect window = prRect(coordinate(floor(box[0] - across)), coordinate(floor(box[1] - down)),
                           coordinate(ceil(box[2] + across)), coordinate(ceil(box[3] + down)));
    return (PrOp){PR_OP_PIXEL,
                  {NULL},
                  least > 1e-4 ? window : prRect(0, 0, 0, 0),
                  PR_PARAMS(*params),
                  .function = PR_FUNCTION_SHAPE,
                  .variant = kind};
}
