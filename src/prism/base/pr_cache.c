/* The cache on disk. An entry is its bytes followed by their hash. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_file.h"
#include "base/pr_hash.h"
#include "base/pr_util.h"

enum { ENTRY_LIMIT = 256 << 20 };

static bool entryPath(char path[PATH_MAX], const char *kind, uint64_t key) {
    static const char *const places[][2] = {
        {"PRISM_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/prism"}, {"HOME", "/.cache/prism"}};
    for (size_t i = 0; i < PR_COUNT(places); i++) {
        const char *root = getenv(places[i][0]);
        if (root && *root)
            return snprintf(path, PATH_MAX, "%s%s/%s-%016" PRIx64, root, places[i][1], kind, key) < PATH_MAX;
    }
    return false;
}

bool prCacheLoad(const char *kind, uint64_t key, PrBytes *bytes) {
    char path[PATH_MAX];
    *bytes = (PrBytes){0};
    if (!entryPath(path, kind, key) || prFileRead(path, ENTRY_LIMIT, bytes, NULL) != PR_OK)
        return false;
    if (bytes->size >= sizeof(uint64_t)) {
        bytes->size -= sizeof(uint64_t);
        uint64_t hash = prHash(key, bytes->data, bytes->size);
        if (memcmp(&hash, bytes->data + bytes->size, sizeof hash) == 0) {
            bytes->data[bytes->size] = 0;
            return true;
        }
    }
    free(bytes->data);
    *bytes = (PrBytes){0};
    return false;
}

void prCacheStore(const char *kind, uint64_t key, const void *bytes, size_t size) {
    char path[PATH_MAX];
    PrOutputFile file;
    if (!entryPath(path, kind, key) || prOutputFileOpen(&file, path, NULL) != PR_OK)
        return;
    uint64_t hash = prHash(key, bytes, size);
    PrStatus status = prOutputFileWrite(&file, 0, bytes, size, NULL);
    if (status == PR_OK)
        status = prOutputFileWrite(&file, size, &hash, sizeof hash, NULL);
    prOutputFileClose(&file, status, NULL);
}
