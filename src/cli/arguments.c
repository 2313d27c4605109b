/* Parses a command's options and operands. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

/* What getopt_long gives back. */
enum { OPERAND = 1, HELP = 'h', NO_VALUE = ':', FIRST_OPTION = 256 };

/* The index of the choice, or -1. */
static int findChoice(const CliOption *option, const char *value) {
    for (int i = 0; option->choices[i]; i++)
        if (strcasecmp(option->choices[i], value) == 0)
            return i;
    return -1;
}

static int addValue(CliArguments *arguments, size_t index, const char *value) {
    const CliOption *option = arguments->command->options[index];
    if (option->value && !*value)
        return cliFail(CLI_WRONG, "--%s needs a value", option->name);
    if (option->choices && findChoice(option, value) < 0) {
        char all[200] = "";
        for (size_t i = 0, used = 0; option->choices[i]; i++, used = strlen(all))
            snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", option->choices[i]);
        return cliFail(CLI_WRONG, "--%s: unknown value '%s'; use one of %s", option->name, value, all);
    }
    arguments->given[index].items[arguments->given[index].count++] = value;
    return CLI_OK;
}

static int refuseOption(const CliCommand *command, int found, const char *word) {
    if (optopt >= FIRST_OPTION)
        return cliFail(CLI_WRONG, "--%s %s", command->options[optopt - FIRST_OPTION]->name,
                       found == NO_VALUE ? "needs a value" : "takes no value");
    return cliFail(CLI_WRONG, "unknown option '%s'; `prism %s --help` lists the options", word,
                   command->name);
}

static int countOperands(const CliCommand *command, const CliTexts *operands) {
    if (operands->count < command->min_operands)
        return cliFail(CLI_WRONG, "expected `prism %s %s`", command->name, command->operands);
    if (operands->count > command->max_operands)
        return cliFail(CLI_WRONG, "'%s' is one argument too many for `prism %s`",
                       operands->items[command->max_operands], command->name);
    return CLI_OK;
}

static int parseAndRun(CliArguments *arguments, int argc, char **argv) {
    const CliCommand *command = arguments->command;
    struct option known[CLI_OPTION_LIMIT + 2] = {{"help", no_argument, NULL, HELP}};
    for (int i = 0; command->options[i]; i++)
        known[i + 1] = (struct option){command->options[i]->name,
                                       command->options[i]->value ? required_argument : no_argument, NULL,
                                       FIRST_OPTION + i};
    CliTexts *operands = &arguments->operands;
    for (int word = optind, found; (found = getopt_long(argc, argv, "-:h", known, NULL)) != -1;
         word = optind) {
        if (found == HELP) {
            cliPrintCommandHelp(command);
            return CLI_OK;
        }
        if (found == OPERAND)
            operands->items[operands->count++] = optarg;
        else if (found < FIRST_OPTION)
            return refuseOption(command, found, argv[word]);
        else if (addValue(arguments, (size_t)found - FIRST_OPTION, optarg ? optarg : "") != CLI_OK)
            return CLI_WRONG;
    }
    while (optind < argc) /* after -- */
        operands->items[operands->count++] = argv[optind++];
    return countOperands(command, operands) == CLI_OK ? command->run(arguments) : CLI_WRONG;
}

int cliRun(const CliCommand *command, int argc, char **argv) {
    const char **room = calloc((size_t)argc * (CLI_OPTION_LIMIT + 1), sizeof *room);
    if (!room)
        return cliFail(CLI_FAILED, "out of memory");
    CliArguments arguments = {command, argv, {room}};
    for (size_t i = 0; i < CLI_OPTION_LIMIT; i++)
        arguments.given[i].items = room + (i + 1) * (size_t)argc;
    int status = parseAndRun(&arguments, argc, argv);
    free(room);
    return status;
}

CliTexts cliValues(const CliArguments *arguments, const CliOption *option) {
    for (size_t i = 0; arguments->command->options[i]; i++)
        if (arguments->command->options[i] == option)
            return arguments->given[i];
    return (CliTexts){0};
}

const char *cliValue(const CliArguments *arguments, const CliOption *option) {
    CliTexts values = cliValues(arguments, option);
    return values.count ? values.items[values.count - 1] : NULL;
}

int cliChoice(const CliArguments *arguments, const CliOption *option) {
    const char *value = cliValue(arguments, option);
    return value ? findChoice(option, value) : 0;
}

int cliCount(const CliArguments *arguments, const CliOption *option, uint32_t max, uint32_t *number) {
    const char *value = cliValue(arguments, option);
    if (!value)
        return CLI_OK;
    char *end;
    long long parsed = strtoll(value, &end, 10);
    if (*end || parsed < 1 || parsed > max)
        return cliFail(CLI_WRONG, "--%s: expected a whole number from 1 to %u, found '%s'", option->name, max,
                       value);
    *number = (uint32_t)parsed;
    return CLI_OK;
}
