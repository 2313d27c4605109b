/* A program of release 1.0 that uses what only libprism offers: comps, the tables and rendering. */
#include <prism/pr_comp.h>
#include <prism/pr_render.h>

#include "guard.h"

static const char comp_text[] = "prism: 1\n"
                                "frames: 3-4\n"
                                "fps: 25\n"
                                "size: [2, 1]\n"
                                "vars: {level: 1}\n"
                                "nodes:\n"
                                "  plate: {type: constant, color: '${level}'}\n"
                                "  warm: {type: grade, in: plate, gain: 2}\n"
                                "  out: {type: write, in: warm, file: out.#.exr}\n";

/* What the callbacks have been told. */
typedef struct Calls {
    int errors, reads, passes, frames;
} Calls;

static void countError(void *user, PrLogLevel level, const char *message) {
    ((Calls *)user)->errors += level == PR_LOG_ERROR && message[0];
}

static void countRead(void *user, const char *path) {
    ((Calls *)user)->reads += strstr(path, "out.3.exr") != NULL;
}

static void countPass(void *user, const PrNode *const *nodes, size_t node_count, double milliseconds) {
    ((Calls *)user)->passes += node_count && prNodeName(nodes[0]) && milliseconds >= 0;
}

static void countFrame(void *user, const PrProgress *progress) {
    int ended = ++((Calls *)user)->frames;
    EXPECT(progress->frames_ended == (size_t)ended && progress->frames_failed == 0);
    EXPECT(progress->frame_count == 2 && (progress->frame == 3 || progress->frame == 4));
}

static bool always(void *user) {
    (void)user;
    return true;
}

/* Walks every table to its end, new types and keys too, as an editor built on 1.0 would. */
static void walkTables(void) {
    PrNodeTypeInfo *type = GUARDED(PrNodeTypeInfo, 0);
    PrPortInfo *port = GUARDED(PrPortInfo, 0);
    PrParamInfo *param = GUARDED(PrParamInfo, 0);
    int number = 0;
    for (; prNodeTypeInfo((PrNodeType)number, type); number++) {
        PrNodeType found;
        OK(prNodeTypeFind(type->name, &found, error));
        EXPECT((int)found == number && type->group && type->help);
        for (size_t i = 0; prNodeTypePortInfo(found, i, port); i++)
            EXPECT(port->name && port->help);
        for (size_t i = 0; prNodeTypeParamInfo(found, i, param); i++)
            EXPECT(param->name && param->help && (param->type != PR_PARAM_CHOICE || param->choices[0]));
    }
    EXPECT(number > PR_NODE_TYPE_DESPILL);
    for (size_t i = 0; prGraphKeyInfo(i, param); i++)
        EXPECT(param->name && param->help);

    EXPECT(prNodeTypeInfo(PR_NODE_TYPE_BLUR, type) && same(type->name, "blur"));
    EXPECT(prNodeTypePortInfo(PR_NODE_TYPE_WRITE, 1, port) && same(port->name, "layers"));
    EXPECT(port->kind == PR_PORT_MAP && !port->required && !port->common);
    EXPECT(prNodeTypeParamInfo(PR_NODE_TYPE_BLUR, 0, param) && same(param->name, "radius"));
    EXPECT(param->type == PR_PARAM_PAIR && param->min == 0 && param->max >= 10000 &&
           same(param->initial, "0"));
}

static PrGraph *loadAndEdit(void) {
    FILE *file = fopen("comp.yaml", "w");
    EXPECT(file && fputs(comp_text, file) >= 0 && fclose(file) == 0);
    OK(prCompSave(GUARDED(PrCompDesc, "comp.yaml"), (const char *[]){"warm.gain=3"}, 1, error));

    PrGraph *graph;
    Calls calls = {0};
    const char *wrong = "nodes: {a: {type: constant, one: 1}, b: {type: constant, two: 2}}";
    PrCompDesc *desc = GUARDED(PrCompDesc, .text = wrong, .errors = {countError, &calls});
    EXPECT(prCompLoad(desc, &graph, error) == PR_ERROR_INVALID_DESCRIPTION && !graph && calls.errors == 2);

    const char *vars[] = {"level=0.25"}, *sets[] = {"warm.offset={expr: frame}"};
    OK(prCompLoad(GUARDED(PrCompDesc, "comp.yaml", NULL, vars, 1, sets, 1), &graph, error));
    EXPECT(strstr(prGraphFile(graph, 0), "comp.yaml") && !prGraphFile(graph, 1));
    PrNode *warm = prGraphFindNode(graph, "warm");
    PrParamState *state = GUARDED(PrParamState, 0);
    OK(prGraphGetNode(graph, warm, "gain", 1, state, error));
    EXPECT(state->set && !state->animated && state->count == 4 && state->numbers[2] == 3);
    OK(prGraphGetNode(graph, warm, "offset", 7, state, error));
    EXPECT(state->animated && state->numbers[0] == 7);
    OK(prGraphGetNode(graph, warm, "mask_channel", 1, state, error));
    EXPECT(!state->set && state->count == 0 && same(state->text, "a"));

    PrNode *order[3];
    const char *port;
    EXPECT(prGraphNodeCount(graph) == 3);
    OK(prGraphTopologicalSort(graph, order, error));
    EXPECT(same(prNodeName(order[0]), "plate") && prNodeType(order[2]) == PR_NODE_TYPE_WRITE);
    EXPECT(prNodeInput(warm, 0, &port) == order[0] && same(port, "in") && !prNodeInput(warm, 1, NULL));
    return graph;
}

static void renderFiles(PrRenderer *renderer, const PrGraph *graph) {
    PrTimeline *timeline = GUARDED(PrTimeline, 0);
    OK(prGraphTimeline(renderer, graph, timeline, error));
    EXPECT(timeline->first == 3 && timeline->last == 4 && timeline->fps == 25);

    Calls calls = {0};
    const char *writes[] = {"out"};
    PrRenderDesc *desc = GUARDED(PrRenderDesc, "3-4", writes, 1, .report = "report.json",
                                 .progress = countFrame, .user = &calls);
    PrCheck *check;
    OK(prRenderCheck(graph, desc, GUARDED(PrLog, countError, &calls), &check, error));
    EXPECT(same(check->frames, "3-4") && check->frame_count == 2 && check->frame_numbers[1] == 4);
    EXPECT(check->reads.count == 1 && check->writes.count == 2 &&
           strstr(check->writes.items[1], "out.4.exr"));
    EXPECT(same(check->frame_nodes.items[0], "out") && check->movie_nodes.count == 0 && calls.errors == 0);
    prCheckDestroy(check);

    char *text;
    OK(prRenderPlan(renderer, graph, desc, PR_PLAN_FORMAT_JSON, &text, error));
    EXPECT(holdsAndFree(text, "\"passes\""));
    EXPECT(prRender(renderer, graph, GUARDED(PrRenderDesc, .canceled = always), error) == PR_ERROR_CANCELED);
    OK(prRender(renderer, graph, desc, error));
    EXPECT(calls.frames == 2 && access("report.json", R_OK) == 0);
    OK(prImageInfo("out.#.exr", PR_INFO_FORMAT_JSON, &text, error));
    EXPECT(holdsAndFree(text, "\"3-4\""));
}

/* Adds a pixel from memory to the right half of a file that renderFiles wrote. */
static void renderMemory(PrRenderer *renderer) {
    PrGraph *graph;
    PrNode *read, *input, *sum;
    OK(prGraphCreate(&graph, error));
    OK(prGraphSet(graph, "precision", "float", error));
    OK(prGraphAddNode(graph, PR_NODE_TYPE_READ, "read", &read, error));
    OK(prGraphAddNode(graph, PR_NODE_TYPE_INPUT, "input", &input, error));
    OK(prGraphAddNode(graph, PR_NODE_TYPE_BLEND, "sum", &sum, error));
    OK(prGraphSetNodeText(graph, read, "file", "out.#.exr", error));
    OK(prGraphSetNode(graph, sum, "mode", "add", error));
    OK(prGraphConnect(graph, read, sum, "b", error));
    OK(prGraphConnect(graph, input, sum, "a", error));
    uint8_t *red = GUARDED_ARRAY(uint8_t, 255, 0, 0, 0);
    OK(prGraphSetInput(graph, input, GUARDED(PrInputDesc, {red, PR_SAMPLE_UINT8, {1, 0, 2, 1}}, 2, 1),
                       error));

    Calls calls = {0};
    PrFrame *frame = GUARDED(PrFrame, 0);
    PrEvaluateDesc *desc = GUARDED(PrEvaluateDesc, sum, 3, PR_SAMPLE_FLOAT, GUARDED(PrRect, 1, 0, 2, 1),
                                   .keep_all = true, .reads = countRead, .ran = countPass, .user = &calls);
    OK(prGraphEvaluate(renderer, graph, desc, frame, error));
    const float *pixel = frame->pixels.data;
    EXPECT(pixel[0] == 4.75f && pixel[1] == 3.75f && pixel[3] == 1 && calls.reads && calls.passes);
    EXPECT(frame->pixels.rect.x0 == 1 && frame->data_window.x0 == 0 && frame->display_window.x1 == 2);
    EXPECT(frame->pixel_aspect == 1 && !frame->texture);
    EXPECT(prGraphEvaluate(renderer, graph, GUARDED(PrEvaluateDesc, sum, 9), frame, error) ==
           PR_ERROR_NOT_FOUND);

    OK(prGraphDisconnect(graph, sum, "a", error));
    prGraphRemoveNode(graph, read);
    EXPECT(prGraphNodeCount(graph) == 2 && !prNodeInput(sum, 0, NULL));
    prFrameRelease(frame);
    EXPECT(!frame->pixels.data);
    prGraphDestroy(graph);
}

static void renderTexture(const PrGraph *graph) {
    PrRhiDevice *device;
    PrRenderer *renderer;
    OK(prRhiCreateDevice(GUARDED(PrRhiDeviceDesc, 0), &device, error));
    OK(prRendererCreate(GUARDED(PrRendererDesc, PR_BACKEND_COMPUTE, NULL, device), &renderer, error));
    PrFrame *frame = GUARDED(PrFrame, 0);
    PrEvaluateDesc *desc = GUARDED(PrEvaluateDesc, prGraphFindNode(graph, "out"), 3, .on_device = true);
    OK(prGraphEvaluate(renderer, graph, desc, frame, error));
    EXPECT(!frame->pixels.data && prRhiTextureDesc(frame->texture)->width >= 2 && frame->access);
    prFrameRelease(frame);
    prRendererDestroy(renderer);
    prRhiDestroyDevice(device);
}

int main(void) {
    error = GUARDED(PrError, 0);
    char folder[] = "compositor.XXXXXX";
    EXPECT(mkdtemp(folder) && chdir(folder) == 0 && unsetenv("OCIO") == 0);

    walkTables();
    PrGraph *graph = loadAndEdit();
    PrRenderer *renderer;
    OK(prRendererCreate(GUARDED(PrRendererDesc, PR_BACKEND_CPU, .threads = 2, .memory = 64 << 20), &renderer,
                        error));
    renderFiles(renderer, graph);
    renderMemory(renderer);
    prRendererDestroy(renderer);
    renderTexture(graph);
    prGraphDestroy(graph);

    EXPECT(!remove("comp.yaml") && !remove("report.json") && !remove("out.3.exr") && !remove("out.4.exr"));
    EXPECT(chdir("..") == 0 && rmdir(folder) == 0);
    return 0;
}
