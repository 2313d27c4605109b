/* Reads whole files, and tells when they have changed. */
#include "base/pr_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pr_error.h"
#include "base/pr_hash.h"
#include "base/pr_util.h"

static PrStatus readToEnd(int descriptor, const char *path, size_t limit, PrBytes *bytes, PrError *error) {
    struct stat about;
    size_t stated = fstat(descriptor, &about) == 0 ? (size_t)about.st_size : 0, capacity = 0;
    for (;;) {
        size_t known = PR_MAX(stated, bytes->size);
        if (known > limit)
            return prFail(error, PR_ERROR_LIMIT, "%s is larger than the limit of %zu bytes", path, limit);
        if (!prGrow(&bytes->data, &capacity, known + 2, 1))
            return prOutOfMemory(error);
        ssize_t got =
            TEMP_FAILURE_RETRY(read(descriptor, bytes->data + bytes->size, capacity - bytes->size - 1));
        if (got < 0)
            return prFailErrno(error, "cannot read %s", path);
        bytes->size += (size_t)got;
        bytes->data[bytes->size] = 0;
        if (got == 0)
            return PR_OK;
    }
}

PrStatus prFileReadDescriptor(int descriptor, const char *name, size_t limit, PrBytes *bytes,
                              PrError *error) {
    *bytes = (PrBytes){0};
    PrStatus status = readToEnd(descriptor, name, limit, bytes, error);
    if (status != PR_OK) {
        free(bytes->data);
        *bytes = (PrBytes){0};
    }
    return status;
}

PrStatus prFileRead(const char *path, size_t limit, PrBytes *bytes, PrError *error) {
    *bytes = (PrBytes){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return prFailErrno(error, "cannot read %s", path);
    PrStatus status = prFileReadDescriptor(descriptor, path, limit, bytes, error);
    close(descriptor);
    return status;
}

PrStatus prFileStamp(const char *path, uint64_t *stamp, PrError *error) {
    struct stat about;
    if (stat(path, &about) != 0)
        return prFailErrno(error, "cannot read %s", path);
    uint64_t contents[] = {about.st_dev, about.st_ino, about.st_size, about.st_mtim.tv_sec,
                           about.st_mtim.tv_nsec};
    uint64_t change[] = {prHashValue(0, contents), about.st_ctim.tv_sec, about.st_ctim.tv_nsec};
    *stamp = change[0] << PR_STAMP_CHANGE_BITS | prHashValue(0, change) >> (64 - PR_STAMP_CHANGE_BITS);
    return PR_OK;
}
