/* Compresses and decompresses single chunks through OpenEXR's C interface. */
#include "image/exr/pr_exr_library.h"

#if PR_EXR_HAS_CHUNK_CODECS
#include <string.h>

#include <openexr.h>

/* Without a handler, OpenEXR prints its errors. The result code says enough. */
static void ignoreMessage(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

/* Describes an image that is just this chunk, moved to (0, 0). That changes nothing in how it is coded. */
static exr_result_t describe(const PrExrPart *part, PrRect rect, exr_context_t *context,
                             exr_chunk_info_t *chunk) {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = ignoreMessage;
    int32_t width = prRectWidth(rect), height = prRectHeight(rect);
    exr_result_t result = exr_start_temporary_context(context, "chunk", &setup);
    if (result == EXR_ERR_SUCCESS)
        result = exr_set_longname_support(*context, 1);
    if (result == EXR_ERR_SUCCESS)
        result = exr_initialize_required_attr_simple(*context, 0, width, height,
                                                     (exr_compression_t)part->compression);
    for (size_t i = 0; i < part->channel_count && result == EXR_ERR_SUCCESS; i++) {
        const PrExrChannel *channel = &part->channels[i];
        result = exr_add_channel(*context, 0, channel->name, (exr_pixel_type_t)channel->type,
                                 channel->perceptual ? EXR_PERCEPTUALLY_LINEAR : EXR_PERCEPTUALLY_LOGARITHMIC,
                                 channel->x_sampling, channel->y_sampling);
    }
    *chunk = (exr_chunk_info_t){.width = width,
                                .height = height,
                                .type = part->tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE,
                                .compression = (uint8_t)part->compression,
                                .unpacked_size = prExrRawSize(part, rect)};
    return result;
}

PrStatus prExrLibraryDecompress(const PrExrPart *part, PrRect rect, PrExrBytes packed, uint8_t *raw,
                                PrError *error) {
    exr_context_t context = NULL;
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = describe(part, rect, &context, &chunk);
    chunk.packed_size = packed.size;
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_initialize(context, 0, &chunk, &decoder);
    if (result == EXR_ERR_SUCCESS) {
        decoder.packed_buffer = (void *)packed.data;
        decoder.unpacked_buffer = raw;
        decoder.unpacked_alloc_size = chunk.unpacked_size;
        result = exr_uncompress_chunk(&decoder);
        decoder.packed_buffer = decoder.unpacked_buffer = NULL; /* or they would be freed */
        exr_decoding_destroy(context, &decoder);
    }
    exr_finish(&context);
    return result == EXR_ERR_SUCCESS ? PR_OK : prExrDamaged(rect, error);
}

PrStatus prExrLibraryCompress(const PrExrPart *part, PrRect rect, float dwa_level, const uint8_t *raw,
                              uint8_t *packed, size_t *packed_size, PrError *error) {
    exr_context_t context = NULL;
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = describe(part, rect, &context, &chunk);
    if (result == EXR_ERR_SUCCESS)
        result = exr_set_dwa_compression_level(context, 0, dwa_level);
    if (result == EXR_ERR_SUCCESS)
        result = exr_encoding_initialize(context, 0, &chunk, &encoder);
    if (result == EXR_ERR_SUCCESS) {
        encoder.packed_buffer = (void *)raw;
        encoder.packed_bytes = chunk.unpacked_size;
        result = exr_compress_chunk(&encoder);
        if (result == EXR_ERR_SUCCESS && encoder.compressed_bytes < *packed_size)
            memcpy(packed, encoder.compressed_buffer, *packed_size = encoder.compressed_bytes);
        encoder.packed_buffer = NULL;
        exr_encoding_destroy(context, &encoder);
    }
    exr_finish(&context);
    if (result == EXR_ERR_SUCCESS)
        return PR_OK;
    return prFail(error, result == EXR_ERR_OUT_OF_MEMORY ? PR_ERROR_OUT_OF_MEMORY : PR_ERROR_UNSUPPORTED,
                  "OpenEXR: %s", exr_get_default_error_message(result));
}
#endif
