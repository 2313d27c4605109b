/* The deflating shader, compiled for the host. */
#include <stdlib.h>
#include <string.h>

#include "on_host.h"
#include "prelude.h"

static uint *predicted, *packed, *scratch;

#include "shaders/codecs/deflate.h"

size_t deflateOnHost(const uint8_t *bytes, size_t size, uint32_t channel, uint32_t line, bool backwards,
                     uint8_t *stream) {
    predicted = calloc(size + PR_TASK_SPARE_BYTES, 1);
    packed = malloc((size + CELL - 1) / CELL * CELL);
    scratch = malloc(min((uint)size, PR_DEFLATE_TOKENS) * sizeof *scratch);
    if (!predicted || !packed || !scratch)
        abort();
    memcpy(predicted, bytes, size);
    threads_run_backwards = backwards;
    size_t stream_size = deflateChunk((PrChunk){.raw_size = (uint)size}, 0, channel, line);
    if (stream_size < size)
        memcpy(stream, packed, stream_size);
    free(predicted);
    free(packed);
    free(scratch);
    return stream_size;
}
