/* prism check. */
#include <ctype.h>
#include <string.h>

#include "cli.h"

typedef struct Messages {
    json_t *errors, *warnings;
} Messages;

static void collectMessage(void *user, PrLogLevel level, const char *message) {
    Messages *messages = user;
    if (level != PR_LOG_INFO)
        json_array_append_new(level == PR_LOG_ERROR ? messages->errors : messages->warnings,
                              cliJsonText(message));
}

static json_t *listJson(PrTextList texts) {
    json_t *list = json_array();
    for (size_t i = 0; i < texts.count; i++)
        json_array_append_new(list, cliJsonText(texts.items[i]));
    return list;
}

/* Whether two paths differ in nothing but one number, just before the extension or at the end. */
static bool areOfOneSequence(const char *a, const char *b) {
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    while (same && isdigit((unsigned char)a[same - 1]))
        same--;
    const char *a_rest = a + same + strspn(a + same, "-0123456789");
    const char *b_rest = b + same + strspn(b + same, "-0123456789");
    return a_rest > a + same && b_rest > b + same && strcmp(a_rest, b_rest) == 0 &&
           (!*a_rest || strrchr(a, '.') == a_rest);
}

static void printFiles(const char *heading, const char *const *paths, size_t count) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && areOfOneSequence(paths[first], paths[end]))
            end++;
        printf("%-8s%s", first ? "" : heading, paths[first]);
        if (end - first > 1)
            printf(" to %s (%zu files)", basename(paths[end - 1]), end - first);
        putchar('\n');
    }
}

static void printText(const PrCheck *check) {
    if (check->frame_count)
        printf("frames  %s\n", check->frames);
    printFiles("reads", check->reads.items, check->reads.count);
    printFiles("writes", check->writes.items, check->writes.count);
    for (size_t i = 0; i < check->read_space_count; i++) {
        const PrReadSpace *space = &check->read_spaces[i];
        printf("%-8s%s: %s, %s\n", i ? "" : "colour", space->node, space->colorspace, space->reason);
    }
}

static json_t *spacesJson(const PrCheck *check) {
    json_t *list = json_array();
    for (size_t i = 0; i < check->read_space_count; i++) {
        const PrReadSpace *space = &check->read_spaces[i];
        json_array_append_new(list, json_pack("{s:o, s:o, s:o}", "node", cliJsonText(space->node),
                                              "colorspace", cliJsonText(space->colorspace), "reason",
                                              cliJsonText(space->reason)));
    }
    return list;
}

/* `check` may be NULL. It takes the messages. */
static json_t *checkJson(const PrCheck *check, bool ok, Messages messages) {
    static const PrCheck nothing;
    check = check ? check : &nothing;
    return json_pack("{s:b, s:o, s:o, s:s?, s:I, s:o, s:o, s:o}", "ok", ok, "errors", messages.errors,
                     "warnings", messages.warnings, "frames", check->frames, "frame_count",
                     (json_int_t)check->frame_count, "reads", listJson(check->reads), "writes",
                     listJson(check->writes), "colorspaces", spacesJson(check));
}

static void printShot(const PrShot *shot) {
    printf("%s: %s\n", shot->label, shot->outcome.status == PR_OK ? "ok" : "failed");
    if (shot->check)
        printText(shot->check);
    fflush(stdout); /* so that its messages follow it, where both streams go to one log */
    cliSetSubject(shot->label);
    for (size_t i = 0; i < shot->warning_count; i++)
        cli_log.write(NULL, PR_LOG_WARNING, shot->warnings[i]);
    for (size_t i = 0; i < shot->error_count; i++)
        cli_log.write(NULL, PR_LOG_ERROR, shot->errors[i]);
    cliSetSubject(NULL);
}

/* `list` may be NULL, and `error` is NULL unless the list failed as a whole. */
static json_t *shotsJson(const PrShotList *list, bool ok, const PrError *error) {
    json_t *shots = json_array();
    for (size_t i = 0; list && i < list->count; i++) {
        const PrShot *shot = list->shots[i];
        Messages messages = {listJson((PrTextList){shot->errors, shot->error_count}),
                             listJson((PrTextList){shot->warnings, shot->warning_count})};
        json_t *found = checkJson(shot->check, shot->outcome.status == PR_OK, messages);
        json_t *named = json_pack("{so si}", "name", cliJsonText(shot->name), "line", shot->line);
        json_object_update(named, found);
        json_decref(found);
        json_array_append_new(shots, named);
    }
    return json_pack("{sb s[o*] so}", "ok", ok, "errors", error ? cliJsonText(error->message) : NULL, "shots",
                     shots);
}

static int checkShots(const CliArguments *arguments) {
    PrShotList *list;
    PrError error;
    PrRenderDesc desc = cliRenderDesc(arguments);
    int whole = cliLoadStatus(cliLoadShots(arguments, &list, &error));
    if (whole == CLI_OK)
        whole = cliExitStatus(prShotListCheck(list, &desc, &error));
    int status = whole == CLI_OK ? cliShotsStatus(list) : whole;
    if (cliValue(arguments, &cli_json)) {
        if (cliPrintJson(shotsJson(list, status == CLI_OK, whole == CLI_OK ? NULL : &error)) != CLI_OK)
            status = CLI_FAILED;
    } else if (whole != CLI_OK) {
        cliFail(whole, "%s", error.message);
    } else {
        for (size_t i = 0; i < list->count; i++)
            printShot(list->shots[i]);
    }
    prShotListDestroy(list);
    return status;
}

static int run(const CliArguments *arguments) {
    if (cliValue(arguments, &cli_shots))
        return checkShots(arguments);
    bool json = cliValue(arguments, &cli_json);
    Messages messages = {json ? json_array() : NULL, json ? json_array() : NULL};
    PrCompDesc comp = cliCompDesc(arguments);
    if (json)
        comp.errors = (PrLog){collectMessage, &messages};
    PrGraph *graph;
    PrCheck *check = NULL;
    int status = cliLoadStatus(prCompLoad(&comp, &graph, NULL));
    if (status == CLI_OK) {
        PrRenderDesc desc = cliRenderDesc(arguments);
        status = cliExitStatus(prRenderCheck(graph, &desc, &comp.errors, &check, NULL));
    }
    if (json && cliPrintJson(checkJson(check, status == CLI_OK, messages)) != CLI_OK)
        status = CLI_FAILED;
    if (!json && check)
        printText(check);
    prCheckDestroy(check);
    prGraphDestroy(graph);
    return status;
}

const CliCommand cli_command_check = {
    .name = "check",
    .operands = "COMP",
    .min_operands = 1,
    .max_operands = 1,
    .help = "Find errors without rendering, and list the files read and written.",
    .notes =
        "It goes over every frame and opens each input's header, but decodes no pixels and writes nothing.\n"
        "It also says which colour space each read is taken to be in, and what decided that.",
    .options = {&cli_json, &cli_frames, &cli_write, CLI_COMP_OPTIONS, &cli_shots},
    .run = run,
};
