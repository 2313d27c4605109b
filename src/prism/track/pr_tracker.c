/* Decides where to look for a pattern, which match to believe, and when a track is lost. */
#include "track/pr_tracker.h"

#include <math.h>

enum {
    MARGIN = 8,  /* pixels read around where a pattern is expected */
    FILTERS = 4, /* of those, what smoothing and sampling take */
    PEAKS = 4,   /* of a wide search, which are all aligned and compared */
    JUMP = 4,    /* a match that is more pixels than this from where it was expected has to be distinct */
};

static const double LEAST_CONFIDENCE = 0.5, LEAST_VISIBLE = 0.3;

/* A pattern that has grown or shrunk by this factor is taken afresh, since it no longer has the same blur. */
static const double MOST_STRETCH = 1.4;

/* No pattern changes its size by this factor in one frame. */
static const double IMPLAUSIBLE_STRETCH = 2.5;

static bool isPlane(const PrTracker *tracker) {
    return tracker->point_count > 1;
}

static void cornersOfNewPattern(const PrTracker *tracker, PrPoint corners[4]) {
    static const PrPoint square[] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    for (int i = 0; i < 4; i++)
        corners[i] = isPlane(tracker) ? tracker->points[i]
                                      : (PrPoint){tracker->points->x + square[i].x * tracker->size,
                                                  tracker->points->y + square[i].y * tracker->size};
}

static PrMapping expectedMapping(const PrTracker *tracker) {
    return prMappingThen(tracker->match.mapping, prMappingMove(tracker->velocity.x, tracker->velocity.y));
}

/* A camera that shakes may turn straight back, so the search also covers where the pattern last was. */
static double reachOf(const PrTracker *tracker) {
    return tracker->search +
           fmin(fmax(fabs(tracker->velocity.x), fabs(tracker->velocity.y)), tracker->search);
}

PrRect prTrackerNeeds(const PrTracker *tracker, PrRect picture) {
    PrPoint corners[4];
    cornersOfNewPattern(tracker, corners);
    PrRect rect = tracker->stage == PR_TRACKER_NEW
                      ? prMappingBounds(prMappingMove(0, 0), corners, 0)
                      : prMappingBounds(expectedMapping(tracker), tracker->outline, 0);
    int32_t margin = MARGIN + (tracker->stage == PR_TRACKER_WIDE ? (int32_t)ceil(reachOf(tracker)) : 0);
    return prRectIntersect(prRectGrow(rect, margin, margin), picture);
}

static PrStatus takePattern(PrTracker *tracker, PrError *error) {
    PrPattern *pattern = &tracker->pattern;
    PrPoint *outline = tracker->outline;
    cornersOfNewPattern(tracker, outline);
    prPyramidBuild(&tracker->pyramid, prPatternLevelCount(outline));
    PR_TRY(prPatternTake(pattern, &tracker->pyramid, outline, error));
    tracker->match = (PrMatch){prPatternHome(pattern), .gain = 1};
    for (int i = 0; i < 4; i++)
        prMappingApply(prMappingInverse(tracker->match.mapping), &outline[i]);
    return PR_OK;
}

static bool isInside(PrPoint point, PrRect rect) {
    return point.x >= rect.x0 && point.x <= rect.x1 && point.y >= rect.y0 && point.y <= rect.y1;
}

static PrStatus start(PrTracker *tracker, PrRect picture, PrError *error) {
    if (prRectEmpty(prTrackerNeeds(tracker, picture)) ||
        (!isPlane(tracker) && !isInside(*tracker->points, picture)))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "it lies outside the picture, which is %dx%d",
                      prRectWidth(picture), prRectHeight(picture));
    PR_TRY(takePattern(tracker, error));
    tracker->stage = PR_TRACKER_NEAR;
    tracker->confidence = 1;
    tracker->usual_mismatch = NAN;
    if (tracker->pattern.contrast == 0)
        tracker->lost = "the picture has no detail there";
    else if (!prPatternHasCorner(&tracker->pattern))
        tracker->lost = "it lies on a straight edge, and could slide along it";
    return PR_OK;
}

/* The greatest factor by which a side or a diagonal of the pattern has grown or shrunk. It is infinite if the
 * pattern has folded over, or left all bounds. */
static double stretchOf(const PrTracker *tracker, PrMapping mapping) {
    const PrPoint *was = tracker->outline;
    PrPoint now[4];
    double stretch = 1;
    for (int i = 0; i < 4; i++) {
        now[i] = was[i];
        if (!(prMappingApply(mapping, &now[i]) > 0) ||
            !isInside(now[i], prRect(-PR_COORDINATE_LIMIT, -PR_COORDINATE_LIMIT, PR_COORDINATE_LIMIT,
                                     PR_COORDINATE_LIMIT)))
            return INFINITY;
        for (int k = 0; k < i; k++) {
            double ratio = hypot(now[i].x - now[k].x, now[i].y - now[k].y) /
                           (hypot(was[i].x - was[k].x, was[i].y - was[k].y) * tracker->pattern.radius);
            stretch = fmax(stretch, fmax(ratio, 1 / ratio));
        }
    }
    return stretch;
}

static PrPoint middleOf(PrMapping mapping) {
    PrPoint middle = {0, 0};
    prMappingApply(mapping, &middle);
    return middle;
}

static double distanceBetween(PrMapping a, PrMapping b) {
    return hypot(middleOf(a).x - middleOf(b).x, middleOf(a).y - middleOf(b).y);
}

static PrMatch matchFrom(PrTracker *tracker, PrPoint shift) {
    PrMatch match = tracker->match;
    match.mapping = prMappingThen(expectedMapping(tracker), prMappingMove(shift.x, shift.y));
    PrMapping start = match.mapping;
    prAlign(&tracker->pattern, &tracker->pyramid, isPlane(tracker), &match);
    if (!(stretchOf(tracker, match.mapping) < IMPLAUSIBLE_STRETCH))
        match = (PrMatch){start, .gain = 1, .visible = match.visible};
    if (match.visible < LEAST_VISIBLE)
        match.confidence = 0;
    return match;
}

/* Whether a mismatch is no worse than another, but for chance. False if that is NAN. */
static bool isAsGood(double mismatch, double other) {
    return mismatch <= 1.4 * other + 0.002;
}

/* Of the matches that are as good as the best, the nearest to where the pattern was expected. */
static const PrMatch *chooseMatch(const PrTracker *tracker, const PrMatch *matches, size_t count) {
    const PrMatch *best = matches;
    for (const PrMatch *match = matches; match < matches + count; match++)
        best = match->confidence > best->confidence ? match : best;
    const PrMatch *chosen = best;
    PrMapping expected = expectedMapping(tracker);
    for (const PrMatch *match = matches; match < matches + count; match++)
        if (isAsGood(1 - match->confidence, 1 - best->confidence) &&
            distanceBetween(match->mapping, expected) < distanceBetween(chosen->mapping, expected) - 1)
            chosen = match;
    return chosen;
}

/* When a feature is covered, a wide search often finds something like it. Such a match is poorer than the
 * feature's were, and hardly better than the next. */
static bool isLookAlike(const PrTracker *tracker, const PrMatch *chosen, const PrMatch *matches,
                        size_t count) {
    double mismatch = 1 - chosen->confidence;
    if (distanceBetween(chosen->mapping, expectedMapping(tracker)) <= JUMP ||
        isAsGood(mismatch, fmax(tracker->usual_mismatch, 0.01)))
        return false;
    for (const PrMatch *match = matches; match < matches + count; match++)
        if (distanceBetween(match->mapping, chosen->mapping) > JUMP &&
            1 - match->confidence < 2.5 * mismatch && match->confidence > chosen->confidence - 0.25)
            return true;
    return mismatch > 3 * tracker->usual_mismatch + 0.08;
}

static PrStatus searchWidely(PrTracker *tracker, PrRect picture, PrMatch *found, PrError *error) {
    PrPoint shifts[1 + PEAKS] = {{0, 0}};
    size_t count = PEAKS;
    PR_TRY(prPatternSearch(&tracker->pattern, &tracker->pyramid, expectedMapping(tracker), reachOf(tracker),
                           shifts + 1, &count, error));
    PrMatch matches[1 + PEAKS];
    for (size_t i = 0; i <= count; i++)
        matches[i] = matchFrom(tracker, shifts[i]);
    const PrMatch *chosen = chooseMatch(tracker, matches, count + 1);
    *found = *chosen;
    if (found->confidence < fmax(LEAST_CONFIDENCE, 0.8 - 3 * tracker->usual_mismatch) ||
        isLookAlike(tracker, chosen, matches, count + 1)) {
        bool leaving = matches->visible < LEAST_VISIBLE ||
                       (!isPlane(tracker) && !isInside(middleOf(expectedMapping(tracker)), picture));
        tracker->lost = leaving ? "it has left the picture" : "nothing near there looks enough like it";
    }
    return PR_OK;
}

/* Whether the pyramid holds all that the picture has of the match. */
static bool isCovered(const PrTracker *tracker, const PrMatch *match, PrRect picture) {
    PrRect needed = prRectGrow(prMappingBounds(match->mapping, tracker->outline, 0), FILTERS, FILTERS);
    return prRectContains(tracker->pyramid.raw.rect, prRectIntersect(needed, picture));
}

static PrStatus accept(PrTracker *tracker, const PrMatch *match, PrError *error) {
    PrPoint before = middleOf(tracker->match.mapping), now = middleOf(match->mapping);
    tracker->velocity = (PrPoint){now.x - before.x, now.y - before.y};
    tracker->match = *match;
    tracker->confidence = match->confidence;
    double mismatch = 1 - match->confidence, usual = tracker->usual_mismatch;
    /* It grows only slowly, or the tracker would get used to something that creeps over its pattern. */
    tracker->usual_mismatch = isnan(usual) ? mismatch : usual + fmin(mismatch - usual, usual + 0.005) / 8;
    for (size_t i = 0; i < tracker->point_count; i++) {
        tracker->points[i] = isPlane(tracker) ? tracker->outline[i] : (PrPoint){0, 0};
        prMappingApply(match->mapping, &tracker->points[i]);
    }
    return stretchOf(tracker, match->mapping) > MOST_STRETCH ? takePattern(tracker, error) : PR_OK;
}

/* Most frames need only the pixels close to where the pattern is expected. */
PrStatus prTrackerStep(PrTracker *tracker, PrRect picture, PrError *error) {
    if (tracker->stage == PR_TRACKER_NEW)
        return start(tracker, picture, error);
    prPyramidBuild(&tracker->pyramid, tracker->pattern.level_count);
    PrMatch match;
    if (tracker->stage == PR_TRACKER_WIDE) {
        tracker->stage = PR_TRACKER_NEAR;
        PR_TRY(searchWidely(tracker, picture, &match, error));
    } else {
        match = matchFrom(tracker, (PrPoint){0, 0});
        if (match.confidence < LEAST_CONFIDENCE ||
            !isAsGood(1 - match.confidence, fmax(tracker->usual_mismatch, 0)) ||
            !isCovered(tracker, &match, picture)) {
            tracker->stage = PR_TRACKER_WIDE;
            return PR_OK;
        }
    }
    if (!tracker->lost && !isPlane(tracker) && !isInside(middleOf(match.mapping), picture))
        tracker->lost = "it has left the picture";
    return tracker->lost ? PR_OK : accept(tracker, &match, error);
}

void prTrackerDestroy(PrTracker *tracker) {
    prPyramidDestroy(&tracker->pyramid);
    prPatternDestroy(&tracker->pattern);
}
