/* prism info. */
#include <stdlib.h>

#include "cli.h"

static int run(const CliArguments *arguments) {
    PrInfoFormat format = cliValue(arguments, &cli_json) ? PR_INFO_FORMAT_JSON : PR_INFO_FORMAT_TEXT;
    int worst = CLI_OK;
    for (size_t i = 0; i < arguments->operands.count; i++) {
        char *text;
        PrError error;
        int status = cliOutcome(prImageInfo(arguments->operands.items[i], format, &text, &error), &error);
        if (status == CLI_OK)
            printf("%s%s", i ? "\n" : "", text);
        else
            worst = status;
        free(text);
    }
    return worst;
}

const CliCommand cli_command_info = {
    .name = "info",
    .operands = "IMAGE|SEQUENCE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .help = "Show a file's windows, layers, channels and metadata, and a sequence's frames.",
    .notes = "A sequence is named as in plate.####.exr. With --json, each operand gives one JSON object.",
    .options = {&cli_json},
    .run = run,
};
