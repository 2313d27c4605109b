/* Notices that files have changed. It asks the file system and does not wait to be told, so it also sees
 * saves by rename, files that do not exist yet, and other machines' writes to a share. */
#pragma once

#include <sys/stat.h>

#include <prism/pr_base.h>

PR_BEGIN_DECLS

typedef struct WatchedFile {
    char *path;
    struct stat was;
} WatchedFile;

/* Empty when zeroed. */
typedef struct Watch {
    WatchedFile *files;
    size_t count;
} Watch;

void watchAdd(Watch *watch, const char *path);
bool watchSeesChange(const Watch *watch); /* since each was added */
void watchClear(Watch *watch);

PR_END_DECLS
