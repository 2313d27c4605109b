/* How the texels of a KTX file are stored, from the numbers by which Vulkan and OpenGL name formats. */
#pragma once

#include <prism/pr_resource.h>

PR_BEGIN_DECLS

typedef enum PrKtxNumber {
    PR_KTX_UNORM,
    PR_KTX_SNORM,
    PR_KTX_UINT,
    PR_KTX_SINT,
    PR_KTX_FLOAT,           /* of 32 or 16 bits; or of 11 or 10, without a sign */
    PR_KTX_SHARED_EXPONENT, /* RGB9E5 */
} PrKtxNumber;

/* How texels are stored. */
typedef struct PrKtxTexels {
    PrFormat format; /* the device format with these very bytes, if any; block formats all have one */
    uint32_t block_bytes, block_width, block_height;
    PrKtxNumber number; /* ASTC with PR_KTX_FLOAT is HDR, which `format` does not promise to decode */
    bool srgb;
    /* The width and the place of R, G, B and A in a little-endian texel. In a block format, `bits` says only
     * which channels there are. */
    uint8_t bits[4], shift[4];
    char swizzle[5]; /* what each of R, G, B and A shows: one of "rgba01" */
} PrKtxTexels;

/* Both give false for a format that Prism does not read. */
bool prKtxTexelsOfVulkan(uint32_t format, PrKtxTexels *texels);
bool prKtxTexelsOfGl(uint32_t type, uint32_t format, uint32_t internal_format, PrKtxTexels *texels);

PR_END_DECLS
