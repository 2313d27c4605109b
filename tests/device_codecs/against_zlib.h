/* Holds the ZIP shaders to what zlib does. Each function gives NULL, or says what went wrong. */
#pragma once

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "device_codecs/on_host.h"

/* The inflater may refuse a stream, unless `must_accept`. What it accepts, zlib must accept with the same
 * bytes. */
static inline const char *checkInflating(const uint8_t *stream, size_t stream_size, size_t size,
                                         bool must_accept) {
    uint8_t *ours = malloc(size), *theirs = malloc(size);
    const char *fault = must_accept ? "a sound stream was refused" : NULL;
    if (!ours || !theirs)
        abort();
    if (inflateOnHost(stream, stream_size, stream_size % 4, ours, size)) {
        uLongf got = size;
        bool sound = uncompress(theirs, &got, stream, stream_size) == Z_OK && got == size;
        for (size_t i = 1; sound && i < size; i++)
            theirs[i] = (uint8_t)(theirs[i] + theirs[i - 1] - 128);
        fault = !sound                            ? "zlib refuses an accepted stream"
                : memcmp(ours, theirs, size) != 0 ? "wrong bytes"
                                                  : NULL;
    }
    free(ours);
    free(theirs);
    return fault;
}

/* zlib must give the bytes back, and the order in which threads run must not matter. `stream_size` gets 0 if
 * the deflater for grain passed the bytes over. */
static inline const char *checkDeflating(const uint8_t *bytes, size_t size, bool grain, size_t *stream_size) {
    uint8_t *memory = malloc(3 * size), *streams[] = {memory, memory + size}, *back = memory + 2 * size;
    size_t sizes[2];
    if (!memory)
        abort();
    for (size_t i = 0; i < 2; i++)
        sizes[i] = grain ? deflateGrainOnHost(bytes, size, i, streams[i])
                         : deflateOnHost(bytes, size, 100, 400, i, streams[i]);
    bool written = sizes[0] > 0 && sizes[0] < size;
    uLongf got = size;
    const char *fault = NULL;
    if (sizes[0] != sizes[1] || (written && memcmp(streams[0], streams[1], sizes[0]) != 0))
        fault = "the stream depends on the order of threads";
    else if (written && (uncompress(back, &got, streams[0], sizes[0]) != Z_OK || got != size ||
                         memcmp(back, bytes, size) != 0))
        fault = "zlib does not give the bytes back";
    *stream_size = sizes[0];
    free(memory);
    return fault;
}
