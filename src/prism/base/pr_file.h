/* Whole files in, complete files out, and the cache folder. */
#pragma once

#include <prism/pr_base.h>

PR_BEGIN_DECLS

/* `data` is from malloc, and has a 0 after its `size` bytes. */
typedef struct PrBytes {
    uint8_t *data;
    size_t size;
} PrBytes;

/* Reads a file or a pipe. One of more than `limit` bytes is refused. */
PrStatus prFileRead(const char *path, size_t limit, PrBytes *bytes, PrError *error);

/* The same for one that is open already, which messages call `name`. */
PrStatus prFileReadDescriptor(int descriptor, const char *name, size_t limit, PrBytes *bytes, PrError *error);

/* A hash of a file's identity, size and time of change, which differs once the file is saved again. */
PrStatus prFileStamp(const char *path, uint64_t *stamp, PrError *error);

/* A stamp's low bits follow any change, so that a cache misses no save, even one that sets the file's time
 * back. But a chmod or a new hard link changes them too. The other bits follow only the size and the last
 * write. */
enum { PR_STAMP_CHANGE_BITS = 24 };
static inline bool prSameContents(uint64_t stamp, uint64_t other) {
    return (stamp ^ other) >> PR_STAMP_CHANGE_BITS == 0;
}

/* A file that appears under its name only when complete. Until then it is a hidden, unique file in the
 * same folder, with the same extension; write it through `descriptor` or by opening `temporary`. */
typedef struct PrOutputFile {
    char *path, *temporary;
    int descriptor;
} PrOutputFile;

/* Creates the folders on the way. After success, call prOutputFileClose exactly once. */
PrStatus prOutputFileOpen(PrOutputFile *file, const char *path, PrError *error);

/* Writes at `offset`; threads may do so side by side. */
PrStatus prOutputFileWrite(const PrOutputFile *file, uint64_t offset, const void *bytes, size_t size,
                           PrError *error);

/* Gives the file its name if `status` is PR_OK, and removes it otherwise. Returns how it all ended. */
PrStatus prOutputFileClose(PrOutputFile *file, PrStatus status, PrError *error);

/* Removes the temporary files that killed writers left in the folder of `path`. */
void prOutputFolderTidy(const char *path);

/* Opens, writes and closes such a file in one call. A link, a pipe or a device is written in place instead.
 */
PrStatus prFileWrite(const char *path, const void *bytes, size_t size, PrError *error);

/* The cache on disk: $PRISM_CACHE_DIR, else $XDG_CACHE_HOME/prism, else ~/.cache/prism. Any number of
 * processes may share it. An entry that is missing or damaged is a miss, and a failure to store one is
 * ignored. */
bool prCacheLoad(const char *kind, uint64_t key, PrBytes *bytes);
void prCacheStore(const char *kind, uint64_t key, const void *bytes, size_t size);

PR_END_DECLS
