/* Decodes ASTC through libastcenc. */
#include "image/ktx/pr_astc.h"

#include <new>

#include <astcenc.h>

#include "base/pr_error.h"

static PrStatus check(astcenc_error code, PrError *error) {
    if (code == ASTCENC_SUCCESS)
        return PR_OK;
    return prFail(error, PR_ERROR_UNSUPPORTED, "cannot decode ASTC: %s", astcenc_get_error_string(code));
}

PrStatus prAstcCreate(const PrKtxTexels *texels, PrAstcDecoder **decoder, PrError *error) {
    astcenc_profile profile = texels->srgb                     ? ASTCENC_PRF_LDR_SRGB
                              : texels->number == PR_KTX_FLOAT ? ASTCENC_PRF_HDR
                                                               : ASTCENC_PRF_LDR;
    astcenc_config config;
    PR_TRY(check(astcenc_config_init(profile, texels->block_width, texels->block_height, 1,
                                     ASTCENC_PRE_FASTEST, ASTCENC_FLG_DECOMPRESS_ONLY, &config),
                 error));
    astcenc_context *context = nullptr;
    try {
        PR_TRY(check(astcenc_context_alloc(&config, 1, &context), error));
    } catch (const std::bad_alloc &) {
        return prOutOfMemory(error);
    }
    *decoder = reinterpret_cast<PrAstcDecoder *>(context);
    return PR_OK;
}

void prAstcDestroy(PrAstcDecoder *decoder) {
    astcenc_context_free(reinterpret_cast<astcenc_context *>(decoder));
}

PrStatus prAstcDecode(PrAstcDecoder *decoder, const PrKtxTexels *texels, const uint8_t *blocks, size_t count,
                      float *rows, PrError *error) {
    auto *context = reinterpret_cast<astcenc_context *>(decoder);
    void *slice = rows;
    astcenc_image image = {static_cast<unsigned>(count * texels->block_width), texels->block_height, 1,
                           ASTCENC_TYPE_F32, &slice};
    const astcenc_swizzle unchanged = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
    astcenc_decompress_reset(context);
    return check(
        astcenc_decompress_image(context, blocks, count * texels->block_bytes, &image, &unchanged, 0), error);
}
