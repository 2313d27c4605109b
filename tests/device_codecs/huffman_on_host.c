/* The shader that decodes OpenEXR's Huffman streams, compiled for the host and compared with the host's
 * decoder. */
#include <stdlib.h>
#include <string.h>

#include "backends/gpu/codecs/pr_huffman_tasks.h"
#include "on_host.h"
#include "prelude.h"

static uint *packed, *streams, *values;

#include "shaders/codecs/huffman_decode.h"

static void *zeros(size_t size) {
    void *memory = calloc(size, 1);
    if (!memory)
        abort();
    return memory;
}

/* `upload` holds the stream, and from `streams_at` on has room for its description. */
static bool runShader(const PrExrHuffman *opened, uint8_t *upload, size_t streams_at, uint32_t count) {
    uint32_t symbols_at[] = {PR_HUFFMAN_STREAM_WORDS,
                             PR_HUFFMAN_STREAM_WORDS + (opened->symbol_count + 1) / 2};
    PrHuffmanWork work = {{.offset = streams_at}, .symbols_at = symbols_at};
    if (!prPrepareHuffman(&(PrChunkWork){0}, &work, 0, opened, 0, count, upload))
        return false;
    size_t described = symbols_at[1] * sizeof *streams;
    size_t read = (size_t)(opened->codes - upload) + prCeilDiv(opened->bit_count, 8) + PR_TASK_SPARE_BYTES;
    streams = memcpy(zeros(described), upload + streams_at, described);
    packed = memcpy(zeros(read), upload, read);
    bool sound = decodeStream(0) == PR_CHUNK_SOUND;
    free(streams);
    free(packed);
    return sound;
}

const char *checkHuffmanOnHost(const uint8_t *bytes, size_t size, uint32_t count, bool *accepted) {
    size_t misalignment = size % 4, streams_at = misalignment + size + PR_EXR_SLACK;
    uint8_t *upload = zeros(streams_at + (PR_HUFFMAN_STREAM_WORDS + PR_HUFFMAN_SYMBOLS) * sizeof *streams);
    uint16_t *expected = zeros(count * sizeof *expected + PR_EXR_SLACK);
    PrExrHuffman *opened = zeros(sizeof *opened);
    values = zeros(prCeilDiv(count, 2) * sizeof *values);
    threads_run_backwards = size / 4 % 2;
    *accepted = prExrHuffmanOpen((PrExrBytes){memcpy(upload + misalignment, bytes, size), size}, opened) &&
                runShader(opened, upload, streams_at, count);
    const char *fault = NULL;
    if (*accepted && !prExrHuffmanDecode(opened, expected, count))
        fault = "the shader accepts a stream that the host refuses";
    else if (*accepted && memcmp(values, expected, count * sizeof *expected) != 0)
        fault = "the shader and the host decode different values";
    free(values);
    free(opened);
    free(expected);
    free(upload);
    return fault;
}
