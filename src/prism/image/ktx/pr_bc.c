/* BC1 to BC5: two endpoints and evenly spaced values between them. */
#include "image/ktx/pr_blocks.h"

#include "base/pr_bytes.h"
#include "base/pr_util.h"

typedef enum ColorMode { FOUR_COLORS, MAY_BE_BLACK, MAY_BE_CLEAR } ColorMode;

static void decodeColors(const uint8_t *block, ColorMode mode, PrBlockTexels texels) {
    uint32_t ends[2] = {prLoad16(block, PR_LITTLE_ENDIAN), prLoad16(block + 2, PR_LITTLE_ENDIAN)};
    bool three = mode != FOUR_COLORS && ends[0] <= ends[1];
    float palette[4][3];
    for (int e = 0; e < 2; e++) {
        palette[e][0] = prWidenTo8(ends[e] >> 11, 5);
        palette[e][1] = prWidenTo8((ends[e] >> 5) & 63, 6);
        palette[e][2] = prWidenTo8(ends[e] & 31, 5);
    }
    for (int c = 0; c < 3; c++) {
        float first = palette[0][c], second = palette[1][c];
        palette[2][c] = three ? (first + second) / 2 : (2 * first + second) / 3;
        palette[3][c] = three ? 0 : (first + 2 * second) / 3;
    }
    uint32_t indices = prLoad32(block + 4, PR_LITTLE_ENDIAN);
    for (int i = 0; i < 16; i++, indices >>= 2) {
        for (int c = 0; c < 3; c++)
            texels[i][c] = palette[indices & 3][c] / 255;
        if (three && mode == MAY_BE_CLEAR && (indices & 3) == 3)
            texels[i][3] = 0;
    }
}

static void decodeChannel(const uint8_t *block, bool is_signed, int channel, PrBlockTexels texels) {
    float palette[8] = {[6] = is_signed ? -1 : 0, [7] = 1};
    for (int e = 0; e < 2; e++)
        palette[e] = is_signed ? PR_MAX((int8_t)block[e], -127) / 127.0f : block[e] / 255.0f;
    int intervals = (is_signed ? (int8_t)block[0] > (int8_t)block[1] : block[0] > block[1]) ? 7 : 5;
    for (int i = 1; i < intervals; i++)
        palette[i + 1] = ((intervals - i) * palette[0] + i * palette[1]) / intervals;
    uint64_t indices = prLoad64(block, PR_LITTLE_ENDIAN) >> 16;
    for (int i = 0; i < 16; i++, indices >>= 3)
        texels[i][channel] = palette[indices & 7];
}

void prDecodeBc(PrFormat format, const uint8_t *block, PrBlockTexels texels) {
    if (format <= PR_FORMAT_BC1_RGBA_SRGB) {
        decodeColors(block, format >= PR_FORMAT_BC1_RGBA ? MAY_BE_CLEAR : MAY_BE_BLACK, texels);
    } else if (format <= PR_FORMAT_BC2_SRGB) {
        for (int i = 0; i < 16; i++)
            texels[i][3] = ((block[i / 2] >> (i % 2 * 4)) & 15) / 15.0f;
        decodeColors(block + 8, FOUR_COLORS, texels);
    } else if (format <= PR_FORMAT_BC3_SRGB) {
        decodeChannel(block, false, 3, texels);
        decodeColors(block + 8, FOUR_COLORS, texels);
    } else {
        bool is_signed = format == PR_FORMAT_BC4_SIGNED || format == PR_FORMAT_BC5_SIGNED;
        decodeChannel(block, is_signed, 0, texels);
        if (format >= PR_FORMAT_BC5)
            decodeChannel(block + 8, is_signed, 1, texels);
    }
}
