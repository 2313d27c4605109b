/* prism view. The viewer is a program of its own, so that this one needs no window library. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "view_options.h"

static int run(const CliArguments *arguments) {
    char *own = cliOwnPath(), *viewer;
    if (!own)
        return CLI_FAILED;
    if (asprintf(&viewer, "%.*sprism-view", (int)(basename(own) - own), own) < 0) {
        free(own);
        return cliFail(CLI_FAILED, "out of memory");
    }
    arguments->words[0] = viewer;
    execv(viewer, arguments->words);
    cliFail(CLI_FAILED, "cannot run %s: %s", viewer, strerror(errno));
    free(viewer);
    free(own);
    return CLI_FAILED;
}

const CliCommand cli_command_view = VIEW_COMMAND(run);
