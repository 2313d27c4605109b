/* The attachment pool and the texture pool, used directly. */
#include "rhi/pr_vulkan.h"

#include <prism/pr_pools.h>

#include "rhi/helpers.h"

static PrAttachmentPool attachments;
static PrTexturePool pool;

static const PrTextureDesc small = {.width = 16, 16}, large = {.width = 64, 64};

static int emptyPools(void **state) {
    prTexturePoolDestroy(&pool);
    return prAttachmentPoolReset(&attachments, NULL) == PR_OK ? checkTestDevice(state) : -1;
}

static void initAttachments(const PrAttachmentPoolDesc *desc) {
    assert_ok(prAttachmentPoolInit(&attachments, test_device, desc, &error));
}

static PrRhiTexture *lease(PrTextureDesc desc) {
    PrRhiTexture *texture;
    assert_ok(prAttachmentPoolLease(&attachments, &desc, NULL, &texture, &error));
    return texture;
}

static void giveBack(PrRhiTexture *texture, uint64_t last_use) {
    assert_ok(prAttachmentPoolReturn(&attachments, texture, last_use, &error));
}

/* Whether a lease of this description finds an idle texture. */
static bool reuses(PrTextureDesc desc) {
    uint64_t before = prAttachmentPoolReport(&attachments).reused;
    giveBack(lease(desc), 0);
    return prAttachmentPoolReport(&attachments).reused > before;
}

static uint64_t bytesOf(PrTextureDesc desc) {
    PrRhiMemoryNeeds needs;
    assert_ok(prRhiTextureNeeds(test_device, &desc, &needs, &error));
    return needs.size;
}

static uint64_t deviceBytes(void) {
    return prRhiMemoryReport(test_device).device_bytes;
}

#define assert_report(...)                                                                                   \
    do {                                                                                                     \
        PrAttachmentPoolReport got = prAttachmentPoolReport(&attachments), wanted = {__VA_ARGS__};           \
        assert_memory_equal(&got, &wanted, sizeof got);                                                      \
    } while (0)

/* ---- The attachment pool ---- */

TEST(initFailsForEachStatedCauseAndLeavesThePoolEmpty) {
    const PrStatus invalid = PR_ERROR_INVALID_DESCRIPTION;
    assert_fails(prAttachmentPoolInit(&attachments, test_device, &(PrAttachmentPoolDesc){0}, &error), invalid,
                 "1 to 64, not 0");
    assert_fails(prAttachmentPoolInit(&attachments, test_device, &(PrAttachmentPoolDesc){65}, &error),
                 invalid, "not 65");
    assert_fails(prAttachmentPoolInit(&attachments, NULL, NULL, &error), invalid, "needs a device");
    test_device->lost = true;
    PrStatus status = prAttachmentPoolInit(&attachments, test_device, NULL, &error);
    test_device->lost = false;
    assert_fails(status, PR_ERROR_DEVICE, "lost");
    assert_null(attachments.state);
    assert_report(0);
    PrRhiTexture *texture;
    assert_fails(prAttachmentPoolLease(&attachments, &small, NULL, &texture, &error), PR_ERROR_INVALID_STATE,
                 "not initialized");

    initAttachments(NULL);
    assert_int_equal(deviceBytes(), 0);
    giveBack(lease(small), 0);
    assert_fails(prAttachmentPoolInit(&attachments, test_device, NULL, &error), PR_ERROR_INVALID_STATE,
                 "already");
    assert_true(reuses(small));
}

TEST(reuseNeedsEveryFieldToMatch) {
    initAttachments(NULL);
    const PrTextureDesc descs[] = {
        {.width = 8, 8},
        {PR_FORMAT_RG32F, 8, 8},
        {PR_FORMAT_D32F, 8, 8},
        {PR_FORMAT_D32F_S8, 8, 8},
        {.width = 9, 8},
        {.width = 8, 9},
        {.width = 8, 8, .mips = 2},
        {.width = 8, 8, .samples = 4},
        {.width = 8, 8, .layers = 6},
        {.width = 8, 8, .dimension = PR_DIMENSION_CUBE},
        {.width = 8, 8, .dimension = PR_DIMENSION_3D},
        {.width = 8, 8, 2, .dimension = PR_DIMENSION_3D},
        {.width = 8, 8, .usage = PR_USAGE_SAMPLED},
    };
    for (size_t i = 0; i < 2 * PR_COUNT(descs); i++)
        assert_int_equal(reuses(descs[i % PR_COUNT(descs)]), i >= PR_COUNT(descs));
    assert_true(reuses((PrTextureDesc){PR_FORMAT_RGBA16F, 8, 8, 1, 1, 1, 1}));
}

TEST(aTextureIsNotReusedUntilItsSubmissionCompletes) {
    initAttachments(NULL);
    PrRhiTexture *busy = lease(small);
    PrRhiCommandList *list = begin();
    clear(list, busy, NULL);
    uint64_t serial = submit(list, true);
    giveBack(busy, serial);
    PrRhiTexture *other = lease(small);
    assert_ptr_not_equal(other, busy);

    prRhiReleaseHeld(test_device);
    assert_ok(prRhiWait(test_device, PR_RHI_QUEUE_MAIN, serial, &error));
    assert_ptr_equal(lease(small), busy);
    giveBack(busy, 0);
    giveBack(other, 0);
}

TEST(overItsCapacityTheTextureIdleLongestGoes) {
    initAttachments(NULL);
    for (uint32_t width = 1; width <= PR_ATTACHMENT_POOL_CAPACITY + 1; width++)
        giveBack(lease((PrTextureDesc){.width = width}), 0);
    assert_int_equal(prAttachmentPoolReport(&attachments).idle, PR_ATTACHMENT_POOL_CAPACITY);
    assert_true(reuses((PrTextureDesc){.width = 2}));
    assert_false(reuses((PrTextureDesc){.width = 1}));
    assert_true(reuses((PrTextureDesc){.width = 2}));
    assert_false(reuses((PrTextureDesc){.width = 3}));
}

TEST(idleBytesAreBoundedToo) {
    uint64_t bytes = bytesOf(small);
    initAttachments(&(PrAttachmentPoolDesc){8, 2 * bytes});
    PrRhiTexture *textures[] = {lease(small), lease(small), lease(small), lease(large)};
    assert_report(.leased = 4, .leased_bytes = 3 * bytes + bytesOf(large), .created = 4);
    for (size_t i = 0; i < PR_COUNT(textures); i++)
        giveBack(textures[i], 0);
    assert_report(.idle = 2, .idle_bytes = 2 * bytes, .created = 4, .evicted = 2);
}

TEST(trimSparesLeasesAndWaitsForTheDevice) {
    initAttachments(NULL);
    PrRhiTexture *leased = lease(small);
    uint64_t leased_only = deviceBytes();
    PrRhiTexture *busy = lease(large);
    PrRhiCommandList *list = begin();
    clear(list, busy, NULL);
    giveBack(busy, submit(list, true));
    prAttachmentPoolTrim(&attachments);
    assert_report(.leased = 1, .leased_bytes = bytesOf(small), .created = 2, .evicted = 1);
    assert_true(deviceBytes() > leased_only);
    prRhiReleaseHeld(test_device);
    assert_ok(prRhiWaitIdle(test_device, &error));
    assert_int_equal(deviceBytes(), leased_only);
    giveBack(leased, 0);
}

TEST(resetWithALeaseOutstandingChangesNothing) {
    initAttachments(NULL);
    PrRhiTexture *leased = lease(small);
    giveBack(lease(large), 0);
    assert_fails(prAttachmentPoolReset(&attachments, &error), PR_ERROR_INVALID_STATE, "1 on lease");
    assert_report(1, 1, bytesOf(small), bytesOf(large), .created = 2);
    giveBack(leased, 0);
    assert_fails(prAttachmentPoolReturn(&attachments, leased, 0, &error), PR_ERROR_INVALID_STATE,
                 "not on lease");
    assert_ok(prAttachmentPoolReset(&attachments, &error));
    assert_report(0);
    assert_int_equal(deviceBytes(), 0);
    initAttachments(NULL);
}

/* ---- The texture pool ---- */

static void initPool(uint32_t initial_capacity, uint32_t maximum) {
    initAttachments(NULL);
    PrTexturePoolDesc desc = {test_device, &attachments, initial_capacity, maximum, 32, 8};
    assert_ok(prTexturePoolInit(&pool, &desc, &error));
}

static PrTextureSlot *acquire(const PrTextureDesc *desc, uint32_t readers) {
    PrTextureSlot *slot;
    assert_ok(prTexturePoolAcquire(&pool, desc, NULL, readers, &slot, &error));
    return slot;
}

static void release(PrTextureSlot *slot) {
    assert_ok(prTexturePoolRelease(&pool, slot, &error));
}

TEST(aChainTakesTwoSlotsOfTheDefaultKind) {
    initPool(0, 0);
    assert_report(0);
    PrTextureSlot *input = acquire(NULL, 1);
    const PrTextureDesc *desc = prRhiTextureDesc(input->texture);
    assert_true(desc->format == PR_FORMAT_RGBA16F && desc->width == 32 && desc->height == 8);
    for (int i = 0; i < 1000; i++) {
        PrTextureSlot *output = acquire(NULL, 1);
        assert_ptr_not_equal(output->texture, input->texture);
        release(input);
        input = output;
    }
    assert_int_equal(prTexturePoolReport(&pool).slots, 2);
}

TEST(aSlotIsFreeWhenItsLastReaderIsDone) {
    initPool(0, 0);
    PrTextureSlot *slot = acquire(&small, 2);
    release(slot);
    assert_true(slot->in_use && slot->readers == 1);
    release(slot);
    assert_false(slot->in_use);
    assert_fails(prTexturePoolRelease(&pool, slot, &error), PR_ERROR_INVALID_STATE, "more often");
    assert_ptr_not_equal(acquire(&large, 1), slot);
    assert_ptr_equal(acquire(&small, 0), slot);
    assert_false(slot->in_use);
}

TEST(roomGrowsByEightUpToTheMaximumAndNoSlotMoves) {
    initPool(0, 0);
    PrTextureSlot *first = acquire(&small, 1), *refused;
    const PrRhiTexture *texture = first->texture;
    for (uint32_t count = 2; count <= 128; count++) {
        acquire(&small, 1);
        assert_int_equal(prTexturePoolReport(&pool).capacity, PR_MAX(16, (count + 7) / 8 * 8));
    }
    assert_fails(prTexturePoolAcquire(&pool, &small, NULL, 1, &refused, &error), PR_ERROR_LIMIT,
                 "texture pool exhausted: 128 in use, max 128");
    assert_null(refused);
    release(first);
    assert_ptr_equal(acquire(&small, 1), first);
    assert_ptr_equal(first->texture, texture);
}

TEST(atTheMaximumAFreeSlotChangesItsTexture) {
    initPool(1, 1);
    release(acquire(&small, 1));
    assert_int_equal(prRhiTextureDesc(acquire(&large, 1)->texture)->width, large.width);
    /* The frame that is being recorded still uses the first. */
    assert_int_equal(prAttachmentPoolReport(&attachments).leased, 2);
    prTexturePoolReset(&pool);
    assert_int_equal(prAttachmentPoolReport(&attachments).leased, 1);
}

TEST(resetKeepsOnlyWhatTheLastFrameUsed) {
    initPool(0, 0);
    const PrRhiTexture *texture = acquire(&small, 1)->texture;
    acquire(&large, 1);
    prTexturePoolReset(&pool);
    assert_true(prTexturePoolReport(&pool).slots == 2 && prTexturePoolReport(&pool).in_use == 0);
    assert_ptr_equal(acquire(&small, 1)->texture, texture);
    prTexturePoolReset(&pool);
    assert_report(1, 1, bytesOf(small), bytesOf(large), .created = 2);
    prTexturePoolDestroy(&pool);
    assert_int_equal(prAttachmentPoolReport(&attachments).leased, 0);
}

TEST(aTexturePoolRefusesMisuse) {
    const PrStatus invalid = PR_ERROR_INVALID_DESCRIPTION;
    PrTextureSlot *slot;
    assert_fails(prTexturePoolAcquire(&pool, &small, NULL, 1, &slot, &error), PR_ERROR_INVALID_STATE,
                 "not initialized");
    assert_fails(prTexturePoolInit(&pool, &(PrTexturePoolDesc){0}, &error), invalid, "needs a device");
    assert_fails(prTexturePoolInit(&pool, &(PrTexturePoolDesc){test_device, NULL, 9, 8}, &error), invalid,
                 "over its maximum");
    assert_fails(prTexturePoolInit(&pool, &(PrTexturePoolDesc){test_device, &attachments}, &error), invalid,
                 "must be initialized");
    assert_ok(prTexturePoolInit(&pool, &(PrTexturePoolDesc){test_device}, &error));
    assert_fails(prTexturePoolInit(&pool, &(PrTexturePoolDesc){test_device}, &error), PR_ERROR_INVALID_STATE,
                 "already");
    assert_fails(prTexturePoolAcquire(&pool, NULL, NULL, 1, &slot, &error), invalid, "needs a width");
}

#define POOL_TEST(name) cmocka_unit_test_teardown(name, emptyPools)

int main(void) {
    const struct CMUnitTest tests[] = {
        POOL_TEST(initFailsForEachStatedCauseAndLeavesThePoolEmpty),
        POOL_TEST(reuseNeedsEveryFieldToMatch),
        POOL_TEST(aTextureIsNotReusedUntilItsSubmissionCompletes),
        POOL_TEST(overItsCapacityTheTextureIdleLongestGoes),
        POOL_TEST(idleBytesAreBoundedToo),
        POOL_TEST(trimSparesLeasesAndWaitsForTheDevice),
        POOL_TEST(resetWithALeaseOutstandingChangesNothing),
        POOL_TEST(aChainTakesTwoSlotsOfTheDefaultKind),
        POOL_TEST(aSlotIsFreeWhenItsLastReaderIsDone),
        POOL_TEST(roomGrowsByEightUpToTheMaximumAndNoSlotMoves),
        POOL_TEST(atTheMaximumAFreeSlotChangesItsTexture),
        POOL_TEST(resetKeepsOnlyWhatTheLastFrameUsed),
        POOL_TEST(aTexturePoolRefusesMisuse),
    };
    return runDeviceTests(tests);
}
