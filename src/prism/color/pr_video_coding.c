/* The matrices and ranges of ITU-T H.273. */
#include "color/pr_video_coding.h"

#include <math.h>

PrVideoMatrix prVideoMatrixInverse(PrVideoMatrix matrix) {
    PrVideoMatrix inverse = {0};
    for (int row = 0; row < 3; row++) {
        const double *u = matrix.rows[(row + 1) % 3], *v = matrix.rows[(row + 2) % 3];
        for (int column = 0; column < 3; column++) {
            int j = (column + 1) % 3, k = (column + 2) % 3;
            inverse.rows[column][row] = u[j] * v[k] - u[k] * v[j];
        }
    }
    double determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += matrix.rows[0][i] * inverse.rows[i][0];
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            inverse.rows[row][column] /= determinant;
            inverse.rows[row][3] -= inverse.rows[row][column] * matrix.rows[column][3];
        }
    }
    return inverse;
}

/* To Y'CbCr, from the shares that red and blue have in luma. */
static PrVideoMatrix ofWeights(double red, double blue) {
    double green = 1 - red - blue, cb = 0.5 / (1 - blue), cr = 0.5 / (1 - red);
    return (PrVideoMatrix){
        {{red, green, blue}, {-red * cb, -green * cb, 0.5}, {0.5, -green * cr, -blue * cr}}};
}

/* The shares are the luminances of the primaries, in the amounts that add up to the white. */
static PrVideoMatrix ofPrimaries(const PrPrimaries *p) {
    PrVideoMatrix amounts =
        prVideoMatrixInverse((PrVideoMatrix){{{p->red[0], p->green[0], p->blue[0], -p->white[0]},
                                              {p->red[1], p->green[1], p->blue[1], -p->white[1]},
                                              {1, 1, 1, -1}}});
    return ofWeights(amounts.rows[0][3] * p->red[1] / p->white[1],
                     amounts.rows[2][3] * p->blue[1] / p->white[1]);
}

static PrVideoMatrix ofIctcp(PrTransfer transfer) {
    PrVideoMatrix pq = {{{2048, 2048, 0}, {6610, -13613, 7003}, {17933, -17390, -543}}};
    PrVideoMatrix hlg = {{{2048, 2048, 0}, {3625, -7465, 3840}, {9500, -9212, -288}}};
    PrVideoMatrix matrix = transfer == PR_TRANSFER_HLG ? hlg : pq;
    for (int i = 0; i < 9; i++)
        matrix.rows[i / 3][i % 3] /= 4096;
    return matrix;
}

static bool findMatrix(int code, const PrColorTag *tag, PrVideoMatrix *m) {
    switch (code) {
    case PR_MATRIX_RGB:
    case PR_MATRIX_BT2020_CONSTANT: *m = (PrVideoMatrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; break;
    case PR_MATRIX_BT709: *m = ofWeights(0.2126, 0.0722); break;
    case PR_MATRIX_FCC: *m = ofWeights(0.30, 0.11); break;
    case PR_MATRIX_BT470:
    case PR_MATRIX_BT601: *m = ofWeights(0.299, 0.114); break;
    case PR_MATRIX_SMPTE240: *m = ofWeights(0.212, 0.087); break;
    case PR_MATRIX_BT2020: *m = ofWeights(0.2627, 0.0593); break;
    case PR_MATRIX_YCGCO:
        *m = (PrVideoMatrix){{{0.25, 0.5, 0.25}, {-0.25, 0.5, -0.25}, {0.5, 0, -0.5}}};
        break;
    case PR_MATRIX_YDZDX: *m = (PrVideoMatrix){{{0, 1, 0}, {0, -0.5, 0.493283}, {0.5, -0.495951, 0}}}; break;
    case PR_MATRIX_OF_PRIMARIES:
        *m = ofPrimaries(tag->kind == PR_COLOR_TAGGED ? &tag->space.primaries : &pr_primaries_rec709);
        break;
    case PR_MATRIX_ICTCP: *m = ofIctcp(tag->space.transfer); break;
    default: return false;
    }
    return true;
}

bool prVideoMatrixToRgb(const PrVideoCoding *coding, const PrColorTag *tag, PrVideoMatrix *matrix) {
    PrVideoMatrix to_samples;
    if (!findMatrix(coding->matrix, tag, &to_samples))
        return false;
    double step = ldexp(1, coding->bits - 8); /* one code of 8 bits */
    for (int row = 0; row < 3; row++) {
        bool chroma = row > 0 && coding->matrix != PR_MATRIX_RGB;
        bool wide = chroma && coding->matrix != PR_MATRIX_YCGCO;
        double span = coding->narrow ? (wide ? 224 : 219) * step : 256 * step - 1;
        for (int column = 0; column < 3; column++)
            to_samples.rows[row][column] *= span / coding->codes_per_unit;
        to_samples.rows[row][3] = (chroma ? 128 : coding->narrow ? 16 : 0) * step / coding->codes_per_unit;
    }
    *matrix = prVideoMatrixInverse(to_samples);
    return true;
}

int prVideoMatrixFor(const PrColorTag *tag) {
    bool wide =
        tag->kind == PR_COLOR_TAGGED && prPrimariesEqual(&tag->space.primaries, &pr_primaries_rec2020);
    return wide ? PR_MATRIX_BT2020 : PR_MATRIX_BT709;
}
