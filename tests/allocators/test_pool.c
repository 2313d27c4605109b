/* PrPool: block sizes, alignment, reuse and growth. */
#include "support/test.h"

#include <sanitizer/asan_interface.h>

#include <prism/pr_pool_allocator.h>

static size_t slotsInFirstBlock(size_t slot_size, size_t initial_slots) {
    PrPool pool;
    prPoolInit(&pool, slot_size, initial_slots);
    assert_non_null(prPoolAlloc(&pool));
    size_t slots = prPoolTotalSlots(&pool);
    prPoolDestroy(&pool);
    return slots;
}

TEST(a_block_holds_the_initial_slots_or_4096_bytes) {
    assert_int_equal(slotsInFirstBlock(64, 4), 64);
    assert_int_equal(slotsInFirstBlock(64, 100), 100);
    assert_int_equal(slotsInFirstBlock(1000, 0), 5);
    assert_int_equal(slotsInFirstBlock(10000, 0), 1);
    assert_int_equal(slotsInFirstBlock(1, 1), 4096 / sizeof(void *));
    assert_int_equal(slotsInFirstBlock(0, 1), 4096 / sizeof(void *));
}

TEST(slots_are_aligned_for_any_type_of_their_size) {
    const size_t cases[][2] = {{1, 8}, {12, 8}, {16, 16}, {48, 16}, {64, 64}, {768, 256}, {8192, 8192}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        PrPool pool;
        prPoolInit(&pool, cases[i][0], 2);
        for (int slot = 0; slot < 600; slot++)
            assert_int_equal((uintptr_t)prPoolAlloc(&pool) % cases[i][1], 0);
        prPoolDestroy(&pool);
    }
}

TEST(the_slot_freed_last_comes_back_first) {
    PrPool pool;
    prPoolInit(&pool, 32, 4);
    void *a = prPoolAlloc(&pool), *b = prPoolAlloc(&pool);
    prPoolFree(&pool, a);
    prPoolFree(&pool, NULL);
    assert_int_equal(prPoolActiveSlots(&pool), 1);
    prPoolFree(&pool, b);
#ifdef __SANITIZE_ADDRESS__
    assert_true(__asan_address_is_poisoned(a) && __asan_address_is_poisoned((char *)b + 31));
#endif
    assert_ptr_equal(prPoolAlloc(&pool), b);
    assert_ptr_equal(prPoolAlloc(&pool), a);
    prPoolDestroy(&pool);
}

TEST(growth_adds_one_block_and_moves_nothing) {
    enum { PER_BLOCK = 512, COUNT = 9 * PER_BLOCK };
    static uint64_t *slots[COUNT];
    PrPool pool;
    prPoolInit(&pool, sizeof **slots, 1);
    for (size_t i = 0; i < COUNT; i++) {
        slots[i] = prPoolAlloc(&pool);
        *slots[i] = i;
        assert_int_equal(prPoolTotalSlots(&pool), (i / PER_BLOCK + 1) * PER_BLOCK);
    }
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(*slots[i], i);
    assert_int_equal(prPoolActiveSlots(&pool), COUNT);
    prPoolDestroy(&pool);
    assert_memory_equal(&pool, &(PrPool){0}, sizeof pool);
    prPoolDestroy(NULL);
}

TEST(sizes_that_overflow_give_null) {
    const size_t cases[][2] = {{SIZE_MAX, 1}, {SIZE_MAX / 4, 8}, {64, SIZE_MAX / 8}, {64, SIZE_MAX / 100}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        PrPool pool;
        prPoolInit(&pool, cases[i][0], cases[i][1]);
        assert_null(prPoolAlloc(&pool));
        assert_int_equal(prPoolActiveSlots(&pool), 0);
        prPoolDestroy(&pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_holds_the_initial_slots_or_4096_bytes),
        cmocka_unit_test(slots_are_aligned_for_any_type_of_their_size),
        cmocka_unit_test(the_slot_freed_last_comes_back_first),
        cmocka_unit_test(growth_adds_one_block_and_moves_nothing),
        cmocka_unit_test(sizes_that_overflow_give_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
