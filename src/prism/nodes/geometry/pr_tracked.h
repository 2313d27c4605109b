/* What the nodes that take a track file share: their parameters, and the track's motion as a mapping. */
#pragma once

#include "compile/pr_lower.h"
#include "nodes/geometry/pr_fit.h"
#include "nodes/geometry/pr_track_file.h"

typedef struct PrTrackSettings {
    const char *file;
    PrNumbers points;
    double frame;
    int motion; /* 0 for `auto`, and else 1 + a PrFreedom */
    bool stabilize;
} PrTrackSettings;

extern const char *const pr_track_motions[];

/* Rows of a table whose settings have a PrTrackSettings `track`. `later` is their `added`. */
/* clang-format off */
#define PR_TRACK_PARAMS(Settings, later) \
    {"track", offsetof(Settings, track.file), PR_PARAM_PATH, NULL, \
     "A [track file](tracking.md), whose motion is applied last.", .added = (later)}, \
    {"track_points", offsetof(Settings, track.points), PR_PARAM_NUMBERS, NULL, \
     "Which of its points to use, counted from 0. By default all.", 0, 1e6, .added = (later)}, \
    {"track_frame", offsetof(Settings, track.frame), PR_PARAM_NUMBER, NULL, \
     "The frame at which the track moves nothing. By default the one that its points were placed on.", \
     -PR_FRAME_LIMIT, PR_FRAME_LIMIT, .added = (later)}, \
    {"track_motion", offsetof(Settings, track.motion), PR_PARAM_CHOICE, "auto", \
     "How much of the motion to take; each includes those before it.", .choices = pr_track_motions, \
     .added = (later)}, \
    {"stabilize", offsetof(Settings, track.stabilize), PR_PARAM_BOOL, "false", \
     "Undo the track's motion first, instead of applying it last.", .added = (later)}
/* clang-format on */

/* The chosen points of a track, for one frame of one node. */
typedef struct PrTracked {
    const char *file;
    const PrTrackPoint **points;
    size_t count; /* 0 without a track */
    PrPoint *at_reference, *scratch;
    PrFreedom freedom;
    bool stabilize;
} PrTracked;

/* Loads the file, checks that it has the node's frame, and marks the node as varying. `auto` is a perspective
 * for the corners of a plane and, if the node `pins`, for any four points or more. */
PrStatus prLowerTrack(PrLowering *lowering, const PrTrackSettings *settings, bool pins, PrTracked *tracked,
                      PrError *error);

/* Adds the track's motion at `frame` to a mapping. */
PrStatus prTrackedMove(const PrTracked *tracked, double frame, double aspect, PrMapping *mapping,
                       PrError *error);
