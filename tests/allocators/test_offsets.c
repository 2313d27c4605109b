/* The offset allocator: ranges lie apart, holes are reused, and neighbors merge. */
#include "support/test.h"

#include "allocators/pr_offset_allocator.h"
#include "base/pr_util.h"
#include "support/test_random.h"

TEST(the_tightest_hole_is_reused) {
    PrOffsetAllocator heap;
    prOffsetAllocatorInit(&heap);
    const uint64_t sizes[] = {100, 1, 70, 1, 120, 1};
    PrRange *ranges[PR_COUNT(sizes)];
    for (size_t i = 0; i < PR_COUNT(sizes); i++)
        ranges[i] = prOffsetAlloc(&heap, sizes[i], 1);
    for (size_t i = 0; i < PR_COUNT(sizes); i += 2)
        prOffsetFree(&heap, ranges[i]);
    assert_int_equal(heap.live_bytes, 3);
    assert_int_equal(prOffsetAlloc(&heap, 65, 1)->offset, 101);
    assert_int_equal(prOffsetAlloc(&heap, 101, 1)->offset, 172);
    assert_int_equal(heap.heap_bytes, 293);
    prOffsetAllocatorDestroy(&heap);
}

TEST(padding_is_a_hole_and_a_free_end_is_extended) {
    PrOffsetAllocator heap;
    prOffsetAllocatorInit(&heap);
    assert_int_equal(prOffsetAlloc(&heap, 10, 1)->offset, 0);
    PrRange *aligned = prOffsetAlloc(&heap, 64, 64);
    assert_int_equal(aligned->offset, 64);
    assert_int_equal(prOffsetAlloc(&heap, 54, 2)->offset, 10);
    prOffsetFree(&heap, aligned);
    assert_int_equal(prOffsetAlloc(&heap, 100, 1)->offset, 64);
    assert_int_equal(heap.heap_bytes, 164);
    prOffsetAllocatorDestroy(&heap);
}

TEST(random_ranges_lie_apart_and_merge_back_into_one) {
    PrOffsetAllocator heap;
    prOffsetAllocatorInit(&heap);
    PrRange *ranges[64] = {0};
    for (int round = 0; round < 20000; round++) {
        PrRange **range = &ranges[randomBelow(PR_COUNT(ranges))];
        if (*range)
            prOffsetFree(&heap, *range);
        uint64_t size = 1 + randomBelow(1U << randomBelow(16)), alignment = 1U << randomBelow(9), live = 0;
        const PrRange *made = *range = prOffsetAlloc(&heap, size, alignment);
        assert_true(made->size == size && made->offset % alignment == 0);
        assert_true(made->offset + size <= heap.heap_bytes);
        for (size_t i = 0; i < PR_COUNT(ranges); i++) {
            const PrRange *old = ranges[i];
            live += old ? old->size : 0;
            if (old && old != made)
                assert_true(old->offset + old->size <= made->offset || made->offset + size <= old->offset);
        }
        assert_int_equal(heap.live_bytes, live);
    }
    for (size_t i = 0; i < PR_COUNT(ranges); i++)
        prOffsetFree(&heap, ranges[i]);
    assert_int_equal(prOffsetAlloc(&heap, heap.heap_bytes, 1)->offset, 0);
    prOffsetAllocatorDestroy(&heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_hole_is_reused),
        cmocka_unit_test(padding_is_a_hole_and_a_free_end_is_extended),
        cmocka_unit_test(random_ranges_lie_apart_and_merge_back_into_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
