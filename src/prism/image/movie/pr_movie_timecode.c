/* Counts in timecodes. Drop-frame skips two numbers (four at 60 a second) in nine minutes out of ten. */
#include <string.h>

#include "image/movie/pr_movie.h"

bool prTimecodeParse(const char *text, PrTimecode *timecode) {
    unsigned fields[4];
    if (strlen(text) != strlen("00:00:00:00"))
        return false;
    for (size_t i = 0; i < 4; i++) {
        const char *field = text + 3 * i;
        if (strspn(field, "0123456789") != 2 || !strchr(":;", field[2]))
            return false;
        fields[i] = (unsigned)(field[0] - '0') * 10 + (unsigned)(field[1] - '0');
    }
    *timecode = (PrTimecode){fields[0], fields[1], fields[2], fields[3], text[8] == ';'};
    return timecode->hours < 24 && timecode->minutes < 60 && timecode->seconds < 60;
}

/* How many numbers a minute of drop-frame skips: 2 at 30 frames a second, and 4 at 60. */
static unsigned droppedAt(unsigned rate) {
    return rate / 15;
}

bool prTimecodeFits(PrTimecode timecode, int32_t numerator, int32_t denominator) {
    unsigned rate = (unsigned)(((int64_t)numerator + denominator / 2) / denominator);
    if (timecode.frames >= rate)
        return false;
    bool skipped = timecode.minutes % 10 && timecode.seconds == 0 && timecode.frames < droppedAt(rate);
    return !timecode.drops || (rate % 30 == 0 && !skipped);
}

PrTimecode prTimecodeAfter(PrTimecode timecode, unsigned rate, int32_t frames) {
    int64_t skip = timecode.drops ? droppedAt(rate) : 0, minute = 60 * (int64_t)rate - skip;
    int64_t ten_minutes = 10 * minute + skip, minutes = timecode.hours * 60 + timecode.minutes;
    int64_t count = minutes * minute + minutes / 10 * skip + (int64_t)timecode.seconds * rate;
    count += (int64_t)timecode.frames + frames;
    count += skip * (9 * (count / ten_minutes) + (count % ten_minutes - skip) / minute);
    int64_t seconds = count / rate;
    return (PrTimecode){seconds / 3600 % 24, seconds / 60 % 60, seconds % 60, count % rate, timecode.drops};
}
