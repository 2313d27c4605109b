/* Compares files with what they were. */
#include "watch.h"

#include <stdlib.h>
#include <string.h>

static struct stat factsOf(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 ? facts : (struct stat){0};
}

/* When memory runs out, the file goes unwatched. */
void watchAdd(Watch *watch, const char *path) {
    for (size_t i = 0; i < watch->count; i++)
        if (strcmp(watch->files[i].path, path) == 0)
            return;
    WatchedFile *files = reallocarray(watch->files, watch->count + 1, sizeof *files);
    if (!files)
        return;
    watch->files = files;
    files[watch->count] = (WatchedFile){strdup(path), factsOf(path)};
    watch->count += files[watch->count].path != NULL;
}

bool watchSeesChange(const Watch *watch) {
    for (size_t i = 0; i < watch->count; i++) {
        struct stat now = factsOf(watch->files[i].path), was = watch->files[i].was;
        if (now.st_ino != was.st_ino || now.st_size != was.st_size ||
            now.st_ctim.tv_sec != was.st_ctim.tv_sec || now.st_ctim.tv_nsec != was.st_ctim.tv_nsec)
            return true;
    }
    return false;
}

void watchClear(Watch *watch) {
    for (size_t i = 0; i < watch->count; i++)
        free(watch->files[i].path);
    free(watch->files);
    *watch = (Watch){0};
}
