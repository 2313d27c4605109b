/* Short ways to declare passes on `graph`, and the graphs that several tests share. */
#pragma once

#include <stdio.h>

#include <prism/pr_frame_graph.h>

#include "base/pr_util.h"
#include "support/test_error.h"

static PrFrameGraph *graph;

static inline int destroyGraph(void **state) {
    (void)state;
    prFrameGraphDestroy(graph);
    graph = NULL;
    return 0;
}

/* Replaces `graph`, and gives its plan. */
static inline PrPlan *newGraph(PrFrameGraphDesc desc) {
    destroyGraph(NULL);
    assert_ok(prFrameGraphCreate(&desc, &graph, &error));
    return prFrameGraphPlan(graph);
}

static inline PrTextureHandle sized(const char *name, uint32_t width, uint32_t height) {
    return prFrameGraphCreateTexture(graph, name, &(PrTextureDesc){.width = width, height});
}

enum { TEXTURE_BYTES = 16 * 16 * 8 };

static inline PrTextureHandle texture(const char *name) {
    return sized(name, 16, 16);
}

#define SAMPLE(handle) ((PrPassAccess){handle, PR_ACCESS_SAMPLED})
#define STORE(handle) ((PrPassAccess){handle, PR_ACCESS_STORAGE_WRITE})
#define PASS(...) prFrameGraphAddPass(graph, &(PrPassDesc){__VA_ARGS__})

/* Good until the next call. */
static inline const char *numbered(const char *word, uint32_t number) {
    static char name[64];
    snprintf(name, sizeof name, "%s %u", word, number);
    return name;
}

/* A deferred renderer's five passes. */
static inline void declareDeferred(bool backwards) {
    PrTextureHandle shadow_map = texture("shadowMap"), normal = texture("normal"), albedo = texture("albedo");
    PrTextureHandle hdr = texture("hdr"), ldr = texture("ldr");
    const PrPassDesc passes[] = {
        {"shadow", .writes = {STORE(shadow_map)}},
        {"gbuffer", .writes = {STORE(normal), STORE(albedo)}},
        {"lighting", {SAMPLE(shadow_map), SAMPLE(normal), SAMPLE(albedo)}, {STORE(hdr)}},
        {"post", {SAMPLE(hdr)}, {STORE(ldr)}},
        {"present", {SAMPLE(ldr)}, .side_effect = true},
    };
    for (size_t i = 0; i < PR_COUNT(passes); i++)
        prFrameGraphAddPass(graph, &passes[backwards ? PR_COUNT(passes) - 1 - i : i]);
}

/* Each pass reads what the one before it wrote. */
static inline void declareChain(uint32_t length) {
    PrPassAccess input = {0};
    for (uint32_t i = 0; i < length; i++) {
        PrTextureHandle output = texture(numbered("image", i));
        PASS(numbered("pass", i), {input}, {STORE(output)}, .side_effect = i == length - 1);
        input = SAMPLE(output);
    }
}
