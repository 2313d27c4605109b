/* How video stores colour as integers: their range, and the matrix that makes luma and chroma of RGB. */
#pragma once

#include "color/pr_color_space.h"

PR_BEGIN_DECLS

/* The code points of ITU-T H.273 for matrices. */
enum {
    PR_MATRIX_RGB = 0,
    PR_MATRIX_BT709 = 1,
    PR_MATRIX_FCC = 4,
    PR_MATRIX_BT470 = 5,
    PR_MATRIX_BT601 = 6,
    PR_MATRIX_SMPTE240 = 7,
    PR_MATRIX_YCGCO = 8,
    PR_MATRIX_BT2020 = 9,
    PR_MATRIX_BT2020_CONSTANT = 10, /* "constant luminance": luma is weighed in linear light */
    PR_MATRIX_YDZDX = 11,
    PR_MATRIX_OF_PRIMARIES = 12,
    PR_MATRIX_ICTCP = 14,
};

/* Zero stands for plain RGB, in which a sample of 0 is black and one of 1 is white. Under any matrix but
 * PR_MATRIX_RGB, a pixel's R, G and B hold Y', Cb and Cr. */
typedef struct PrVideoCoding {
    int bits;              /* of a code */
    double codes_per_unit; /* the code that a sample of 1 stands for: 65535 for bare codes in 16 bits */
    int matrix;
    bool narrow;   /* black is code 16 and white code 235, at 8 bits; alpha always uses every code */
    bool extended; /* values outside 0 to 1 are colours of a wider gamut, and are not clamped */
} PrVideoCoding;

/* Rows of three weights and an offset. */
typedef struct PrVideoMatrix {
    double rows[3][4];
} PrVideoMatrix;

/* From samples to R'G'B'. For the two matrices that are not linear it only goes part of the way: to Y', Cb
 * and Cr around 0 for constant luminance, and to L'M'S' for ICtCp. False for a matrix that is not known. */
bool prVideoMatrixToRgb(const PrVideoCoding *coding, const PrColorTag *tag, PrVideoMatrix *matrix);

PrVideoMatrix prVideoMatrixInverse(PrVideoMatrix matrix);

/* The matrix that pictures with this tag are written with. */
int prVideoMatrixFor(const PrColorTag *tag);

PR_END_DECLS
