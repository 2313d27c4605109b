/* prism plan. */
#include <stdlib.h>

#include "cli.h"

/* In the order of PrPlanFormat. */
static const char *const formats[] = {"text", "json", "dot", "svg", NULL};
static const CliOption format = {"format", "NAME", "The form:", formats};

static int run(const CliArguments *arguments) {
    PrGraph *graph;
    PrRenderer *renderer = NULL;
    char *text = NULL;
    int status = cliLoadComp(arguments, &graph);
    if (status == CLI_OK)
        status = cliCreateRenderer(arguments, &renderer);
    if (status == CLI_OK) {
        PrRenderDesc desc = cliRenderDesc(arguments);
        PrPlanFormat form = (PrPlanFormat)cliChoice(arguments, &format);
        PrError error;
        status = cliOutcome(prRenderPlan(renderer, graph, &desc, form, &text, &error), &error);
    }
    if (status == CLI_OK)
        fputs(text, stdout);
    free(text);
    prRendererDestroy(renderer);
    prGraphDestroy(graph);
    return status;
}

const CliCommand cli_command_plan = {
    .name = "plan",
    .operands = "COMP",
    .min_operands = 1,
    .max_operands = 1,
    .help = "Show the passes, hazards, barriers and memory of the first frame.",
    .options = {&format, &cli_frames, &cli_write, CLI_COMP_OPTIONS, CLI_RENDERER_OPTIONS},
    .run = run,
};
