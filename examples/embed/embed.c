/* Prism inside a program: pixels go in from memory, and come back both in memory and as files.
 *
 *     embed [PATTERN]     such as out/glow.##.png; Ctrl+C cancels
 */
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include <prism/pr_comp.h>
#include <prism/pr_render.h>

enum { SIDE = 256 };

static float canvas[SIDE][SIDE][4];
static atomic_bool interrupted;
static PrError failure;

static void check(PrStatus status) {
    if (status == PR_OK)
        return;
    fprintf(stderr, "embed: %s\n", failure.message);
    exit(1);
}

/* An orange square, brighter than white, on nothing. */
static void paint(void) {
    static const float orange[4] = {4, 1, 0.25f, 1};
    for (int y = 96; y < 160; y++)
        for (int x = 96; x < 160; x++)
            for (int channel = 0; channel < 4; channel++)
                canvas[y][x][channel] = orange[channel];
}

/* canvas -> spin -> halo -> out */
static PrGraph *buildGraph(const char *pattern) {
    PrGraph *graph;
    PrNode *input, *spin, *halo, *out;
    check(prGraphCreate(&graph, &failure));
    check(prGraphAddNode(graph, PR_NODE_TYPE_INPUT, "canvas", &input, &failure));
    check(prGraphAddNode(graph, PR_NODE_TYPE_TRANSFORM, "spin", &spin, &failure));
    check(prGraphAddNode(graph, PR_NODE_TYPE_GLOW, "halo", &halo, &failure));
    check(prGraphAddNode(graph, PR_NODE_TYPE_WRITE, "out", &out, &failure));
    check(prGraphConnect(graph, input, spin, "in", &failure));
    check(prGraphConnect(graph, spin, halo, "in", &failure));
    check(prGraphConnect(graph, halo, out, "in", &failure));

    PrInputDesc pixels = {{canvas, PR_SAMPLE_FLOAT, {0, 0, SIDE, SIDE}}};
    check(prGraphSetInput(graph, input, &pixels, &failure));
    check(prGraphSetNode(graph, spin, "rotate", "{keys: {1: 0, 13: 90}}", &failure));
    check(prGraphSetNode(graph, halo, "radius", "60", &failure));
    check(prGraphSetNode(graph, out, "alpha", "false", &failure));
    check(prGraphSetNodeText(graph, out, "file", pattern, &failure));
    return graph;
}

static void printPixel(PrRenderer *renderer, const PrGraph *graph, int x, int y) {
    PrEvaluateDesc desc = {prGraphFindNode(graph, "spin"), .frame = 7, .rect = &(PrRect){x, y, x + 1, y + 1}};
    PrFrame frame = {0};
    check(prGraphEvaluate(renderer, graph, &desc, &frame, &failure));
    const float *rgba = frame.pixels.data;
    printf("pixel %d, %d of frame 7: %.3f %.3f %.3f %.3f\n", x, y, rgba[0], rgba[1], rgba[2], rgba[3]);
    prFrameRelease(&frame);
}

static void showProgress(void *user, const PrProgress *progress) {
    fprintf(user, "%zu of %zu frames\n", progress->frames_ended, progress->frame_count);
}

static void interrupt(int number) {
    (void)number;
    interrupted = true;
}

static bool isInterrupted(void *user) {
    (void)user;
    return interrupted;
}

int main(int count, char **arguments) {
    paint();
    PrGraph *graph = buildGraph(count > 1 ? arguments[1] : "glow.##.png");
    PrRenderer *renderer;
    check(prRendererCreate(&(PrRendererDesc){.backend = PR_BACKEND_AUTO}, &renderer, &failure));
    printPixel(renderer, graph, 128, 90);

    signal(SIGINT, interrupt);
    PrRenderDesc render = {"1-12", .progress = showProgress, .canceled = isInterrupted, .user = stdout};
    check(prRender(renderer, graph, &render, &failure));
    prRendererDestroy(renderer);
    prGraphDestroy(graph);
    return 0;
}
