/* Unpacks and packs the rows of DPX files on the device, so that the host only reads and writes them. */
#include "backends/gpu/codecs/pr_codecs.h"
#include "image/dpx/pr_dpx.h"
#include "shaders/codecs/dpx.h"

enum { READ_BYTES = 2 << 20 }; /* that a thread reads at a time */

typedef struct Decode {
    const PrImage *image;
    uint64_t offset, size; /* of the rows in the file */
    PrBufferRange rows;

    /* While the file is read. */
    PrInputFile file;
    uint8_t *upload;
} Decode;

static PrStatus readPiece(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)seat;
    const Decode *decode = user;
    uint64_t at = index * READ_BYTES;
    return prInputFileRead(&decode->file, decode->offset + at, decode->upload + decode->rows.offset + at,
                           PR_MIN(decode->size - at, READ_BYTES), error);
}

static void readFile(void *user, uint8_t *upload, PrWorkers *workers, bool *declined) {
    Decode *decode = user;
    PrError ignored;
    decode->upload = upload;
    PrStatus status = prInputFileOpen(&decode->file, decode->image->path, decode->image->stamp, &ignored);
    if (status == PR_OK) {
        status = prParallelFor(workers, prCeilDiv(decode->size, READ_BYTES), readPiece, decode, &ignored);
        status = prInputFileClose(&decode->file, decode->image->stamp, status, &ignored);
    }
    *declined = status != PR_OK;
}

static PrDpxParams paramsOf(const PrDpxRows *rows, PrRect rect) {
    uint32_t spare = rows->packing != PR_DPX_SPARE_LOW || rows->bits == 16 ? 0 : rows->bits == 10 ? 2 : 4;
    return (PrDpxParams){(uint32_t)rect.x0,
                         (uint32_t)prRectWidth(rect),
                         (uint32_t)prRectHeight(rect),
                         (uint32_t)(rows->stride / sizeof(uint32_t)),
                         (uint32_t)rows->channels,
                         (uint32_t)rows->bits,
                         spare,
                         rows->big_endian,
                         rows->packing == PR_DPX_PACKED && rows->bits != 16};
}

static bool isTaken(const PrDpxRows *rows) {
    return rows->stride % sizeof(uint32_t) == 0 && rows->bits != 8;
}

static void addShader(PrTaskList *list, const char *shader, const PrDpxParams *params,
                      uint32_t threads_across, PrBufferRange from, PrBufferRange to) {
    prTasksAdd(list, &(PrTask){shader,
                               {(uint32_t)prCeilDiv(threads_across, PR_TASK_GROUP_WIDTH),
                                (uint32_t)prCeilDiv(params->height, PR_TASK_GROUP_HEIGHT)},
                               .reads = {from},
                               .writes = {to},
                               params,
                               sizeof *params});
}

bool prDpxDecodeOnDevice(PrTaskList *list, PrDeviceLoad *loads, size_t count) {
    PrDpxRows rows;
    Decode *decode = prTasksNew(list, Decode, 1);
    if (!decode || count != 1 || !prDpxRowsOf(loads->image, &rows) || !isTaken(&rows))
        return false;
    PrDpxParams params = paramsOf(&rows, loads->rect);
    *decode =
        (Decode){loads->image, rows.at + (uint64_t)loads->rect.y0 * rows.stride, params.height * rows.stride};
    decode->rows = prTasksUpload(list, decode->size);
    loads->pixels = prTasksTransient(list, "pixels", prPixelsBytes(PR_SAMPLE_UINT16, loads->rect));
    addShader(list, "dpx_unpack.comp", &params, params.width, decode->rows, loads->pixels);
    prTasksAddHostTask(list, &(PrHostTask){readFile, .user = decode});
    return true;
}

typedef struct Encode {
    PrBufferRange rows;
    PrEncodedPart result;
    PrEncoded *encoded;
} Encode;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is a host task's */
static void collect(void *user, const uint8_t *readback, bool *declined) {
    (void)declined;
    Encode *encode = user;
    encode->result.bytes = readback + encode->rows.offset;
    *encode->encoded = (PrEncoded){&encode->result};
}

bool prDpxEncodeOnDevice(PrTaskList *list, const PrWriteDesc *desc, const PrDevicePlane *planes,
                         PrEncoded *encoded) {
    PrDpxRows rows = prDpxRowsToWrite(&desc->spec);
    Encode *encode = prTasksNew(list, Encode, 1);
    if (!encode || !isTaken(&rows) || planes->type != PR_SAMPLE_UINT16 ||
        !prRectEqual(planes->rect, desc->spec.data))
        return false;
    PrDpxParams params = paramsOf(&rows, planes->rect);
    size_t size = params.height * rows.stride;
    *encode = (Encode){prTasksReadback(list, size), {.size = size}, encoded};
    addShader(list, "dpx_pack.comp", &params, params.row_words, planes->pixels, encode->rows);
    prTasksAddHostTask(list, &(PrHostTask){.after = collect, .user = encode});
    return true;
}
