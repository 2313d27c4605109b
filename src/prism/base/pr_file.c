/* Whole files in, and complete files out. */
#include "base/pr_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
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
    uint64_t facts[] = {about.st_dev, about.st_ino, about.st_size, about.st_ctim.tv_sec,
                        about.st_ctim.tv_nsec};
    *stamp = prHashValue(0, facts);
    return PR_OK;
}

/* Leaves errno set on failure. */
static bool makeFoldersTo(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool made = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!made)
            return false;
    }
    return true;
}

static char *temporaryName(const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    uint64_t unique;
    char *temporary;
    if (getrandom(&unique, sizeof unique, 0) < 0 ||
        asprintf(&temporary, "%.*s.prism-%016" PRIx64 "%s", (int)(name - path), path, unique,
                 dot ? dot : "") < 0)
        return NULL;
    return temporary;
}

PrStatus prOutputFileOpen(PrOutputFile *file, const char *path, PrError *error) {
    *file = (PrOutputFile){.path = strdup(path), .temporary = temporaryName(path), .descriptor = -1};
    if (file->path && file->temporary && makeFoldersTo(file->temporary))
        file->descriptor = open(file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->descriptor >= 0)
        return PR_OK;
    PrStatus status = prFailErrno(error, "cannot write %s", path);
    free(file->path);
    free(file->temporary);
    *file = (PrOutputFile){.descriptor = -1};
    return status;
}

PrStatus prOutputFileWrite(const PrOutputFile *file, uint64_t offset, const void *bytes, size_t size,
                           PrError *error) {
    for (size_t done = 0; done < size;) {
        const uint8_t *rest = (const uint8_t *)bytes + done;
        ssize_t wrote =
            TEMP_FAILURE_RETRY(pwrite(file->descriptor, rest, size - done, (off_t)(offset + done)));
        if (wrote < 0)
            return prFailErrno(error, "cannot write %s", file->path);
        done += (size_t)wrote;
    }
    return PR_OK;
}

PrStatus prOutputFileClose(PrOutputFile *file, PrStatus status, PrError *error) {
    bool closed = close(file->descriptor) == 0; /* a network file system reports a full disk only now */
    if (status == PR_OK && (!closed || rename(file->temporary, file->path) != 0))
        status = prFailErrno(error, "cannot write %s", file->path);
    if (status != PR_OK)
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): only an open file is closed */
        unlink(file->temporary);
    free(file->path);
    free(file->temporary);
    *file = (PrOutputFile){.descriptor = -1};
    return status;
}

static PrStatus writeInPlace(const char *path, const void *bytes, size_t size, PrError *error) {
    FILE *file = fopen(path, "we");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    return file && fclose(file) == 0 && written ? PR_OK : prFailErrno(error, "cannot write %s", path);
}

PrStatus prFileWrite(const char *path, const void *bytes, size_t size, PrError *error) {
    struct stat there;
    if (lstat(path, &there) == 0 && !S_ISREG(there.st_mode)) /* such as /dev/stdout, which must stay */
        return writeInPlace(path, bytes, size, error);
    PrOutputFile file;
    PR_TRY(prOutputFileOpen(&file, path, error));
    return prOutputFileClose(&file, prOutputFileWrite(&file, 0, bytes, size, error), error);
}
