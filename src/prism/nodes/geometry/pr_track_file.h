/* Track files: where some points are at each frame. docs/tracking.md gives the format. */
#pragma once

#include "base/pr_error.h"
#include "nodes/geometry/pr_mapping.h"

enum { PR_TRACK_FILE_LIMIT = 64 << 20 };

typedef struct PrTrackKey {
    double frame;
    PrPoint at;
    double confidence;
} PrTrackKey;

typedef struct PrTrackPoint {
    PR_ARRAY(PrTrackKey) keys; /* at least one, by rising frame */
    int plane;                 /* the number of the plane whose corner it is, or -1 */
    struct {
        int32_t frame;
        const char *reason; /* NULL if it was not lost */
    } lost[2];              /* going forwards, and backwards; only written */
} PrTrackPoint;

typedef struct PrTrack {
    PrTrackPoint *points; /* from malloc */
    size_t count;
    double reference; /* the frame on which the points were placed, or NAN */
} PrTrack;

/* Destroy the track after a failure too. Messages name the file, and the place in it. */
PrStatus prTrackLoad(const char *path, PrTrack *track, PrError *error);

/* Sorts the keys, and writes the file. */
PrStatus prTrackSave(PrTrack *track, const char *path, PrError *error);

void prTrackDestroy(PrTrack *track);

/* Whether the point has a key within half a frame. */
bool prTrackPointHas(const PrTrackPoint *point, double frame);

/* It moves straight from key to key, and goes straight on past the ends, for motion blur there. */
PrPoint prTrackPointAt(const PrTrackPoint *point, double frame);
