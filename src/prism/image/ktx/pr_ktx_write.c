/* Writes KTX 2 files of one RGBA image. */
#include "image/ktx/pr_ktx.h"

#include <stdlib.h>
#include <zstd.h>

#include "base/pr_bytes.h"
#include "image/pr_samples.h"

/* The keys are in the order that the standard asks for, and each entry is padded to four bytes. */
static const char entries[] = "\x12\0\0\0KTXorientation\0rd\0\0\0"
                              "\x10\0\0\0KTXwriter\0Prism";

/* All that comes before the pixels, as a little-endian host lays it out. */
typedef struct Header {
    uint8_t identifier[12];
    uint32_t format, type_size, width, height, depth, layers, faces, mips, scheme;
    uint32_t descriptor_at, descriptor_size, entries_at, entries_size;
    uint64_t global_at, global_size;
    uint64_t level_at, level_size, level_unpacked_size;
    struct {
        uint32_t size, kind;
        uint16_t version, block_size;
        uint8_t model, primaries, transfer, flags, dimensions[4], planes[8];
        struct {
            uint16_t shift;
            uint8_t last_bit, channel, position[4];
            uint32_t lower, upper;
        } samples[4];
    } descriptor;
    char entries[sizeof entries];
} Header;

_Static_assert(sizeof(Header) == 240, "no padding, and the pixels start on a whole texel");

enum { JOB_BYTES = 1 << 20 }; /* that a thread compresses at a time; Zstandard's own choice takes far more */

typedef struct Writer {
    const PrOutputFile *file;
    Header header;
    ZSTD_CCtx *compressor;
    uint8_t buffer[1 << 17];
} Writer;

static const char *const compressions[] = {"none", "zstd", NULL};

PrStatus prKtxPlan(const PrWriteOptions *options, PrImageSpec *spec, PrError *error) {
    PR_TRY(prPlanCompression("KTX", options, compressions, &(int){0}, error));
    spec->gray = false;
    unsigned depths = 1u << PR_DEPTH_8 | 1u << PR_DEPTH_16 | 1u << PR_DEPTH_HALF | 1u << PR_DEPTH_FLOAT;
    PR_TRY(prPlanDepth("KTX", options, depths, spec->type == PR_SAMPLE_HALF ? PR_DEPTH_HALF : PR_DEPTH_FLOAT,
                       spec, error));
    /* Floats stay premultiplied, as light without alpha would not survive otherwise. */
    if (spec->alpha == PR_ALPHA_UNRELATED ||
        (spec->alpha == PR_ALPHA_PREMULTIPLIED && !prSpecIsFloating(spec)))
        spec->alpha = PR_ALPHA_STRAIGHT;
    return PR_OK;
}

static void describeTexels(Header *header, const PrImageSpec *spec) {
    enum { RGBA8 = 37, RGBA8_SRGB = 43, RGBA16 = 91, RGBA16F = 97, RGBA32F = 109 };
    enum { ALPHA = 15, LINEAR = 0x10, SIGNED_FLOAT = 0xC0 };
    static const uint32_t formats[] = {[PR_SAMPLE_UINT8] = RGBA8,
                                       [PR_SAMPLE_UINT16] = RGBA16,
                                       [PR_SAMPLE_HALF] = RGBA16F,
                                       [PR_SAMPLE_FLOAT] = RGBA32F};
    prKtxColorCodes(&spec->color, &header->descriptor.primaries, &header->descriptor.transfer);
    uint8_t transfer = header->descriptor.transfer;
    bool floating = spec->type == PR_SAMPLE_HALF || spec->type == PR_SAMPLE_FLOAT;
    header->format =
        spec->type == PR_SAMPLE_UINT8 && transfer == PR_KTX_TRANSFER_SRGB ? RGBA8_SRGB : formats[spec->type];
    header->descriptor.flags = spec->alpha == PR_ALPHA_PREMULTIPLIED;
    header->type_size = prSampleSize(spec->type);
    header->descriptor.planes[0] = prPixelSize(spec->type);
    uint32_t bits = 8 * header->type_size;
    for (uint32_t c = 0; c < 4; c++) {
        uint8_t channel = c < 3 ? c : transfer > PR_KTX_TRANSFER_LINEAR ? ALPHA | LINEAR : ALPHA;
        header->descriptor.samples[c].shift = c * bits;
        header->descriptor.samples[c].last_bit = bits - 1;
        header->descriptor.samples[c].channel = channel | (floating ? SIGNED_FLOAT : 0);
        header->descriptor.samples[c].lower = floating ? 0xBF800000 : 0; /* -1 and 1 as floats */
        header->descriptor.samples[c].upper = floating ? 0x3F800000 : UINT32_MAX >> (32 - bits);
    }
}

PrStatus prKtxBegin(const PrWriteDesc *desc, const PrOutputFile *file, PrWorkers *workers, void **writer,
                    PrError *error) {
    int compress;
    PR_TRY(prPlanCompression("KTX", &desc->options, compressions, &compress, error));
    Writer *made = calloc(1, sizeof *made);
    if (!made || (compress && !(made->compressor = ZSTD_createCCtx()))) {
        free(made);
        return prOutOfMemory(error);
    }
    Header *header = &made->header;
    *header = (Header){
        .width = prRectWidth(desc->spec.data),
        .height = prRectHeight(desc->spec.data),
        .faces = 1,
        .mips = 1,
        .scheme = compress ? PR_KTX_ZSTD : PR_KTX_PLAIN,
        .descriptor_at = offsetof(Header, descriptor),
        .descriptor_size = sizeof header->descriptor,
        .entries_at = offsetof(Header, entries),
        .entries_size = sizeof entries,
        .level_at = sizeof(Header),
        .level_unpacked_size = prRectArea(desc->spec.data) * prPixelSize(desc->spec.type),
        .descriptor = {.size = sizeof header->descriptor,
                       .version = 2,
                       .block_size = sizeof header->descriptor - 4,
                       .model = 1},
    };
    memcpy(header->identifier, pr_ktx2_identifier, sizeof header->identifier);
    memcpy(header->entries, entries, sizeof entries);
    describeTexels(header, &desc->spec);
    if (compress) {
        ZSTD_CCtx_setPledgedSrcSize(made->compressor, header->level_unpacked_size);
        ZSTD_CCtx_setParameter(made->compressor, ZSTD_c_jobSize, JOB_BYTES);
        ZSTD_CCtx_setParameter(made->compressor, ZSTD_c_nbWorkers, prWorkersCount(workers));
    }
    made->file = file;
    *writer = made;
    return PR_OK;
}

static PrStatus append(Writer *writer, const void *bytes, size_t size, PrError *error) {
    uint64_t end = writer->header.level_at + writer->header.level_size;
    writer->header.level_size += size;
    return prOutputFileWrite(writer->file, end, bytes, size, error);
}

static PrStatus compress(Writer *writer, ZSTD_inBuffer in, ZSTD_EndDirective directive, PrError *error) {
    size_t pending;
    do {
        ZSTD_outBuffer out = {writer->buffer, sizeof writer->buffer};
        pending = ZSTD_compressStream2(writer->compressor, &out, &in, directive);
        if (ZSTD_isError(pending))
            return prFail(error, PR_ERROR_IO, "cannot compress the texture: %s", ZSTD_getErrorName(pending));
        PR_TRY(append(writer, out.dst, out.pos, error));
    } while (directive == ZSTD_e_end ? pending > 0 : in.pos < in.size);
    return PR_OK;
}

PrStatus prKtxRows(void *user, const PrPixels *strip, PrError *error) {
    Writer *writer = user;
    size_t size = prRectWidth(strip->rect) * prPixelSize(strip->type);
    for (int32_t y = strip->rect.y0; y < strip->rect.y1; y++) {
        const void *row = prPixelAt(strip, strip->rect.x0, y);
        PR_TRY(writer->compressor ? compress(writer, (ZSTD_inBuffer){row, size}, ZSTD_e_continue, error)
                                  : append(writer, row, size, error));
    }
    return PR_OK;
}

PrStatus prKtxEnd(void *user, PrStatus status, PrError *error) {
    Writer *writer = user;
    if (status == PR_OK && writer->compressor)
        status = compress(writer, (ZSTD_inBuffer){0}, ZSTD_e_end, error);
    if (status == PR_OK)
        status = prOutputFileWrite(writer->file, 0, &writer->header, sizeof writer->header, error);
    ZSTD_freeCCtx(writer->compressor);
    free(writer);
    return status;
}
