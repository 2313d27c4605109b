/* Which frame of a clip is shown when, at a speed that may change or along a curve of frames. */
#pragma once

#include "compile/pr_lower.h"

/* The fields of a node's parameters of the same names. */
typedef struct PrPlayback {
    double speed, frame, start;
} PrPlayback;

/* The source frame that the node shows at its own. `clip` is its input's range. */
PrStatus prPlaybackSource(const PrLowering *lowering, const PrPlayback *playback, PrFrameRange clip,
                          double *source, PrError *error);

/* Whether one source frame goes by from the node's frame to the next, or from the previous one. */
bool prPlaybackIsAtSpeedOne(const PrLowering *lowering, const PrPlayback *playback);

/* Whether it shows the same frame at all times. */
bool prPlaybackFreezes(const PrLowering *lowering, const PrPlayback *playback);

/* Changes a clip's range into the frames that it is played over. */
PrStatus prPlaybackRange(const PrLowering *lowering, const PrPlayback *playback, PrFrameRange *range,
                         PrError *error);
