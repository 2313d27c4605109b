/* prism-view, which `prism view` runs: from the command line to a window. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../cli/view_options.h"
#include "failure.h"
#include "window.h"

static bool namesComp(const char *path) {
    const char *dot = strrchr(path, '.');
    return !strcmp(path, "-") ||
           (dot && (!strcasecmp(dot, ".yaml") || !strcasecmp(dot, ".yml") || !strcasecmp(dot, ".json")));
}

static int readFrame(const CliArguments *arguments, Loader *loader) {
    const char *text = cliValue(arguments, &view_frame);
    char *end;
    long frame = text ? strtol(text, &end, 10) : 1;
    if (text && (*end || frame <= -1000000000 || frame >= 1000000000))
        return cliFail(CLI_WRONG, "--frame: expected a frame number, found '%s'", text);
    loader->frame = (int32_t)frame;
    loader->frame_chosen = text;
    return CLI_OK;
}

/* A comp with errors still opens, so that it can be mended while it is shown. A wrong name on the command
 * line is refused. */
static int checkSource(const Loader *loader) {
    PrGraph *graph;
    PrError error;
    const char *node = loader->recipe.nodes[0];
    const Source *source = &loader->source;
    int status = CLI_OK;
    char *info = NULL;
    if (source->image && prImageInfo(source->image, PR_INFO_FORMAT_TEXT, &info, &error) != PR_OK)
        return cliFail(CLI_FAILED, "%s", error.message);
    free(info);
    if (sceneLoadGraph(source, &loader->recipe, &graph, &error) == PR_OK)
        status = *node && !prGraphFindNode(graph, node)
                     ? cliFail(CLI_WRONG, "--node: there is no node '%s'", node)
                     : CLI_OK;
    else if (source->image || source->comp.text || access(source->comp.path, R_OK) != 0)
        status = cliFail(CLI_WRONG, "%s", error.message);
    prGraphDestroy(graph);
    return status;
}

/* Asks for none of the layer's pixels, which is enough to hear whether it exists. */
static PrStatus findLayer(Loader *loader, PrRenderer *renderer, Scene *scene, PrError *error) {
    Recipe *recipe = &loader->recipe;
    PrTimeline timeline;
    TRY(sceneLoad(&loader->source, recipe, scene, error));
    TRY(prGraphTimeline(renderer, scene->graph, &timeline, error));
    int32_t frame = loader->frame_chosen ? loader->frame : timeline.first;
    TRY(sceneShow(&loader->source, recipe, renderer, frame, scene, error));
    PrFrame nothing = {0};
    PrEvaluateDesc desc = {scene->nodes[0], frame, .rect = &(PrRect){0}};
    return prGraphEvaluateLayer(renderer, scene->graph, &desc, recipe->layer, &nothing, error);
}

static int checkLayer(Loader *loader) {
    PrRenderer *renderer;
    Scene scene = {0};
    PrError error;
    PrStatus status = prRendererCreate(&(PrRendererDesc){PR_BACKEND_CPU, .threads = 1}, &renderer, &error);
    if (status == PR_OK)
        status = findLayer(loader, renderer, &scene, &error);
    sceneDestroy(&scene);
    prRendererDestroy(renderer);
    return cliOutcome(status, &error);
}

static int show(const CliArguments *arguments, Window *window, const char *text) {
    const char *path = arguments->operands.items[0], *node = cliValue(arguments, &view_node);
    Viewer *viewer = &window->viewer;
    Loader *loader = &viewer->loader;
    *viewer = (Viewer){.name = basename(path),
                       .fitting = true,
                       .zoom = 1,
                       .gamma = 1,
                       .wipe = 0.5f,
                       .checker = true,
                       .panel = namesComp(path),
                       .cursor_x = -1,
                       .loader = {.lock = PTHREAD_MUTEX_INITIALIZER, .woken = PTHREAD_COND_INITIALIZER}};
    loader->source = (Source){cliCompDesc(arguments), namesComp(path) ? NULL : path,
                              cliValue(arguments, &view_display), cliValue(arguments, &view_view)};
    loader->source.comp.text = text;
    loader->source.comp.errors = (PrLog){0};
    loader->verbose = cliValue(arguments, &view_verbose);
    snprintf(loader->recipe.nodes[0], NAME_SIZE, "%s", node ? node : "");
    const char *layer = cliValue(arguments, &view_layer);
    snprintf(loader->recipe.layer, NAME_SIZE, "%s", layer ? layer : "");
    PrRendererDesc renderer;
    if (readFrame(arguments, loader) != CLI_OK || cliRendererDesc(arguments, &renderer) != CLI_OK)
        return CLI_WRONG;
    int checked = checkSource(loader);
    if (checked == CLI_OK && layer)
        checked = checkLayer(loader);
    if (checked != CLI_OK)
        return checked;
    PrError error;
    PrStatus status = windowOpen(window, &renderer, &error);
    if (status == PR_OK)
        status = windowRun(window, &error);
    windowClose(window);
    return cliOutcome(status, &error);
}

static int run(const CliArguments *arguments) {
    char *text = NULL; /* standard input can be read only once */
    Window *window = calloc(1, sizeof *window);
    int status;
    if (!window)
        status = cliFail(CLI_FAILED, "out of memory");
    else if (strcmp(arguments->operands.items[0], "-") == 0 && getdelim(&text, &(size_t){0}, 0, stdin) < 0)
        status = cliFail(CLI_WRONG, "there is no comp on standard input");
    else
        status = show(arguments, window, text);
    free(text);
    free(window);
    return status;
}

static const CliCommand command = VIEW_COMMAND(run);

int main(int argc, char **argv) {
    /* Large blocks get pages of their own, or pictures that come and go would leave holes in the heap. */
    enum { LARGE_BLOCK_BYTES = 1 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
    return cliFinish(cliRun(&command, argc, argv));
}
