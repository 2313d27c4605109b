// The logic of the shader that decodes PIZ's and DWA's Huffman streams, against the host's decoder.
// fuzz-module: shaders
// fuzz-seeds: tests/fuzz/seeds/*.huffman
#include "device_codecs/on_host.h"
#include "fuzz.h"

/* The first two bytes count the values. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool accepted;
    const char *fault =
        size < 2 ? NULL : checkHuffmanOnHost(data + 2, size - 2, 1u + data[0] + 256u * data[1], &accepted);
    if (fault) {
        fprintf(stderr, "%s\n", fault);
        abort();
    }
    return 0;
}
