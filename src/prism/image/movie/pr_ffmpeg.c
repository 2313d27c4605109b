/* Starts ffmpeg or ffprobe, passes bytes to and from it, and says why it ended. */
#include "image/movie/pr_ffmpeg.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { QUOTED_LIMIT = 600, CHANNEL_BYTES = 4 << 20 };

void prCommandAddAll(PrCommand *command, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        command->out_of_memory |= !words[i] || !prArrayPush(&command->words, words[i]);
}

void prCommandAddPath(PrCommand *command, const char *path) {
    const char *word = prArenaPrint(&command->arena, "file:%s", path);
    prCommandAddAll(command, &word, 1);
}

void prCommandDestroy(PrCommand *command) {
    free(command->words.items);
    prArenaDestroy(&command->arena);
    *command = (PrCommand){0};
}

/* Gives 0, or an errno. */
static int spawn(PrFfmpeg *ffmpeg, const PrCommand *command, int channel) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawnattr_init(&attributes) != 0 || posix_spawn_file_actions_init(&actions) != 0)
        return ENOMEM;
    int failure = ENOMEM;
    if (posix_spawnattr_setflags(&attributes, command->interruptible ? 0 : POSIX_SPAWN_SETPGROUP) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, ffmpeg->log, STDERR_FILENO) == 0)
        failure = posix_spawnp(&ffmpeg->process, ffmpeg->name, &actions, &attributes,
                               (char *const *)command->words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* The channel is a socket because, unlike a pipe, it can be written without the risk of SIGPIPE. */
static PrStatus start(PrFfmpeg *ffmpeg, const PrCommand *command, PrError *error) {
    int ends[2] = {-1, -1};
    PrFfmpeg started = {command->words.items[0], .log = memfd_create("ffmpeg", MFD_CLOEXEC)};
    bool ready = started.log >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    for (size_t i = 0; ready && i < 2; i++)
        setsockopt(ends[i], SOL_SOCKET, SO_SNDBUF, &(int){CHANNEL_BYTES}, sizeof(int));
    int failure = ready ? spawn(&started, command, ends[1]) : errno;
    close(ends[1]);
    if (ready && !failure) {
        started.channel = ends[0];
        *ffmpeg = started;
        return PR_OK;
    }
    close(ends[0]);
    close(started.log);
    errno = failure;
    if (failure == ENOENT)
        return prFail(error, PR_ERROR_NOT_FOUND, "movies need the program %s on PATH: install FFmpeg",
                      started.name);
    return prFailErrno(error, "cannot start %s", started.name);
}

PrStatus prFfmpegStart(PrFfmpeg *ffmpeg, PrCommand *command, PrError *error) {
    bool complete = !command->out_of_memory && prArrayPush(&command->words, NULL);
    PrStatus status = complete ? start(ffmpeg, command, error) : prOutOfMemory(error);
    prCommandDestroy(command);
    return status;
}

/* `early` is what is wrong if it ends well; NULL if nothing is. The cause is in the first lines of its log.
 */
static PrStatus await(PrFfmpeg *ffmpeg, const char *early, PrError *error) {
    int ending = 0;
    PrFfmpeg ended = *ffmpeg;
    *ffmpeg = (PrFfmpeg){0};
    close(ended.channel);
    PrStatus status = PR_OK;
    if (TEMP_FAILURE_RETRY(waitpid(ended.process, &ending, 0)) < 0)
        status = prFailErrno(error, "cannot wait for %s", ended.name);
    char said[QUOTED_LIMIT];
    ssize_t length = pread(ended.log, said, sizeof said, 0);
    close(ended.log);
    PR_TRY(status);
    while (length > 0 && said[length - 1] == '\n')
        length--;
    if (WIFSIGNALED(ending))
        return prFail(error, PR_ERROR_IO, "%s was ended by signal %d", ended.name, WTERMSIG(ending));
    if (ending != 0 && length <= 0)
        return prFail(error, PR_ERROR_IO, "%s failed with status %d", ended.name, WEXITSTATUS(ending));
    if (ending == 0 && !early)
        return PR_OK;
    return prFail(error, PR_ERROR_IO, "%s %s%s%.*s", ended.name, ending ? "failed" : early,
                  length > 0 ? ": " : "", (int)PR_MAX(length, 0), said);
}

PrStatus prFfmpegSend(PrFfmpeg *ffmpeg, const void *bytes, size_t size, PrError *error) {
    for (size_t done = 0; done < size;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(ffmpeg->channel, (const char *)bytes + done, size - done, MSG_NOSIGNAL));
        if (sent < 0)
            return await(ffmpeg, "ended before it had every frame", error);
        done += (size_t)sent;
    }
    return PR_OK;
}

PrStatus prFfmpegReceive(PrFfmpeg *ffmpeg, void *bytes, size_t size, PrError *error) {
    for (size_t done = 0; done < size;) {
        ssize_t got =
            TEMP_FAILURE_RETRY(recv(ffmpeg->channel, (char *)bytes + done, size - done, MSG_WAITALL));
        if (got <= 0)
            return await(ffmpeg, "ended early", error);
        done += (size_t)got;
    }
    return PR_OK;
}

PrStatus prFfmpegFinish(PrFfmpeg *ffmpeg, PrError *error) {
    shutdown(ffmpeg->channel, SHUT_WR);
    /* What an option such as -progress prints must not block it. Input left unread shows as an error here. */
    char ignored[4096];
    ssize_t got;
    while ((got = TEMP_FAILURE_RETRY(read(ffmpeg->channel, ignored, sizeof ignored))) > 0)
        continue;
    return await(ffmpeg, got < 0 ? "ended before it had every frame" : NULL, error);
}

void prFfmpegStop(PrFfmpeg *ffmpeg) {
    if (!ffmpeg->process)
        return;
    kill(ffmpeg->process, SIGKILL);
    await(ffmpeg, NULL, NULL);
}
