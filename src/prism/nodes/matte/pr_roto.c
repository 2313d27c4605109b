/* Works out where each shape of a roto node is while the shutter is open, and hands it to the table. */
#include "nodes/matte/pr_roto.h"

#include <string.h>

#include "base/pr_suggest.h"

enum {
    PATH_SEGMENTS = 8, /* the length of a motion is measured along so many */
    DEPTH_LIMIT = 64,
    FEATHER_PER_MOMENT = 4, /* a feather hides steps that are so many times shorter than it is wide */
};

/* One of the node's lists of records. */
typedef struct List {
    const char *key;
    const PrParam *fields;
    const PrParamValues *values;
} List;

/* A shape, a group or the node, each of which moves what is in it. */
typedef struct Link {
    const List *list; /* NULL for the node */
    size_t index;
    const PrTrackSettings *track;
    struct Link *outer;
    bool varies, loaded;
    PrTracked tracked;
} Link;

typedef struct Drawing {
    PrLowering *lowering;
    const PrRoto *roto;
    const PrLayer *layer;
    List shapes, groups;
    Link whole, *group_links;
    PrRotoTable table;
    PrArena scratch; /* for one shape */
} Drawing;

static List listOf(const PrNode *node, const char *key) {
    return (List){key, prParamFind(node->entry->params, key, strlen(key))->fields,
                  prParamRecords(&node->values, key, &(size_t){0})};
}

static PrStatus blame(const Link *link, const char *name, PrStatus status, PrError *error) {
    if (status != PR_OK && link->list)
        prErrorPrefix(error, name ? "%s.%zu ('%.80s')" : "%s.%zu", link->list->key, link->index, name);
    return status;
}

static PrStatus makeLink(Drawing *drawing, const List *list, size_t index, const PrRotoMover *mover,
                         Link *link, PrError *error) {
    *link = (Link){list, index, &mover->track, &drawing->whole,
                   mover->track.file || prParamVaries(&list->values[index], NULL)};
    if (!mover->group)
        return PR_OK;
    const PrRotoMover *groups = drawing->roto->groups.items;
    PrSuggestion nearest = {mover->group};
    for (size_t i = 0; i < drawing->roto->groups.count; i++) {
        if (strcmp(groups[i].name, mover->group) == 0) {
            link->outer = &drawing->group_links[i];
            return PR_OK;
        }
        prSuggest(&nearest, groups[i].name);
    }
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "there is no group '%.80s'%s", mover->group,
                  nearest.hint);
}

static PrStatus checkGroup(const Drawing *drawing, size_t index, PrError *error) {
    const PrRotoMover *groups = drawing->roto->groups.items;
    for (size_t i = 0; i < index; i++)
        if (strcmp(groups[i].name, groups[index].name) == 0)
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "groups.%zu has that name too", i);
    int depth = 0;
    for (const Link *link = &drawing->group_links[index]; link; link = link->outer)
        if (++depth > DEPTH_LIMIT)
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                          "its groups lie inside each other, or more than %d deep", DEPTH_LIMIT);
    return PR_OK;
}

static PrStatus linkGroups(Drawing *drawing, PrError *error) {
    const PrRotoMover *groups = drawing->roto->groups.items;
    size_t count = drawing->roto->groups.count;
    Link *links = drawing->group_links = prArenaNew(drawing->lowering->arena, Link, count);
    if (!links)
        return prOutOfMemory(error);
    for (size_t i = 0; i < count; i++)
        PR_TRY(blame(&links[i], groups[i].name,
                     makeLink(drawing, &drawing->groups, i, &groups[i], &links[i], error), error));
    for (size_t i = 0; i < count; i++)
        PR_TRY(blame(&links[i], groups[i].name, checkGroup(drawing, i, error), error));
    return PR_OK;
}

static PrStatus checkPoints(const PrRotoShape *shape, const PrParamValues *values, PrError *error) {
    size_t count;
    const PrParamValues *points = prParamRecords(values, "points", &count);
    bool curved = false;
    for (size_t i = 0; i < count; i++)
        curved |= prParamIsSet(&points[i], "in") || prParamIsSet(&points[i], "out");
    if (count >= (shape->open || curved ? 2 : 3))
        return PR_OK;
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "points: %s, but this has %zu",
                  shape->open ? "a stroke needs at least 2"
                              : "a closed shape needs at least 3, or 2 with tangents",
                  count);
}

/* Only tracks that move a visible shape are read, so a shape may be faded out where its track ends. */
static PrStatus loadTracks(Drawing *drawing, Link *shape, bool *varies, PrError *error) {
    for (Link *link = shape; link; link = link->outer) {
        PrStatus status =
            link->loaded ? PR_OK : prLowerTrack(drawing->lowering, link->track, false, &link->tracked, error);
        PR_TRY(link == shape ? status : blame(link, NULL, status, error));
        link->loaded = true;
        *varies |= link->varies;
    }
    return PR_OK;
}

static PrStatus evaluate(Drawing *drawing, const Link *link, const PrParam *fields, double frame,
                         void *settings, PrError *error) {
    PrMoment moment = drawing->lowering->moment;
    moment.frame = frame;
    return prParamsEvaluate(&link->list->values[link->index], fields, moment, &drawing->scratch, settings,
                            error);
}

/* `time` runs from 0 to 1 while the shutter is open. It is NAN for the node's own frame. */
static PrStatus bezierAt(Drawing *drawing, const Link *link, double time, PrBezier *bezier, PrError *error) {
    PrShutter shutter = drawing->roto->shutter;
    PrRotoShape shape = ((const PrRotoShape *)drawing->roto->shapes.items)[link->index];
    double frame = drawing->lowering->moment.frame, aspect = drawing->layer->pixel_aspect;
    if (!isnan(time)) {
        frame += shutter.shutter * (time - 0.5 * shutter.shutter_offset);
        bool fixed_points = !prParamVaries(&link->list->values[link->index], "points");
        PR_TRY(evaluate(drawing, link, link->list->fields + fixed_points, frame, &shape, error));
    }
    *bezier = (PrBezier){shape.points.items, shape.points.count,  shape.open, shape.feather,
                         shape.width,        prMappingMove(0, 0), aspect};
    for (PrRotoMover mover = shape.mover; link; link = link->outer) {
        if (link->list == &drawing->groups)
            PR_TRY(
                blame(link, NULL, evaluate(drawing, link, link->list->fields, frame, &mover, error), error));
        PrMapping own = link->list ? prPlacementMapping(&mover.placement, drawing->layer->display, aspect)
                                   : prMappingMove(0, 0);
        PR_TRY(prTrackedMove(&link->tracked, frame, aspect, &own, error));
        bezier->mapping = prMappingThen(bezier->mapping, own);
    }
    return PR_OK;
}

/* In pixels, for the point or the tangent that goes furthest. */
static double travelBetween(const PrBezier *before, const PrBezier *after) {
    double longest = 0;
    for (size_t i = 0; i < 3 * before->count; i++) {
        const PrBezierPoint *from = &before->points[i / 3], *to = &after->points[i / 3];
        PrVertex a, b;
        prBezierPlace(before, from, i % 3 == 0 ? NULL : i % 3 == 1 ? from->in : from->out, &a);
        prBezierPlace(after, to, i % 3 == 0 ? NULL : i % 3 == 1 ? to->in : to->out, &b);
        longest = fmax(longest, hypot((a.x - b.x) / before->aspect, a.y - b.y) + fabs(a.radius - b.radius) +
                                    fabs(a.feather - b.feather));
    }
    return longest;
}

static PrStatus countMoments(Drawing *drawing, const Link *link, size_t *count, PrError *error) {
    PrBezier before, after;
    PR_TRY(bezierAt(drawing, link, 0, &before, error));
    double travel = 0, feather = prLeastFeather(&before);
    for (int i = 1; i <= PATH_SEGMENTS; i++, before = after) {
        PR_TRY(bezierAt(drawing, link, (double)i / PATH_SEGMENTS, &after, error));
        travel += travelBetween(&before, &after);
        feather = fmin(feather, prLeastFeather(&after));
    }
    double moments = ceil(travel / fmax(feather / FEATHER_PER_MOMENT / fmax(before.aspect, 1), 1) - 1e-6);
    *count = (size_t)fmin(fmax(moments, 1), drawing->roto->shutter.samples);
    return PR_OK;
}

static PrStatus drawShape(Drawing *drawing, size_t index, Link *link, PrError *error) {
    const PrRotoShape *shape = (const PrRotoShape *)drawing->roto->shapes.items + index;
    PR_TRY(makeLink(drawing, &drawing->shapes, index, &shape->mover, link, error));
    PR_TRY(checkPoints(shape, &drawing->shapes.values[index], error));
    if (shape->paint.opacity == 0)
        return PR_OK;
    bool varies = false;
    PR_TRY(loadTracks(drawing, link, &varies, error));
    bool blurred = varies && drawing->roto->shutter.motion_blur;
    size_t moments = 1;
    if (blurred)
        PR_TRY(countMoments(drawing, link, &moments, error));
    PR_TRY(prRotoTableBegin(&drawing->table, &shape->paint, moments, error));
    for (size_t i = 0; i < moments; i++) {
        PrBezier bezier;
        prArenaReset(&drawing->scratch);
        PR_TRY(bezierAt(drawing, link, blurred ? ((double)i + 0.5) / (double)moments : NAN, &bezier, error));
        PR_TRY(prRotoTableAdd(&drawing->table, &bezier, error));
    }
    return prRotoTableEnd(&drawing->table, error);
}

static PrStatus drawAll(Drawing *drawing, PrLayer *layer, PrError *error) {
    PR_TRY(prRotoTableCreate(drawing->lowering, layer, &drawing->table, error));
    PR_TRY(linkGroups(drawing, error));
    const PrRotoShape *shapes = drawing->roto->shapes.items;
    for (size_t i = 0; i < drawing->roto->shapes.count; i++) {
        Link link;
        PR_TRY(blame(&link, shapes[i].mover.name, drawShape(drawing, i, &link, error), error));
    }
    return prRotoTableDraw(&drawing->table, error);
}

PrStatus prLowerRoto(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const PrRoto *roto = settings;
    Drawing drawing = {lowering,
                       roto,
                       layer,
                       listOf(lowering->node, "shapes"),
                       listOf(lowering->node, "groups"),
                       .whole = {.track = &roto->track, .varies = roto->track.file != NULL}};
    PrStatus status = drawAll(&drawing, layer, error);
    prRotoTableDestroy(&drawing.table);
    prArenaDestroy(&drawing.scratch);
    return status;
}
