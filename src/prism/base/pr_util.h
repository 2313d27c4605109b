/* Small arithmetic, growing arrays and the clock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include <prism/pr_base.h>

PR_BEGIN_DECLS

#define PR_COUNT(array) (sizeof(array) / sizeof *(array))
#define PR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define PR_CLAMP(x, low, high) PR_MIN(PR_MAX(x, low), high)

/* Whether a byte of UTF-8 goes on with a character, and does not start one. */
static inline bool prUtf8Continues(char byte) {
    return (byte & 0xC0) == 0x80;
}

static inline uint64_t prCeilDiv(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit;
}

static inline uint64_t prRoundUp(uint64_t value, uint64_t unit) {
    return prCeilDiv(value, unit) * unit;
}

/* Seconds on a clock that never jumps. */
static inline double prNow(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* An array that grows. It is empty when zeroed, and `free(array.items)` releases it. */
#define PR_ARRAY(Type)                                                                                       \
    struct {                                                                                                 \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                        \
        size_t count, capacity;                                                                              \
    }

/* Both give false, and leave the array as it was, when memory runs out. */
#define prArrayReserve(array, wanted)                                                                        \
    prGrow(&(array)->items, &(array)->capacity, wanted, sizeof *(array)->items)
#define prArrayPush(array, ...)                                                                              \
    (prArrayReserve(array, (array)->count + 1) &&                                                            \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

bool prGrow(void *items_address, size_t *capacity, size_t wanted, size_t item_size);

/* strtod, with a decimal point whatever the locale. */
double prTextToDouble(const char *text, char **end);

/* fnmatch on UTF-8 whatever the locale, so that `?` stands for a character and not for a byte. */
bool prWildcardMatches(const char *pattern, const char *text, bool any_case);

PR_END_DECLS
