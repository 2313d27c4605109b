/* Serials, waiting, deferred destruction, the transfer queue, threads and timestamps. */
#include <pthread.h>

#include "helpers.h"

TEST(aHeldSubmissionCompletesOnlyWhenReleased) {
    uint64_t before = prRhiSubmittedSerial(test_device, PR_RHI_QUEUE_MAIN), serial = submit(begin(), true);
    assert_int_equal(serial, before + 1);
    assert_int_equal(prRhiCompletedSerial(test_device, PR_RHI_QUEUE_MAIN), before);
    assert_fails(prRhiWait(test_device, PR_RHI_QUEUE_MAIN, serial + 1, &error), PR_ERROR_INVALID_STATE,
                 "has not been submitted");
    prRhiReleaseHeld(test_device);
    assert_ok(prRhiWait(test_device, PR_RHI_QUEUE_MAIN, serial, &error));
    assert_int_equal(prRhiCompletedSerial(test_device, PR_RHI_QUEUE_MAIN), serial);
}

TEST(aListIsRecycledOnlyOnceComplete) {
    PrRhiCommandList *first = begin();
    submit(first, true);
    PrRhiCommandList *second = begin();
    assert_ptr_not_equal(second, first);
    prRhiReleaseHeld(test_device);
    assert_ok(prRhiWaitIdle(test_device, &error));
    PrRhiCommandList *third = begin();
    assert_ptr_equal(third, first);
    prRhiDiscardCommands(second);
    prRhiDiscardCommands(third);
}

TEST(destructionWaitsForEarlierListsAlone) {
    PrRhiBuffer *buffer = newBuffer(4096, PR_MEMORY_DEVICE);
    uint64_t bytes = prRhiMemoryReport(test_device).device_bytes;
    assert_true(bytes >= 4096);
    PrRhiCommandList *user = begin();
    prRhiCmdFillBuffer(user, buffer, 1);
    prRhiDestroyBuffer(buffer);
    assert_int_equal(prRhiMemoryReport(test_device).device_bytes, bytes);
    submit(user, true);
    assert_int_equal(prRhiMemoryReport(test_device).device_bytes, bytes);

    PrRhiCommandList *later = begin();
    prRhiReleaseHeld(test_device);
    assert_ok(prRhiWaitIdle(test_device, &error));
    assert_int_equal(prRhiMemoryReport(test_device).device_bytes, 0);
    prRhiDiscardCommands(later);
}

TEST(theMainQueueWaitsForAnUpload) {
    PrUsage usage = PR_USAGE_BOTH_QUEUES;
    PrRhiTexture *texture = newTexture((PrTextureDesc){PR_FORMAT_R32F, 1, 1, .usage = usage});
    PrRhiCommandList *list;
    PrRhiSubmitDesc then = {0};
    assert_ok(prRhiBeginCommands(test_device, PR_RHI_QUEUE_TRANSFER, &list, &error));
    upload(list, texture, &(float){42}, sizeof(float));
    barrier(list, texture, PR_ACCESS_COPY_DESTINATION, PR_ACCESS_SAMPLED);
    assert_ok(prRhiQueueSubmit(list, NULL, &then.after, &error));

    barrier(list = begin(), texture, PR_ACCESS_SAMPLED, PR_ACCESS_COPY_SOURCE);
    assert_ok(prRhiQueueSubmit(list, &then, NULL, &error));
    float pixel;
    readTexture(begin(), (PrRhiTextureRegion){texture}, PR_ACCESS_COPY_SOURCE, &pixel, sizeof pixel);
    assert_float_equal(pixel, 42, 0);
    assert_true(prRhiCompletedSerial(test_device, PR_RHI_QUEUE_TRANSFER) >= then.after);
    assert_fails(prRhiQueueSubmit(begin(), &(PrRhiSubmitDesc){UINT64_MAX}, NULL, &error),
                 PR_ERROR_INVALID_STATE, "has not been submitted");
    prRhiDestroyTexture(texture);
}

/* cmocka's assertions belong to the main thread. */
static bool roundTrip(uint32_t word) {
    PrRhiBuffer *buffer = NULL;
    PrRhiCommandList *list = NULL;
    uint64_t serial;
    if (prRhiCreateBuffer(test_device, &(PrBufferDesc){4, PR_MEMORY_READBACK}, NULL, &buffer, NULL) !=
            PR_OK ||
        prRhiBeginCommands(test_device, PR_RHI_QUEUE_MAIN, &list, NULL) != PR_OK)
        return false;
    prRhiCmdFillBuffer(list, buffer, word);
    prRhiCmdBarriers(list, &(PrRhiBarrier){NULL, buffer, PR_ACCESS_COPY_DESTINATION, PR_ACCESS_HOST_READ}, 1);
    bool good = prRhiQueueSubmit(list, NULL, &serial, NULL) == PR_OK &&
                prRhiWait(test_device, PR_RHI_QUEUE_MAIN, serial, NULL) == PR_OK &&
                prRhiInvalidateBuffer(buffer, NULL) == PR_OK && *(uint32_t *)prRhiBufferData(buffer) == word;
    prRhiDestroyBuffer(buffer);
    return good;
}

static void *manyRoundTrips(void *good) {
    for (uint32_t i = 0; i < 100; i++)
        *(int *)good += roundTrip(i);
    return NULL;
}

TEST(threadsRecordSubmitAndWaitSideBySide) {
    pthread_t threads[4];
    int good[PR_COUNT(threads)] = {0};
    for (size_t i = 0; i < PR_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, manyRoundTrips, &good[i]), 0);
    for (size_t i = 0; i < PR_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < PR_COUNT(threads); i++)
        assert_int_equal(good[i], 100);
    assert_int_equal(prRhiMemoryReport(test_device).host_bytes, 0);
}

TEST(timestampsRiseAndAreReused) {
    PrRhiTimestamps *timestamps;
    PrRhiBuffer *buffer = newBuffer(16 << 20, PR_MEMORY_DEVICE);
    assert_ok(prRhiCreateTimestamps(test_device, 3, &timestamps, &error));
    for (int round = 0; round < 2; round++) {
        double milliseconds[2], start = prNow();
        PrRhiCommandList *list = begin();
        prRhiCmdWriteTimestamp(list, timestamps, 0);
        prRhiCmdFillBuffer(list, buffer, 1);
        prRhiCmdWriteTimestamp(list, timestamps, 1);
        finish(list);
        assert_ok(prRhiReadTimestamps(timestamps, milliseconds, 2, &error));
        assert_true(milliseconds[0] == 0 && milliseconds[1] > 0 &&
                    milliseconds[1] <= (prNow() - start) * 1000);
        prRhiResetTimestamps(timestamps);
    }
    PrRhiCommandList *list = begin();
    prRhiCmdWriteTimestamp(list, timestamps, 3);
    assert_spoiled(list, PR_ERROR_INVALID_DESCRIPTION, "no timestamp 3");
    prRhiDestroyTimestamps(timestamps);
    prRhiDestroyBuffer(buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(aHeldSubmissionCompletesOnlyWhenReleased), DEVICE_TEST(aListIsRecycledOnlyOnceComplete),
        DEVICE_TEST(destructionWaitsForEarlierListsAlone),     DEVICE_TEST(theMainQueueWaitsForAnUpload),
        DEVICE_TEST(threadsRecordSubmitAndWaitSideBySide),     DEVICE_TEST(timestampsRiseAndAreReused),
    };
    return runDeviceTests(tests);
}
