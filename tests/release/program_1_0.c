/* A program written against release 1.0. Every later release must build and pass it, so never change it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <prism/pr_comp.h>
#include <prism/pr_frame_graph.h>
#include <prism/pr_render.h>

static PrError error;

static void expect(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n%s\n", what, error.message);
    exit(1);
}

#define EXPECT(condition) expect(condition, #condition)
#define OK(call) expect((call) == PR_OK, #call)

static void composite(void) {
    const char *text =
        "{prism: 1, size: [2, 1], vars: {level: 1}, nodes: {plate: {type: constant, color: '${level}'}}}";
    const char *vars[] = {"level=0.5"};
    PrGraph *graph;
    OK(prCompLoad(&(PrCompDesc){.text = text, .vars = vars, .var_count = 1}, &graph, &error));

    PrNode *element, *warm, *over;
    float given[] = {0.25f, 0.25f, 0.25f, 0.5f};
    OK(prGraphAddNode(graph, PR_NODE_TYPE_INPUT, "element", &element, &error));
    OK(prGraphAddNode(graph, PR_NODE_TYPE_GRADE, "warm", &warm, &error));
    OK(prGraphAddNode(graph, PR_NODE_TYPE_BLEND, "over", &over, &error));
    OK(prGraphSetInput(graph, element, &(PrInputDesc){.pixels = {given, PR_SAMPLE_FLOAT, {1, 0, 2, 1}}},
                       &error));
    OK(prGraphSetNode(graph, warm, "gain", "[2, 1, {expr: frame / 4}]", &error));
    OK(prGraphConnect(graph, element, warm, "in", &error));
    OK(prGraphConnect(graph, warm, over, "a", &error));
    OK(prGraphConnect(graph, prGraphFindNode(graph, "plate"), over, "b", &error));
    EXPECT(prGraphConnect(graph, over, warm, "mask", &error) == PR_ERROR_CYCLE);
    EXPECT(prGraphSetNode(graph, warm, "gamma", "-1", &error) == PR_ERROR_INVALID_DESCRIPTION);

    PrRenderer *renderer;
    PrFrame frame = {0};
    OK(prRendererCreate(&(PrRendererDesc){.backend = PR_BACKEND_CPU}, &renderer, &error));
    OK(prGraphEvaluate(renderer, graph, &(PrEvaluateDesc){.node = over, .frame = 2}, &frame, &error));
    EXPECT(frame.data_window.x1 == 2 && frame.display_window.y1 == 1 && frame.pixel_aspect == 1);
    const float expected[] = {0.5f, 0.5f, 0.5f, 1, 0.75f, 0.5f, 0.375f, 1}, *got = frame.pixels.data;
    for (size_t i = 0; i < 8; i++)
        EXPECT(fabsf(got[i] - expected[i]) < 1e-6f);
    prFrameRelease(&frame);
    prRendererDestroy(renderer);
    prGraphDestroy(graph);
}

static void plan(void) {
    PrFrameGraph *graph;
    OK(prFrameGraphCreate(NULL, &graph, &error));
    PrTextureDesc desc = {.format = PR_FORMAT_RGBA16F, .width = 256, .height = 256};
    PrTextureHandle hdr = prFrameGraphCreateTexture(graph, "hdr", &desc);
    prFrameGraphAddPass(
        graph, &(PrPassDesc){.name = "show", .reads = {{hdr, PR_ACCESS_SAMPLED}}, .side_effect = true});
    prFrameGraphAddPass(graph, &(PrPassDesc){.name = "draw", .writes = {{hdr, PR_ACCESS_COLOR_ATTACHMENT}}});
    prFrameGraphAddPass(graph, &(PrPassDesc){.name = "unseen", .reads = {{hdr, PR_ACCESS_SAMPLED}}});
    OK(prFrameGraphCompile(graph, &error));
    const uint32_t *order;
    size_t count;
    OK(prPlanOrder(prFrameGraphPlan(graph), &order, &count, &error));
    EXPECT(count == 3 && strcmp(prPlanPassName(prFrameGraphPlan(graph), order[0]), "draw") == 0);
    PrPlanSummary summary = prPlanSummary(prFrameGraphPlan(graph));
    EXPECT(summary.culled_passes == 1 && summary.bytes_floor == 524288);
    prFrameGraphDestroy(graph);
}

/* Numbers that other languages' bindings hold. */
_Static_assert(PR_ERROR_CANCELED == 12 && PR_NODE_TYPE_DESPILL == 53 && PR_BACKEND_CPU == 3 &&
                   PR_SAMPLE_UINT16 == 3,
               "enumerations grow only at their end");

int main(void) {
    composite();
    plan();
    return 0;
}
