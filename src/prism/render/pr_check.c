/* Goes over the frames of a render without rendering them, for their errors and their files. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "nodes/color/pr_ocio_op.h"
#include "nodes/files/pr_write.h"
#include "render/pr_selection.h"

enum { ERRORS_PER_NODE = 10 }; /* a missing sequence would otherwise bury all else */

typedef struct Texts {
    PR_ARRAY(const char *) list;
    PrHashMap seen;
} Texts;

typedef struct Checker {
    PrCheck result; /* first, so that a pointer to it is one to the checker */
    PrArena arena;
    Texts reads, writes, frame_nodes, movie_nodes, environment;
    PR_ARRAY(PrReadSpace) spaces;
    PrHashMap spaces_seen;
    const PrLog *log;
    PrHashMap errors_seen;
    size_t *error_counts; /* for each node */
    size_t errors_left_out;
    PrError outcome;
} Checker;

/* An error in the comp outranks a missing file in the final status, since the file may still arrive. */
static void noteFailure(void *user, const PrNode *node, const PrError *failure) {
    Checker *checker = user;
    uint64_t hash = prHashText(0, failure->message);
    if (prHashMapGet(&checker->errors_seen, hash, &(size_t){0}))
        return;
    prHashMapPut(&checker->errors_seen, hash, 0); /* at worst it is logged again */
    const PrStatus wrong = PR_ERROR_INVALID_DESCRIPTION;
    if (checker->outcome.status == PR_OK || (failure->status == wrong && checker->outcome.status != wrong))
        checker->outcome = *failure;
    if (node && checker->error_counts[node->index]++ >= ERRORS_PER_NODE)
        checker->errors_left_out++;
    else
        prLogWrite(checker->log, PR_LOG_ERROR, "%s", failure->message);
}

static PrStatus addText(Checker *checker, Texts *texts, const char *text, PrError *error) {
    uint64_t hash = prHashText(0, text);
    if (prHashMapGet(&texts->seen, hash, &(size_t){0}))
        return PR_OK;
    const char *copy = prArenaText(&checker->arena, text);
    return copy && prHashMapPut(&texts->seen, hash, 0) && prArrayPush(&texts->list, copy)
               ? PR_OK
               : prOutOfMemory(error);
}

static PrStatus addSpace(Checker *checker, const PrReadSpace *space, PrError *error) {
    uint64_t hash = prHashText(prHashText(prHashText(0, space->node), space->colorspace), space->reason);
    if (prHashMapGet(&checker->spaces_seen, hash, &(size_t){0}))
        return PR_OK;
    PrArena *arena = &checker->arena;
    PrReadSpace copy = {prArenaText(arena, space->node), prArenaText(arena, space->colorspace),
                        prArenaText(arena, space->reason)};
    bool retained = copy.node && copy.colorspace && copy.reason &&
                    prHashMapPut(&checker->spaces_seen, hash, 0) && prArrayPush(&checker->spaces, copy);
    return retained ? PR_OK : prOutOfMemory(error);
}

static PrStatus addVariable(void *user, const char *name, PrError *error) {
    Checker *checker = user;
    return addText(checker, &checker->environment, name, error);
}

/* All of the config's variables count, since a file that is still missing may come to need any transform. */
static PrStatus addConfigVariables(Checker *checker, const PrLowerContext *context, PrProgram *program,
                                   PrError *error) {
    PrLowering lowering = prLoweringOf(context, program, NULL, 0);
    PrColorConfig config;
    PR_TRY(prLowerFindConfig(&lowering, &config, error));
    return config.ocio ? prOcioListVariables(config.ocio, addVariable, checker, error) : PR_OK;
}

/* A render makes the folders that are missing, so what counts is the nearest one that is there. */
static PrStatus checkWritable(const char *path, PrArena *arena, PrError *error) {
    char *folder = prArenaPrint(arena, "%s%s", *path == '/' ? "" : "./", path);
    if (!folder)
        return prOutOfMemory(error);
    struct stat about;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
        return prFail(error, PR_ERROR_IO, "cannot write %s: it is a folder", path);
    for (char *slash; (slash = strrchr(folder, '/')); *slash = 0) {
        slash[1] = 0;
        if (access(folder, W_OK | X_OK) == 0)
            return PR_OK;
        if (errno != ENOENT)
            break;
    }
    return prFailErrno(error, "cannot write in %s", folder + (*path == '/' || strlen(folder) <= 2 ? 0 : 2));
}

static PrStatus checkFrame(Checker *checker, const PrSelection *selection, int32_t frame, PrProgram *program,
                           PrError *error) {
    if (prSelectionLower(selection, frame, program, error) != PR_OK)
        noteFailure(checker, NULL, error);
    for (size_t i = 0; i < program->files_read.count; i++)
        PR_TRY(addText(checker, &checker->reads, program->files_read.items[i], error));
    for (size_t i = 0; i < program->read_spaces.count; i++)
        PR_TRY(addSpace(checker, &program->read_spaces.items[i], error));
    for (size_t i = 0; i < program->outputs.count; i++) {
        const PrOutput *output = &program->outputs.items[i];
        PR_TRY(addText(checker, &checker->writes, output->path, error));
        if (checkWritable(output->path, &program->arena, error) == PR_OK)
            continue;
        prNodeBlame(output->node, error);
        noteFailure(checker, output->node, error);
    }
    return PR_OK;
}

static PrStatus sortWriteNodes(Checker *checker, const PrSelection *selection, PrError *error) {
    PrMoment moment = {selection->frames.items[0], prRateValue(selection->context.rate)};
    for (size_t i = 0; i < selection->write_count; i++) {
        const PrNode *node = selection->writes[i];
        bool movie = prWritesMovie(node, moment, &checker->arena);
        PR_TRY(addText(checker, movie ? &checker->movie_nodes : &checker->frame_nodes, node->name, error));
    }
    return PR_OK;
}

static PrStatus checkFrames(Checker *checker, PrSelection *selection, PrError *error) {
    checker->result.frames = prFramesText(&selection->frames, &checker->arena);
    checker->result.frame_numbers =
        prArenaCopy(&checker->arena, selection->frames.items, selection->frames.count * sizeof(int32_t));
    checker->error_counts = prArenaNew(&checker->arena, size_t, prGraphNodeCount(selection->context.graph));
    if (!checker->result.frames || !checker->result.frame_numbers || !checker->error_counts)
        return prOutOfMemory(error);
    checker->result.frame_count = selection->frames.count;
    PR_TRY(sortWriteNodes(checker, selection, error));
    selection->context.failed = noteFailure;
    selection->context.user = checker;
    PrProgram program = {0};
    PrStatus status = addConfigVariables(checker, &selection->context, &program, error);
    for (size_t i = 0; status == PR_OK && i < selection->frames.count; i++)
        status = checkFrame(checker, selection, selection->frames.items[i], &program, error);
    prProgramDestroy(&program);
    return status;
}

static PrStatus checkGraph(Checker *checker, const PrGraph *graph, const PrRenderDesc *desc, PrError *error) {
    for (size_t i = 0; i < graph->files.count; i++)
        PR_TRY(addText(checker, &checker->reads, graph->files.items[i], error));
    for (size_t i = 0; i < graph->environment.count; i++)
        PR_TRY(addText(checker, &checker->environment, graph->environment.items[i], error));
    if (!graph->settings.ocio)
        PR_TRY(addText(checker, &checker->environment, "OCIO", error));
    PrAssets *assets;
    PR_TRY(prAssetsCreate(checker->log, &assets, error));
    PrSelection selection;
    PrStatus status = prSelect(graph, desc, assets, &selection, error);
    if (status == PR_OK)
        status = checkFrames(checker, &selection, error);
    else if (graph->settings.output && !selection.write_count && !desc->write_count)
        status = PR_OK; /* a comp that is only for including */
    prSelectionDestroy(&selection);
    prAssetsDestroy(assets);
    return status;
}

static int byName(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static PrTextList sorted(Texts *texts) {
    if (texts->list.count)
        qsort(texts->list.items, texts->list.count, sizeof *texts->list.items, byName);
    prHashMapDestroy(&texts->seen);
    return (PrTextList){texts->list.items, texts->list.count};
}

PrStatus prRenderCheck(const PrGraph *graph, const PrRenderDesc *desc, const PrLog *log, PrCheck **check,
                       PrError *error) {
    Checker *checker = calloc(1, sizeof *checker);
    *check = (PrCheck *)checker;
    if (!checker)
        return prOutOfMemory(error);
    static const PrLog silence;
    checker->log = log ? log : &silence;
    PrError failure;
    if (checkGraph(checker, graph, desc ? desc : &(PrRenderDesc){0}, &failure) != PR_OK)
        noteFailure(checker, NULL, &failure);
    if (checker->errors_left_out)
        prLogWrite(checker->log, PR_LOG_ERROR, "and %zu more errors of those nodes",
                   checker->errors_left_out);
    prHashMapDestroy(&checker->errors_seen);
    prHashMapDestroy(&checker->spaces_seen);
    checker->result.read_spaces = checker->spaces.items;
    checker->result.read_space_count = checker->spaces.count;
    checker->result.reads = sorted(&checker->reads);
    checker->result.writes = sorted(&checker->writes);
    checker->result.frame_nodes = sorted(&checker->frame_nodes);
    checker->result.movie_nodes = sorted(&checker->movie_nodes);
    checker->result.environment = sorted(&checker->environment);
    if (error && checker->outcome.status != PR_OK)
        *error = checker->outcome;
    return checker->outcome.status;
}

void prCheckDestroy(PrCheck *check) {
    Checker *checker = (Checker *)check;
    if (!checker)
        return;
    free(checker->reads.list.items);
    free(checker->writes.list.items);
    free(checker->frame_nodes.list.items);
    free(checker->movie_nodes.list.items);
    free(checker->environment.list.items);
    free(checker->spaces.items);
    prArenaDestroy(&checker->arena);
    free(checker);
}
