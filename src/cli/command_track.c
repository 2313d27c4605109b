/* prism track. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <prism/pr_track.h>

#include "cli.h"

enum { PLANE_NUMBERS = 8, PIXEL_LIMIT = 1024, FRAME_LIMIT = 999999999 };

static const CliOption point = {"point", "X,Y", "A point to follow. May be repeated."};
static const CliOption plane = {"plane", "X,Y,X,Y,X,Y,X,Y",
                                "A plane's four corners, clockwise from the top left. May be repeated."};
static const CliOption output = {"output", "FILE", "The track file to write, as JSON."};
static const CliOption reference = {
    "reference", "FRAME", "The frame that they are given on, to track both ways from. Default: the first."};
static const CliOption size = {"size", "PIXELS",
                               "The side of the square matched around a point. Default: 41."};
static const CliOption search = {"search", "PIXELS", "How far from its expected place to look. Default: 64."};
static const CliOption node = {"node", "NAME",
                               "Track this node of a comp, which stands in place of SEQUENCE."};

/* Takes `count` numbers from each value. They may be set apart and bracketed as in a comp file. */
static int readNumbers(const CliArguments *arguments, const CliOption *option, size_t count,
                       double *numbers) {
    static const char separators[] = ", \t[]()";
    CliTexts values = cliValues(arguments, option);
    for (size_t i = 0; i < values.count; i++) {
        const char *at = values.items[i];
        bool sound = true;
        for (size_t k = 0; k < count && sound; k++) {
            char *end;
            at += strspn(at, separators);
            *numbers = strtod(at, &end);
            sound = end > at && isfinite(*numbers++) && strchr(separators, *end);
            at = end;
        }
        if (!sound || at[strspn(at, separators)])
            return cliFail(CLI_WRONG, "--%s: expected %s, found '%s'", option->name, option->value,
                           values.items[i]);
    }
    return CLI_OK;
}

static int readFrame(const char *text, int32_t *frame) {
    char *end;
    long long number = strtoll(text, &end, 10);
    if (*end || number < -FRAME_LIMIT || number > FRAME_LIMIT)
        return cliFail(CLI_WRONG, "--reference: expected a frame number, found '%s'", text);
    *frame = (int32_t)number;
    return CLI_OK;
}

static int loadNode(const CliArguments *arguments, PrGraph **graph, const PrNode **found) {
    const char *name = cliValue(arguments, &node), *path = arguments->operands.items[0];
    if (name) {
        int status = cliLoadComp(arguments, graph);
        if (status == CLI_OK && !(*found = prGraphFindNode(*graph, name)))
            return cliFail(CLI_WRONG, "--node: %s has no node '%s'", path, name);
        return status;
    }
    const char *extension = strrchr(path, '.');
    if (cliValue(arguments, &cli_set) || cliValue(arguments, &cli_var) ||
        (extension && (!strcasecmp(extension, ".yaml") || !strcasecmp(extension, ".yml") ||
                       !strcasecmp(extension, ".json"))))
        return cliFail(CLI_WRONG, "to track a comp, say which of its nodes with --node");
    PrError error;
    PrNode *read = NULL;
    PrStatus status = prGraphCreate(graph, &error);
    if (status == PR_OK)
        status = prGraphAddNode(*graph, PR_NODE_TYPE_READ, "read", &read, &error);
    if (status == PR_OK)
        status = prGraphSetNodeText(*graph, read, "file", path, &error);
    *found = read;
    return cliOutcome(status, &error);
}

static int track(const CliArguments *arguments, PrTrackDesc *desc) {
    PrGraph *graph = NULL;
    PrRenderer *renderer = NULL;
    int status = loadNode(arguments, &graph, &desc->node);
    if (status == CLI_OK && (status = cliCreateRenderer(arguments, &renderer)) == CLI_OK) {
        PrError error;
        cliCatchSignals();
        PrStatus outcome = prGraphTrack(renderer, graph, desc, &error);
        cliEndProgress();
        status = cliOutcome(outcome, &error);
    }
    prRendererDestroy(renderer);
    prGraphDestroy(graph);
    return status;
}

static int run(const CliArguments *arguments) {
    int32_t frame = 0;
    PrTrackDesc desc = {.output = cliValue(arguments, &output),
                        .frames = cliValue(arguments, &cli_frames),
                        .reference = cliValue(arguments, &reference) ? &frame : NULL,
                        .point_count = cliValues(arguments, &point).count,
                        .plane_count = cliValues(arguments, &plane).count,
                        .progress = cliValue(arguments, &cli_quiet) ? NULL : cliShowProgress,
                        .canceled = cliCanceled};
    if (!desc.output || (!desc.point_count && !desc.plane_count))
        return cliFail(CLI_WRONG,
                       "expected %s, as in `prism track plate.####.exr --point 960,540 --output t.json`",
                       desc.output ? "--point or --plane" : "--output");
    double *numbers = calloc(2 * desc.point_count + PLANE_NUMBERS * desc.plane_count, sizeof *numbers);
    if (!numbers)
        return cliFail(CLI_FAILED, "out of memory");
    double *corners = numbers + 2 * desc.point_count;
    desc.points = numbers;
    desc.planes = corners;
    bool sound = readNumbers(arguments, &point, 2, numbers) == CLI_OK &&
                 readNumbers(arguments, &plane, PLANE_NUMBERS, corners) == CLI_OK &&
                 cliCount(arguments, &size, PIXEL_LIMIT, &desc.size) == CLI_OK &&
                 cliCount(arguments, &search, PIXEL_LIMIT, &desc.search) == CLI_OK &&
                 (!desc.reference || readFrame(cliValue(arguments, &reference), &frame) == CLI_OK);
    int status = sound ? track(arguments, &desc) : CLI_WRONG;
    free(numbers);
    return status;
}

const CliCommand cli_command_track = {
    .name = "track",
    .operands = "SEQUENCE",
    .min_operands = 1,
    .max_operands = 1,
    .help = "Follow points and planes through a sequence or a movie, into a track file.",
    .notes =
        "x runs right and y down, and pixel centres are at +0.5. transform, corner_pin and roto take the\n"
        "file as their `track`. If a track is lost, the file holds it up to there and the status is 1.\n\n"
        "  prism track plate.####.exr --point 412,230 --point 1510,260 --output t.json\n"
        "  prism track plate.mov --plane 600,200,1300,240,1280,700,590,640 --reference 40 --output t.json",
    .options = {&point, &plane, &output, &cli_frames, &reference, &size, &search, &node, CLI_COMP_OPTIONS,
                CLI_RENDERER_OPTIONS, &cli_quiet},
    .run = run,
};
