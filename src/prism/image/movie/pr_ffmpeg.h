/* Running ffmpeg and ffprobe. No shell is involved: each argument arrives as it is. */
#pragma once

#include <sys/types.h>

#include "allocators/pr_arena.h"
#include "base/pr_util.h"

/* A program's name and arguments. It is empty when zeroed, and prFfmpegStart releases it. */
typedef struct PrCommand {
    PrArena arena; /* for arguments that are made up */
    PR_ARRAY(const char *) words;
    bool out_of_memory;

    /* Ctrl+C reaches it too. Otherwise it gets a process group of its own, and runs until Prism stops it. */
    bool interruptible;
} PrCommand;

/* For a command that is not started after all. */
void prCommandDestroy(PrCommand *command);

/* A NULL word means that memory ran out. */
void prCommandAddAll(PrCommand *command, const char *const *words, size_t count);
#define prCommandAdd(command, ...)                                                                           \
    prCommandAddAll(command, (const char *const[]){__VA_ARGS__},                                             \
                    PR_COUNT(((const char *const[]){__VA_ARGS__})))

/* Adds a path so that it cannot be taken for an option or a protocol. */
void prCommandAddPath(PrCommand *command, const char *path);

/* A running program; none when zeroed. */
typedef struct PrFfmpeg {
    const char *name;
    pid_t process;
    int channel; /* its standard input and output */
    int log;     /* its standard error */
} PrFfmpeg;

/* The command's first word must be static text. */
PrStatus prFfmpegStart(PrFfmpeg *ffmpeg, PrCommand *command, PrError *error);

/* Exactly `size` bytes. On failure the program has ended, and the message holds what it said. */
PrStatus prFfmpegSend(PrFfmpeg *ffmpeg, const void *bytes, size_t size, PrError *error);
PrStatus prFfmpegReceive(PrFfmpeg *ffmpeg, void *bytes, size_t size, PrError *error);

/* Ends its input, waits for it, and fails unless it succeeded. */
PrStatus prFfmpegFinish(PrFfmpeg *ffmpeg, PrError *error);

/* Ends it at once, if it runs. */
void prFfmpegStop(PrFfmpeg *ffmpeg);
