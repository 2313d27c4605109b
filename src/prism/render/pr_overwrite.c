/* Keeps a render from writing over what it reads, or over what it writes elsewhere. */
#include "render/pr_overwrite.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "image/pr_sequence.h"

/* Links, and other spellings of a path, lead to the same file. */
static bool isFile(const char *path, const struct stat *file) {
    struct stat found;
    return path && stat(path, &found) == 0 && found.st_dev == file->st_dev && found.st_ino == file->st_ino;
}

/* The frame that a file would be, were it part of a sequence. */
static int32_t numberIn(const char *path) {
    const char *digit = strrchr(path, '.');
    while (digit && digit > path && !isdigit((unsigned char)digit[-1]))
        digit--;
    while (digit && digit > path && isdigit((unsigned char)digit[-1]))
        digit--;
    long number = digit ? strtol(digit, NULL, 10) : 0;
    return (int32_t)PR_MIN(number, PR_FRAME_LIMIT);
}

/* Whether `node` reads the file at any frame. One that this frame does not read may still be an input of
 * another frame, or of another render of the comp. */
static bool readsAtAll(const PrNode *node, PrMoment moment, const char *path, const struct stat *file,
                       PrArena *arena) {
    char *settings = prArenaAlloc(arena, 1, node->entry->settings_size);
    if (!settings ||
        prParamsEvaluate(&node->values, node->entry->params, moment, arena, settings, NULL) != PR_OK)
        return false;
    for (const PrParam *param = node->entry->params; param->name; param++) {
        const char *pattern =
            param->type == PR_PARAM_PATH ? *(const char **)(settings + param->offset) : NULL;
        if (pattern && (isFile(prPatternPath(pattern, (int32_t)moment.frame, arena), file) ||
                        isFile(prPatternPath(pattern, numberIn(path), arena), file)))
            return true;
    }
    return false;
}

static bool isInput(PrProgram *program, PrMoment moment, PrNode *const *upstream, size_t upstream_count,
                    const char *path) {
    struct stat file;
    if (stat(path, &file) != 0)
        return false;
    for (size_t i = 0; i < program->files_read.count; i++)
        if (isFile(program->files_read.items[i], &file))
            return true;
    for (size_t i = 0; i < upstream_count; i++) {
        const PrNode *node = upstream[i];
        if (node->type == PR_NODE_TYPE_READ && readsAtAll(node, moment, path, &file, &program->arena))
            return true;
    }
    return false;
}

PrStatus prRefuseOverwrite(PrProgram *program, size_t output, PrMoment moment, PrNode *const *upstream,
                           size_t upstream_count, PrError *error) {
    const PrOutput *outputs = program->outputs.items;
    const char *path = outputs[output].path;
    for (size_t i = 0; i < output; i++)
        if (strcmp(outputs[i].path, path) == 0)
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "node '%s' writes %s too",
                          outputs[i].node->name, path);
    if (isInput(program, moment, upstream, upstream_count, path))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "%s is an input of the comp, and would be replaced", path);
    return PR_OK;
}
