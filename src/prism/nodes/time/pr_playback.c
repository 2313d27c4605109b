/* Adds up a speed into source frames. */
#include "nodes/time/pr_playback.h"

#include <math.h>
#include <string.h>

/* Sums of speeds such as 0.1 miss whole frames by a rounding error. */
static const double WHOLE_TOLERANCE = 1e-6;

/* A changing speed that has not played the clip out after so many frames is taken never to. */
enum { SEARCH_LIMIT = 100000 };

static bool followsCurve(const PrPlayback *playback) {
    return !isnan(playback->frame);
}

static const PrParam *paramNamed(const PrLowering *lowering, const char *name) {
    return prParamFind(lowering->node->entry->params, name, strlen(name));
}

static bool speedVaries(const PrLowering *lowering) {
    return prParamVaries(&lowering->node->values, "speed");
}

/* How many source frames go by between two of the node's own. */
static PrStatus played(const PrLowering *lowering, const PrPlayback *playback, double from, double to,
                       double *frames, PrError *error) {
    *frames = playback->speed * (to - from);
    if (!speedVaries(lowering))
        return PR_OK;
    const PrParam *speed = paramNamed(lowering, "speed");
    PrCurves curve = prParamCurves(&lowering->node->values, "speed");
    PrMoment moment = {to, lowering->moment.fps};
    return prBlameKey("speed", prCurvesIntegrate(curve, speed, from, moment, frames, error), error);
}

/* The node's frame at which playing starts, and the source frame that it shows. */
static PrStatus findStart(const PrLowering *lowering, const PrPlayback *playback, PrFrameRange clip,
                          double *start, double *source, PrError *error) {
    bool still = clip.first > clip.last;
    *start = *source = !isnan(playback->start) ? playback->start : still ? 1 : clip.first;
    double step;
    PR_TRY(played(lowering, playback, *start, *start + 1, &step, error));
    if (step < 0 && !still && isnan(playback->start))
        *source = clip.last;
    return PR_OK;
}

PrStatus prPlaybackSource(const PrLowering *lowering, const PrPlayback *playback, PrFrameRange clip,
                          double *source, PrError *error) {
    *source = playback->frame;
    if (followsCurve(playback) && prParamIsSet(&lowering->node->values, "speed"))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "set `speed` or `frame`, not both");
    if (!followsCurve(playback)) {
        double start, frames;
        PR_TRY(findStart(lowering, playback, clip, &start, source, error));
        PR_TRY(played(lowering, playback, start, lowering->moment.frame, &frames, error));
        *source += frames;
    }
    if (fabs(*source - round(*source)) < WHOLE_TOLERANCE)
        *source = round(*source);
    /* Just past an end there is only one neighbour. Farther out, the input says what a missing frame is. */
    if (clip.first <= clip.last && *source > clip.first - 1.0 && *source < clip.last + 1.0)
        *source = PR_CLAMP(*source, clip.first, clip.last);
    return PR_OK;
}

bool prPlaybackIsAtSpeedOne(const PrLowering *lowering, const PrPlayback *playback) {
    double now = lowering->moment.frame;
    for (int step = -1; step <= 1; step += 2) {
        double frames;
        PrStatus status = played(lowering, playback, now, now + step, &frames, NULL);
        if (followsCurve(playback)) {
            status = prCurvesEvaluate(prParamCurves(&lowering->node->values, "frame"),
                                      paramNamed(lowering, "frame"),
                                      (PrMoment){now + step, lowering->moment.fps}, &frames, NULL);
            frames -= playback->frame;
        }
        if (status == PR_OK && fabs(frames - step) < WHOLE_TOLERANCE)
            return true;
    }
    return false;
}

bool prPlaybackFreezes(const PrLowering *lowering, const PrPlayback *playback) {
    return !prParamVaries(&lowering->node->values, NULL) && (followsCurve(playback) || playback->speed == 0);
}

/* How many frames from `start` on, going by `step`, still show a frame of the clip; -1 if there is no end. */
static PrStatus framesLeft(const PrLowering *lowering, const PrPlayback *playback, PrFrameRange clip,
                           double start, double source, int step, double *count, PrError *error) {
    double low = clip.first - WHOLE_TOLERANCE, high = clip.last + WHOLE_TOLERANCE;
    if (!speedVaries(lowering)) {
        double pace = playback->speed * step;
        *count = pace != 0 ? fmax(0, floor(((pace > 0 ? high : low) - source) / pace)) : -1;
        return PR_OK;
    }
    for (int i = 0; i < SEARCH_LIMIT; i++) {
        double frames;
        PR_TRY(played(lowering, playback, start + i * step, start + (i + 1) * step, &frames, error));
        source += frames;
        *count = i;
        if (source < low || source > high)
            return PR_OK;
    }
    *count = -1;
    return PR_OK;
}

/* A speed that comes to rest inside the clip never plays it out. Its keys then say how long it is. */
PrStatus prPlaybackRange(const PrLowering *lowering, const PrPlayback *playback, PrFrameRange *range,
                         PrError *error) {
    const PrFrameRange clip = *range;
    if (prPlaybackFreezes(lowering, playback))
        prRangeClear(&range->first, &range->last);
    if (range->first > range->last)
        return PR_OK;
    double first = clip.first, last = clip.last;
    PrCurves curves = prParamCurves(&lowering->node->values, followsCurve(playback) ? "frame" : "speed");
    if (curves.count && curves.items->keys.count > 1) {
        first = curves.items->keys.items[0].frame;
        last = curves.items->keys.items[curves.items->keys.count - 1].frame;
    }
    if (!followsCurve(playback)) {
        double start, source, before = 0, after;
        PR_TRY(findStart(lowering, playback, clip, &start, &source, error));
        if (!isnan(playback->start))
            PR_TRY(framesLeft(lowering, playback, clip, start, source, -1, &before, error));
        PR_TRY(framesLeft(lowering, playback, clip, start, source, 1, &after, error));
        first = before < 0 ? fmin(first, start) : start - before;
        last = after < 0 ? fmax(last, start) : start + after;
    }
    if (first < -PR_FRAME_LIMIT || last > PR_FRAME_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "frames %.0f to %.0f are out of range", first,
                      last);
    *range = (PrFrameRange){(int32_t)ceil(first), (int32_t)floor(last)};
    return PR_OK;
}
