/* Writes files that appear under their names only when complete, and clears what dead writers left. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/pr_error.h"
#include "base/pr_file.h"
#include "base/pr_hash.h"
#include "base/pr_util.h"

/* A temporary file is named by this prefix, 8 hexadecimal digits for its host and 16 random ones. Its writer
 * holds a lock on it, which the system drops when the writer dies. Some network mounts keep locks to each
 * host, so a file from another host must also have lain untouched for a day to count as abandoned. */
static const char prefix[] = ".prism-";
enum { HOST_DIGITS = 8, DAY_SECONDS = 24 * 60 * 60 };

static uint32_t hostNumber(void) {
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, sizeof name - 1);
    return (uint32_t)prHashText(0, name);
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
        asprintf(&temporary, "%.*s%s%08" PRIx32 "%016" PRIx64 "%s", (int)(name - path), path, prefix,
                 hostNumber(), unique, dot ? dot : "") < 0)
        return NULL;
    return temporary;
}

/* Until it is locked, another process may take the file for abandoned and remove it; then it is made again.
 */
static int createLocked(const char *temporary) {
    for (;;) {
        struct stat about;
        int descriptor = open(temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 || TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) != 0 ||
            fstat(descriptor, &about) != 0 || about.st_nlink > 0 || access(temporary, F_OK) == 0)
            return descriptor;
        close(descriptor);
    }
}

PrStatus prOutputFileOpen(PrOutputFile *file, const char *path, PrError *error) {
    *file = (PrOutputFile){.path = strdup(path), .temporary = temporaryName(path), .descriptor = -1};
    if (file->path && file->temporary && makeFoldersTo(file->temporary))
        file->descriptor = createLocked(file->temporary);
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
    int lock = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0); /* lasts until the file has its name */
    bool closed = close(file->descriptor) == 0; /* a network file system reports a full disk only now */
    if (status == PR_OK && (!closed || rename(file->temporary, file->path) != 0))
        status = prFailErrno(error, "cannot write %s", file->path);
    if (status != PR_OK)
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): only an open file is closed */
        unlink(file->temporary);
    if (lock >= 0)
        close(lock);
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

static void removeIfAbandoned(int folder, const char *name) {
    const char *digits = name + strlen(prefix);
    char host[HOST_DIGITS + 1];
    snprintf(host, sizeof host, "%08" PRIx32, hostNumber());
    struct stat about;
    int descriptor = openat(folder, name, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return;
    if (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode) &&
        (strncmp(digits, host, HOST_DIGITS) == 0 || time(NULL) - about.st_mtime > DAY_SECONDS) &&
        flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(descriptor);
}

void prOutputFolderTidy(const char *path) {
    enum { RANDOM_DIGITS = 16 };
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s.", (int)(basename(path) - path), path);
    DIR *folder = opendir(name);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0 &&
            strspn(entry->d_name + strlen(prefix), "0123456789abcdef") >= RANDOM_DIGITS)
            removeIfAbandoned(dirfd(folder), entry->d_name);
    closedir(folder);
}
