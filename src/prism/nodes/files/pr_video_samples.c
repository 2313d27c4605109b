/* Lowers the way between the samples of video and R'G'B'. Codes are too fine for half, so every operation
 * here is stored as float. */
#include "nodes/files/pr_video_samples.h"

#include <float.h>
#include <math.h>

#include "shaders/ops/resample.h"

static PrVideoParams paramsOf(const PrVideoMatrix *matrix, double alpha_gain, bool clamps) {
    return (PrVideoParams){prColor(matrix->rows[0]), prColor(matrix->rows[1]), prColor(matrix->rows[2]),
                           (float)alpha_gain,        clamps ? 0 : -FLT_MAX,    clamps ? 1 : FLT_MAX};
}

static double alphaGainOf(const PrVideoCoding *coding) {
    return coding->codes_per_unit / (ldexp(1, coding->bits) - 1);
}

static PrStatus findMatrix(const PrImageSpec *spec, PrVideoMatrix *matrix, PrError *error) {
    if (prVideoMatrixToRgb(&spec->video, &spec->color, matrix))
        return PR_OK;
    return prFail(error, PR_ERROR_UNSUPPORTED, "its colour matrix is not supported");
}

/* Linear interpolation between the grids of the pixels and of the chroma. The edges are repeated. */
static PrStatus resampleChroma(PrLowering *lowering, PrChromaGrid grid, bool to_pixels, PrRect window,
                               const PrOp **op, PrError *error) {
    float *table = prArenaNew(lowering->arena, float, PR_RESAMPLE_MATRIX_SIZE);
    if (!table)
        return prOutOfMemory(error);
    for (size_t axis = 0; axis < 2; axis++) {
        table[4 * axis] = (float)(to_pixels ? 1 / grid.step[axis] : grid.step[axis]);
        table[3 * axis + 2] = (float)(to_pixels ? -grid.offset[axis] / grid.step[axis] : grid.offset[axis]);
    }
    table[8] = 1;
    PrResampleParams params = {prOpWindow(*op), 1, (float)fmax(grid.step[0], grid.step[1])};
    PrOp resample = {PR_OP_RESAMPLE,
                     {*op},
                     window,
                     PR_PARAMS(params),
                     {table, PR_RESAMPLE_MATRIX_SIZE},
                     .variant = PR_SAMPLING_LINEAR | PR_RESAMPLE_ALIGNED,
                     .full_float = true};
    return prLowerOp(lowering, &resample, op, error);
}

static PrStatus addStep(PrLowering *lowering, PrOp step, const PrOp **op, PrError *error) {
    step.kind = PR_OP_PIXEL;
    step.inputs[0] = *op;
    step.window = prOpWindow(*op);
    step.full_float = true;
    return prLowerOp(lowering, &step, op, error);
}

/* BT.2100 mixes L, M and S from linear R, G and B. */
static PrStatus fromLms(PrLowering *lowering, PrTransfer transfer, const PrOp **op, PrError *error) {
    PrVideoMatrix to_lms = {{{1688, 2146, 262}, {683, 2951, 462}, {99, 309, 3688}}};
    for (int i = 0; i < 9; i++)
        to_lms.rows[i / 3][i % 3] /= 4096;
    PrVideoMatrix to_rgb = prVideoMatrixInverse(to_lms);
    PrMatrixParams matrix = {prColor(to_rgb.rows[0]), prColor(to_rgb.rows[1]), prColor(to_rgb.rows[2])};
    PrTransferParams none = {0};
    int32_t curve = transfer == PR_TRANSFER_HLG ? PR_CURVE_HLG_SCENE : PR_CURVE_PQ;
    PR_TRY(addStep(lowering, (PrOp){PR_PARAMS(none), .function = PR_FUNCTION_DECODE, .variant = curve}, op,
                   error));
    PR_TRY(addStep(lowering, (PrOp){PR_PARAMS(matrix), .function = PR_FUNCTION_COLOR_MATRIX}, op, error));
    return addStep(lowering, (PrOp){PR_PARAMS(none), .function = PR_FUNCTION_ENCODE, .variant = curve}, op,
                   error);
}

PrStatus prLowerFromVideo(PrLowering *lowering, const PrImage *image, const PrOp *const chroma[2],
                          const PrOp **op, PrError *error) {
    const PrImageSpec *spec = &image->spec;
    if (!spec->video.bits)
        return PR_OK;
    PrVideoMatrix matrix;
    PR_TRY(prBlameFile(image->path, findMatrix(spec, &matrix, error), error));
    bool constant = spec->video.matrix == PR_MATRIX_BT2020_CONSTANT;
    PrVideoParams params = paramsOf(&matrix, alphaGainOf(&spec->video), !spec->video.extended && !constant);
    PrOp step = {PR_PARAMS(params), .function = PR_FUNCTION_FROM_VIDEO, .variant = PR_CHROMA_OWN};
    for (size_t i = 0; i < 2 && image->chroma[i]; i++) {
        step.inputs[1 + i] = chroma[i];
        step.variant = i ? PR_CHROMA_FIELDS : PR_CHROMA_APART;
        PR_TRY(resampleChroma(lowering, image->chroma[i]->spec.chroma, true, spec->data, &step.inputs[1 + i],
                              error));
    }
    PR_TRY(addStep(lowering, step, op, error));
    PrNoParams none = {0};
    if (constant)
        return addStep(lowering, (PrOp){PR_PARAMS(none), .function = PR_FUNCTION_FROM_CONSTANT_LUMINANCE}, op,
                       error);
    return spec->video.matrix == PR_MATRIX_ICTCP ? fromLms(lowering, spec->color.space.transfer, op, error)
                                                 : PR_OK;
}

PrStatus prLowerToVideo(PrLowering *lowering, const PrImageSpec *spec, const PrOp *op, PrPlane planes[2],
                        size_t *count, PrError *error) {
    *count = 1;
    planes[0] = (PrPlane){op, spec->data, spec->type};
    if (!spec->video.bits)
        return PR_OK;
    PrVideoMatrix matrix;
    PR_TRY(findMatrix(spec, &matrix, error));
    matrix = prVideoMatrixInverse(matrix);
    PrVideoParams params = paramsOf(&matrix, 1 / alphaGainOf(&spec->video), true);
    PrOp samples = {PR_OP_PIXEL,       {op}, spec->data, PR_PARAMS(params), .function = PR_FUNCTION_TO_VIDEO,
                    .full_float = true};
    PR_TRY(prLowerOp(lowering, &samples, &planes[0].op, error));
    const double *step = spec->chroma.step;
    if (!step[0])
        return PR_OK;
    PrRect rect =
        prRect(0, 0, (int32_t)ceil(spec->data.x1 / step[0]), (int32_t)ceil(spec->data.y1 / step[1]));
    planes[(*count)++] = (PrPlane){planes[0].op, rect, spec->type};
    return resampleChroma(lowering, spec->chroma, false, rect, &planes[1].op, error);
}
