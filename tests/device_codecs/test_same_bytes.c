/* The host's deflater gives the same bytes wherever its state lies in memory. */
#include <string.h>
#include <sys/mman.h>

#include "image/pr_deflate.h"
#include "support/test.h"
#include "support/test_random.h"

/* ISA-L hashes the bits from 16 up of its state's address into one of 8,192 slots, as if it were the third
 * byte's hash. These addresses reach all the slots, and each of the first bytes starts a match. */
enum { ADDRESSES = 16384, STEP = 1 << 16, STATE_ROOM = 16 * STEP, SIZE = 1200 };

static void assertSameAtEveryAddress(PrDeflateKind kind) {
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
        size_t size =
            prDeflate((PrDeflater *)(memory + i * STEP), kind, bytes, SIZE, i ? stream : first, SIZE);
        first_size = i ? first_size : size;
        assert_true(size > 0 && size == first_size && (!i || memcmp(first, stream, size) == 0));
        madvise(memory + i * STEP, STEP, MADV_DONTNEED);
    }
    munmap(memory, room);
}

TEST(a_chunk_of_an_exr_file_is_the_same_at_every_address) {
    assertSameAtEveryAddress(PR_DEFLATE_ZLIB_STREAM);
}

TEST(a_band_of_a_png_file_is_the_same_at_every_address) {
    assertSameAtEveryAddress(PR_DEFLATE_PIECE);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_chunk_of_an_exr_file_is_the_same_at_every_address),
                                       cmocka_unit_test(a_band_of_a_png_file_is_the_same_at_every_address)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
