/* Runs slangc in a scratch folder, and turns what it leaves there into results or a message. */
#include "kernel/pr_slangc.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/pr_hash.h"
#include "base/pr_util.h"
#include "shaders/ops/external.h"

enum { OUTPUT_LIMIT = 64 << 20 };

static const char frame_text[] = {
#include "user_kernel.inc"
    0};

#define QUOTE(value) #value
#define VALUE_OF(macro) QUOTE(macro)
#define DEFINE(macro) "-D" #macro "=" QUOTE(macro)

/* clang-format off */
/* -O0 because the optimizer is a separate download, and drivers optimize anyway. */
static const char *const flags[] = {
    "-lang", "slang", "-target", "spirv", "-profile", "spirv_1_5", "-O0", "-enable-machine-readable-diagnostics",
    "-fvk-bind-globals", VALUE_OF(PR_EXTERNAL_PARAMS), "0",
    DEFINE(PR_EXTERNAL_GROUP_WIDTH), DEFINE(PR_EXTERNAL_GROUP_HEIGHT),
    DEFINE(PR_EXTERNAL_OUTPUT), DEFINE(PR_EXTERNAL_TABLE), DEFINE(PR_EXTERNAL_INPUTS), DEFINE(PR_EXTERNAL_CUT_SHORT),
};
/* clang-format on */

enum { FRAME, TYPED, CODE, REFLECTION, DEPENDENCIES, LOG, SCRATCH_FILES };

typedef struct Compilation {
    const PrKernelSource *source;
    PrArena arena;
    char *folder, *paths[SCRATCH_FILES];
} Compilation;

uint64_t prSlangKey(const PrKernelSource *source) {
    uint64_t key = prHashText(0, frame_text);
    for (size_t i = 0; i < PR_COUNT(flags); i++)
        key = prHashText(key, flags[i]);
    return prHashText(prHashText(prHashText(key, source->text), source->path), source->folder);
}

static PrStatus makeScratch(Compilation *run, PrError *error) {
    static const char *const names[] = {"prism.slang", "code.slang", "code.spv",
                                        "code.json",   "code.d",     "log"};
    const char *root = getenv("TMPDIR");
    char made[PATH_MAX], real[PATH_MAX];
    snprintf(made, sizeof made, "%s/prism-XXXXXX", root && *root ? root : P_tmpdir);
    if (!mkdtemp(made) || !realpath(made, real))
        return prFailErrno(error, "%s", made);
    run->folder = prArenaText(&run->arena, real);
    for (size_t i = 0; i < SCRATCH_FILES; i++)
        if (!run->folder || !(run->paths[i] = prArenaPrint(&run->arena, "%s/%s", real, names[i])))
            return prOutOfMemory(error);
    PR_TRY(prFileWrite(run->paths[FRAME], frame_text, strlen(frame_text), error));
    return prFileWrite(run->paths[TYPED], run->source->text, strlen(run->source->text), error);
}

/* Older validation layers reject Slang's own source-language tag. */
static char **environmentOf(PrArena *arena) {
    size_t count = 0;
    while (environ[count])
        count++;
    char **variables = prArenaNew(arena, char *, count + 2);
    if (variables) {
        variables[0] = "SLANG_USE_SPV_SOURCE_LANGUAGE_UNKNOWN=1";
        memcpy(variables + 1, environ, count * sizeof *variables);
    }
    return variables;
}

/* Gives 0, or an errno. */
static int startSlangc(Compilation *run, char *const *arguments, pid_t *child) {
    Dl_info library = {.dli_fname = ""};
    dladdr(frame_text, &library);
    const char *slash = strrchr(library.dli_fname, '/');
    const char *beside = prArenaPrint(&run->arena, "%.*sslang/slangc",
                                      slash ? (int)(slash + 1 - library.dli_fname) : 0, library.dli_fname);
    char **variables = environmentOf(&run->arena);
    posix_spawn_file_actions_t actions;
    if (!beside || !variables || posix_spawn_file_actions_init(&actions) != 0)
        return ENOMEM;
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, run->paths[LOG], O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    int failure = posix_spawnp(child, "slangc", &actions, NULL, arguments, variables);
    if (failure && slash)
        failure = posix_spawn(child, beside, &actions, NULL, arguments, variables);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* slangc gets a copy of the user's text, since it would take a file whose name does not end in .slang for
 * another module. */
static PrStatus runSlangc(Compilation *run, int *ending, PrError *error) {
    const PrKernelSource *source = run->source;
    /* clang-format off */
    const char *rest[] = {
        "-I", source->folder, "-reflection-json", run->paths[REFLECTION], "-depfile", run->paths[DEPENDENCIES],
        run->paths[TYPED], run->paths[FRAME],
        "-entry", "prismMain", "-o", run->paths[CODE], NULL,
    };
    /* clang-format on */
    const char *arguments[1 + PR_COUNT(flags) + PR_COUNT(rest)] = {"slangc"};
    memcpy(arguments + 1, flags, sizeof flags);
    memcpy(arguments + 1 + PR_COUNT(flags), rest, sizeof rest);
    pid_t child = 0;
    errno = startSlangc(run, (char *const *)arguments, &child);
    if (errno == ENOENT)
        return prFail(error, PR_ERROR_NOT_FOUND,
                      "compiling a kernel needs slangc on PATH: install Slang (shader-slang.org), or run "
                      "./dev slang in Prism's source tree");
    if (errno || TEMP_FAILURE_RETRY(waitpid(child, ending, 0)) < 0)
        return prFailErrno(error, "slangc");
    return PR_OK;
}

/* Whether typed text is a YAML literal block, whose lines are the comp's own. */
static bool isBlock(PrPlace place) {
    int file = place.file ? open(place.file, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    char first = 0;
    bool block = file >= 0 && pread(file, &first, 1, place.start) == 1 && first == '|';
    if (file >= 0)
        close(file);
    return block;
}

/* A line of the log: code, severity, file, two pairs of line and column, and message, with tabs between. */
enum { SEVERITY = 1, FILE_NAME, LINE, MESSAGE = 7, FIELDS };

static bool nextDiagnostic(char **log, const char *fields[FIELDS]) {
    for (char *line; (line = strsep(log, "\n"));) {
        for (size_t i = 0; i < FIELDS; i++)
            fields[i] = strsep(&line, i == MESSAGE ? "" : "\t");
        if (fields[MESSAGE])
            return true;
    }
    return false;
}

/* The first error in the user's text: any others often follow from it. */
static PrStatus failWithLog(const Compilation *run, char *log, PrError *error) {
    const PrStatus status = PR_ERROR_INVALID_DESCRIPTION;
    prErrorSet(error, status, "slangc failed: %s", log);
    for (const char *fields[FIELDS], *detail[FIELDS]; nextDiagnostic(&log, fields);) {
        if (!strstr(fields[SEVERITY], "error"))
            continue;
        const char *file = fields[FILE_NAME], *message = fields[MESSAGE];
        bool detailed = log && strstr(log, "\tspan\t") == strchr(log, '\t') && nextDiagnostic(&log, detail);
        if (detailed && *detail[MESSAGE])
            message = detail[MESSAGE];
        long line = strtol(fields[LINE], NULL, 10);
        const PrKernelSource *source = run->source;
        if (strcmp(file, run->paths[FRAME]) == 0 || line == 0)
            prErrorSet(
                error, status,
                "%s must define float4 kernel(float2 at), and none of the names that Prism gives it: %s",
                source->path ? source->path : "code", message);
        else if (strcmp(file, run->paths[TYPED]) != 0)
            return prFail(error, status, "%s:%ld: %s", file, line, message);
        else if (source->path)
            return prFail(error, status, "%s:%ld: %s", source->path, line, message);
        else if (isBlock(source->place))
            return prFail(error, status, "%s:%ld: %s", source->place.file, source->place.line + line,
                          message);
        else
            return prFail(error, status, "line %ld of code: %s", line, message);
    }
    return status;
}

/* Rewrites a make rule, "TARGET: FILE FILE...", as its files, without those in the scratch folder. */
static void listFiles(const Compilation *run, PrBytes *rule) {
    char *start = (char *)rule->data, *to = start;
    const char *from = strstr(start, ": ");
    while (from && *from) {
        char *path = to;
        for (from++; *from && !strchr(" \n", *from); *to++ = *from++)
            from += (*from == '\\' || *from == '$') && from[1];
        *to++ = 0;
        if (!*path || strncmp(path, run->folder, strlen(run->folder)) == 0)
            to = path;
    }
    rule->size = (size_t)(to - start);
}

static PrStatus compile(Compilation *run, PrSlangOutput *output, PrError *error) {
    int ending = 0;
    PR_TRY(makeScratch(run, error));
    PR_TRY(runSlangc(run, &ending, error));
    if (WIFSIGNALED(ending))
        return prFail(error, PR_ERROR_IO, "slangc was ended by signal %d", WTERMSIG(ending));
    if (ending != 0) {
        PrBytes log;
        PR_TRY(prFileRead(run->paths[LOG], OUTPUT_LIMIT, &log, error));
        PrStatus status = failWithLog(run, (char *)log.data, error);
        free(log.data);
        return status;
    }
    PR_TRY(prFileRead(run->paths[CODE], OUTPUT_LIMIT, &output->code, error));
    PR_TRY(prFileRead(run->paths[REFLECTION], OUTPUT_LIMIT, &output->reflection, error));
    PR_TRY(prFileRead(run->paths[DEPENDENCIES], OUTPUT_LIMIT, &output->files, error));
    listFiles(run, &output->files);
    return PR_OK;
}

PrStatus prSlangCompile(const PrKernelSource *source, PrSlangOutput *output, PrError *error) {
    Compilation run = {source};
    *output = (PrSlangOutput){0};
    PrStatus status = compile(&run, output, error);
    for (size_t i = 0; i < SCRATCH_FILES && run.paths[i]; i++)
        unlink(run.paths[i]);
    if (run.folder)
        rmdir(run.folder);
    prArenaDestroy(&run.arena);
    return status;
}

void prSlangOutputRelease(PrSlangOutput *output) {
    free(output->code.data);
    free(output->reflection.data);
    free(output->files.data);
    *output = (PrSlangOutput){0};
}
