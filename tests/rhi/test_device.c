/* Listing, choosing and adopting devices, and that validation really reports. */
#include <stdlib.h>

#include <prism/pr_rhi_vulkan.h>

#include "helpers.h"

TEST(theChosenDeviceIsListed) {
    PrRhiDeviceInfo devices[64];
    uint32_t count, counted, found = 0;
    assert_ok(prRhiListDevices(NULL, 0, &counted, &error));
    assert_ok(prRhiListDevices(devices, PR_COUNT(devices), &count, &error));
    assert_int_equal(count, counted);
    const PrRhiDeviceInfo *info = prRhiDeviceInfo(test_device);
    for (uint32_t i = 0; i < count; i++)
        found += strcmp(devices[i].name, info->name) == 0;
    assert_true(found > 0);
    assert_true(info->driver[0] && !info->lacks && info->memory > 0);
    /* Vulkan's minimums. */
    assert_true(info->max_image_size >= 4096 && info->max_push_constants >= 128);
    assert_in_range(prRhiMemoryReport(test_device).budget, 1, info->memory);
}

TEST(aDeviceIsChosenByIndexOrName) {
    PrRhiDevice *device;
    assert_ok(prRhiCreateDevice(&(PrRhiDeviceDesc){"LLVMpipe", .validate = true}, &device, &error));
    assert_int_equal(prRhiDeviceInfo(device)->type, PR_RHI_DEVICE_SOFTWARE);
    prRhiDestroyDevice(device);

    PrRhiDeviceInfo first;
    uint32_t count;
    assert_ok(prRhiListDevices(&first, 1, &count, &error));
    assert_ok(prRhiCreateDevice(&(PrRhiDeviceDesc){"0", .validate = true}, &device, &error));
    assert_string_equal(prRhiDeviceInfo(device)->name, first.name);
    prRhiDestroyDevice(device);

    assert_fails(prRhiCreateDevice(&(PrRhiDeviceDesc){"99"}, &device, &error), PR_ERROR_NOT_FOUND,
                 "no Vulkan device matches '99'; there is 0: ");
    assert_null(device);
    assert_fails(prRhiCreateDevice(&(PrRhiDeviceDesc){"llvmpipe", .hardware_only = true}, &device, &error),
                 PR_ERROR_DEVICE, "no hardware GPU");
}

static PrStatus createUnder(const char *variable, const char *value, PrRhiDeviceDesc desc) {
    const char *was = getenv(variable);
    char *before = was ? strdup(was) : NULL;
    setenv(variable, value, 1);
    PrRhiDevice *device;
    PrStatus status = prRhiCreateDevice(&desc, &device, &error);
    prRhiDestroyDevice(device);
    if (before)
        setenv(variable, before, 1);
    else
        unsetenv(variable);
    free(before);
    return status;
}

TEST(aMissingDriverIsOneLine) {
    assert_fails(createUnder("VK_DRIVER_FILES", "/nonexistent.json", (PrRhiDeviceDesc){0}), PR_ERROR_DEVICE,
                 "no Vulkan driver");
}

TEST(validationFailsWithoutItsLayer) {
    assert_fails(createUnder("VK_LAYER_PATH", "/nonexistent", (PrRhiDeviceDesc){.validate = true}),
                 PR_ERROR_UNSUPPORTED, "VK_LAYER_KHRONOS_validation is not installed");
}

static void keepMessage(void *user, PrLogLevel level, const char *message) {
    (void)level;
    snprintf(user, sizeof error.message, "%s", message);
}

/* Runs `misuse` on a device that the environment alone asks to validate. */
static void expectMessage(void (*misuse)(void), const char *words) {
    char heard[sizeof error.message] = "";
    PrRhiDevice *shared = test_device, *own;
    setenv("PRISM_VALIDATE", "1", 1);
    assert_ok(prRhiCreateDevice(&(PrRhiDeviceDesc){.log = {keepMessage, heard}}, &own, &error));
    unsetenv("PRISM_VALIDATE");
    test_device = own;
    misuse();
    test_device = shared;
    prRhiDestroyDevice(own);
    assert_true(takeValidationMessages() > 0);
    assert_non_null(strstr(heard, words));
}

static void readWithoutABarrier(void) {
    PrRhiBuffer *from = newBuffer(64, PR_MEMORY_DEVICE), *to = newBuffer(64, PR_MEMORY_DEVICE);
    PrRhiCommandList *list = begin();
    prRhiCmdFillBuffer(list, from, 1);
    prRhiCmdCopyBuffer(list, from, 0, to, 0, 64);
    finish(list);
    prRhiDestroyBuffer(from);
    prRhiDestroyBuffer(to);
}

static void writeInTwoSubmissions(void) {
    PrRhiBuffer *buffer = newBuffer(64, PR_MEMORY_DEVICE);
    PrRhiCommandList *first = begin(), *second = begin();
    prRhiCmdFillBuffer(first, buffer, 1);
    prRhiCmdFillBuffer(second, buffer, 2);
    submit(first, false);
    finish(second);
    prRhiDestroyBuffer(buffer);
}

TEST(aHazardIsReported) {
    expectMessage(readWithoutABarrier, "READ_AFTER_WRITE");
}

TEST(aHazardBetweenSubmissionsIsReported) {
    expectMessage(writeInTwoSubmissions, "WRITE_AFTER_WRITE");
}

TEST(anApplicationsDeviceAndImageAreUsedAndLeftAlive) {
    PrTextureDesc desc = {PR_FORMAT_R32F, 1, 1};
    PrRhiTexture *image = newTexture(desc), *adopted;
    PrRhiVulkanDevice vulkan = prRhiVulkanDevice(test_device);
    PrRhiDevice *guest;
    assert_fails(prRhiAdoptDevice(&(PrRhiVulkanDevice){0}, &guest, &error), PR_ERROR_INVALID_DESCRIPTION,
                 "queue");
    assert_ok(prRhiAdoptDevice(&vulkan, &guest, &error));
    assert_ok(prRhiAdoptTexture(guest, prRhiVulkanImage(image), &desc, &adopted, &error));

    PrRhiCommandList *list;
    assert_ok(prRhiBeginCommands(guest, PR_RHI_QUEUE_MAIN, &list, &error));
    clear(list, adopted, (float[4]){42});
    submit(list, false);
    prRhiDestroyTexture(adopted);
    prRhiDestroyDevice(guest);

    float pixel;
    readTexture(begin(), (PrRhiTextureRegion){image}, PR_ACCESS_COPY_DESTINATION, &pixel, sizeof pixel);
    assert_float_equal(pixel, 42, 0);
    prRhiDestroyTexture(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(theChosenDeviceIsListed),
        DEVICE_TEST(aDeviceIsChosenByIndexOrName),
        DEVICE_TEST(aMissingDriverIsOneLine),
        DEVICE_TEST(validationFailsWithoutItsLayer),
        DEVICE_TEST(aHazardIsReported),
        DEVICE_TEST(aHazardBetweenSubmissionsIsReported),
        DEVICE_TEST(anApplicationsDeviceAndImageAreUsedAndLeftAlive),
    };
    return runDeviceTests(tests);
}
