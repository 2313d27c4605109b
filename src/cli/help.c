/* --help, from the table of commands. */
#include "cli.h"

enum { HELP_COLUMN = 26 };

/* Pads a line of `used` characters up to its help. */
static void printBeside(int used, const char *help) {
    printf("%s%*s%s", used < HELP_COLUMN ? "" : "\n", HELP_COLUMN - (used < HELP_COLUMN ? used : 0), "",
           help);
}

void cliPrintHelp(const CliCommand *const *commands) {
    printf("Prism, a node compositor.\n\nUsage: prism COMMAND [OPTION]...\n\n");
    for (const CliCommand *const *command = commands; *command; command++) {
        printBeside(printf("  %s %s", (*command)->name, (*command)->operands), (*command)->help);
        putchar('\n');
    }
    printf("\n`prism COMMAND --help` lists a command's options, and `prism --version` gives the version.\n"
           "Exit status: 0 all went well; 1 a frame or a file failed; 2 the comp or the command line is "
           "wrong.\n");
}

void cliPrintCommandHelp(const CliCommand *command) {
    printf("Usage: prism %s%s%s%s\n\n%s\n", command->name, *command->operands ? " " : "", command->operands,
           command->options[0] ? " [OPTION]..." : "", command->help);
    if (command->notes)
        printf("\n%s\n", command->notes);
    if (command->options[0])
        putchar('\n');
    for (const CliOption *const *each = command->options; *each; each++) {
        const CliOption *option = *each;
        printBeside(printf("  --%s %s", option->name, option->value ? option->value : ""), option->help);
        for (size_t i = 0; option->choices && option->choices[i]; i++)
            printf(i ? ", %s" : " %s (default)", option->choices[i]);
        printf(option->choices ? ".\n" : "\n");
    }
}
