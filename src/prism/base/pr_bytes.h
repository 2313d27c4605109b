/* Unsigned integers stored in either byte order, at any alignment. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host is taken to be little-endian");

typedef enum PrByteOrder { PR_LITTLE_ENDIAN, PR_BIG_ENDIAN } PrByteOrder;

static inline uint16_t prLoad16(const uint8_t *at, PrByteOrder order) {
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return order == PR_BIG_ENDIAN ? __builtin_bswap16(value) : value;
}

static inline uint32_t prLoad32(const uint8_t *at, PrByteOrder order) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return order == PR_BIG_ENDIAN ? __builtin_bswap32(value) : value;
}

static inline uint64_t prLoad64(const uint8_t *at, PrByteOrder order) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return order == PR_BIG_ENDIAN ? __builtin_bswap64(value) : value;
}

static inline void prStore16(uint8_t *at, uint16_t value, PrByteOrder order) {
    value = order == PR_BIG_ENDIAN ? __builtin_bswap16(value) : value;
    memcpy(at, &value, sizeof value);
}

static inline void prStore32(uint8_t *at, uint32_t value, PrByteOrder order) {
    value = order == PR_BIG_ENDIAN ? __builtin_bswap32(value) : value;
    memcpy(at, &value, sizeof value);
}

/* Reverses the bytes of each word of `word` bytes. */
static inline void prSwapWords(uint8_t *bytes, size_t size, size_t word) {
    for (size_t at = 0; at + word <= size; at += word)
        for (size_t low = at, high = at + word - 1; low < high; low++, high--) {
            uint8_t byte = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = byte;
        }
}
