/* A tracker follows one point or one plane from frame to frame. It matches every frame with the pattern of
 * the first, so that errors do not add up. */
#pragma once

#include "track/pr_align.h"

/* Set the first members, and zero the rest. */
typedef struct PrTracker {
    size_t point_count; /* 1, or the 4 corners of a plane */
    PrPoint points[4];  /* in the last frame where it was found */
    double size;        /* of the square around a point */
    double search;      /* how far from where it is expected it is looked for */

    double confidence;
    const char *lost; /* why it has stopped, or NULL */
    PrPyramid pyramid;

    enum { PR_TRACKER_NEW, PR_TRACKER_NEAR, PR_TRACKER_WIDE } stage;
    PrPattern pattern;
    PrPoint outline[4]; /* of the pattern, in its own coordinates */
    PrMatch match;
    PrPoint velocity;
    double usual_mismatch; /* 1 - confidence, over the last frames; NAN before the first */
} PrTracker;

/* The part of the next frame that its pyramid must be filled with. `picture` is where the frame has pixels.
 */
PrRect prTrackerNeeds(const PrTracker *tracker, PrRect picture);

/* Takes the pattern from the first frame, and fails if that cannot be followed. In later frames it finds the
 * pattern or sets `lost`, unless it leaves the stage at PR_TRACKER_WIDE: it then needs more of the same
 * frame. */
PrStatus prTrackerStep(PrTracker *tracker, PrRect picture, PrError *error);

void prTrackerDestroy(PrTracker *tracker);
