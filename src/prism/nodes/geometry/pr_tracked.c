/* Picks points of a track file, and fits a mapping to how they have moved since the reference frame. */
#include "nodes/geometry/pr_tracked.h"

#include <math.h>
#include <stdlib.h>

const char *const pr_track_motions[] = {"auto", "translate", "rotate", "scale", "skew", "perspective", NULL};

static void destroyTrack(void *asset) {
    prTrackDestroy(asset);
    free(asset);
}

static PrStatus createTrack(const void *path, void **asset, PrError *error) {
    PrTrack *track = malloc(sizeof *track);
    if (!track)
        return prOutOfMemory(error);
    PrStatus status = prTrackLoad(path, track, error);
    if (status == PR_OK)
        *asset = track;
    else
        destroyTrack(track);
    return status;
}

static PrStatus choosePoints(const PrTrack *track, PrNumbers chosen, PrArena *arena, PrTracked *tracked,
                             PrError *error) {
    size_t count = tracked->count = chosen.count ? chosen.count : track->count;
    tracked->points = prArenaNew(arena, const PrTrackPoint *, count);
    tracked->at_reference = prArenaNew(arena, PrPoint, count);
    tracked->scratch = prArenaNew(arena, PrPoint, count);
    if (!tracked->points || !tracked->at_reference || !tracked->scratch)
        return prOutOfMemory(error);
    for (size_t i = 0; i < count; i++) {
        double index = chosen.count ? chosen.items[i] : (double)i;
        if (index != floor(index) || index >= (double)track->count)
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%s has no point %.10g; its last is %zu",
                          tracked->file, index, track->count - 1);
        tracked->points[i] = &track->points[(size_t)index];
    }
    return PR_OK;
}

static PrStatus checkFrame(const PrTrack *track, const PrTracked *tracked, const char *what, double frame,
                           PrError *error) {
    for (size_t i = 0; i < tracked->count; i++) {
        const PrTrackPoint *point = tracked->points[i];
        if (!prTrackPointHas(point, frame))
            return prFail(error, PR_ERROR_NOT_FOUND,
                          "%s: point %td has no key at %s %.10g; its keys run from %.10g to %.10g",
                          tracked->file, point - track->points, what, frame, point->keys.items[0].frame,
                          point->keys.items[point->keys.count - 1].frame);
    }
    return PR_OK;
}

/* A file that does not say starts at the first frame that all the points have. */
static double referenceOf(const PrTrack *track, const PrTracked *tracked) {
    double latest = -INFINITY;
    for (size_t i = 0; i < tracked->count; i++)
        latest = fmax(latest, tracked->points[i]->keys.items[0].frame);
    return isnan(track->reference) ? latest : track->reference;
}

static PrFreedom usualFreedom(const PrTracked *tracked, bool pins) {
    bool one_plane = true;
    for (size_t i = 0; i < tracked->count; i++)
        one_plane &= tracked->points[i]->plane >= 0 && tracked->points[i]->plane == tracked->points[0]->plane;
    if (tracked->count >= 4 && (pins || one_plane))
        return PR_FREE_IN_PERSPECTIVE;
    return tracked->count > 1 ? PR_FREE_TO_SCALE : PR_FREE_TO_MOVE;
}

static PrStatus loadTrack(PrLowering *lowering, const char *path, const PrTrack **track, PrError *error) {
    static const PrAssetType type = {createTrack, destroyTrack};
    uint64_t key = 0;
    void *asset = NULL;
    PR_TRY(prLowerFileKey(lowering, path, &key, error));
    PR_TRY(prAssetGet(lowering->context->assets, &type, key, path, &asset, error));
    *track = asset;
    return PR_OK;
}

PrStatus prLowerTrack(PrLowering *lowering, const PrTrackSettings *settings, bool pins, PrTracked *tracked,
                      PrError *error) {
    static const size_t fewest[] = {1, 2, 2, 3, 4};
    *tracked = (PrTracked){settings->file, .stabilize = settings->stabilize};
    if (!settings->file && settings->stabilize)
        prLowerWarn(lowering, "`stabilize` does nothing without a `track`");
    if (!settings->file)
        return PR_OK;
    lowering->varying = true;
    const PrTrack *track;
    PR_TRY(prBlameKey("track", loadTrack(lowering, settings->file, &track, error), error));
    PR_TRY(prBlameKey("track_points", choosePoints(track, settings->points, lowering->arena, tracked, error),
                      error));
    tracked->freedom = settings->motion ? (PrFreedom)(settings->motion - 1) : usualFreedom(tracked, pins);
    if (tracked->count < fewest[tracked->freedom])
        return prFail(
            error, PR_ERROR_INVALID_DESCRIPTION, "track_motion: '%s' needs %zu points, but has %zu of %s",
            pr_track_motions[settings->motion], fewest[tracked->freedom], tracked->count, tracked->file);
    double reference = isnan(settings->frame) ? referenceOf(track, tracked) : settings->frame;
    PR_TRY(prBlameKey("track", checkFrame(track, tracked, "frame", lowering->moment.frame, error), error));
    PR_TRY(prBlameKey("track", checkFrame(track, tracked, "the reference frame", reference, error), error));
    for (size_t i = 0; i < tracked->count; i++)
        tracked->at_reference[i] = prTrackPointAt(tracked->points[i], reference);
    return PR_OK;
}

PrStatus prTrackedMove(const PrTracked *tracked, double frame, double aspect, PrMapping *mapping,
                       PrError *error) {
    if (!tracked->count)
        return PR_OK;
    for (size_t i = 0; i < tracked->count; i++)
        tracked->scratch[i] = prTrackPointAt(tracked->points[i], frame);
    PrMapping motion;
    if (!prMappingFit(tracked->at_reference, tracked->scratch, tracked->count, tracked->freedom, aspect,
                      &motion))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "track: the points of %s lie %s, so they give no '%s'; choose another `track_motion`",
                      tracked->file, tracked->freedom < PR_FREE_TO_SKEW ? "at one place" : "in line",
                      pr_track_motions[tracked->freedom + 1]);
    *mapping = tracked->stabilize ? prMappingThen(prMappingInverse(motion), *mapping)
                                  : prMappingThen(*mapping, motion);
    return PR_OK;
}
