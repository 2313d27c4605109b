/* The KTX 1 and KTX 2 containers: what a file holds and where. */
#pragma once

#include "image/ktx/pr_ktx_texels.h"
#include "image/pr_format.h"

PR_BEGIN_DECLS

enum { PR_KTX_SIDE_LIMIT = 65536, PR_KTX_MIP_LIMIT = 17 };
#define PR_KTX_LEVEL_LIMIT (UINT64_C(1) << 33) /* bytes of one mip level, with all its layers and faces */

extern const uint8_t pr_ktx2_identifier[12];

typedef enum PrKtxScheme { PR_KTX_PLAIN, PR_KTX_BASIS_LZ, PR_KTX_ZSTD, PR_KTX_ZLIB } PrKtxScheme;

/* The values of a data format descriptor that Prism acts on. */
enum { PR_KTX_UNSPECIFIED, PR_KTX_TRANSFER_LINEAR, PR_KTX_TRANSFER_SRGB };

typedef struct PrKtx {
    int version;
    PrKtxTexels texels;
    PrDimension dimension;
    uint32_t width, height, depth, layers, faces, mips; /* each at least 1 */
    bool leftward, upward;                              /* texels run from the right; rows from the bottom */
    bool premultiplied;
    uint8_t primaries, transfer; /* as a data format descriptor numbers them */

    PrKtxScheme scheme;
    uint32_t row_alignment, swapped_word; /* bytes; the latter is 0 in a little-endian file */
    struct {
        uint64_t at, size;
    } levels[PR_KTX_MIP_LIMIT];
} PrKtx;

/* Reads the header, and checks that every level lies within the file. */
PrStatus prKtxParse(const PrInputFile *file, PrKtx *ktx, PrError *error);

/* A level is `images` equal images: layers, of faces, of slices. An image is `rows` rows of blocks. */
typedef struct PrKtxLevel {
    uint32_t width, height, depth, rows;
    size_t images, row_bytes, image_bytes, bytes; /* without padding */
} PrKtxLevel;

PrKtxLevel prKtxLevel(const PrKtx *ktx, uint32_t mip);

/* The memory that Zstandard needs to inflate a level; 0 for one that is stored otherwise. */
uint64_t prKtxWindowBytes(const PrKtx *ktx, const PrInputFile *file, uint32_t mip);

PR_END_DECLS
