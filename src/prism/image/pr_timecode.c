/* Counts in timecodes. */
#include "image/pr_timecode.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_util.h"

enum { MINUTES_A_DAY = 24 * 60, PACKED_FRAME_LIMIT = 40, DROP_FRAME_BIT = 1 << 6 };

bool prTimecodeParse(const char *text, PrTimecode *timecode) {
    unsigned fields[4];
    for (size_t i = 0; i < 4; i++) {
        const char *field = text + 3 * i;
        size_t digits = strspn(field, "0123456789");
        bool valid = i < 3 ? digits == 2 && (field[2] == ':' || field[2] == ';')
                           : (digits == 2 || digits == 3) && !field[digits];
        if (!valid)
            return false;
        fields[i] = (unsigned)strtoul(field, NULL, 10);
    }
    *timecode = (PrTimecode){fields[0], fields[1], fields[2], fields[3], text[8] == ';'};
    return timecode->hours < 24 && timecode->minutes < 60 && timecode->seconds < 60;
}

const char *prTimecodePrint(PrTimecode at, char text[PR_TIMECODE_SIZE]) {
    snprintf(text, PR_TIMECODE_SIZE, "%02u:%02u:%02u%c%02u", at.hours % 24, at.minutes % 60, at.seconds % 60,
             at.drops ? ';' : ':', at.frames % 1000);
    return text;
}

/* The numbers in a second: 30 at 29.97 frames a second. */
static int64_t numbersOf(PrRate rate) {
    return PR_MAX(llround(prRateValue(rate)), 1);
}

static int64_t droppedAt(PrRate rate) {
    return numbersOf(rate) / 15;
}

bool prTimecodeFits(PrTimecode timecode, PrRate rate) {
    bool skipped = timecode.minutes % 10 && timecode.seconds == 0 && timecode.frames < droppedAt(rate);
    return timecode.frames < numbersOf(rate) && (!timecode.drops || (numbersOf(rate) % 30 == 0 && !skipped));
}

PrTimecode prTimecodeAfter(PrTimecode timecode, PrRate rate, int64_t frames) {
    int64_t second = numbersOf(rate), skip = timecode.drops ? droppedAt(rate) : 0;
    int64_t minute = 60 * second - skip, ten_minutes = 10 * minute + skip;
    int64_t day = ten_minutes * (MINUTES_A_DAY / 10), minutes = timecode.hours * 60 + timecode.minutes;
    int64_t count = minutes * minute + minutes / 10 * skip + timecode.seconds * second + timecode.frames;
    count = ((count + frames) % day + day) % day;
    count += skip * (9 * (count / ten_minutes) + (count % ten_minutes - skip) / minute);
    int64_t seconds = count / second;
    return (PrTimecode){seconds / 3600, seconds / 60 % 60, seconds % 60, count % second, timecode.drops};
}

const char *prTimecodeText(int64_t frame, double fps, char text[PR_TIMECODE_SIZE]) {
    PrRate rate = {(int32_t)PR_MAX(lround(fps), 1), 1};
    PrTimecode at = prTimecodeAfter((PrTimecode){0}, rate, frame);
    if (rate.frames > 100) /* two digits cannot count them, so they become hundredths */
        at.frames = at.frames * 100 / (unsigned)rate.frames;
    return prTimecodePrint(at, text);
}

bool prTimecodePack(const char *text, uint32_t *packed) {
    PrTimecode at;
    if (!prTimecodeParse(text, &at) || at.frames >= PACKED_FRAME_LIMIT)
        return false;
    const unsigned fields[] = {at.hours, at.minutes, at.seconds, at.frames};
    *packed = 0;
    for (size_t i = 0; i < PR_COUNT(fields); i++)
        *packed = *packed << 8 | fields[i] / 10 << 4 | fields[i] % 10;
    *packed |= at.drops ? DROP_FRAME_BIT : 0;
    return true;
}

const char *prTimecodeUnpack(uint32_t packed, char text[PR_TIMECODE_SIZE]) {
    snprintf(text, PR_TIMECODE_SIZE, "%02x:%02x:%02x%c%02x", packed >> 24 & 0x3f, packed >> 16 & 0x7f,
             packed >> 8 & 0x7f, packed & DROP_FRAME_BIT ? ';' : ':', packed & 0x3f);
    return text;
}
