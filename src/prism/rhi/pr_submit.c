/* Ends a command list and submits it, with what it waits for and the frame that it presents. */
#include "rhi/pr_vulkan.h"

static PrStatus endList(PrRhiCommandList *list, const PrRhiSubmitDesc *desc, PrError *error) {
    PrRhiDevice *device = list->device;
    if (list->failure.status != PR_OK) {
        prErrorSet(error, list->failure.status, "%s", list->failure.message);
        if (list->label[0])
            prErrorPrefix(error, "'%s'", list->label);
        return list->failure.status;
    }
    if (list->rendering)
        return prFail(error, PR_ERROR_INVALID_STATE, "a command list ends before prRhiCmdEndRendering");
    if ((desc->present || desc->held) && list->queue != prQueueOf(device, PR_RHI_QUEUE_MAIN))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "only the main queue presents or is held");
    PR_TRY(prRhiDeviceStatus(device, error));
    return prVulkanCheck(device, device->vk.vkEndCommandBuffer(list->handle), "record commands", error);
}

static VkSemaphoreSubmitInfo semaphoreAt(VkSemaphore semaphore, uint64_t value) {
    return (VkSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, semaphore, value,
                                   VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

/* The caller holds the queue's lock. After success the list is no longer the caller's. */
static PrStatus submit(PrRhiCommandList *list, const PrRhiSubmitDesc *desc, uint64_t *serial,
                       PrError *error) {
    PrRhiDevice *device = list->device;
    PrQueue *queue = list->queue;
    const PrQueue *other =
        prQueueOf(device, queue == device->queues ? PR_RHI_QUEUE_TRANSFER : PR_RHI_QUEUE_MAIN);
    PR_TRY(prQueueCheckSubmitted(other, desc->after, error));

    uint64_t next = queue->submitted + 1;
    enum { MOST_WAITS = 3 }; /* the other queue, the gate and the swapchain's image */
    VkSemaphoreSubmitInfo waits[MOST_WAITS], signals[2] = {semaphoreAt(queue->timeline, next)};
    VkCommandBufferSubmitInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL, list->handle};
    VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .pWaitSemaphoreInfos = waits,
                          .commandBufferInfoCount = 1,     .pCommandBufferInfos = &commands,
                          .signalSemaphoreInfoCount = 1,   .pSignalSemaphoreInfos = signals};
    if (desc->after)
        waits[info.waitSemaphoreInfoCount++] = semaphoreAt(other->timeline, desc->after);
    if (desc->held)
        waits[info.waitSemaphoreInfoCount++] = semaphoreAt(device->gate, device->gate_value + 1);
    if (desc->present) {
        VkSemaphore acquired, drawn;
        PR_TRY(prSwapchainSemaphores(desc->present, &acquired, &drawn, error));
        waits[info.waitSemaphoreInfoCount++] = semaphoreAt(acquired, 0);
        signals[info.signalSemaphoreInfoCount++] = semaphoreAt(drawn, 0);
    }
    /* Synchronization validation loses track of a fence that is waited for during a submission. Fences are
     * waited for under this lock, so taking it here rules that out. */
    pthread_mutex_lock(&device->lock);
    VkResult result = device->vk.vkQueueSubmit2(queue->handle, 1, &info, list->fence);
    if (result == VK_SUCCESS)
        queue->submitted = *serial = list->serial = next;
    pthread_mutex_unlock(&device->lock);
    return prVulkanCheck(device, result, "submit commands", error);
}

PrStatus prRhiQueueSubmit(PrRhiCommandList *list, const PrRhiSubmitDesc *desc, uint64_t *serial,
                          PrError *error) {
    static const PrRhiSubmitDesc plain;
    desc = desc ? desc : &plain;
    PrQueue *queue = list->queue;
    uint64_t given = 0;
    PrStatus status = endList(list, desc, error);

    pthread_mutex_lock(&queue->lock);
    if (status == PR_OK)
        status = submit(list, desc, &given, error);
    if (status == PR_OK && desc->present)
        status = prSwapchainPresent(desc->present, given, error);
    pthread_mutex_unlock(&queue->lock);

    if (!given)
        prRhiDiscardCommands(list);
    if (serial)
        *serial = given;
    return status;
}
