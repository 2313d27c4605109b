/* An OpenEXR compression on the device: the tasks that turn a part's packed chunks into raw lines, or back.
 * Reading the file, taking layers out of the lines, and the reverse are the same for all of them. */
#pragma once

#include "backends/gpu/pr_tasks.h"
#include "image/exr/pr_exr.h"
#include "shaders/codecs/chunks.h"

/* One workgroup takes a whole chunk, so a larger one would keep the device for too long. */
enum { PR_DEVICE_CHUNK_LIMIT = 16 << 20 };

/* The chunks of one part that a job decodes or encodes. No channel of the part is subsampled. */
typedef struct PrChunkWork {
    const PrExrPart *part;
    double quality;        /* the write node's, or NAN */
    const PrChunk *chunks; /* the host's copy of `table`; `packed_size` is known only once the file is read */
    size_t count;
    uint32_t largest; /* `raw_size` */

    PrBufferRange table; /* of PrChunk */
    PrBufferRange packed, raw;
    PrBufferRange verdicts; /* a word for each chunk, at first 0; chunks.h says what they mean */

    /* A decoder may set these. */
    bool split; /* it leaves all the even bytes of a chunk first, and then the odd ones */

    /* The host's look at a chunk that has just been read, compressed or not, which may fill ranges that the
     * decoder took of the upload buffer. Threads call it side by side. False leaves the frame to the host. */
    bool (*prepare)(const struct PrChunkWork *work, size_t index, const uint8_t *packed, uint8_t *upload);
    void *user;
} PrChunkWork;

/* Adds the tasks, or gives false to leave this part to the host. An encoder has room for `raw_size` bytes at
 * each chunk's `packed_at`. If the chunk needs more, any verdict of at least `raw_size` has it stored raw. */
typedef bool PrChunkCoder(PrTaskList *list, PrChunkWork *work);

PrChunkCoder prInflateOnDevice, prDeflateOnDevice;

/* Adds the task that inflates a table of zlib streams, and does not undo ZIP's predictor. */
void prInflatePlainOnDevice(PrTaskList *list, const PrChunkWork *work);

PrChunkCoder prDecodePizOnDevice, prEncodePizOnDevice, prDecodeDwaOnDevice;

PrChannelPlace prPlaceOfChannel(const PrExrPart *part, size_t channel);

/* In a chunk of odd width, threads share words and each adds its own bits. The buffer must then start as
 * zeros. */
void prClearIfOddWidths(PrTaskList *list, const PrChunkWork *work, PrBufferRange samples);
