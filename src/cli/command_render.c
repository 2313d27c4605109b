/* prism render. */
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
static void reportFailure(const char *path, const char *message) {
    struct stat older;
    if (!path ||
        (stat(path, &older) == 0 && S_ISREG(older.st_mode) && older.st_size > 0 && !holdsReport(path)))
        return;
    json_t *report = json_pack("{ss so s[]}", "status", "failed", "error", cliJsonText(message), "frames");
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
        reportFailure(report, "the render has not ended, or was killed");
}

int cliRender(const CliArguments *arguments, const PrGraph *graph, int status) {
    const char *report = cliValue(arguments, &cli_report);
    PrRenderer *renderer;
    if (status != CLI_OK || (status = cliCreateRenderer(arguments, &renderer)) != CLI_OK) {
        reportFailure(report, cliFirstFailure());
        return status;
    }
    PrRenderDesc desc = cliRenderDesc(arguments);
    bool openjd = cliChoice(arguments, &cli_progress) != 0;
    desc.progress = cliValue(arguments, &cli_quiet) ? NULL : openjd ? cliTellOpenJd : cliShowProgress;
    desc.canceled = cliCanceled;
    cliCatchSignals();
    PrError error;
    PrStatus outcome = prRender(renderer, graph, &desc, &error);
    cliEndProgress();
    prRendererDestroy(renderer);
    if (openjd && outcome != PR_OK)
        printf("openjd_fail: %s\n", error.message);
    return cliOutcome(outcome, &error);
}

static int run(const CliArguments *arguments) {
    PrGraph *graph;
    cliBeginRender(arguments);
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
    .options = {&cli_frames, &cli_write, CLI_COMP_OPTIONS, CLI_RENDERER_OPTIONS, CLI_RENDER_OPTIONS},
    .run = run,
};
