/* KTX files become textures: as they are stored where the device takes that, and else decoded. */
#include <sys/mman.h>
#include <unistd.h>

#include <vulkan/vulkan_core.h>

#include "helpers.h"

/* A KTX 2 file. Its levels follow one another in `data`. */
typedef struct File {
    uint32_t format, type_size, width, height, depth, layers, faces, mips, scheme;
    uint64_t level_bytes[3];
    const void *data;
    char entry[20]; /* a key and its value */
    size_t cut;     /* bytes missing from the end */
} File;

static PrStatus loadFile(File file, PrRhiTexture **texture) {
    const uint32_t descriptor[7] = {28, 0, 24 << 16 | 2, 0x010101}, entry_size = sizeof file.entry;
    uint32_t start = 80 + 24 * file.mips, places[8] = {start, 28, start + 28, *file.entry ? 24 : 0};
    FILE *out = fdopen(memfd_create("ktx", 0), "w");
    fwrite("\xABKTX 20\xBB\r\n\x1A\n", 1, 12, out);
    fwrite(&file, 4, 9, out);
    fwrite(places, 4, 8, out);
    uint64_t total = 0;
    for (uint32_t mip = 0; mip < file.mips; total += file.level_bytes[mip++])
        fwrite((uint64_t[]){start + 52 + total, file.level_bytes[mip], file.level_bytes[mip]}, 8, 3, out);
    fwrite(descriptor, 4, 7, out);
    fwrite(&entry_size, 4, 1, out);
    fwrite(file.entry, 1, entry_size, out);
    fwrite(file.data, 1, total - file.cut, out);
    assert_int_equal(fflush(out), 0);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(out));
    PrStatus status = prRhiCreateTextureFromKtx(test_device, path, texture, &error);
    fclose(out);
    return status;
}

/* Holds the texture to a format, and to the bytes of each layer of each mip in turn. */
static void assertTexture(File file, PrFormat format, const void *expected) {
    PrRhiTexture *texture;
    assert_ok(loadFile(file, &texture));
    PrTextureDesc desc = *prRhiTextureDesc(texture);
    assert_int_equal(desc.format, format);
    assert_int_equal(desc.mips, file.mips);
    assert_int_equal(desc.layers, PR_MAX(file.layers, 1) * file.faces);
    assert_int_equal(desc.dimension, file.faces > 1 ? PR_DIMENSION_CUBE
                                     : file.depth   ? PR_DIMENSION_3D
                                                    : PR_DIMENSION_2D);
    for (uint32_t i = 0; i < desc.mips * desc.layers; i++) {
        uint32_t mip = i / desc.layers;
        size_t size = prTextureDescBytes(&(PrTextureDesc){format, file.width >> mip, file.height >> mip}) *
                      PR_MAX(file.depth >> mip, 1);
        uint8_t got[256];
        readTexture(begin(), (PrRhiTextureRegion){texture, .mip = mip, .layer = i % desc.layers},
                    i ? PR_ACCESS_COPY_SOURCE : PR_ACCESS_SAMPLED, got, size);
        assert_memory_equal(got, expected, size);
        expected = (const uint8_t *)expected + size;
    }
    prRhiDestroyTexture(texture);
}

static uint8_t counting[512];

TEST(theBlocksOfACubeGoAsTheyAre) {
    if (!prRhiFormatUsage(test_device, PR_FORMAT_BC1_RGB_SRGB))
        skip();
    File cube = {VK_FORMAT_BC1_RGB_SRGB_BLOCK,
                 1,
                 8,
                 8,
                 .faces = 6,
                 .mips = 3,
                 .level_bytes = {192, 48, 48},
                 .data = counting};
    assertTexture(cube, PR_FORMAT_BC1_RGB_SRGB, counting);
}

TEST(aVolumeKeepsItsSlices) {
    File volume = {VK_FORMAT_R8_UNORM, 1, 6, 2, 4, .faces = 1, .mips = 2, .level_bytes = {48, 6},
                   .data = counting};
    assertTexture(volume, PR_FORMAT_R8, counting);
}

TEST(anArrayOfThreeChannelsGainsAlpha) {
    uint8_t expected[30][4];
    for (size_t i = 0; i < sizeof expected; i++)
        expected[i / 4][i % 4] = i % 4 == 3 ? 255 : counting[i / 4 * 3 + i % 4];
    File array = {VK_FORMAT_R8G8B8_SRGB, 1, 4, 2, .layers = 3, .faces = 1, .mips = 2, .level_bytes = {72, 18},
                  .data = counting};
    assertTexture(array, PR_FORMAT_RGBA8_SRGB, expected);
}

/* An ETC block of zeros but for its base colour: each nibble twice, plus the first modifier, 2. */
TEST(blocksThatTheDeviceLacksAreDecoded) {
    const uint8_t block[8] = {0x11, 0x55, 0xCC};
    uint8_t decoded[16][4];
    for (int i = 0; i < 16; i++)
        memcpy(decoded[i], (uint8_t[]){0x13, 0x57, 0xCE, 0xFF}, 4);
    File etc = {
        VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK, 1, 4, 4, .faces = 1, .mips = 1, .level_bytes = {8}, .data = block};
    if (prRhiFormatUsage(test_device, PR_FORMAT_ETC2_RGB))
        assertTexture(etc, PR_FORMAT_ETC2_RGB, block);
    else
        assertTexture(etc, PR_FORMAT_RGBA8, decoded);
}

TEST(orientationAndSwizzleAreApplied) {
    File file = {
        VK_FORMAT_R8G8B8A8_UNORM,     1, 1, 2, .faces = 1, .mips = 1, .level_bytes = {8}, .data = counting,
        .entry = "KTXorientation\0ru"};
    assertTexture(file, PR_FORMAT_RGBA8, (uint8_t[]){4, 5, 6, 7, 0, 1, 2, 3});
    memcpy(file.entry, "KTXswizzle\0bgr1", 16);
    assertTexture(file, PR_FORMAT_RGBA8, (uint8_t[]){2, 1, 0, 255, 6, 5, 4, 255});
}

TEST(aFailureNamesTheFileAndLeavesNoTexture) {
    PrRhiTexture *texture;
    File file = {VK_FORMAT_R8_UNORM, 1, 4, 4, .faces = 1, .mips = 1, .level_bytes = {16}, .data = counting};
    file.cut = 1;
    assert_fails(loadFile(file, &texture), PR_ERROR_BAD_FILE, "/dev/fd/");
    file.cut = 0;
    file.scheme = 2; /* which shows only when the level is inflated */
    assert_fails(loadFile(file, &texture), PR_ERROR_BAD_FILE, "/dev/fd/");
    assert_null(texture);
    assert_fails(prRhiCreateTextureFromKtx(test_device, "absent.ktx", &texture, &error), PR_ERROR_NOT_FOUND,
                 "absent.ktx");
}

int main(void) {
    for (size_t i = 0; i < sizeof counting; i++)
        counting[i] = (uint8_t)(i + i / 256);
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(theBlocksOfACubeGoAsTheyAre),      DEVICE_TEST(aVolumeKeepsItsSlices),
        DEVICE_TEST(anArrayOfThreeChannelsGainsAlpha), DEVICE_TEST(blocksThatTheDeviceLacksAreDecoded),
        DEVICE_TEST(orientationAndSwizzleAreApplied),  DEVICE_TEST(aFailureNamesTheFileAndLeavesNoTexture),
    };
    return runDeviceTests(tests);
}
