/* prism render. */
#include "cli.h"

int cliRender(const CliArguments *arguments, const PrGraph *graph) {
    PrRenderer *renderer;
    int status = cliCreateRenderer(arguments, &renderer);
    if (status != CLI_OK)
        return status;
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
    int status = cliLoadComp(arguments, &graph);
    if (status == CLI_OK)
        status = cliRender(arguments, graph);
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
