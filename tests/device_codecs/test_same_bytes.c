/* The host's deflater gives the same bytes wherever its state lies in memory. */
#include <sys/mman.h>

#include "image/exr/pr_exr_zlib.h"
#include "support/test.h"
#include "support/test_random.h"

/* ISA-L hashes the bits from 16 up of its state's address into one of 8,192 slots, as if it were the third
 * byte's hash. These addresses reach all the slots, and each of the first bytes starts a match. */
enum { ADDRESSES = 16384, STEP = 1 << 16, STATE_ROOM = 16 * STEP, SIZE = 1200 };

TEST(the_address_of_the_state_does_not_matter) {
    static uint8_t bytes[SIZE + 64], first[SIZE], stream[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = (uint8_t)(128 + randomBelow(40));
    for (size_t i = 0; i < 24; i++)
        memcpy(bytes + 300 + 20 * i, bytes + i, 6);
    size_t room = (size_t)ADDRESSES * STEP + STATE_ROOM, first_size = 0;
    uint8_t *memory =
        mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(memory != MAP_FAILED);
    for (size_t i = 0; i < ADDRESSES; i++) {
        PrError error;
        PrExrScratch scratch = {.fast_deflater = (void *)(memory + i * STEP)};
        size_t size = SIZE;
        assert_ok(prExrDeflate((PrExrBytes){bytes, SIZE}, 0, i ? stream : first, &size, &scratch, &error));
        first_size = i ? first_size : size;
        assert_true(size > 0 && size == first_size && (!i || memcmp(first, stream, size) == 0));
        madvise(memory + i * STEP, STEP, MADV_DONTNEED);
    }
    munmap(memory, room);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_address_of_the_state_does_not_matter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
