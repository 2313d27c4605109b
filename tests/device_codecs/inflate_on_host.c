/* The inflating shader, compiled for the host. */
#include <stdlib.h>
#include <string.h>

#include "on_host.h"
#include "prelude.h"

static uint *packed, *raw, *scratch;

#include "shaders/codecs/inflate.h"

bool inflateOnHost(const uint8_t *stream, size_t stream_size, size_t misalignment, uint8_t *split,
                   size_t size) {
    uint ring = prInflateRing((uint)size);
    packed = calloc(misalignment + stream_size + PR_TASK_SPARE_BYTES, 1);
    raw = malloc((size + CELL - 1) / CELL * CELL);
    scratch = malloc(PR_INFLATE_SCRATCH(ring) * sizeof *scratch);
    if (!packed || !raw || !scratch)
        abort();
    memset(scratch, 0xa5, PR_INFLATE_SCRATCH(ring) * sizeof *scratch);
    memcpy((uint8_t *)packed + misalignment, stream, stream_size);
    threads_run_backwards = misalignment % 2;
    PrChunk given = {(uint)misalignment, (uint)stream_size, .raw_size = (uint)size};
    bool sound = inflateChunk(given, ring, 0) == PR_CHUNK_SOUND;
    if (sound)
        memcpy(split, raw, size);
    free(packed);
    free(raw);
    free(scratch);
    return sound;
}
