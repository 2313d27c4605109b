/* What libFuzzer targets share. A target's opening comment has two lines for the build and tools/fuzz.sh: the
 * module that it links, and patterns, relative to the project's root, of files to start from. A dictionary
 * beside it, fuzz_NAME.dict, is used too. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char fuzz_path[64];

static inline void removeFuzzFile(void) {
    unlink(fuzz_path);
}

/* The path of a file that holds these bytes until the next call. Its name ends in `suffix`, as ".dpx". */
static inline const char *fuzzFile(const uint8_t *data, size_t size, const char *suffix) {
    if (!fuzz_path[0]) {
        snprintf(fuzz_path, sizeof fuzz_path, "/dev/shm/prism-fuzz-%d%s", getpid(), suffix);
        atexit(removeFuzzFile);
    }
    FILE *file = fopen(fuzz_path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    return fuzz_path;
}
