/* ETC2, which includes ETC1, and EAC. A block is one big-endian word, and numbers its texels column by
 * column. */
#include "image/ktx/pr_blocks.h"

#include "base/pr_bytes.h"
#include "base/pr_util.h"

static const int intensities[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                      {18, 60}, {24, 80}, {33, 106}, {47, 183}};
static const int distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};

/* The negative half of each table. The other half is -1 minus these. */
static const int eac_modifiers[16][4] = {
    {-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13},
    {-3, -6, -8, -12}, {-3, -7, -9, -11},  {-4, -7, -8, -11}, {-3, -5, -8, -11},
    {-2, -6, -8, -10}, {-2, -5, -8, -10},  {-2, -4, -8, -10}, {-2, -5, -7, -10},
    {-3, -4, -7, -10}, {-1, -2, -3, -10},  {-4, -6, -8, -9},  {-3, -5, -7, -9}};

/* Four colours for each half of the block. */
typedef int Palettes[2][4][3];

static int field(uint64_t word, int high, int low) {
    return (int)((word >> low) & ((1u << (high - low + 1)) - 1));
}

/* The second half's 5-bit base colour. A sum out of range selects one of ETC2's own modes. */
static int secondBase(uint64_t word, int channel) {
    int top = 63 - 8 * channel;
    return field(word, top, top - 4) + (field(word, top - 5, top - 7) ^ 4) - 4;
}

static bool overflows(uint64_t word, int channel) {
    return (unsigned)secondBase(word, channel) > 31;
}

static void paletteOfHalves(uint64_t word, bool differential, bool opaque, Palettes palettes) {
    for (int half = 0; half < 2; half++) {
        const int *sizes = intensities[field(word, 39 - 3 * half, 37 - 3 * half)];
        int small = opaque ? sizes[0] : 0, modifiers[4] = {small, sizes[1], -small, -sizes[1]};
        for (int c = 0; c < 3; c++) {
            int top = 63 - 8 * c, base = 17 * field(word, top - 4 * half, top - 4 * half - 3);
            if (differential)
                base = prWidenTo8(half ? secondBase(word, c) : field(word, top, top - 4), 5);
            for (int i = 0; i < 4; i++)
                palettes[half][i][c] = base + modifiers[i];
        }
    }
}

static void paletteOfT(uint64_t word, int palette[4][3]) {
    int first[3] = {(field(word, 60, 59) << 2) | field(word, 57, 56), field(word, 55, 52),
                    field(word, 51, 48)};
    int distance = distances[(field(word, 35, 34) << 1) | field(word, 32, 32)];
    for (int c = 0; c < 3; c++) {
        palette[0][c] = 17 * first[c];
        for (int i = 1; i < 4; i++)
            palette[i][c] = 17 * field(word, 47 - 4 * c, 44 - 4 * c) + (2 - i) * distance;
    }
}

static void paletteOfH(uint64_t word, int palette[4][3]) {
    int bases[2] = {(field(word, 62, 56) << 5) | (field(word, 52, 51) << 3) | field(word, 49, 47),
                    field(word, 46, 35)};
    int distance =
        distances[(field(word, 34, 34) << 2) | (field(word, 32, 32) << 1) | (bases[0] >= bases[1])];
    for (int i = 0; i < 4; i++)
        for (int c = 0; c < 3; c++)
            palette[i][c] = 17 * field(bases[i / 2], 11 - 4 * c, 8 - 4 * c) + (i % 2 ? -distance : distance);
}

static float unitByte(int value) {
    return PR_CLAMP(value, 0, 255) / 255.0f;
}

static void decodePlanar(uint64_t word, PrBlockTexels texels) {
    int corners[3][3] = {
        /* for each channel: the origin, four texels right, four texels down */
        {field(word, 62, 57), (field(word, 38, 34) << 1) | field(word, 32, 32), field(word, 18, 13)},
        {(field(word, 56, 56) << 6) | field(word, 54, 49), field(word, 31, 25), field(word, 12, 6)},
        {(field(word, 48, 48) << 5) | (field(word, 44, 43) << 3) | field(word, 41, 39), field(word, 24, 19),
         field(word, 5, 0)}};
    for (int c = 0; c < 3; c++) {
        int width = c == 1 ? 7 : 6, origin = prWidenTo8(corners[c][0], width);
        int across = prWidenTo8(corners[c][1], width) - origin,
            down = prWidenTo8(corners[c][2], width) - origin;
        for (int i = 0; i < 16; i++)
            texels[i][c] = unitByte((i % 4 * across + i / 4 * down + 4 * origin + 2) >> 2);
    }
}

static void decodeColors(uint64_t word, bool punch_through, PrBlockTexels texels) {
    bool flag = field(word, 33, 33), differential = flag || punch_through, opaque = flag || !punch_through;
    bool halves = false, stacked = field(word, 32, 32);
    Palettes palettes;
    if (differential && overflows(word, 0)) {
        paletteOfT(word, palettes[0]);
    } else if (differential && overflows(word, 1)) {
        paletteOfH(word, palettes[0]);
    } else if (differential && overflows(word, 2)) {
        decodePlanar(word, texels);
        return;
    } else {
        paletteOfHalves(word, differential, opaque, palettes);
        halves = true;
    }
    for (int i = 0; i < 16; i++) {
        int x = i / 4, y = i % 4, index = (field(word, 16 + i, 16 + i) << 1) | field(word, i, i);
        const int *color = palettes[halves && (stacked ? y : x) >= 2][index];
        float *texel = texels[4 * y + x];
        if (!opaque && index == 2)
            texel[3] = 0;
        else
            for (int c = 0; c < 3; c++)
                texel[c] = unitByte(color[c]);
    }
}

typedef enum EacKind { EAC_ALPHA, EAC_UNSIGNED, EAC_SIGNED } EacKind;

static void decodeEac(uint64_t word, EacKind kind, int channel, PrBlockTexels texels) {
    int base = field(word, 63, 56), multiplier = field(word, 55, 52);
    const int *modifiers = eac_modifiers[field(word, 51, 48)];
    if (kind != EAC_ALPHA) {
        base = kind == EAC_SIGNED ? 8 * PR_MAX((int8_t)base, -127) : 8 * base + 4;
        multiplier = multiplier ? 8 * multiplier : 1;
    }
    int high = kind == EAC_ALPHA    ? 255
               : kind == EAC_SIGNED ? 1023
                                    : 2047,
        low = kind == EAC_SIGNED ? -high : 0;
    for (int i = 0; i < 16; i++) {
        int index = field(word, 47 - 3 * i, 45 - 3 * i);
        int value = base + multiplier * (index < 4 ? modifiers[index] : -1 - modifiers[index - 4]);
        texels[i % 4 * 4 + i / 4][channel] = PR_CLAMP(value, low, high) / (float)high;
    }
}

void prDecodeEtc(PrFormat format, const uint8_t *block, PrBlockTexels texels) {
    uint64_t word = prLoad64(block, PR_BIG_ENDIAN);
    if (format <= PR_FORMAT_ETC2_RGB_A1_SRGB) {
        decodeColors(word, format >= PR_FORMAT_ETC2_RGB_A1, texels);
    } else if (format <= PR_FORMAT_ETC2_RGBA_SRGB) {
        decodeEac(word, EAC_ALPHA, 3, texels);
        decodeColors(prLoad64(block + 8, PR_BIG_ENDIAN), false, texels);
    } else {
        bool is_signed = format == PR_FORMAT_EAC_R_SIGNED || format == PR_FORMAT_EAC_RG_SIGNED;
        EacKind kind = is_signed ? EAC_SIGNED : EAC_UNSIGNED;
        decodeEac(word, kind, 0, texels);
        if (format >= PR_FORMAT_EAC_RG)
            decodeEac(prLoad64(block + 8, PR_BIG_ENDIAN), kind, 1, texels);
    }
}
