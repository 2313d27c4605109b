/* Track files: every point that loads has a place at its own keys, and fitting a motion to them is sound.
 * fuzz-module: nodes
 */
// fuzz-seeds: tests/fuzz/seeds/*.track
#include "fuzz.h"
#include "nodes/geometry/pr_fit.h"
#include "nodes/geometry/pr_track_file.h"

enum { MOST_POINTS = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PrTrack track;
    if (prTrackLoad(fuzzFile(data, size, ".json"), &track, NULL) == PR_OK) {
        PrPoint from[MOST_POINTS], to[MOST_POINTS];
        size_t count = PR_MIN(track.count, MOST_POINTS);
        for (size_t i = 0; i < count; i++) {
            const PrTrackPoint *point = &track.points[i];
            if (!prTrackPointHas(point, point->keys.items[point->keys.count - 1].frame))
                abort();
            from[i] = prTrackPointAt(point, 1);
            to[i] = prTrackPointAt(point, 2);
        }
        prMappingFit(from, to, count, (PrFreedom)(size % (PR_FREE_IN_PERSPECTIVE + 1)), 1, &(PrMapping){0});
    }
    prTrackDestroy(&track);
    return 0;
}
