/* Parses the KTX 1 and KTX 2 containers. */
#include "image/ktx/pr_ktx_container.h"

#include "base/pr_bytes.h"
#include "base/pr_error.h"
#include "base/pr_util.h"

static const uint8_t ktx1_identifier[12] = {0xAB, 'K', 'T', 'X', ' ', '1', '1', 0xBB, '\r', '\n', 0x1A, '\n'};
const uint8_t pr_ktx2_identifier[12] = {0xAB, 'K', 'T', 'X', ' ', '2', '0', 0xBB, '\r', '\n', 0x1A, '\n'};

enum { KTX1_HEADER = 64, KTX2_HEADER = 80, KTX2_LEVEL_ENTRY = 24, GL_ETC1 = 0x8D64 };
enum { ENTRY_LIMIT = 1000 }; /* keys after so many are passed over */

static PrStatus cutShort(PrError *error) {
    return prFail(error, PR_ERROR_BAD_FILE, "the KTX file is cut short");
}

static bool fits(uint64_t offset, uint64_t length, size_t size) {
    return offset <= size && length <= size - offset;
}

PrKtxLevel prKtxLevel(const PrKtx *ktx, uint32_t mip) {
    PrKtxLevel level = {.width = PR_MAX(ktx->width >> mip, 1),
                        .height = PR_MAX(ktx->height >> mip, 1),
                        .depth = PR_MAX(ktx->depth >> mip, 1)};
    level.rows = prCeilDiv(level.height, ktx->texels.block_height);
    level.images = (size_t)ktx->layers * ktx->faces * level.depth;
    level.row_bytes = prCeilDiv(level.width, ktx->texels.block_width) * ktx->texels.block_bytes;
    level.image_bytes = level.row_bytes * level.rows;
    if (__builtin_mul_overflow(level.image_bytes, level.images, &level.bytes))
        level.bytes = SIZE_MAX;
    return level;
}

/* Both versions store these six numbers in this order, with 0 for what a texture lacks. */
static PrStatus parseShape(const uint8_t *at, PrByteOrder order, PrKtx *ktx, PrError *error) {
    uint32_t *counts[] = {&ktx->width, &ktx->height, &ktx->depth, &ktx->layers, &ktx->faces, &ktx->mips};
    for (size_t i = 0; i < PR_COUNT(counts); i++)
        *counts[i] = prLoad32(at + 4 * i, order);
    if (ktx->width == 0 || (ktx->faces != 1 && ktx->faces != 6))
        return prFail(error, PR_ERROR_BAD_FILE, "the KTX header states a width of %u and %u faces",
                      ktx->width, ktx->faces);
    ktx->dimension = ktx->faces == 6    ? PR_DIMENSION_CUBE
                     : ktx->depth > 1   ? PR_DIMENSION_3D
                     : ktx->height == 0 ? PR_DIMENSION_1D
                                        : PR_DIMENSION_2D;
    for (size_t i = 0; i < PR_COUNT(counts); i++)
        *counts[i] = PR_MAX(*counts[i], 1);

    uint32_t longest = PR_MAX(PR_MAX(ktx->width, ktx->height), ktx->depth);
    if (PR_MAX(longest, ktx->layers) > PR_KTX_SIDE_LIMIT || prKtxLevel(ktx, 0).bytes > PR_KTX_LEVEL_LIMIT)
        return prFail(error, PR_ERROR_LIMIT,
                      "a texture of %ux%ux%u with %u layers is past the limit of %d a side and %d GiB",
                      ktx->width, ktx->height, ktx->depth, ktx->layers, PR_KTX_SIDE_LIMIT,
                      (int)(PR_KTX_LEVEL_LIMIT >> 30));
    if (ktx->mips > PR_KTX_MIP_LIMIT || longest >> (ktx->mips - 1) == 0)
        return prFail(error, PR_ERROR_BAD_FILE, "the KTX header states %u mip levels, too many for its size",
                      ktx->mips);
    return PR_OK;
}

static bool hasKey(const char *entry, size_t size, const char *key) {
    return size > strlen(key) && memcmp(entry, key, strlen(key) + 1) == 0;
}

static void parseEntry(const char *entry, size_t size, PrKtx *ktx) {
    /* Version 1 says "S=r,T=d" and version 2 "rd". Early tools wrote a capital O. */
    if (hasKey(entry, size, "KTXorientation") || hasKey(entry, size, "KTXOrientation")) {
        size_t key = sizeof "KTXorientation";
        ktx->leftward = memchr(entry + key, 'l', size - key);
        ktx->upward = memchr(entry + key, 'u', size - key);
    } else if (hasKey(entry, size, "KTXswizzle") && size >= sizeof "KTXswizzle" + 4) {
        char swizzle[5] = "";
        memcpy(swizzle, entry + sizeof "KTXswizzle", 4);
        if (strspn(swizzle, "rgba01") == 4)
            memcpy(ktx->texels.swizzle, swizzle, sizeof swizzle);
    }
}

/* The entries that matter are short, so only the start of each is read. */
static PrStatus parseEntries(const PrInputFile *file, uint64_t start, size_t size, PrByteOrder order,
                             PrKtx *ktx, PrError *error) {
    if (!fits(start, size, file->size))
        return cutShort(error);
    for (size_t at = 0, count = 0; at + 4 <= size && count < ENTRY_LIMIT; count++) {
        uint8_t entry[64];
        PR_TRY(prInputFileRead(file, start + at, entry, PR_MIN(size - at, sizeof entry), error));
        size_t length = prLoad32(entry, order);
        if (!fits(at + 4, length, size))
            return prFail(error, PR_ERROR_BAD_FILE, "the KTX file's keys and values are damaged");
        parseEntry((const char *)entry + 4, PR_MIN(length, sizeof entry - 4), ktx);
        at += 4 + prRoundUp(length, 4);
    }
    return PR_OK;
}

static PrStatus wrongLevelSize(uint32_t mip, PrError *error) {
    return prFail(error, PR_ERROR_BAD_FILE, "mip level %u does not have the size that the KTX header implies",
                  mip);
}

static PrStatus locateVersion1Levels(const PrInputFile *file, size_t at, PrByteOrder order, PrKtx *ktx,
                                     PrError *error) {
    for (uint32_t mip = 0; mip < ktx->mips; mip++) {
        PrKtxLevel level = prKtxLevel(ktx, mip);
        size_t stored = prRoundUp(level.row_bytes, ktx->row_alignment) * level.rows * level.images;
        if (!fits(at, 4 + stored, file->size))
            return cutShort(error);
        uint8_t word[4];
        PR_TRY(prInputFileRead(file, at, word, sizeof word, error));
        size_t stated = prLoad32(word, order); /* of one face, if the cube is no array */
        if (stated != stored && stated * ktx->faces != stored)
            return wrongLevelSize(mip, error);
        ktx->levels[mip].at = at + 4;
        ktx->levels[mip].size = stored;
        at += 4 + stored;
    }
    return PR_OK;
}

static PrStatus parseVersion1(const PrInputFile *file, const uint8_t *header, PrKtx *ktx, PrError *error) {
    PrByteOrder order = header[12] == 4 ? PR_BIG_ENDIAN : PR_LITTLE_ENDIAN;
    uint32_t type = prLoad32(header + 16, order), word = prLoad32(header + 20, order);
    uint32_t format = prLoad32(header + 24, order), internal = prLoad32(header + 28, order);
    if (prLoad32(header + 12, order) != 0x04030201 || word > 4)
        return prFail(error, PR_ERROR_BAD_FILE, "the KTX header's byte order is damaged");
    if (!prKtxTexelsOfGl(type, format, internal, &ktx->texels))
        return prFail(error, PR_ERROR_UNSUPPORTED, "the OpenGL format 0x%X (type 0x%X) is not supported",
                      internal, type);
    /* KTX 1 has no colour tag. But where OpenGL has both a linear and an sRGB form of the format, the file's
     * choice between them says which it is. */
    bool says_nothing = internal == GL_ETC1 || internal == format;
    ktx->transfer = ktx->texels.srgb ? PR_KTX_TRANSFER_SRGB
                    : says_nothing   ? PR_KTX_UNSPECIFIED
                                     : PR_KTX_TRANSFER_LINEAR;
    ktx->row_alignment = 4;
    ktx->swapped_word = order == PR_BIG_ENDIAN ? word : 0;
    PR_TRY(parseShape(header + 36, order, ktx, error));

    size_t entries = prLoad32(header + 60, order);
    PR_TRY(parseEntries(file, KTX1_HEADER, entries, order, ktx, error));
    return locateVersion1Levels(file, KTX1_HEADER + entries, order, ktx, error);
}

static PrStatus parseVersion2Format(uint32_t format, const uint8_t *descriptor, PrKtx *ktx, PrError *error) {
    enum { MODEL_ETC1S = 163, MODEL_UASTC = 166 };
    if (ktx->scheme == PR_KTX_BASIS_LZ || descriptor[12] == MODEL_ETC1S || descriptor[12] == MODEL_UASTC)
        return prFail(error, PR_ERROR_UNSUPPORTED,
                      "Basis Universal textures are not supported; convert it with `ktx transcode --target "
                      "rgba8 IN.ktx2 OUT.ktx2`");
    if (ktx->scheme > PR_KTX_ZLIB)
        return prFail(error, PR_ERROR_UNSUPPORTED, "KTX supercompression scheme %u is not supported",
                      ktx->scheme);
    if (!prKtxTexelsOfVulkan(format, &ktx->texels))
        return prFail(error, PR_ERROR_UNSUPPORTED, "the Vulkan format %u is not supported", format);
    ktx->primaries = descriptor[13];
    ktx->transfer = ktx->texels.srgb ? PR_KTX_TRANSFER_SRGB : descriptor[14];
    ktx->premultiplied = descriptor[15] & 1;
    return PR_OK;
}

static PrStatus parseVersion2(const PrInputFile *file, const uint8_t *header, PrKtx *ktx, PrError *error) {
    const PrByteOrder order = PR_LITTLE_ENDIAN;
    uint8_t descriptor[16], entry[KTX2_LEVEL_ENTRY];
    PR_TRY(prInputFileRead(file, prLoad32(header + 48, order), descriptor, sizeof descriptor, error));
    ktx->scheme = prLoad32(header + 44, order);
    ktx->row_alignment = 1;
    PR_TRY(parseVersion2Format(prLoad32(header + 12, order), descriptor, ktx, error));
    PR_TRY(parseShape(header + 20, order, ktx, error));
    PR_TRY(parseEntries(file, prLoad32(header + 56, order), prLoad32(header + 60, order), order, ktx, error));

    for (uint32_t mip = 0; mip < ktx->mips; mip++) {
        PR_TRY(prInputFileRead(file, KTX2_HEADER + mip * sizeof entry, entry, sizeof entry, error));
        uint64_t offset = prLoad64(entry, order), stored = prLoad64(entry + 8, order);
        if (!fits(offset, stored, file->size))
            return cutShort(error);
        /* Bounds what the level can inflate to. Zstandard compresses more than zlib can, and even it spends 4
         * bytes on each 128 KiB. */
        uint64_t unpacked = ktx->scheme == PR_KTX_PLAIN ? stored : prLoad64(entry + 16, order);
        if (unpacked != prKtxLevel(ktx, mip).bytes || unpacked >> 15 > stored)
            return wrongLevelSize(mip, error);
        ktx->levels[mip].at = offset;
        ktx->levels[mip].size = stored;
    }
    return PR_OK;
}

PrStatus prKtxParse(const PrInputFile *file, PrKtx *ktx, PrError *error) {
    uint8_t header[KTX1_HEADER];
    PR_TRY(prInputFileRead(file, 0, header, sizeof header, error));
    bool first = memcmp(header, ktx1_identifier, sizeof ktx1_identifier) == 0;
    if (!first && memcmp(header, pr_ktx2_identifier, sizeof pr_ktx2_identifier) != 0)
        return prFail(error, PR_ERROR_BAD_FILE, "it is not a KTX file");
    *ktx = (PrKtx){.version = first ? 1 : 2};
    return (first ? parseVersion1 : parseVersion2)(file, header, ktx, error);
}

/* After the magic number and a byte of flags, a frame states its window as a tiny float, unless the window is
 * all of the frame. Zstandard has no stable function that tells. */
uint64_t prKtxWindowBytes(const PrKtx *ktx, const PrInputFile *file, uint32_t mip) {
    enum { SINGLE_SEGMENT = 0x20 };
    uint8_t start[6];
    if (ktx->scheme != PR_KTX_ZSTD ||
        prInputFileRead(file, ktx->levels[mip].at, start, sizeof start, NULL) != PR_OK)
        return 0;
    uint64_t all = prKtxLevel(ktx, mip).bytes, window = (uint64_t)(8 + (start[5] & 7))
                                                        << (7 + (start[5] >> 3));
    return start[4] & SINGLE_SEGMENT ? all : PR_MIN(window, all);
}
