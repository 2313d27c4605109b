/* prism render. */
#include <string.h>
#include <sys/stat.h>

#include "cli.h"

static bool holdsReport(const char *path) {
    json_t *older = json_load_file(path, 0, NULL);
    bool is_report = json_is_string(json_object_get(older, "status")) && !json_object_get(older, "nodes");
    json_decref(older);
    return is_report;
}

/* Stands in for the library's report, so that an older one is never taken for this render's. Only the library
 * knows the comp's files, so a file that holds anything else stays: it may be one of them. */
static void reportFailure(const CliArguments *arguments, const char *message) {
    const char *path = cliValue(arguments, &cli_report),
               *parts = cliValue(arguments, &cli_shots) ? "shots" : "frames";
    struct stat older;
    if (!path ||
        (stat(path, &older) == 0 && S_ISREG(older.st_mode) && older.st_size > 0 && !holdsReport(path)))
        return;
    json_t *report = json_pack("{ss so s[]}", "status", "failed", "error", cliJsonText(message), parts);
    if (report)
        json_dump_file(report, path, JSON_INDENT(1));
    json_decref(report);
}

void cliBeginRender(const CliArguments *arguments) {
    const char *report = cliValue(arguments, &cli_report);
    struct stat older, link;
    if (!report || stat(report, &older) != 0 || !S_ISREG(older.st_mode) || lstat(report, &link) != 0)
        return;
    if (older.st_size > 0 || S_ISREG(link.st_mode)) /* an empty file behind a link may be standard output */
        reportFailure(arguments, "the render has not ended, or was killed");
}

static bool isForOpenJd(const CliArguments *arguments) {
    return cliChoice(arguments, &cli_progress) != 0;
}

/* Gives an exit status, and after a failure writes the report. `status` is that of loading. */
static int start(const CliArguments *arguments, int status, PrRenderer **renderer, PrRenderDesc *desc) {
    if (status != CLI_OK || (status = cliCreateRenderer(arguments, renderer)) != CLI_OK) {
        reportFailure(arguments, cliFirstFailure());
        return status;
    }
    *desc = cliRenderDesc(arguments);
    if (!cliValue(arguments, &cli_quiet))
        desc->progress = isForOpenJd(arguments) ? cliTellOpenJd : cliShowProgress;
    desc->canceled = cliCanceled;
    cliCatchSignals();
    return CLI_OK;
}

static int tellOutcome(const CliArguments *arguments, PrStatus outcome, const PrError *error) {
    cliEndProgress();
    if (isForOpenJd(arguments) && outcome != PR_OK)
        printf("openjd_fail: %s\n", error->message);
    return cliOutcome(outcome, error);
}

int cliRender(const CliArguments *arguments, const PrGraph *graph, int status) {
    PrRenderer *renderer;
    PrRenderDesc desc;
    if ((status = start(arguments, status, &renderer, &desc)) != CLI_OK)
        return status;
    PrError error;
    status = tellOutcome(arguments, prRender(renderer, graph, &desc, &error), &error);
    prRendererDestroy(renderer);
    return status;
}

static void tellShot(void *arguments, const PrShot *shot) {
    cliSetSubject(shot->label);
    if (strcmp(shot->status, "rendering") == 0)
        return;
    tellOutcome(arguments, shot->outcome.status, &shot->outcome);
    cliSetSubject(NULL);
}

/* Such as "12 shots: 1 written, 10 skipped, 1 failed". */
static void printTally(const PrShotList *list) {
    static const char *const statuses[] = {"written", "skipped", "failed", "canceled", "not_started", NULL};
    fprintf(stderr, "%zu shot%s", list->count, list->count == 1 ? "" : "s");
    char mark = ':';
    for (const char *const *status = statuses; *status; status++) {
        size_t count = 0;
        for (size_t i = 0; i < list->count; i++)
            count += strcmp(list->shots[i]->status, *status) == 0;
        if (count) {
            fprintf(stderr, "%c %zu %s", mark, count, status[1] ? *status : "not started");
            mark = ',';
        }
    }
    fputc('\n', stderr);
}

static int renderShots(const CliArguments *arguments) {
    PrShotList *list;
    PrRenderer *renderer;
    PrRenderDesc desc;
    PrError error;
    int status = cliLoadStatus(cliLoadShots(arguments, &list, &error));
    if (status != CLI_OK)
        tellOutcome(arguments, error.status, &error);
    if ((status = start(arguments, status, &renderer, &desc)) == CLI_OK) {
        desc.user = (void *)arguments;
        status = tellOutcome(arguments, prShotListRender(renderer, list, &desc, tellShot, &error), &error);
        prRendererDestroy(renderer);
        if (desc.progress && status != CLI_WRONG)
            printTally(list);
        status = status == CLI_OK ? cliShotsStatus(list) : status;
    }
    prShotListDestroy(list);
    return status;
}

static int run(const CliArguments *arguments) {
    cliBeginRender(arguments);
    if (cliValue(arguments, &cli_shots))
        return renderShots(arguments);
    if (cliValue(arguments, &cli_shot_cell))
        return cliFail(CLI_WRONG, "--shot-cell goes with --shots");
    PrGraph *graph;
    int status = cliLoadComp(arguments, &graph);
    status = cliRender(arguments, graph, status);
    prGraphDestroy(graph);
    return status;
}

const CliCommand cli_command_render = {
    .name = "render",
    .operands = "COMP",
    .min_operands = 1,
    .max_operands = 1,
    .help = "Render a comp's write nodes into their files.",
    .notes = "COMP is a YAML or JSON file, or - for standard input.",
    .options = {&cli_frames, &cli_write, CLI_COMP_OPTIONS, CLI_RENDERER_OPTIONS, CLI_RENDER_OPTIONS,
                &cli_shots, &cli_shot_cell},
    .run = run,
};
