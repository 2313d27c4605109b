/* Descriptors, dispatches and draws. */
#include "helpers.h"

static const PrRhiBinding scale_bindings[] = {
    {0, PR_RHI_DESCRIPTOR_SAMPLED_TEXTURE, 2},
    {1, PR_RHI_DESCRIPTOR_STORAGE_TEXTURE},
    {2, PR_RHI_DESCRIPTOR_UNIFORM_BUFFER},
    {3, PR_RHI_DESCRIPTOR_STORAGE_BUFFER},
};

typedef struct Scaler {
    PrRhiDescriptorSetLayout *set_layout;
    PrRhiDescriptorPool *pool;
    PrRhiDescriptorSet *set;
    PrRhiPipelineLayout *layout;
    PrRhiPipeline *pipeline;
} Scaler;

static Scaler newScaler(float factor) {
    Scaler scaler;
    assert_ok(prRhiCreateDescriptorSetLayout(test_device, scale_bindings, PR_COUNT(scale_bindings),
                                             &scaler.set_layout, &error));
    assert_ok(prRhiCreateDescriptorPool(test_device, &scaler.pool, &error));
    assert_ok(prRhiAllocateDescriptorSet(scaler.pool, scaler.set_layout, &scaler.set, &error));
    PrRhiPipelineLayoutDesc layout = {{scaler.set_layout}, sizeof(float)};
    assert_ok(prRhiCreatePipelineLayout(test_device, &layout, &scaler.layout, &error));
    uint32_t bits;
    memcpy(&bits, &factor, sizeof bits);
    PrRhiShader *shader = newShader("test_scale.comp");
    PrRhiPipelineDesc desc = {"scale", scaler.layout, &bits, 1, shader};
    assert_ok(prRhiCreatePipeline(test_device, &desc, &scaler.pipeline, &error));
    prRhiDestroyShader(shader);
    return scaler;
}

static void destroyScaler(Scaler scaler) {
    prRhiDestroyPipeline(scaler.pipeline);
    prRhiDestroyPipelineLayout(scaler.layout);
    prRhiDestroyDescriptorPool(scaler.pool);
    prRhiDestroyDescriptorSetLayout(scaler.set_layout);
}

TEST(aDispatchSeesEveryKindOfInput) {
    Scaler scaler = newScaler(3);
    PrRhiTexture *source = newTexture((PrTextureDesc){PR_FORMAT_R8, 2, 2});
    PrRhiTexture *result = newTexture(
        (PrTextureDesc){PR_FORMAT_RGBA32F, 2, 2, .usage = PR_USAGE_STORAGE | PR_USAGE_COPY_SOURCE});
    const float biases[68] = {[64] = 10, 20, 30, 40}, gain = 2, red[] = {0, 4 / 15.0F, 8 / 15.0F, 0.8F},
                mean = 0.4F;
    PrRhiBuffer *bias = newUpload(biases, sizeof biases), *sums = newBuffer(sizeof red, PR_MEMORY_READBACK);
    PrRhiDescriptor descriptors[] = {{0, 0, source},
                                     {0, 1, source},
                                     {1, 0, result},
                                     {2, .buffer = bias, .offset = 256},
                                     {3, .buffer = sums}};
    assert_ok(prRhiUpdateDescriptorSet(scaler.set, descriptors, PR_COUNT(descriptors), &error));

    PrRhiCommandList *list = begin();
    upload(list, source, (uint8_t[]){0, 68, 136, 204}, 4);
    PrRhiBarrier barriers[] = {{source, .before = PR_ACCESS_COPY_DESTINATION, .after = PR_ACCESS_SAMPLED},
                               {result, .after = PR_ACCESS_STORAGE_WRITE}};
    prRhiCmdBarriers(list, barriers, PR_COUNT(barriers));
    prRhiCmdBeginLabel(list, "scale");
    prRhiCmdBindPipeline(list, scaler.pipeline);
    prRhiCmdBindDescriptorSets(list, 0, &scaler.set, 1);
    prRhiCmdPushConstants(list, &gain, sizeof gain);
    prRhiCmdDispatch(list, 1, 1, 1);
    prRhiCmdEndLabel(list);
    destroyScaler(scaler); /* it lasts as long as the list needs it */

    float pixels[4][4], got[4];
    readTexture(list, (PrRhiTextureRegion){result}, PR_ACCESS_STORAGE_WRITE, pixels, sizeof pixels);
    readBuffer(begin(), sums, PR_ACCESS_STORAGE_WRITE, got);
    for (int i = 0; i < 4; i++) {
        /* The shared sampler gives the mean of all four at the centre, to 8 bits. */
        assert_float_equal(got[i], red[i] + mean + 100, 1.0F / 255);
        assert_float_equal(pixels[i][0], (red[i] + mean) * gain * 3 + 10, gain * 3 / 255);
        assert_float_equal(pixels[i][3], 2 * gain * 3 + 40, 1e-4);
    }
    prRhiDestroyTexture(source);
    prRhiDestroyTexture(result);
    prRhiDestroyBuffer(bias);
    prRhiDestroyBuffer(sums);
}

TEST(aPoolGrowsAndIsResetAndViewsFitEveryShape) {
    Scaler scaler = newScaler(1);
    PrRhiTexture *textures[] = {
        newTexture((PrTextureDesc){.width = 4, 4, .dimension = PR_DIMENSION_CUBE}),
        newTexture((PrTextureDesc){.width = 4, 4, 4, .dimension = PR_DIMENSION_3D}),
        newTexture((PrTextureDesc){.width = 4, .layers = 2, .dimension = PR_DIMENSION_1D}),
        newTexture((PrTextureDesc){.width = 4, 4, .mips = 3, .layers = 2}),
        newTexture((PrTextureDesc){PR_FORMAT_D32F_S8, 4, 4}),
    };
    for (size_t i = 0; i < 1000; i++) {
        if (i == 500)
            prRhiResetDescriptorPool(scaler.pool);
        PrRhiDescriptor descriptor = {.texture = textures[i % PR_COUNT(textures)],
                                      .range.layer_count = i % 2};
        assert_ok(prRhiAllocateDescriptorSet(scaler.pool, scaler.set_layout, &scaler.set, &error));
        assert_ok(prRhiUpdateDescriptorSet(scaler.set, &descriptor, 1, &error));
    }
    for (size_t i = 0; i < PR_COUNT(textures); i++)
        prRhiDestroyTexture(textures[i]);
    destroyScaler(scaler);
}

TEST(badDescriptorsAndLayoutsNameTheCause) {
    const PrStatus invalid = PR_ERROR_INVALID_DESCRIPTION;
    Scaler scaler = newScaler(1);
    PrRhiBuffer *buffer = newBuffer(64, PR_MEMORY_DEVICE);
    const struct {
        PrRhiDescriptor descriptor;
        const char *words;
    } cases[] = {
        {{0, 2}, "binding 0[2]: the layout does not have it"},
        {{1, .buffer = buffer}, "it takes a texture"},
        {{2, .buffer = buffer, .offset = 1}, "must be a multiple of"},
        {{3, .buffer = buffer, .size = 68}, "pass the end"},
    };
    for (size_t i = 0; i < PR_COUNT(cases); i++)
        assert_fails(prRhiUpdateDescriptorSet(scaler.set, &cases[i].descriptor, 1, &error), invalid,
                     cases[i].words);

    PrRhiDescriptorSetLayout *set_layout;
    PrRhiPipelineLayout *layout;
    PrRhiShader *shader;
    PrRhiPipeline *pipeline;
    assert_fails(prRhiCreateDescriptorSetLayout(test_device, (PrRhiBinding[2]){0}, 2, &set_layout, &error),
                 invalid, "repeated");
    assert_fails(
        prRhiCreatePipelineLayout(test_device, &(PrRhiPipelineLayoutDesc){{0}, 1 << 20}, &layout, &error),
        PR_ERROR_LIMIT, "push constants");
    assert_fails(prRhiCreateShader(test_device, (uint32_t[8]){0}, 32, &shader, &error), invalid,
                 "not SPIR-V");
    assert_fails(prRhiCreatePipeline(test_device, &(PrRhiPipelineDesc){"blur"}, &pipeline, &error), invalid,
                 "blur: a pipeline needs");
    prRhiDestroyBuffer(buffer);
    destroyScaler(scaler);
}

TEST(commandsOutOfPlaceSpoilTheList) {
    Scaler scaler = newScaler(1);
    PrRhiTexture *target = newTexture((PrTextureDesc){.width = 4, .usage = PR_USAGE_COLOR_ATTACHMENT});
    PrRhiCommandList *list;
    prRhiCmdDispatch(list = begin(), 1, 1, 1);
    assert_spoiled(list, PR_ERROR_INVALID_DESCRIPTION, "prRhiCmdDispatch needs prRhiCmdBindPipeline first");
    prRhiCmdDraw(list = begin(), 3, 1);
    assert_spoiled(list, PR_ERROR_INVALID_STATE, "before prRhiCmdBeginRendering");
    prRhiCmdBindPipeline(list = begin(), scaler.pipeline);
    prRhiCmdPushConstants(list, (float[2]){0}, 8);
    assert_spoiled(list, PR_ERROR_INVALID_DESCRIPTION, "up to 4 bytes");
    prRhiCmdBeginRendering(list = begin(), &(PrRhiRenderingDesc){{{target}}, .area = {0, 0, 5, 1}});
    assert_spoiled(list, PR_ERROR_INVALID_DESCRIPTION, "an area within it");
    prRhiCmdBeginRendering(list = begin(), &(PrRhiRenderingDesc){{{target}}});
    assert_spoiled(list, PR_ERROR_INVALID_STATE, "before prRhiCmdEndRendering");
    finish(begin()); /* the recycled list is sound again */
    prRhiDestroyTexture(target);
    destroyScaler(scaler);
}

enum { SIDE = 4 };

/* Draws over (0, 0, 0, 1) and a depth of 1, and gives the red of each pixel. */
static void draw(PrRhiPipelineDesc desc, PrRect area, const Paint *paints, size_t count,
                 float red[SIDE][SIDE]) {
    PrRhiShader *vertex = newShader("test_triangle.vert"), *fragment = newShader("test_paint.frag");
    PrRhiPipelineLayout *layout;
    PrRhiPipeline *pipeline;
    assert_ok(prRhiCreatePipelineLayout(test_device, &(PrRhiPipelineLayoutDesc){{0}, sizeof(Paint)}, &layout,
                                        &error));
    desc.layout = layout, desc.vertex = vertex, desc.fragment = fragment;
    desc.color_formats[0] = PR_FORMAT_R32F, desc.depth_format = PR_FORMAT_D32F;
    assert_ok(prRhiCreatePipeline(test_device, &desc, &pipeline, &error));

    PrUsage usage = PR_USAGE_COLOR_ATTACHMENT | PR_USAGE_COPY_SOURCE | PR_USAGE_COPY_DESTINATION;
    PrRhiTexture *color =
        newTexture((PrTextureDesc){PR_FORMAT_R32F, SIDE, SIDE, .samples = desc.samples, .usage = usage});
    PrRhiTexture *resolved = newTexture((PrTextureDesc){PR_FORMAT_R32F, SIDE, SIDE, .usage = usage});
    PrRhiTexture *depth = newTexture((PrTextureDesc){PR_FORMAT_D32F, SIDE, SIDE, .samples = desc.samples,
                                                     .usage = PR_USAGE_DEPTH_ATTACHMENT});
    PrRhiCommandList *list = begin();
    clear(list, color, NULL);
    barrier(list, color, PR_ACCESS_COPY_DESTINATION, PR_ACCESS_COLOR_ATTACHMENT);
    barrier(list, resolved, PR_ACCESS_NONE, PR_ACCESS_COLOR_ATTACHMENT);
    barrier(list, depth, PR_ACCESS_NONE, PR_ACCESS_DEPTH_ATTACHMENT);
    PrRhiRenderingDesc rendering = {
        {{color, .load = PR_RHI_LOAD_KEEP, .resolve = desc.samples ? resolved : NULL}},
        {depth, .load = PR_RHI_LOAD_CLEAR, .clear = {1}},
        .area = area};
    prRhiCmdBeginRendering(list, &rendering);
    prRhiCmdBindPipeline(list, pipeline);
    for (size_t i = 0; i < count; i++) {
        prRhiCmdPushConstants(list, &paints[i], sizeof *paints);
        prRhiCmdDraw(list, 3, 1);
    }
    prRhiCmdEndRendering(list);
    readTexture(list, (PrRhiTextureRegion){desc.samples ? resolved : color}, PR_ACCESS_COLOR_ATTACHMENT, red,
                sizeof(float[SIDE][SIDE]));
    prRhiDestroyTexture(color);
    prRhiDestroyTexture(resolved);
    prRhiDestroyTexture(depth);
    prRhiDestroyPipeline(pipeline);
    prRhiDestroyPipelineLayout(layout);
    prRhiDestroyShader(vertex);
    prRhiDestroyShader(fragment);
}

TEST(theNearerTriangleWins) {
    float red[SIDE][SIDE];
    draw((PrRhiPipelineDesc){0}, (PrRect){0}, (Paint[]){{{1}, 0.25F, HALF}, {{2}, 0.5F, ALL}}, 2, red);
    assert_float_equal(red[0][0], 1, 0);
    assert_float_equal(red[3][3], 2, 0);
}

TEST(drawingStaysInItsArea) {
    float red[SIDE][SIDE];
    draw((PrRhiPipelineDesc){0}, (PrRect){1, 2, 3, 4}, &(Paint){{1}, 0, ALL}, 1, red);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            assert_float_equal(red[y][x], (x >= 1 && x < 3 && y >= 2), 0);
}

TEST(anticlockwiseIsTheFront) {
    float red[SIDE][SIDE];
    draw((PrRhiPipelineDesc){.cull = PR_RHI_CULL_BACK}, (PrRect){0}, &(Paint){{1}, 0, ALL}, 1, red);
    assert_float_equal(red[0][0], 1, 0);
    draw((PrRhiPipelineDesc){.cull = PR_RHI_CULL_FRONT}, (PrRect){0}, &(Paint){{1}, 0, ALL}, 1, red);
    assert_float_equal(red[0][0], 0, 0);
}

TEST(blendingIsPremultiplied) {
    const Paint paints[] = {{{4, 0, 0, 1}, 0.5F, ALL}, {{1, 0, 0, 0.25F}, 0, ALL}};
    float red[SIDE][SIDE];
    draw((PrRhiPipelineDesc){.blend = PR_RHI_BLEND_OVER}, (PrRect){0}, paints, 2, red);
    assert_float_equal(red[0][0], 1 + 4 * 0.75, 1e-6);
    draw((PrRhiPipelineDesc){.blend = PR_RHI_BLEND_ADD}, (PrRect){0}, paints, 2, red);
    assert_float_equal(red[0][0], 1 + 4, 1e-6);
}

/* Two of the four standard sample positions lie on each side of a pixel's diagonal. */
TEST(aResolveAveragesAnEdge) {
    float red[SIDE][SIDE];
    draw((PrRhiPipelineDesc){.samples = 4}, (PrRect){0}, &(Paint){{1}, 0, HALF}, 1, red);
    assert_float_equal(red[0][0], 1, 1e-6);
    assert_float_equal(red[1][2], 0.5, 1e-6);
    assert_float_equal(red[3][3], 0, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(aDispatchSeesEveryKindOfInput),
        DEVICE_TEST(aPoolGrowsAndIsResetAndViewsFitEveryShape),
        DEVICE_TEST(badDescriptorsAndLayoutsNameTheCause),
        DEVICE_TEST(commandsOutOfPlaceSpoilTheList),
        DEVICE_TEST(theNearerTriangleWins),
        DEVICE_TEST(drawingStaysInItsArea),
        DEVICE_TEST(anticlockwiseIsTheFront),
        DEVICE_TEST(blendingIsPremultiplied),
        DEVICE_TEST(aResolveAveragesAnEdge),
    };
    return runDeviceTests(tests);
}
