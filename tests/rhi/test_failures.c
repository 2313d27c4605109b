/* Memory that runs out, a device that is lost, and a pipeline cache that is damaged. */
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/pr_file.h"
#include "rhi/pr_vulkan.h"
#include "support/test_allocations.h"

#include "helpers.h"

typedef struct Things {
    PrRhiDevice *device;
    PrRhiHeap *heap;
    PrRhiTexture *texture;
    PrRhiBuffer *buffer;
    PrRhiDescriptorSetLayout *set_layout;
    PrRhiDescriptorPool *pool;
    PrRhiShader *shader;
    PrRhiPipelineLayout *layout;
    PrRhiPipeline *pipeline;
    PrRhiTimestamps *timestamps;
} Things;

static PrStatus makeEverything(Things *things) {
    PrRhiVulkanDevice vulkan = prRhiVulkanDevice(test_device);
    PR_TRY(prRhiAdoptDevice(&vulkan, &things->device, &error));
    PrRhiDevice *device = things->device;
    PrTextureDesc desc = {.width = 4};
    PrRhiMemoryNeeds needs;
    PR_TRY(prRhiTextureNeeds(device, &desc, &needs, &error));
    PR_TRY(prRhiCreateHeap(device, needs.size, needs.memory_types, &things->heap, &error));
    PR_TRY(prRhiCreateTexture(device, &desc, &(PrRhiPlace){things->heap}, &things->texture, &error));
    PR_TRY(prRhiCreateBuffer(device, &(PrBufferDesc){64}, NULL, &things->buffer, &error));
    PR_TRY(prRhiCreateTimestamps(device, 2, &things->timestamps, &error));

    PrRhiDescriptorSet *set;
    PR_TRY(prRhiCreateDescriptorSetLayout(device, &(PrRhiBinding){0}, 1, &things->set_layout, &error));
    PR_TRY(prRhiCreateDescriptorPool(device, &things->pool, &error));
    PR_TRY(prRhiAllocateDescriptorSet(things->pool, things->set_layout, &set, &error));
    PR_TRY(prRhiUpdateDescriptorSet(set, &(PrRhiDescriptor){.texture = things->texture}, 1, &error));

    size_t size = 0;
    const uint32_t *code = testShader("test_triangle.vert", &size);
    PR_TRY(prRhiCreateShader(device, code, size, &things->shader, &error));
    PR_TRY(prRhiCreatePipelineLayout(device, &(PrRhiPipelineLayoutDesc){{0}, 32}, &things->layout, &error));
    PrRhiPipelineDesc depth_only = {
        .layout = things->layout, .vertex = things->shader, .depth_format = PR_FORMAT_D16};
    PR_TRY(prRhiCreatePipeline(device, &depth_only, &things->pipeline, &error));

    PrRhiCommandList *list;
    PR_TRY(prRhiBeginCommands(device, PR_RHI_QUEUE_MAIN, &list, &error));
    PrRhiBarrier barriers[] = {{things->texture, .after = PR_ACCESS_SAMPLED},
                               {NULL, things->buffer, .after = PR_ACCESS_UNIFORM}};
    prRhiCmdBarriers(list, barriers, PR_COUNT(barriers));
    return prRhiQueueSubmit(list, NULL, NULL, &error);
}

static PrStatus makeAndDestroyEverything(void) {
    Things things = {0};
    PrStatus status = makeEverything(&things);
    prRhiDestroyTimestamps(things.timestamps);
    prRhiDestroyPipeline(things.pipeline);
    prRhiDestroyPipelineLayout(things.layout);
    prRhiDestroyShader(things.shader);
    prRhiDestroyDescriptorPool(things.pool);
    prRhiDestroyDescriptorSetLayout(things.set_layout);
    prRhiDestroyBuffer(things.buffer);
    prRhiDestroyTexture(things.texture);
    prRhiDestroyHeap(things.heap);
    prRhiDestroyDevice(things.device);
    return status;
}

TEST(eachAllocationMayFail) {
    int refusals = 0;
    for (long index = 0;; index++) {
        failAllocation(index);
        PrStatus status = makeAndDestroyEverything();
        if (!allocationFailed()) {
            assert_ok(status);
            break;
        }
        if (status != PR_OK) /* the cache on disk is only ever skipped */
            assert_fails(status, PR_ERROR_OUT_OF_MEMORY, "out of memory");
        refusals += status != PR_OK;
    }
    assert_true(refusals >= 20);
}

TEST(thePipelineCacheIsStoredAndOutlivesDamage) {
    char folder[] = "/tmp/prism-test-XXXXXX", pattern[64];
    assert_non_null(mkdtemp(folder));
    setenv("PRISM_CACHE_DIR", folder, 1);
    assert_ok(makeAndDestroyEverything());
    snprintf(pattern, sizeof pattern, "%s/pipelines*", folder);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    const char *path = found.gl_pathv[0];

    assert_ok(prFileWrite(path, "damaged", 7, &error));
    assert_ok(makeAndDestroyEverything());
    PrBytes stored;
    assert_ok(prFileRead(path, SIZE_MAX / 2, &stored, &error));
    assert_true(stored.size >= sizeof(VkPipelineCacheHeaderVersionOne));
    free(stored.data);
    unsetenv("PRISM_CACHE_DIR");
    assert_int_equal(unlink(path) | rmdir(folder), 0);
    globfree(&found);
}

static VkResult refuseMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                             const VkAllocationCallbacks *host, VkDeviceMemory *memory) {
    (void)device, (void)info, (void)host, (void)memory;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

TEST(exhaustedDeviceMemoryNamesTheSize) {
    PrRhiHeap *heap;
    PrRhiTexture *texture;
    assert_fails(prRhiCreateHeap(test_device, UINT64_C(1) << 50, UINT32_MAX, &heap, &error),
                 PR_ERROR_OUT_OF_MEMORY, "cannot allocate 1073741824 MiB");
    PFN_vkAllocateMemory real = test_device->vk.vkAllocateMemory;
    test_device->vk.vkAllocateMemory = refuseMemory;
    PrStatus status =
        prRhiCreateTexture(test_device, &(PrTextureDesc){.width = 1024, 1024}, NULL, &texture, &error);
    test_device->vk.vkAllocateMemory = real;
    assert_fails(status, PR_ERROR_OUT_OF_MEMORY,
                 "cannot allocate 8 MiB on top of 0 MiB: out of device memory");
    assert_null(texture);
}

static VkResult loseDevice(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    (void)device, (void)info, (void)timeout;
    return VK_ERROR_DEVICE_LOST;
}

TEST(aLostDeviceFailsEverythingAndIsDestroyedCleanly) {
    PrRhiDevice *device;
    PrRhiBuffer *buffer;
    PrRhiCommandList *running, *open;
    assert_ok(
        prRhiCreateDevice(&(PrRhiDeviceDesc){.validate = true, .log = {printMessage}}, &device, &error));
    assert_ok(prRhiCreateBuffer(device, &(PrBufferDesc){64}, NULL, &buffer, &error));
    assert_ok(prRhiBeginCommands(device, PR_RHI_QUEUE_MAIN, &running, &error));
    assert_ok(prRhiBeginCommands(device, PR_RHI_QUEUE_MAIN, &open, &error));
    prRhiCmdFillBuffer(running, buffer, 1);
    uint64_t serial = submit(running, true);

    device->vk.vkWaitSemaphores = loseDevice;
    assert_fails(prRhiWait(device, PR_RHI_QUEUE_MAIN, serial, &error), PR_ERROR_DEVICE,
                 "the device was lost");
    assert_spoiled(open, PR_ERROR_DEVICE, "the device was lost");
    assert_fails(prRhiBeginCommands(device, PR_RHI_QUEUE_MAIN, &open, &error), PR_ERROR_DEVICE, "lost");
    prRhiDestroyBuffer(buffer);
    prRhiDestroyDevice(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(eachAllocationMayFail),
        DEVICE_TEST(thePipelineCacheIsStoredAndOutlivesDamage),
        DEVICE_TEST(exhaustedDeviceMemoryNamesTheSize),
        DEVICE_TEST(aLostDeviceFailsEverythingAndIsDestroyedCleanly),
    };
    return runDeviceTests(tests);
}
