/* Runs trackers through the frames of a node. Each frame is lowered once, and evaluated for the rectangles
 * that the trackers ask for. */
#include <prism/pr_track.h>

#include <math.h>
#include <stdlib.h>

#include "compile/pr_compile.h"
#include "compile/pr_context.h"
#include "nodes/geometry/pr_track_file.h"
#include "render/pr_node_eval.h"
#include "render/pr_overwrite.h"
#include "track/pr_tracker.h"

enum { USUAL_SIZE = 41, LEAST_SIZE = 9, USUAL_SEARCH = 64, REACH_LIMIT = 1024, TRACKER_LIMIT = 1000 };
enum { CORNERS = 4, FORWARDS = 0, BACKWARDS = 1 };

/* The least distance of a plane's corner from the line between its neighbours, in pixels. */
static const double LEAST_BULGE = 2;

typedef struct Run {
    PrRenderer *renderer;
    const PrTrackDesc *desc;
    PrLowerContext context;
    PrFrames frames;
    size_t reference; /* an index into them */
    PrTrack track;
    PrProgress progress;
    double start;
    PrError first_loss;

    size_t count; /* of trackers: the points, and then the planes */
    PrTracker *trackers;
    PrTracker **busy; /* those that wait for pixels of the frame, each with a plane */
    PrPlane *planes;
    size_t busy_count;
    PrRect picture;
} Run;

static PrTracker newTracker(const PrTrackDesc *desc, size_t index) {
    bool plane = index >= desc->point_count;
    const double *numbers =
        plane ? desc->planes + (index - desc->point_count) * 2 * CORNERS : desc->points + 2 * index;
    PrTracker tracker = {plane ? CORNERS : 1, .size = desc->size ? desc->size : USUAL_SIZE,
                         .search = desc->search ? desc->search : USUAL_SEARCH};
    for (size_t i = 0; i < tracker.point_count; i++)
        tracker.points[i] = (PrPoint){numbers[2 * i], numbers[2 * i + 1]};
    return tracker;
}

static void blameTracker(const PrTrackDesc *desc, size_t index, PrError *error) {
    bool plane = index >= desc->point_count;
    prErrorPrefix(error, "%s %zu", plane ? "plane" : "point", plane ? index - desc->point_count : index);
}

static PrStatus checkTracker(PrTracker tracker, PrError *error) {
    int clockwise = 0, anticlockwise = 0;
    for (size_t i = 0; i < tracker.point_count; i++) {
        PrPoint a = tracker.points[(i + 3) % CORNERS], b = tracker.points[i],
                c = tracker.points[(i + 1) % CORNERS];
        if (!(fabs(b.x) <= PR_COORDINATE_LIMIT && fabs(b.y) <= PR_COORDINATE_LIMIT))
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "(%g, %g) is not a place within ±%d", b.x, b.y,
                          PR_COORDINATE_LIMIT);
        double turn = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        clockwise += turn > LEAST_BULGE * hypot(c.x - a.x, c.y - a.y);
        anticlockwise += -turn > LEAST_BULGE * hypot(c.x - a.x, c.y - a.y);
    }
    if (tracker.point_count == CORNERS && clockwise != CORNERS && anticlockwise != CORNERS)
        return prFail(
            error, PR_ERROR_INVALID_DESCRIPTION,
            "its corners must go round a convex shape: top left, top right, bottom right, bottom left");
    return PR_OK;
}

static PrStatus checkDesc(const PrGraph *graph, const PrTrackDesc *desc, PrError *error) {
    if (!desc->node || prGraphFindNode(graph, desc->node->name) != desc->node)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "there is no node of the graph to track");
    if (!desc->output || !*desc->output)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the track needs a file to go into");
    size_t count = desc->point_count + desc->plane_count;
    if (count < 1 || count > TRACKER_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "expected 1 to %d points and planes, found %zu",
                      TRACKER_LIMIT, count);
    if (desc->size && (desc->size < LEAST_SIZE || desc->size > REACH_LIMIT))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "size: expected %d to %d pixels, found %u",
                      LEAST_SIZE, REACH_LIMIT, desc->size);
    if (desc->search > REACH_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "search: expected 1 to %d pixels, found %u",
                      REACH_LIMIT, desc->search);
    for (size_t i = 0; i < count; i++) {
        if (checkTracker(newTracker(desc, i), error) != PR_OK) {
            blameTracker(desc, i, error);
            return PR_ERROR_INVALID_DESCRIPTION;
        }
    }
    return PR_OK;
}

static PrStatus chooseFrames(Run *run, PrError *error) {
    const PrTrackDesc *desc = run->desc;
    PR_TRY(prSelectFrames(&run->context, desc->frames, &desc->node, 1, &run->frames, error));
    if (desc->reference && !prFramesContain(&run->frames, *desc->reference))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "the reference frame %d is not among the frames to track, which run from %d to %d",
                      *desc->reference, run->frames.items[0], run->frames.items[run->frames.count - 1]);
    run->reference = desc->reference ? prFramesSearch(&run->frames, *desc->reference) : 0;
    run->track.reference = run->frames.items[run->reference];
    run->progress.frame_count = run->frames.count;
    return PR_OK;
}

static PrStatus allocate(Run *run, PrError *error) {
    size_t points = run->desc->point_count, count = points + run->desc->plane_count;
    size_t with_corners = points + CORNERS * run->desc->plane_count;
    run->trackers = calloc(count, sizeof *run->trackers);
    run->busy = calloc(count, sizeof *run->busy);
    run->planes = calloc(count, sizeof *run->planes);
    run->track.points = calloc(with_corners, sizeof *run->track.points);
    if (!run->trackers || !run->busy || !run->planes || !run->track.points)
        return prOutOfMemory(error);
    run->count = count;
    run->track.count = with_corners;
    for (size_t i = 0; i < with_corners; i++)
        run->track.points[i].plane = i < points ? -1 : (int)((i - points) / CORNERS);
    return PR_OK;
}

static PrStatus takeRows(void *user, const PrPixels *strips, PrError *error) {
    (void)error;
    const Run *run = user;
    for (size_t i = 0; i < run->busy_count; i++)
        prPyramidPutRows(&run->busy[i]->pyramid, &strips[i]);
    return PR_OK;
}

static bool isCanceled(void *user) {
    const PrTrackDesc *desc = ((const Run *)user)->desc;
    return desc->canceled && desc->canceled(desc->user);
}

static PrStatus stepTracker(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)seat;
    const Run *run = user;
    PrStatus status = prTrackerStep(run->busy[index], run->picture, error);
    if (status != PR_OK)
        blameTracker(run->desc, (size_t)(run->busy[index] - run->trackers), error);
    return status;
}

/* Gives each busy tracker its pixels and a step, and leaves those busy that need more. */
static PrStatus stepBusy(Run *run, const PrOp *op, PrError *error) {
    for (size_t i = 0; i < run->busy_count; i++) {
        run->planes[i] = (PrPlane){op, prTrackerNeeds(run->busy[i], run->picture), PR_SAMPLE_FLOAT};
        PR_TRY(prPyramidBegin(&run->busy[i]->pyramid, run->planes[i].rect, error));
    }
    PrEvaluation evaluation = prEvaluationOf(run->renderer, run->context.graph, PR_RETAIN_BRANCHES);
    evaluation.list.planes = run->planes;
    evaluation.list.plane_count = run->busy_count;
    evaluation.rows = takeRows;
    evaluation.canceled = isCanceled;
    evaluation.user = run;
    PR_TRY(prEvaluate(&evaluation, error));
    PR_TRY(prParallelFor(run->renderer->workers, run->busy_count, stepTracker, run, error));
    size_t left = 0;
    for (size_t i = 0; i < run->busy_count; i++)
        if (run->busy[i]->stage == PR_TRACKER_WIDE)
            run->busy[left++] = run->busy[i];
    run->busy_count = left;
    return PR_OK;
}

static PrStatus trackFrame(Run *run, int32_t frame, PrError *error) {
    run->busy_count = 0;
    for (size_t i = 0; i < run->count; i++)
        if (!run->trackers[i].lost)
            run->busy[run->busy_count++] = &run->trackers[i];
    if (!run->busy_count)
        return PR_OK;
    PrProgram *program = &run->renderer->flights[0].program;
    PrLayer layer;
    prProgramReset(program);
    PR_TRY(prCompileLayer(&run->context, run->desc->node, frame, NULL, program, &layer, error));
    PR_TRY(prRefuseRecordOnRead(program, run->desc->output, error));
    run->picture = prLayerBounds(&layer);
    while (run->busy_count)
        PR_TRY(stepBusy(run, layer.op, error));
    return PR_OK;
}

static void tellLoss(Run *run, size_t index, int32_t frame) {
    const PrTracker *tracker = &run->trackers[index];
    PrError loss;
    prErrorSet(&loss, PR_ERROR_NOT_FOUND, "lost at frame %d, %s (%.1f, %.1f): %s", frame,
               tracker->point_count > 1 ? "with its first corner last at" : "last seen at",
               tracker->points->x, tracker->points->y, tracker->lost);
    blameTracker(run->desc, index, &loss);
    if (run->first_loss.status == PR_OK)
        run->first_loss = loss;
    else
        prLogWrite(&run->renderer->log, PR_LOG_ERROR, "%s", loss.message);
}

/* The reference frame has its keys even if a tracker could not start there. */
static PrStatus noteFrame(Run *run, int32_t frame, int direction, PrError *error) {
    bool given = frame == run->frames.items[run->reference];
    PrTrackPoint *points = run->track.points;
    for (size_t i = 0; i < run->count; points += run->trackers[i++].point_count) {
        const PrTracker *tracker = &run->trackers[i];
        if (tracker->lost && !given && !points->lost[direction].reason)
            tellLoss(run, i, frame);
        for (size_t k = 0; k < tracker->point_count; k++) {
            PrTrackPoint *point = &points[k];
            if (given ? !point->keys.count : !tracker->lost) {
                if (!prArrayPush(&point->keys, (PrTrackKey){frame, tracker->points[k], tracker->confidence}))
                    return prOutOfMemory(error);
            } else if (!given && !point->lost[direction].reason) {
                point->lost[direction].frame = frame;
                point->lost[direction].reason = tracker->lost;
            }
        }
    }
    return PR_OK;
}

static PrStatus trackOneWay(Run *run, int direction, PrError *error) {
    for (size_t i = 0; i < run->count; i++) {
        prTrackerDestroy(&run->trackers[i]);
        run->trackers[i] = newTracker(run->desc, i);
    }
    size_t steps = direction == FORWARDS ? run->frames.count - run->reference : run->reference + 1;
    for (size_t i = 0; i < steps; i++) {
        int32_t frame = run->frames.items[direction == FORWARDS ? run->reference + i : run->reference - i];
        PrStatus status = trackFrame(run, frame, error);
        if (isCanceled(run)) /* a signal may also have ended the program that decodes a movie */
            return prFail(error, PR_ERROR_CANCELED, "canceled");
        if (status != PR_OK) {
            prErrorPrefix(error, "frame %d", frame);
            return status;
        }
        PR_TRY(noteFrame(run, frame, direction, error));
        if (direction == BACKWARDS && i == 0)
            continue;
        run->progress.frame = frame;
        run->progress.frames_ended++;
        run->progress.seconds = prNow() - run->start;
        if (run->desc->progress)
            run->desc->progress(run->desc->user, &run->progress);
    }
    return PR_OK;
}

static PrStatus track(Run *run, PrError *error) {
    const PrTrackDesc *desc = run->desc;
    PR_TRY(chooseFrames(run, error));
    PR_TRY(prRefuseTrack(run->context.graph, desc->node, run->frames.items[0], desc->output, error));
    PR_TRY(allocate(run, error));
    PR_TRY(trackOneWay(run, FORWARDS, error));
    if (run->frames.count == 1 && !desc->frames) /* only now, since a missing sequence has one frame too */
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "there is only one frame to track; a sequence is named as in plate.####.exr");
    if (run->reference > 0)
        PR_TRY(trackOneWay(run, BACKWARDS, error));
    PR_TRY(prTrackSave(&run->track, desc->output, error));
    if (error && run->first_loss.status != PR_OK)
        *error = run->first_loss;
    return run->first_loss.status;
}

PrStatus prGraphTrack(PrRenderer *renderer, const PrGraph *graph, const PrTrackDesc *desc, PrError *error) {
    PR_TRY(checkDesc(graph, desc, error));
    Run run = {renderer, desc, prLowerContextOf(graph, renderer->assets, renderer->memory), .start = prNow()};
    PrStatus status = track(&run, error);
    for (size_t i = 0; i < run.count; i++)
        prTrackerDestroy(&run.trackers[i]);
    prTrackDestroy(&run.track);
    free(run.trackers);
    free(run.busy);
    free(run.planes);
    free(run.frames.items);
    prRendererTidy(renderer);
    return status;
}
