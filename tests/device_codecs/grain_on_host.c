/* The shader that deflates grain, compiled for the host. */
#include <stdlib.h>
#include <string.h>

#include "on_host.h"
#include "prelude.h"

static uint *predicted, *packed;

#include "shaders/codecs/deflate_grain.h"

size_t deflateGrainOnHost(const uint8_t *bytes, size_t size, bool backwards, uint8_t *stream) {
    predicted = calloc(size + PR_TASK_SPARE_BYTES, 1);
    packed = malloc((size + CELL - 1) / CELL * CELL);
    if (!predicted || !packed)
        abort();
    memcpy(predicted, bytes, size);
    threads_run_backwards = backwards;
    size_t stream_size = deflateGrain((PrChunk){.raw_size = (uint)size}, false);
    if (stream_size < size)
        memcpy(stream, packed, stream_size);
    free(predicted);
    free(packed);
    return stream_size;
}
