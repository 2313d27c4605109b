/* Cuts curves into chords, and goes round a stroke with round joins and ends. */
#include "nodes/matte/pr_bezier.h"

#include <math.h>
#include <stdlib.h>

#include "graph/pr_curve.h"

/* Chords for a whole outline, and for half a circle. The first keeps the tolerance up to a size of some
 * 50,000 pixels. */
enum { MOST_CHORDS = 16384, MOST_ARC_CHORDS = 256 };

/* So many at least follow a feather or a width that changes along a curve. */
enum { CHORDS_OF_A_CHANGE = 16 };

static const double FARTHEST = 1e9;

/* Vertices that are closer than this are one, since the direction between them would be mere rounding. */
static const double SAME_VERTEX = 1e-5;

/* `at` is mapped in place. Gives how much the mapping enlarges things there, or NAN. */
static double placePoint(const PrBezier *bezier, PrPoint *at) {
    const double *m = bezier->mapping.m;
    double w = prMappingApply(bezier->mapping, at);
    double determinant = m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) +
                         m[2] * (m[3] * m[7] - m[4] * m[6]);
    at->x *= bezier->aspect;
    return w > 0 && fabs(at->x) < FARTHEST && fabs(at->y) < FARTHEST ? sqrt(fabs(determinant) / (w * w * w))
                                                                     : NAN;
}

bool prBezierPlace(const PrBezier *bezier, const PrBezierPoint *point, const double tangent[2],
                   PrVertex *vertex) {
    PrPoint at = {point->at[0] + (tangent ? tangent[0] : 0), point->at[1] + (tangent ? tangent[1] : 0)};
    double scale = placePoint(bezier, &at);
    *vertex = (PrVertex){at.x, at.y, (bezier->feather + point->feather) * scale,
                         bezier->open ? bezier->width * point->width / 2 * scale : 0};
    return fabs(vertex->feather) < FARTHEST && vertex->radius < FARTHEST;
}

static double distance(PrVertex a, PrVertex b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* A chord strays from a curve by at most an eighth of its second derivative, which is greatest at an end. */
static size_t chordsFor(const PrVertex c[4], double tolerance, size_t most) {
    double fewest = c[0].feather != c[3].feather || c[0].radius != c[3].radius ? CHORDS_OF_A_CHANGE : 1;
    double bend = 6 * fmax(hypot(c[0].x - 2 * c[1].x + c[2].x, c[0].y - 2 * c[1].y + c[2].y),
                           hypot(c[1].x - 2 * c[2].x + c[3].x, c[1].y - 2 * c[2].y + c[3].y));
    return (size_t)fmin(fmax(ceil(sqrt(bend / (8 * tolerance))), fewest), (double)most);
}

static PrPoint pointBetween(const PrBezierPoint *from, const PrBezierPoint *to, double t) {
    double s = 1 - t, out = 3 * s * s * t, in = 3 * s * t * t, first = s * s * s + out, last = t * t * t + in;
    return (PrPoint){from->at[0] * first + from->out[0] * out + to->in[0] * in + to->at[0] * last,
                     from->at[1] * first + from->out[1] * out + to->in[1] * in + to->at[1] * last};
}

static bool isZero(const double tangent[2]) {
    return tangent[0] == 0 && tangent[1] == 0;
}

/* How fast the feather and the radius change at point `index`, for each length of the span from `a` to `b`.
 * They pass smoothly through a point that has both tangents, so that a smooth shape has a smooth feather. */
static PrVertex slopesAt(const PrBezier *bezier, size_t index, PrVertex a, PrVertex b) {
    const PrBezierPoint *point = &bezier->points[index];
    bool end = bezier->open && (index == 0 || index + 1 == bezier->count);
    PrVertex v[3], even = {.feather = b.feather - a.feather, .radius = b.radius - a.radius};
    for (size_t i = 0; i < 3; i++)
        prBezierPlace(bezier, &bezier->points[(index + bezier->count - 1 + i) % bezier->count], NULL, &v[i]);
    double before = distance(v[0], v[1]), after = distance(v[1], v[2]), span = distance(a, b);
    if (end || isZero(point->in) || isZero(point->out) || fmin(before, after) < SAME_VERTEX)
        return even;
    return (PrVertex){.feather = span * prMonotoneSlope(before, (v[1].feather - v[0].feather) / before, after,
                                                        (v[2].feather - v[1].feather) / after),
                      .radius = span * prMonotoneSlope(before, (v[1].radius - v[0].radius) / before, after,
                                                       (v[2].radius - v[1].radius) / after)};
}

static double hermite(double from, double first_slope, double to, double last_slope, double t) {
    return from + (to - from) * t * t * (3 - 2 * t) + t * (1 - t) * (first_slope * (1 - t) - last_slope * t);
}

/* Adds the vertices after point `index`, which is the path's last, up to and with the next point. */
static PrStatus addCurve(const PrBezier *bezier, size_t index, double tolerance, PrPolygon *path,
                         PrError *error) {
    size_t next = (index + 1) % bezier->count;
    const PrBezierPoint *from = &bezier->points[index], *to = &bezier->points[next];
    PrVertex c[4];
    prBezierPlace(bezier, from, NULL, &c[0]);
    prBezierPlace(bezier, from, from->out, &c[1]);
    prBezierPlace(bezier, to, to->in, &c[2]);
    prBezierPlace(bezier, to, NULL, &c[3]);
    bool straight = isZero(from->out) && isZero(to->in);
    size_t chords = straight ? 1 : chordsFor(c, tolerance, MOST_CHORDS / bezier->count), first = path->count;
    if (!prArrayReserve(path, first + chords))
        return prOutOfMemory(error);
    double length = 0;
    for (size_t i = 1; i <= chords; i++) {
        PrPoint at = pointBetween(from, to, (double)i / (double)chords);
        placePoint(bezier, &at);
        PrVertex vertex = {at.x, at.y};
        double step = distance(path->items[path->count - 1], vertex);
        vertex.feather = length + step; /* until the whole length is known */
        if (step > SAME_VERTEX) {
            length += step;
            path->items[path->count++] = vertex;
        }
    }
    PrVertex leaving = slopesAt(bezier, index, c[0], c[3]), arriving = slopesAt(bezier, next, c[0], c[3]);
    for (PrVertex *vertex = path->items + first; vertex < path->items + path->count; vertex++) {
        double part = vertex->feather / length;
        vertex->feather = hermite(c[0].feather, leaving.feather, c[3].feather, arriving.feather, part);
        vertex->radius = fmax(hermite(c[0].radius, leaving.radius, c[3].radius, arriving.radius, part), 0);
    }
    return PR_OK;
}

static bool addBeside(PrPolygon *polygon, PrVertex middle, double angle, double reach) {
    return prArrayPush(
        polygon, (PrVertex){middle.x + reach * cos(angle), middle.y + reach * sin(angle), middle.feather});
}

/* Adds the stroke's side at a vertex, where its heading changes by `turn`. `room` is the length of the
 * shorter chord there. Where the two sides on the inside of a turn do not meet, they are joined through the
 * vertex, which keeps all that the stroke covers inside. */
static bool addJoin(PrPolygon *polygon, PrVertex at, double heading, double turn, double room,
                    double tolerance) {
    double start = heading - M_PI / 2, mitre = at.radius / cos(turn / 2);
    if (turn < 0 ? at.radius * tan(-turn / 2) <= room / 2 : turn < 1 && mitre - at.radius <= tolerance)
        return addBeside(polygon, at, start + turn / 2, mitre);
    if (turn < 0)
        return addBeside(polygon, at, start, at.radius) && addBeside(polygon, at, 0, 0) &&
               addBeside(polygon, at, start + turn, at.radius);
    int chords = (int)PR_CLAMP(ceil(turn * sqrt(at.radius / (8 * tolerance))), 1, MOST_ARC_CHORDS);
    bool enough = true;
    for (int i = 0; i <= chords; i++)
        enough &= addBeside(polygon, at, start + turn * i / chords, at.radius);
    return enough;
}

/* Goes along the path and back. Its ends are turns of half a circle. */
static bool addStroke(const PrPolygon *path, double tolerance, PrPolygon *polygon) {
    const PrVertex *v = path->items;
    size_t last = path->count - 1;
    if (last == 0)
        return addJoin(polygon, *v, 0, M_PI, 0, tolerance) && addJoin(polygon, *v, M_PI, M_PI, 0, tolerance);
    bool enough = true;
    for (size_t i = 1; i <= 2 * last; i++) {
        bool back = i > last, end = i == last || i == 2 * last;
        size_t here = back ? 2 * last - i : i;
        PrVertex before = v[back ? here + 1 : here - 1], after = end ? before : v[back ? here - 1 : here + 1];
        double heading = atan2(v[here].y - before.y, v[here].x - before.x);
        double turn = remainder(atan2(after.y - v[here].y, after.x - v[here].x) - heading, 2 * M_PI);
        if (fabs(turn) > M_PI - 1e-6) /* it goes straight back, and rounding must not choose the way */
            turn = M_PI;
        double room = fmin(distance(before, v[here]), distance(v[here], after));
        enough &= addJoin(polygon, v[here], heading, turn, room, tolerance);
    }
    return enough;
}

static PrStatus addPath(const PrBezier *bezier, double tolerance, PrPolygon *path, PrError *error) {
    PrVertex vertex;
    for (const PrBezierPoint *point = bezier->points; point < bezier->points + bezier->count; point++)
        if (!prBezierPlace(bezier, point, NULL, &vertex) ||
            !prBezierPlace(bezier, point, point->in, &vertex) ||
            !prBezierPlace(bezier, point, point->out, &vertex))
            return PR_OK;
    prBezierPlace(bezier, bezier->points, NULL, &vertex);
    if (!prArrayPush(path, vertex))
        return prOutOfMemory(error);
    for (size_t i = 0; i + bezier->open < bezier->count; i++)
        PR_TRY(addCurve(bezier, i, tolerance, path, error));
    path->count -= !bezier->open; /* the last vertex is the first again */
    return PR_OK;
}

PrStatus prBezierFlatten(const PrBezier *bezier, double tolerance, PrPolygon *polygon, PrError *error) {
    polygon->count = 0;
    if (!bezier->open)
        return addPath(bezier, tolerance, polygon, error);
    PrPolygon path = {0};
    PrStatus status = addPath(bezier, tolerance, &path, error);
    if (status == PR_OK && path.count && !addStroke(&path, tolerance, polygon))
        status = prOutOfMemory(error);
    free(path.items);
    return status;
}
