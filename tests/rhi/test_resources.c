/* Textures, buffers, heaps, and the commands that move their contents. */
#include <prism/pr_rhi_vulkan.h>

#include "helpers.h"

static const PrAccess written = PR_ACCESS_COPY_DESTINATION;

TEST(descriptionsKnowTheirBytes) {
    assert_int_equal(prTextureDescBytes(&(PrTextureDesc){.width = 3840, 2160}), 3840 * 2160 * 8);
    assert_int_equal(prTextureDescBytes(&(PrTextureDesc){PR_FORMAT_R8, 4, 2, .mips = 3}), 8 + 2 + 1);
    assert_int_equal(prTextureDescBytes(&(PrTextureDesc){PR_FORMAT_BC1_RGB, 5, 9}), 2 * 3 * 8);
    assert_int_equal(prTextureDescBytes(&(PrTextureDesc){PR_FORMAT_ASTC_10X6, 21, 12}), 3 * 2 * 16);
    assert_int_equal(prTextureDescBytes(&(PrTextureDesc){PR_FORMAT_R8, 2, 2, .dimension = PR_DIMENSION_CUBE}),
                     24);
    assert_int_equal(prTextureDescBytes(&(PrTextureDesc){0}), 0);
    assert_int_equal(prRhiVulkanFormat(PR_FORMAT_BC6H_SIGNED), VK_FORMAT_BC6H_SFLOAT_BLOCK);
    assert_int_equal(prRhiVulkanFormat(PR_FORMAT_EAC_RG), VK_FORMAT_EAC_R11G11_UNORM_BLOCK);
    assert_int_equal(prRhiVulkanFormat(PR_FORMAT_ASTC_10X6_SRGB), VK_FORMAT_ASTC_10x6_SRGB_BLOCK);
}

TEST(badTexturesAreRefusedWithTheCause) {
    const PrStatus invalid = PR_ERROR_INVALID_DESCRIPTION;
    const struct {
        PrTextureDesc desc;
        PrStatus status;
        const char *words;
    } cases[] = {
        {{0}, invalid, "needs a width"},
        {{(PrFormat)999, 4}, invalid, "unknown"},
        {{.width = UINT32_MAX}, invalid, "the most is"},
        {{.width = 4, .mips = 4}, invalid, "so many mips"},
        {{.width = 4, .samples = 3}, invalid, "power of two"},
        {{.width = 4, .mips = 2, .samples = 4}, invalid, "one mip"},
        {{.width = 4, .depth = 2}, invalid, "only a 3D"},
        {{.width = 4, 2, .dimension = PR_DIMENSION_1D}, invalid, "height of 1"},
        {{.width = 4, 2, .dimension = PR_DIMENSION_CUBE}, invalid, "square"},
        {{.width = 4, .usage = PR_USAGE_DEPTH_ATTACHMENT}, invalid, "depth format"},
        {{PR_FORMAT_BC7, 4, 4, .usage = PR_USAGE_COLOR_ATTACHMENT}, PR_ERROR_UNSUPPORTED, "no BC7 textures"},
        {{.width = 4, .samples = 64}, PR_ERROR_UNSUPPORTED, "64 samples"},
        {{.width = prRhiDeviceInfo(test_device)->max_image_size + 1}, PR_ERROR_LIMIT, "past the device's"},
        {{PR_FORMAT_RGBA32F, 4096, 4096, .layers = 2048},
         PR_ERROR_OUT_OF_MEMORY,
         "cannot allocate 524288 MiB"},
    };
    for (size_t i = 0; i < PR_COUNT(cases); i++) {
        PrRhiTexture *texture;
        PrRhiMemoryNeeds needs;
        assert_fails(prRhiCreateTexture(test_device, &cases[i].desc, NULL, &texture, &error), cases[i].status,
                     cases[i].words);
        assert_null(texture);
        assert_int_equal(prRhiTextureNeeds(test_device, &cases[i].desc, &needs, NULL), cases[i].status);
    }
}

TEST(everyFormatOfTheDeviceKeepsItsBytes) {
    uint8_t bytes[13 * 7 * 16], back[sizeof bytes];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = i % 59; /* in float formats, finite numbers below 1 */
    int tried = 0;
    for (PrFormat format = PR_FORMAT_R8; prFormatInfo(format); format++) {
        if (prFormatInfo(format)->stencil || !(prRhiFormatUsage(test_device, format) & PR_USAGE_SAMPLED))
            continue;
        PrTextureDesc desc = {format, 13, 7};
        size_t size = prTextureDescBytes(&desc);
        PrRhiTexture *texture = newTexture(desc);
        PrRhiCommandList *list = begin();
        upload(list, texture, bytes, size);
        readTexture(list, (PrRhiTextureRegion){texture}, written, back, size);
        assert_memory_equal(back, bytes, size);
        prRhiDestroyTexture(texture);
        tried++;
    }
    assert_true(tried >= 15);
}

TEST(rectanglesFollowRowPitchMipAndLayer) {
    const uint8_t rows[] = {9, 9, 9, 9, 1, 2, 9, 9, 9, 3, 4}, wanted[] = {0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4, 0};
    PrRhiBuffer *staging = newUpload(rows, sizeof rows);
    PrRhiTexture *texture = newTexture((PrTextureDesc){PR_FORMAT_R8, 8, 6, .mips = 2, .layers = 3});
    PrRhiCommandList *list = begin();
    clear(list, texture, NULL);
    barrier(list, texture, written, written);
    prRhiCmdCopyBufferToTexture(list, &(PrRhiBufferRegion){staging, .offset = 4, .row_pitch = 5},
                                &(PrRhiTextureRegion){texture, {1, 1, 3, 3}, .mip = 1, .layer = 2});
    uint8_t got[sizeof wanted];
    readTexture(list, (PrRhiTextureRegion){texture, .mip = 1, .layer = 2}, written, got, sizeof got);
    assert_memory_equal(got, wanted, sizeof wanted);
    prRhiDestroyTexture(texture);
    prRhiDestroyBuffer(staging);
}

TEST(volumesAndLinesAreCopiedWhole) {
    const uint8_t bytes[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    const PrTextureDesc descs[] = {{PR_FORMAT_R8, 2, 2, 2, .dimension = PR_DIMENSION_3D},
                                   {PR_FORMAT_R8, 8, .dimension = PR_DIMENSION_1D}};
    for (size_t i = 0; i < PR_COUNT(descs); i++) {
        PrRhiTexture *texture = newTexture(descs[i]);
        PrRhiCommandList *list = begin();
        uint8_t got[sizeof bytes];
        upload(list, texture, bytes, sizeof bytes);
        readTexture(list, (PrRhiTextureRegion){texture}, written, got, sizeof got);
        assert_memory_equal(got, bytes, sizeof bytes);
        prRhiDestroyTexture(texture);
    }
}

TEST(aCopyMovesAndABlitScalesAndConverts) {
    PrRhiTexture *source = newTexture((PrTextureDesc){PR_FORMAT_R8, 2, 1});
    PrRhiTexture *wide = newTexture((PrTextureDesc){PR_FORMAT_R8, 4, 1});
    PrRhiTexture *half = newTexture((PrTextureDesc){PR_FORMAT_R32F, 2, 1});
    PrRhiCommandList *list = begin();
    upload(list, source, (uint8_t[]){255, 51}, 2);
    clear(list, wide, NULL);
    barrier(list, source, written, PR_ACCESS_COPY_SOURCE);
    barrier(list, wide, written, written);
    prRhiCmdCopyTexture(list, &(PrRhiTextureRegion){source}, &(PrRhiTextureRegion){wide, {1, 0, 4, 1}});
    barrier(list, wide, written, PR_ACCESS_COPY_SOURCE);
    barrier(list, half, PR_ACCESS_NONE, written);
    prRhiCmdBlit(list, &(PrRhiTextureRegion){wide}, &(PrRhiTextureRegion){half}, PR_RHI_FILTER_LINEAR);
    float got[2];
    readTexture(list, (PrRhiTextureRegion){half}, written, got, sizeof got);
    assert_float_equal(got[0], 0.5, 1.0 / 255);
    assert_float_equal(got[1], 0.1, 1.0 / 255);
    prRhiDestroyTexture(source);
    prRhiDestroyTexture(wide);
    prRhiDestroyTexture(half);
}

TEST(copiesOutOfBoundsSpoilTheList) {
    PrRhiTexture *texture = newTexture((PrTextureDesc){PR_FORMAT_RGBA8, 4, 4});
    PrRhiBuffer *buffer = newBuffer(64, PR_MEMORY_UPLOAD);
    const struct {
        PrRhiBufferRegion from;
        PrRhiTextureRegion to;
        const char *words;
    } cases[] = {
        {{buffer}, {texture, {0, 0, 5, 1}}, "not within a texture of 4x4"},
        {{buffer}, {texture, .mip = 1}, "passes the texture's 1 mips"},
        {{buffer, .offset = 4}, {texture}, "64 bytes at 4 pass the end"},
        {{buffer, .row_pitch = 12}, {texture}, "row pitch of 12"},
        {{buffer}, {0}, "no texture"},
    };
    for (size_t i = 0; i < PR_COUNT(cases); i++) {
        PrRhiCommandList *list = begin();
        prRhiCmdCopyBufferToTexture(list, &cases[i].from, &cases[i].to);
        prRhiCmdDraw(list, 3, 1); /* the first failure is the one kept */
        assert_spoiled(list, PR_ERROR_INVALID_DESCRIPTION, cases[i].words);
    }
    prRhiDestroyTexture(texture);
    prRhiDestroyBuffer(buffer);
}

TEST(barriersRefuseWhatATextureCannotBe) {
    PrRhiTexture *texture = newTexture((PrTextureDesc){.width = 4});
    PrRhiCommandList *list = begin();
    barrier(list, texture, PR_ACCESS_NONE, PR_ACCESS_SAMPLED | PR_ACCESS_COPY_SOURCE);
    assert_spoiled(list, PR_ERROR_INVALID_DESCRIPTION, "one layout");
    barrier(list = begin(), texture, PR_ACCESS_NONE, PR_ACCESS_STORAGE_WRITE);
    assert_spoiled(list, PR_ERROR_INVALID_DESCRIPTION, "without the usage for storage_write");
    prRhiDestroyTexture(texture);
}

TEST(aTextureAndABufferTakeTurnsInOneHeap) {
    PrTextureDesc texture_desc = {PR_FORMAT_R32F, 16, 16};
    PrBufferDesc buffer_desc = {1024};
    PrRhiMemoryNeeds a, b;
    assert_ok(prRhiTextureNeeds(test_device, &texture_desc, &a, &error));
    assert_ok(prRhiBufferNeeds(test_device, &buffer_desc, &b, &error));
    PrRhiPlace place = {.offset = PR_MAX(a.alignment, b.alignment)};
    uint64_t size = place.offset + PR_MAX(a.size, b.size);
    assert_ok(prRhiCreateHeap(test_device, size, a.memory_types & b.memory_types, &place.heap, &error));
    PrRhiTexture *texture;
    PrRhiBuffer *buffer;
    assert_fails(
        prRhiCreateTexture(test_device, &texture_desc, &(PrRhiPlace){place.heap, 1}, &texture, &error),
        PR_ERROR_INVALID_DESCRIPTION, "do not fit at 1");
    assert_fails(prRhiCreateBuffer(test_device, &(PrBufferDesc){size}, &place, &buffer, &error),
                 PR_ERROR_INVALID_DESCRIPTION, "do not fit");
    assert_ok(prRhiCreateTexture(test_device, &texture_desc, &place, &texture, &error));
    assert_ok(prRhiCreateBuffer(test_device, &buffer_desc, &place, &buffer, &error));
    assert_int_equal(prRhiMemoryReport(test_device).device_bytes, size);

    PrRhiCommandList *list = begin();
    prRhiCmdFillBuffer(list, buffer, 7);
    prRhiCmdBarriers(list, &(PrRhiBarrier){texture, .before = written, .after = written, .discard = true}, 1);
    prRhiCmdClearTexture(list, texture, (float[4]){2.5F});
    float got[16 * 16];
    readTexture(list, (PrRhiTextureRegion){texture}, written, got, sizeof got);
    for (size_t i = 0; i < PR_COUNT(got); i++)
        assert_float_equal(got[i], 2.5, 0);
    prRhiDestroyTexture(texture);
    prRhiDestroyBuffer(buffer);
    prRhiDestroyHeap(place.heap);
    assert_int_equal(prRhiMemoryReport(test_device).device_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(descriptionsKnowTheirBytes),           DEVICE_TEST(badTexturesAreRefusedWithTheCause),
        DEVICE_TEST(everyFormatOfTheDeviceKeepsItsBytes),  DEVICE_TEST(rectanglesFollowRowPitchMipAndLayer),
        DEVICE_TEST(volumesAndLinesAreCopiedWhole),        DEVICE_TEST(aCopyMovesAndABlitScalesAndConverts),
        DEVICE_TEST(copiesOutOfBoundsSpoilTheList),        DEVICE_TEST(barriersRefuseWhatATextureCannotBe),
        DEVICE_TEST(aTextureAndABufferTakeTurnsInOneHeap),
    };
    return runDeviceTests(tests);
}
