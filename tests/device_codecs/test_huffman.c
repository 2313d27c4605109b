/* The logic of the shader that decodes the Huffman streams of PIZ and DWA. */
#include <stdlib.h>

#include "device_codecs/on_host.h"
#include "image/exr/pr_exr_huffman.h"
#include "support/test.h"
#include "support/test_random.h"

enum { MOST_VALUES = 50000, ROOM = 4 * MOST_VALUES };

/* Small values are the most common, and one in `rarity` starts a run. */
static size_t makeStream(uint32_t count, uint32_t spread, uint32_t rarity, uint8_t *stream) {
    static uint16_t values[MOST_VALUES];
    for (size_t at = 0; at < count;) {
        uint16_t value = (uint16_t)randomBelow(1 + randomBelow(1 + randomBelow(spread)));
        for (size_t left = randomBelow(rarity) ? 1 : randomBelow(3000); left > 0 && at < count; left--)
            values[at++] = value;
    }
    size_t size = ROOM;
    assert_true(prExrHuffmanEncode(values, count, stream, &size, prExrScratch()));
    return size;
}

TEST(sound_streams_are_accepted_and_damaged_ones_never_differ_from_the_host) {
    static const uint32_t kinds[][3] = {{1, 9, 9},       {777, 1, 1},       {20001, 3, 5000},
                                        {50000, 500, 2}, {50000, 300, 999}, {49999, 65536, 9000}};
    static uint8_t stream[ROOM];
    size_t refused = 0;
    random_state = 1;
    for (size_t i = 0; i < PR_COUNT(kinds); i++) {
        size_t size = makeStream(kinds[i][0], kinds[i][1], kinds[i][2], stream);
        bool accepted;
        assert_null(checkHuffmanOnHost(stream, size, kinds[i][0], &accepted));
        assert_true(accepted);
        for (int round = 0; round < 40; round++) {
            size_t at = randomBelow((uint32_t)size);
            uint8_t flip = (uint8_t)(1 << randomBelow(8));
            stream[at] ^= flip;
            assert_null(checkHuffmanOnHost(stream, size, kinds[i][0], &accepted));
            stream[at] ^= flip;
            refused += !accepted;
        }
    }
    assert_true(refused > 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_streams_are_accepted_and_damaged_ones_never_differ_from_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
