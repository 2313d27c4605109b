/* OpenEXR's run-length code for bytes. */
#include "image/exr/pr_exr_runs.h"

#include "base/pr_bytes.h"

enum { LONGEST = 127 };

/* A count n >= 0 repeats the next byte n + 1 times; a negative one copies -n bytes. */
bool prExrExpandRuns(PrExrBytes packed, uint8_t *to, size_t size) {
    const uint8_t *from = packed.data, *from_end = from + packed.size, *to_end = to + size;
    while (from < from_end) {
        bool literal = *from > 127;
        size_t count = literal ? 256u - *from : *from + 1u, taken = literal ? count : 1;
        if (taken > (size_t)(from_end - ++from) || count > (size_t)(to_end - to))
            return false;
        if (literal)
            memcpy(to, from, count);
        else
            memset(to, *from, count);
        from += taken;
        to += count;
    }
    return to == to_end;
}

static bool startsRun(const uint8_t *from, size_t at, size_t size) {
    return at + 2 < size && from[at] == from[at + 1] && from[at] == from[at + 2];
}

static size_t runLength(const uint8_t *from, size_t most) {
    size_t count = 1;
    while (count + 8 <= most &&
           prLoad64(from + count, PR_LITTLE_ENDIAN) == prLoad64(from + count - 1, PR_LITTLE_ENDIAN))
        count += 8;
    while (count < most && from[count] == *from)
        count++;
    return count;
}

size_t prExrPackRuns(PrExrBytes bytes, uint8_t *to, size_t room) {
    size_t used = 0;
    for (size_t at = 0, count; at < bytes.size; at += count) {
        size_t most = PR_MIN(bytes.size - at, LONGEST);
        bool run = startsRun(bytes.data, at, bytes.size);
        count = run ? runLength(bytes.data + at, most) : 1;
        while (!run && count < most && !startsRun(bytes.data, at + count, bytes.size))
            count++;
        size_t taken = run ? 1 : count;
        if (used + 1 + taken > room)
            return 0;
        to[used] = (uint8_t)(run ? count - 1 : 256 - count);
        memcpy(to + used + 1, bytes.data + at, taken);
        used += 1 + taken;
    }
    return used;
}
