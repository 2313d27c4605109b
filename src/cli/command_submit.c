/* prism submit: freezes a render into steps and chunks, for farm_slurm.c or farm_openjd.c to hand over. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "farm.h"

enum { SLURM, OPENJD };
enum { USUAL_CHUNK = 10, USUAL_TASK_LIMIT = 1000 }; /* Slurm's default for the largest array */

static const char *const farms[] = {"slurm", "openjd", NULL};
static const CliOption to = {"to", "NAME", "The farm:", farms};
static const CliOption chunk = {"chunk", "N", "Frames in a task. Default: 10, or enough for 1000 tasks."};
static const CliOption program = {"prism", "PATH", "The program on the farm's machines. Default: this one."};
static const CliOption sbatch = {"sbatch", "OPTION",
                                 "Pass one on, as in --sbatch=--gpus=1. May be repeated."};
static const CliOption dry_run = {"dry-run", NULL, "Print Slurm's scripts, and submit nothing."};

static const CliOption *const passed_on[] = {CLI_COMP_OPTIONS, &cli_shots,         &cli_backend,
                                             &cli_codecs,      &cli_device,        &cli_threads,
                                             &cli_memory,      &cli_skip_existing, &cli_keep_going};

typedef struct Submission {
    const CliArguments *arguments;
    const char *folder, *program;
    uint32_t chunk, threads; /* 0 if not given */
    json_t *openjd_steps;    /* of all the jobs so far; NULL for Slurm */

    /* Of the job at hand. */
    const PrCheck *check;
    const PrShot *shot; /* NULL without a list */
    size_t shot_number;
} Submission;

static bool isPlain(char c) {
    return isalnum((unsigned char)c) || (c && strchr("_-./=,:", c));
}

/* A word that Bash takes for exactly `text`. It is ASCII, on one line and without braces, so that nothing
 * which carries the script can find a meaning in it either. */
static void putQuoted(FILE *script, const char *text) {
    const char *c = text;
    while (isPlain(*c))
        c++;
    if (c > text && !*c) {
        fputs(text, script);
        return;
    }
    fputs("$'", script);
    for (c = text; *c; c++)
        fprintf(script, isprint((unsigned char)*c) && !strchr("'\\{}", *c) ? "%c" : "\\%03o",
                (unsigned char)*c);
    fputc('\'', script);
}

static void putWord(FILE *script, const char *text) {
    fputc(' ', script);
    putQuoted(script, text);
}

static void putOption(FILE *script, const CliOption *option, const char *value) {
    fprintf(script, " --%s%s", option->name, option->value ? "=" : "");
    if (option->value)
        putQuoted(script, value);
}

/* The variables get the values that they have now, and those that are not set stay so. */
static void putEnvironment(FILE *script, PrTextList names) {
    fputs("exec env", script);
    for (size_t i = 0; i < names.count; i++)
        if (!getenv(names.items[i])) {
            fputs(" -u", script);
            putWord(script, names.items[i]);
        }
    fputs(" --", script);
    for (size_t i = 0; i < names.count; i++) {
        const char *value = getenv(names.items[i]);
        if (value) {
            putWord(script, names.items[i]);
            fputc('=', script);
            putQuoted(script, value);
        }
    }
}

static char *commandFor(const Submission *submission, PrTextList writes) {
    const CliArguments *arguments = submission->arguments;
    char *text = NULL;
    FILE *script = open_memstream(&text, &(size_t){0});
    if (!script)
        return NULL;
    fputs("cd", script);
    putWord(script, submission->folder);
    fputs(" || exit\n", script);
    putEnvironment(script, submission->check->environment);
    if (strchr(submission->program, '=')) /* env would take it for a variable */
        fputs(" nice -n 0", script);
    putWord(script, submission->program);
    fputs(" render --frames=\"$frames\"", script);
    for (size_t i = 0; i < writes.count; i++)
        putOption(script, &cli_write, writes.items[i]);
    for (size_t i = 0; i < sizeof passed_on / sizeof *passed_on; i++) {
        CliTexts values = cliValues(arguments, passed_on[i]);
        for (size_t value = 0; value < values.count; value++)
            putOption(script, passed_on[i], values.items[value]);
    }
    for (size_t i = 0; submission->shot && i < submission->shot->cell_count; i++)
        putOption(script, &cli_shot_cell, submission->shot->cells[i]);
    if (submission->openjd_steps)
        putOption(script, &cli_progress, "openjd");
    fputs(" --", script);
    putWord(script, arguments->operands.items[0]);
    fputc('\n', script);
    fclose(script);
    return text;
}

/* Each run of frames at even intervals is written as a range. */
static json_t *rangeOf(const int32_t *frames, size_t count) {
    char *text = NULL;
    FILE *range = open_memstream(&text, &(size_t){0});
    for (size_t first = 0, last = 0; range && first < count; first = ++last) {
        int32_t step = first + 1 < count ? frames[first + 1] - frames[first] : 1;
        while (last + 1 < count && frames[last + 1] - frames[last] == step)
            last++;
        fprintf(range, "%s%d", first ? "," : "", frames[first]);
        if (last > first)
            fprintf(range, step > 1 ? "-%dx%d" : "-%d", frames[last], step);
    }
    json_t *value = range && fclose(range) == 0 ? json_string(text) : NULL;
    free(text);
    return value;
}

static bool addStep(FarmJob *job, const Submission *submission, const char *name, PrTextList writes,
                    size_t size) {
    if (!writes.count)
        return true;
    const PrCheck *check = submission->check;
    FarmStep *step = &job->steps[job->step_count++];
    *step = (FarmStep){name, commandFor(submission, writes), json_array()};
    for (size_t first = 0, left = check->frame_count; first < check->frame_count; first += size, left -= size)
        if (json_array_append_new(step->chunks,
                                  rangeOf(check->frame_numbers + first, left < size ? left : size)))
            return false;
    return step->command;
}

static void makePlain(char *name) {
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(".-", *c))
            *c = '_';
}

static FarmJob namedJob(const Submission *submission) {
    FarmJob job = {0};
    snprintf(job.name, sizeof job.name, "prism-%s", basename(submission->arguments->operands.items[0]));
    if (submission->shot)
        snprintf(job.shot, sizeof job.shot, "%zu-%s", submission->shot_number, submission->shot->name);
    makePlain(job.name);
    makePlain(job.shot);
    return job;
}

static int handOver(const Submission *submission) {
    const CliArguments *arguments = submission->arguments;
    const PrCheck *check = submission->check;
    size_t size = (check->frame_count - 1) / USUAL_TASK_LIMIT + 1;
    size = submission->chunk ? submission->chunk : size < USUAL_CHUNK ? USUAL_CHUNK : size;
    FarmJob job = namedJob(submission);
    int status;
    if (!addStep(&job, submission, "frames", check->frame_nodes, size) ||
        !addStep(&job, submission, "movies", check->movie_nodes, check->frame_count))
        status = cliFail(CLI_FAILED, "out of memory");
    else if (submission->openjd_steps)
        status = farmAddToOpenJd(&job, submission->openjd_steps);
    else
        status = farmSubmitToSlurm(&job, cliValues(arguments, &sbatch), submission->threads,
                                   cliValue(arguments, &dry_run));
    for (size_t i = 0; i < job.step_count; i++) {
        free(job.steps[i].command);
        json_decref(job.steps[i].chunks);
    }
    return status;
}

/* A file that is missing now may be there when the job starts, so only a wrong comp is refused. `checked` is
 * how the check ended. */
static int submitJob(const Submission *submission, const PrError *checked) {
    const PrCheck *check = submission->check;
    if (!check || !check->frame_count || cliExitStatus(checked->status) == CLI_WRONG)
        return checked->status ? cliOutcome(checked->status, checked)
                               : cliFail(CLI_WRONG, "the comp has no write node");
    if (checked->status != PR_OK)
        cli_log.write(NULL, PR_LOG_WARNING, checked->message);
    return handOver(submission);
}

static int submitComp(Submission submission) {
    PrGraph *graph;
    int status = cliLoadComp(submission.arguments, &graph);
    if (status != CLI_OK)
        return status;
    PrRenderDesc desc = cliRenderDesc(submission.arguments);
    PrCheck *check;
    PrError checked = {0};
    prRenderCheck(graph, &desc, NULL, &check, &checked);
    submission.check = check;
    status = submitJob(&submission, &checked);
    prCheckDestroy(check);
    prGraphDestroy(graph);
    return status;
}

/* Each shot is a job of its own, so that none waits for another or fails with it. */
static int submitEach(Submission submission, const PrShotList *list) {
    size_t refused = 0, wrong = 0;
    for (size_t i = 0; i < list->count; i++) {
        submission.shot = list->shots[i];
        submission.shot_number = i + 1;
        submission.check = submission.shot->check;
        cliSetSubject(submission.shot->label);
        int status = submitJob(&submission, &submission.shot->outcome);
        refused += status != CLI_OK;
        wrong += status == CLI_WRONG;
    }
    cliSetSubject(NULL);
    return wrong == list->count ? CLI_WRONG : refused ? CLI_FAILED : CLI_OK;
}

static int submitShots(Submission submission) {
    PrShotList *list;
    PrError error;
    PrRenderDesc desc = cliRenderDesc(submission.arguments);
    int status = cliLoadStatus(cliLoadShots(submission.arguments, &list, &error));
    if (status == CLI_OK)
        status = cliExitStatus(prShotListCheck(list, &desc, &error));
    status = status == CLI_OK ? submitEach(submission, list) : cliFail(status, "%s", error.message);
    prShotListDestroy(list);
    return status;
}

static int submit(Submission submission) {
    const CliArguments *arguments = submission.arguments;
    if (cliChoice(arguments, &to) == OPENJD && !(submission.openjd_steps = json_array()))
        return cliFail(CLI_FAILED, "out of memory");
    int status = cliValue(arguments, &cli_shots) ? submitShots(submission) : submitComp(submission);
    FarmJob whole = namedJob(&submission);
    if (json_array_size(submission.openjd_steps) &&
        farmPrintOpenJd(whole.name, submission.openjd_steps) != CLI_OK)
        status = CLI_FAILED;
    json_decref(submission.openjd_steps);
    return status;
}

static int run(const CliArguments *arguments) {
    if (strcmp(arguments->operands.items[0], "-") == 0)
        return cliFail(CLI_WRONG, "the farm cannot read this standard input; save the comp in a file");
    if (cliChoice(arguments, &to) == OPENJD && cliValue(arguments, &sbatch))
        return cliFail(CLI_WRONG, "--sbatch goes with --to slurm");
    Submission submission = {arguments};
    if (cliCount(arguments, &chunk, INT32_MAX, &submission.chunk) != CLI_OK ||
        cliCount(arguments, &cli_threads, CLI_THREAD_LIMIT, &submission.threads) != CLI_OK ||
        cliMemory(arguments, &(uint64_t){0}) != CLI_OK)
        return CLI_WRONG;
    char *folder = getcwd(NULL, 0);
    if (!folder)
        return cliFail(CLI_FAILED, "cannot find the current folder: %s", strerror(errno));
    char *own = cliOwnPath();
    const char *stated = cliValue(arguments, &program);
    submission.folder = folder;
    submission.program = stated ? stated : own;
    int status = own ? submit(submission) : CLI_FAILED;
    free(own);
    free(folder);
    return status;
}

const CliCommand cli_command_submit = {
    .name = "submit",
    .operands = "COMP",
    .min_operands = 1,
    .max_operands = 1,
    .help = "Send a render to a farm, in chunks of frames.",
    .notes = "For Slurm it submits an array job and prints its ID; for Open Job Description it prints a "
             "template.\n"
             "Movies are one task, after the frames. The farm must see the files under the same paths.",
    .options = {&to, &chunk, &cli_frames, &cli_write, CLI_COMP_OPTIONS, &cli_backend, &cli_codecs,
                &cli_device, &cli_threads, &cli_memory, &cli_skip_existing, &cli_keep_going, &program,
                &sbatch, &dry_run, &cli_shots},
    .run = run,
};
