/* The logic of the ZIP shaders, on the host, against zlib. */
#include "device_codecs/against_zlib.h"
#include "support/test.h"
#include "support/test_random.h"

enum { MOST_BYTES = 150000 };
typedef enum Kind { FLAT, GRAIN, NOISE, SKEWED, COPIES, KINDS } Kind;

static const size_t sizes[] = {2, 30, 8192, 8194, 20002, MOST_BYTES};
static uint8_t bytes[MOST_BYTES], stream[2 * MOST_BYTES];

static void assertSound(const char *fault) {
    assert_string_equal(fault ? fault : "", "");
}

/* SKEWED calls for the longest codes, and COPIES for every length and distance. */
static void makeBytes(Kind kind, size_t size) {
    for (size_t i = 0, distance = 0, left = 0; i < size; i++) {
        if (kind == COPIES && !left && i && randomBelow(9) == 0) {
            distance = 1 + randomBelow(1u << randomBelow(16)) % i;
            left = randomBelow(1u << randomBelow(10));
        }
        uint32_t value = kind == FLAT || (kind == GRAIN && i % 4000 < 700) ? 128
                         : kind == GRAIN  ? 100 + randomBelow(30) + randomBelow(30)
                         : kind == SKEWED ? (uint32_t)__builtin_ctz(randomBelow(1u << 20) | 1u << 20)
                                          : randomBelow(256);
        bytes[i] = left ? bytes[i - distance] : (uint8_t)value;
        left -= left > 0;
    }
}

static size_t deflateWithZlib(size_t size, int level, int strategy) {
    z_stream state = {
        .next_in = bytes, .avail_in = (uInt)size, .next_out = stream, .avail_out = sizeof stream};
    assert_int_equal(deflateInit2(&state, level, Z_DEFLATED, 15, 8, strategy), Z_OK);
    assert_int_equal(deflate(&state, Z_FINISH), Z_STREAM_END);
    deflateEnd(&state);
    return state.total_out;
}

TEST(stored_fixed_and_dynamic_blocks_are_inflated) {
    for (Kind kind = 0; kind < KINDS; kind++) {
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            makeBytes(kind, sizes[i]);
            assertSound(
                checkInflating(stream, deflateWithZlib(sizes[i], 0, Z_DEFAULT_STRATEGY), sizes[i], true));
            assertSound(
                checkInflating(stream, deflateWithZlib(sizes[i], 4, Z_DEFAULT_STRATEGY), sizes[i], true));
            assertSound(checkInflating(stream, deflateWithZlib(sizes[i], 9, Z_FIXED), sizes[i],
                                       sizes[i] < MOST_BYTES));
        }
    }
}

TEST(damage_that_zlib_sees_is_refused) {
    for (int round = 0; round < 1500; round++) {
        size_t size = 2 + 2 * randomBelow(600);
        makeBytes((Kind)randomBelow(KINDS), size);
        size_t stream_size =
            deflateWithZlib(size, (int)randomBelow(5), round % 4 ? Z_DEFAULT_STRATEGY : Z_FIXED);
        stream[randomBelow((uint32_t)stream_size)] ^= 1u << randomBelow(8);
        assertSound(checkInflating(stream, round % 8 ? stream_size : 1 + randomBelow((uint32_t)stream_size),
                                   size, false));
    }
}

TEST(zlib_inflates_what_is_deflated) {
    for (Kind kind = 0; kind < KINDS; kind++) {
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            size_t size = sizes[i], searched, grainy;
            makeBytes(kind, size);
            assertSound(checkDeflating(bytes, size, false, &searched));
            assertSound(checkDeflating(bytes, size, true, &grainy));
            if (size < MOST_BYTES)
                continue;
            assert_int_equal(grainy > 0, kind == GRAIN || kind == NOISE);
            assert_true((double)(grainy ? grainy : searched) <=
                        1.15 * (double)deflateWithZlib(size, 4, Z_DEFAULT_STRATEGY));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_fixed_and_dynamic_blocks_are_inflated),
        cmocka_unit_test(damage_that_zlib_sees_is_refused),
        cmocka_unit_test(zlib_inflates_what_is_deflated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
