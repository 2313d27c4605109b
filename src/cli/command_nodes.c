/* prism nodes. */
#include "reference.h"

enum { TEXT, MARKDOWN, SCHEMA };
static const char *const formats[] = {"text", "markdown", "schema", NULL};
static const CliOption format = {"format", "NAME", "The form:", formats};

static int run(const CliArguments *arguments) {
    int form = cliChoice(arguments, &format);
    if (form == SCHEMA)
        return arguments->operands.count
                   ? cliFail(CLI_WRONG, "the schema is of whole comps, and takes no TYPE")
                   : cliPrintSchema();
    if (!arguments->operands.count) {
        (form == TEXT ? cliPrintNodeList : cliPrintReferenceMarkdown)();
        return CLI_OK;
    }
    PrNodeType type;
    PrError error;
    PrStatus status = prNodeTypeFind(arguments->operands.items[0], &type, &error);
    if (status == PR_OK)
        (form == TEXT ? cliPrintNodeText : cliPrintNodeMarkdown)(type);
    return cliOutcome(status, &error);
}

const CliCommand cli_command_nodes = {
    .name = "nodes",
    .operands = "[TYPE]",
    .max_operands = 1,
    .help = "List the node types, or describe one.",
    .notes = "The schema is a JSON Schema, with which editors complete and check comp files.",
    .options = {&format},
    .run = run,
};
