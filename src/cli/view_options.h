/* The command line of `prism view`. The program prism needs it for its help, and prism-view to run. */
#pragma once

#include "cli.h"

static const CliOption view_node = {"node", "NODE", "The node to show. Default: the first write node."};
static const CliOption view_layer = {"layer", "NAME", "The layer to show. Default: the main one."};
static const CliOption view_frame = {"frame", "N", "The frame to show. Default: the first."};
static const CliOption view_display = {"display", "NAME", "Of the OpenColorIO config; without one, srgb."};
static const CliOption view_view = {"view", "NAME", "One of that display's views."};
static const CliOption view_verbose = {"verbose", NULL, "Print each evaluation, and the nodes that ran."};

#define VIEW_COMMAND(runner)                                                                                 \
    {                                                                                                        \
        .name = "view", .operands = "[COMP|IMAGE]", .min_operands = 0, .max_operands = 1,                    \
        .help = "Edit a comp, or show an image, a sequence or a movie, in a window.",                        \
        .notes = "Without a file it starts a new comp. In the window, ? lists the keys.",                    \
        .options = {&view_node,       &view_layer,  &view_frame, &view_display, &view_view, &view_verbose,   \
                    CLI_COMP_OPTIONS, &cli_backend, &cli_device, &cli_threads,  &cli_memory},                \
        .run = (runner),                                                                                     \
    }
