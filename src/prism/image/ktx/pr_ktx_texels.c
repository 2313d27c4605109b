/* How the formats of Vulkan and OpenGL store their texels. */
#include "image/ktx/pr_ktx_texels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_util.h"

/* A layout names its fields from the lowest bit up; `x` is no channel. A kind is one of these letters, which
 * follow PrKtxNumber, or S for sRGB. */
static const char kind_letters[] = "nsuife";

/* Vulkan numbers the kinds of one layout in a row. */
static const struct {
    uint32_t first;
    const char *kinds, *layout;
} vulkan_layouts[] = {
    {1, "n", "g4r4"},
    {2, "n", "a4b4g4r4"},
    {3, "n", "a4r4g4b4"},
    {4, "n", "b5g6r5"},
    {5, "n", "r5g6b5"},
    {6, "n", "a1b5g5r5"},
    {7, "n", "a1r5g5b5"},
    {8, "n", "b5g5r5a1"},
    {9, "nsuiuiS", "r8"},
    {16, "nsuiuiS", "r8g8"},
    {23, "nsuiuiS", "r8g8b8"},
    {30, "nsuiuiS", "b8g8r8"},
    {37, "nsuiuiS", "r8g8b8a8"},
    {44, "nsuiuiS", "b8g8r8a8"},
    {51, "nsuiuiS", "r8g8b8a8"},
    {58, "nsuiui", "b10g10r10a2"},
    {64, "nsuiui", "r10g10b10a2"},
    {70, "nsuiuif", "r16"},
    {77, "nsuiuif", "r16g16"},
    {84, "nsuiuif", "r16g16b16"},
    {91, "nsuiuif", "r16g16b16a16"},
    {98, "uif", "r32"},
    {101, "uif", "r32g32"},
    {104, "uif", "r32g32b32"},
    {107, "uif", "r32g32b32a32"},
    {122, "f", "r11g11b10"},
    {123, "e", "r9g9b9x5"},
    {124, "n", "r16"}, /* depth */
    {125, "n", "r24x8"},
    {126, "f", "r32"},
    {1000340000, "n", "b4g4r4a4"},
    {1000340001, "n", "r4g4b4a4"},
    {1000470000, "n", "r5g5b5a1"},
    {1000470001, "n", "a8"},
};

static const struct {
    PrFormat format;
    char kind;
    const char *layout;
} device_layouts[] = {
    {PR_FORMAT_R8, 'n', "r8"},
    {PR_FORMAT_RG8, 'n', "r8g8"},
    {PR_FORMAT_RGBA8, 'n', "r8g8b8a8"},
    {PR_FORMAT_RGBA8_SRGB, 'S', "r8g8b8a8"},
    {PR_FORMAT_BGRA8, 'n', "b8g8r8a8"},
    {PR_FORMAT_BGRA8_SRGB, 'S', "b8g8r8a8"},
    {PR_FORMAT_RGBA16, 'n', "r16g16b16a16"},
    {PR_FORMAT_R16F, 'f', "r16"},
    {PR_FORMAT_RG16F, 'f', "r16g16"},
    {PR_FORMAT_RGBA16F, 'f', "r16g16b16a16"},
    {PR_FORMAT_R32F, 'f', "r32"},
    {PR_FORMAT_RG32F, 'f', "r32g32"},
    {PR_FORMAT_RGBA32F, 'f', "r32g32b32a32"},
};

/* Block formats come in pairs, in the same order in Vulkan and in PrFormat. Each row has the channels of one
 * pair, the kinds of its two members and their OpenGL names. */
static const struct {
    const char *channels, *kinds;
    uint32_t gl[2];
} block_pairs[] = {
    {"rgb", "nS", {0x83F0, 0x8C4C}},  {"rgba", "nS", {0x83F1, 0x8C4D}}, {"rgba", "nS", {0x83F2, 0x8C4E}},
    {"rgba", "nS", {0x83F3, 0x8C4F}}, {"r", "ns", {0x8DBB, 0x8DBC}},    {"rg", "ns", {0x8DBD, 0x8DBE}},
    {"rgb", "ff", {0x8E8F, 0x8E8E}},  {"rgba", "nS", {0x8E8C, 0x8E8D}}, {"rgb", "nS", {0x9274, 0x9275}},
    {"rgba", "nS", {0x9276, 0x9277}}, {"rgba", "nS", {0x9278, 0x9279}}, {"r", "ns", {0x9270, 0x9271}},
    {"rg", "ns", {0x9272, 0x9273}},
};

enum {
    VULKAN_BC1 = 131,
    VULKAN_ASTC_LAST = 184,
    VULKAN_ASTC_HDR = 1000066000,
    GL_ASTC = 0x93B0,
    GL_ASTC_SRGB = 0x93D0,
    ASTC_SIZES = 14,
};

static PrKtxTexels texelsOfKind(char kind) {
    bool srgb = kind == 'S';
    PrKtxNumber number = srgb ? PR_KTX_UNORM : strchr(kind_letters, kind) - kind_letters;
    return (PrKtxTexels){
        .block_width = 1, .block_height = 1, .number = number, .srgb = srgb, .swizzle = "rgba"};
}

static bool describeLayout(const char *layout, char kind, PrKtxTexels *texels) {
    static const char channels[] = "rgba";
    *texels = texelsOfKind(kind);
    uint32_t shift = 0;
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): it stops at the end of the text */
    for (const char *at = layout; *at;) {
        char *next;
        const char *channel = strchr(channels, *at);
        uint32_t bits = strtoul(at + 1, &next, 10);
        if (channel) {
            texels->bits[channel - channels] = bits;
            texels->shift[channel - channels] = shift;
        }
        shift += bits;
        at = next;
    }
    texels->block_bytes = shift / 8;
    for (size_t i = 0; i < PR_COUNT(device_layouts); i++)
        if (device_layouts[i].kind == kind && strcmp(device_layouts[i].layout, layout) == 0)
            texels->format = device_layouts[i].format;
    return true;
}

static bool describeBlocks(PrFormat format, PrKtxTexels *texels) {
    size_t index = format - PR_FORMAT_BC1_RGB;
    bool astc = format >= PR_FORMAT_ASTC_4X4;
    *texels = texelsOfKind((astc ? "nS" : block_pairs[index / 2].kinds)[index % 2]);
    memset(texels->bits, 8, astc ? 4 : strlen(block_pairs[index / 2].channels));
    const PrFormatInfo *info = prFormatInfo(format);
    texels->format = format;
    texels->block_bytes = info->block_bytes;
    texels->block_width = info->block_width;
    texels->block_height = info->block_height;
    return true;
}

bool prKtxTexelsOfVulkan(uint32_t format, PrKtxTexels *texels) {
    if (format >= VULKAN_BC1 && format <= VULKAN_ASTC_LAST)
        return describeBlocks(PR_FORMAT_BC1_RGB + (format - VULKAN_BC1), texels);
    if (format - VULKAN_ASTC_HDR < ASTC_SIZES) {
        describeBlocks(PR_FORMAT_ASTC_4X4 + 2 * (format - VULKAN_ASTC_HDR), texels);
        texels->number = PR_KTX_FLOAT;
        return true;
    }
    for (size_t i = 0; i < PR_COUNT(vulkan_layouts); i++) {
        uint32_t kind = format - vulkan_layouts[i].first;
        if (kind < strlen(vulkan_layouts[i].kinds))
            return describeLayout(vulkan_layouts[i].layout, vulkan_layouts[i].kinds[kind], texels);
    }
    return false;
}

static bool describeGlBlocks(uint32_t name, PrKtxTexels *texels) {
    if (name == 0x8D64) /* every ETC1 block is an ETC2 block */
        return describeBlocks(PR_FORMAT_ETC2_RGB, texels);
    if (name - GL_ASTC < ASTC_SIZES) /* OpenGL has no separate names for HDR */
        return prKtxTexelsOfVulkan(VULKAN_ASTC_HDR + (name - GL_ASTC), texels);
    if (name - GL_ASTC_SRGB < ASTC_SIZES)
        return describeBlocks(PR_FORMAT_ASTC_4X4_SRGB + 2 * (name - GL_ASTC_SRGB), texels);
    for (size_t i = 0; i < 2 * PR_COUNT(block_pairs); i++)
        if (block_pairs[i / 2].gl[i % 2] == name)
            return describeBlocks(PR_FORMAT_BC1_RGB + i, texels);
    return false;
}

typedef struct GlChannels {
    uint32_t name, integer_name;
    const char *order, *swizzle;
} GlChannels;

static const GlChannels gl_channels[] = {
    {0x1903, 0x8D94, "r", "rgba"},   {0x8227, 0x8228, "rg", "rgba"},   {0x1907, 0x8D98, "rgb", "rgba"},
    {0x80E0, 0x8D9A, "bgr", "rgba"}, {0x1908, 0x8D99, "rgba", "rgba"}, {0x80E1, 0x8D9B, "bgra", "rgba"},
    {0x1906, 0x8D97, "a", "rgba"},   {0x1909, 0x8D9C, "r", "rrr1"},    {0x190A, 0x8D9D, "rg", "rrrg"},
    {0x8C40, 0x8D98, "rgb", "rgba"}, {0x8C42, 0x8D99, "rgba", "rgba"}, /* OpenGL ES 2's sRGB */
    {0x8C46, 0x8D9C, "r", "rrr1"},   {0x8C44, 0x8D9D, "rg", "rrrg"},   /* sRGB grey, as some tools name it */
};

typedef struct GlType {
    uint32_t name;
    char kind;
    uint8_t packed;  /* the number of channels in one word; 0 if each has its own */
    bool from_top;   /* the first channel has the highest bits */
    uint8_t bits[5]; /* of each channel in turn, then of what is left over */
} GlType;

static const GlType gl_types[] = {
    {0x1400, 's', 0, false, {8}},
    {0x1401, 'n', 0, false, {8}},
    {0x1402, 's', 0, false, {16}},
    {0x1403, 'n', 0, false, {16}},
    {0x1404, 's', 0, false, {32}},
    {0x1405, 'n', 0, false, {32}},
    {0x1406, 'f', 0, false, {32}},
    {0x140B, 'f', 0, false, {16}},
    {0x8D61, 'f', 0, false, {16}},
    {0x8032, 'n', 3, true, {3, 3, 2}},
    {0x8362, 'n', 3, false, {3, 3, 2}},
    {0x8363, 'n', 3, true, {5, 6, 5}},
    {0x8364, 'n', 3, false, {5, 6, 5}},
    {0x8033, 'n', 4, true, {4, 4, 4, 4}},
    {0x8365, 'n', 4, false, {4, 4, 4, 4}},
    {0x8034, 'n', 4, true, {5, 5, 5, 1}},
    {0x8366, 'n', 4, false, {5, 5, 5, 1}},
    {0x8035, 'n', 4, true, {8, 8, 8, 8}},
    {0x8367, 'n', 4, false, {8, 8, 8, 8}},
    {0x8036, 'n', 4, true, {10, 10, 10, 2}},
    {0x8368, 'n', 4, false, {10, 10, 10, 2}},
    {0x8C3B, 'f', 3, false, {11, 11, 10}},
    {0x8C3E, 'e', 3, false, {9, 9, 9, 0, 5}},
};

static bool describeGlLayout(const GlType *type, const GlChannels *channels, bool integer, bool srgb,
                             PrKtxTexels *texels) {
    size_t count = strlen(channels->order), length = 0;
    if (type->packed && type->packed != count)
        return false;
    char layout[32], kind = type->kind;
    for (size_t i = 0; i < count; i++) {
        size_t c = type->from_top ? count - 1 - i : i;
        length += sprintf(layout + length, "%c%d", channels->order[c], type->bits[type->packed ? c : 0]);
    }
    if (type->bits[4])
        sprintf(layout + length, "x%d", type->bits[4]);
    if (kind == 'n')
        kind = integer ? 'u' : srgb ? 'S' : 'n';
    else if (kind == 's' && integer)
        kind = 'i';
    describeLayout(layout, kind, texels);
    memcpy(texels->swizzle, channels->swizzle, sizeof texels->swizzle);
    return true;
}

bool prKtxTexelsOfGl(uint32_t type, uint32_t format, uint32_t internal_format, PrKtxTexels *texels) {
    if (type == 0)
        return describeGlBlocks(internal_format, texels);
    bool srgb = (internal_format >= 0x8C40 && internal_format <= 0x8C47) || internal_format == 0x8FBD ||
                internal_format == 0x8FBE;
    for (size_t t = 0; t < PR_COUNT(gl_types); t++)
        for (size_t c = 0; c < PR_COUNT(gl_channels); c++) {
            bool integer = format == gl_channels[c].integer_name;
            if (type == gl_types[t].name && (integer || format == gl_channels[c].name))
                return describeGlLayout(&gl_types[t], &gl_channels[c], integer, srgb, texels);
        }
    return false;
}
