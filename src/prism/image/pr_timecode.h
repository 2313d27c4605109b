/* Timecodes at any frame rate: as text, as a count of frames, and packed into bits. */
#pragma once

#include <prism/pr_base.h>

PR_BEGIN_DECLS

/* Frames a second, as a fraction. Zero stands for a rate that is not known. */
typedef struct PrRate {
    int32_t frames, seconds;
} PrRate;

static inline double prRateValue(PrRate rate) {
    return (double)rate.frames / rate.seconds;
}

static inline bool prRatesEqual(PrRate a, PrRate b) {
    return (int64_t)a.frames * b.seconds == (int64_t)b.frames * a.seconds;
}

enum { PR_RATE_LIMIT = 1000, PR_TIMECODE_SIZE = 16 };

typedef struct PrTimecode {
    unsigned hours, minutes, seconds, frames;
    bool drops; /* skips two numbers, or four at 60 frames a second, in nine minutes out of ten */
} PrTimecode;

/* "01:00:00:00", or with ';' before the frames for drop-frame. Parse gives false for any other text, and
 * Print returns `text`. */
bool prTimecodeParse(const char *text, PrTimecode *timecode);
const char *prTimecodePrint(PrTimecode timecode, char text[PR_TIMECODE_SIZE]);

/* Whether a movie of that rate has a frame with this timecode. */
bool prTimecodeFits(PrTimecode timecode, PrRate rate);

/* The timecode so many frames later, or earlier for a negative count. It goes round at midnight. The timecode
 * must fit the rate. */
PrTimecode prTimecodeAfter(PrTimecode timecode, PrRate rate, int64_t frames);

/* A frame's number as a timecode without dropped frames, where frame 0 is midnight. Returns `text`. */
const char *prTimecodeText(int64_t frame, double fps, char text[PR_TIMECODE_SIZE]);

/* Between text and the 32 bits of SMPTE 12M that EXR and DPX files hold, which count up to 40 frames a
 * second. Pack gives false for any other text; Unpack returns `text`. */
bool prTimecodePack(const char *text, uint32_t *packed);
const char *prTimecodeUnpack(uint32_t packed, char text[PR_TIMECODE_SIZE]);

PR_END_DECLS
