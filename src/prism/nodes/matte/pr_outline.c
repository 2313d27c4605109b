/* Finds which parts of a flattened shape lie between its inside and its outside, and which way they face. */
#include "nodes/matte/pr_outline.h"

#include <math.h>
#include <stdlib.h>

#include "base/pr_hash.h"

/* How far chords may stray from a curve, in pixels: for its area, for distances from it, and as a part of a
 * feather that hides the error. */
static const double AREA_TOLERANCE = 1.0 / 1024, DISTANCE_TOLERANCE = 1.0 / 64, FEATHER_TOLERANCE = 1e-3;
enum { MOST_LOOSENING = 16 }; /* for motion blur */

/* A boundary leaves out level sides, which have a feather like any other. So the feather's is found with the
 * shape turned by an angle, in radians, that nothing is drawn at. */
static const double ODD_ANGLE = 0.4321;

/* An outline that turns by more, in radians, has a corner there and not just a joint of a curve's chords. */
static const double CORNER_ANGLE = 0.2;

/* Distances beside a chord's space count so many times, which keeps a wide feather off a sharp point nearby.
 */
static const double BESIDE_CHORD = 32;

/* A narrower feather, or a shorter chord, changes no pixel. */
static const double NEGLIGIBLE = 1e-5;

double prLeastFeather(const PrBezier *bezier) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < bezier->count; i++) {
        PrVertex vertex;
        if (!prBezierPlace(bezier, &bezier->points[i], NULL, &vertex))
            return 0;
        low = fmin(low, vertex.feather);
        high = fmax(high, vertex.feather);
    }
    return fmax(fmax(low, -high), 0);
}

/* Flattens the shape, and finds its boundary as seen through a mapping. */
static PrStatus findBoundary(PrOutline *outline, const PrBezier *bezier, double tolerance, PrMapping view,
                             PrError *error) {
    PR_TRY(prBezierFlatten(bezier, tolerance, &outline->polygon, error));
    if (!prArrayReserve(&outline->corners, 2 * outline->polygon.count))
        return prOutOfMemory(error);
    for (size_t i = 0; i < outline->polygon.count; i++) {
        PrVertex vertex = outline->polygon.items[i];
        outline->corners.items[2 * i] = view.m[0] * vertex.x + view.m[1] * vertex.y;
        outline->corners.items[2 * i + 1] = view.m[3] * vertex.x + view.m[4] * vertex.y;
    }
    outline->boundary.count = 0;
    return prBoundaryAdd(outline->corners.items, outline->polygon.count, PR_FILL_ANY, &outline->boundary,
                         error);
}

static PrMapping turnBy(double angle) {
    return (PrMapping){{cos(angle), -sin(angle), 0, sin(angle), cos(angle), 0, 0, 0, 1}};
}

/* An end of a chord. */
typedef struct End {
    PrVertex at;
    PrPoint onwards; /* the direction in which the outline leaves the chord there; 0 for straight on */
} End;

static PrVertex between(PrVertex a, PrVertex b, double part) {
    return (PrVertex){a.x + (b.x - a.x) * part, a.y + (b.y - a.y) * part,
                      a.feather + (b.feather - a.feather) * part};
}

static PrPoint directionOf(PrVertex from, PrVertex to) {
    double length = fmax(sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y)), 1e-300);
    return (PrPoint){(to.x - from.x) / length, (to.y - from.y) / length};
}

/* Sets where the chord's space ends, at its first end (0) or its last. In a hollow corner it does not end,
 * since the next chord may be too short to take over. At a spike, the chord has all that lies in front of it.
 */
static void limitChord(PrChord *chord, int end, PrPoint onwards) {
    PrPoint d = chord->direction;
    double sign = end ? 1 : -1, forwards = sign * (onwards.x * d.x + onwards.y * d.y);
    PrVertex sum = {d.x + sign * onwards.x, d.y + sign * onwards.y};
    bool spike = fabs(sum.x) + fabs(sum.y) < NEGLIGIBLE;
    bool hollow = !spike && onwards.y * d.x - onwards.x * d.y > 0 && forwards < cos(CORNER_ANGLE);
    chord->beside[end] = hollow ? 0 : BESIDE_CHORD;
    chord->tangents[end] = hollow  ? d
                           : spike ? (PrPoint){sign * d.y, -sign * d.x}
                                   : directionOf((PrVertex){0}, sum);
}

/* The outside lies in front of the line from `a` to `b`, whose feathers do not have opposite signs. */
static bool addChord(PrOutline *outline, End a, End b) {
    bool inward = a.at.feather + b.at.feather < 0;
    End from = inward ? b : a, to = inward ? a : b;
    PrPoint direction = directionOf(from.at, to.at);
    PrChord chord = {
        {from.at.x, from.at.y},
        direction,
        .length = (to.at.x - from.at.x) * direction.x + (to.at.y - from.at.y) * direction.y,
        .widths = {fmax(fabs(from.at.feather), NEGLIGIBLE), fmax(fabs(to.at.feather), NEGLIGIBLE)},
        .inward = inward};
    limitChord(&chord, 0, from.onwards);
    limitChord(&chord, 1, to.onwards);
    return chord.length < NEGLIGIBLE || fmax(chord.widths[0], chord.widths[1]) == NEGLIGIBLE ||
           prArrayPush(&outline->chords, chord);
}

/* A piece of the turned boundary runs with the outside in front of it. Gives its start, or its finish. */
static PrPoint turnedEnd(PrSegment piece, bool start) {
    return start == (piece.weight > 0) ? (PrPoint){piece.x0, piece.y0} : (PrPoint){piece.x1, piece.y1};
}

/* The same for ends that differ only by rounding. */
static uint64_t keyOfEnd(PrPoint at, bool start) {
    const int64_t facts[] = {llround(at.x * 1e3), llround(at.y * 1e3), start};
    return prHashValue(0, facts);
}

/* Where another side has cut the piece short, the outline goes on along the piece that `ends` has there. */
static End endOf(const PrOutline *outline, const PrHashMap *ends, PrSegment piece, bool start) {
    const PrVertex *v = outline->polygon.items;
    size_t count = outline->polygon.count, from = piece.corner, to = (from + 1) % count, other;
    double from_y = outline->corners.items[2 * from + 1], to_y = outline->corners.items[2 * to + 1];
    PrPoint at = turnedEnd(piece, start);
    End end = {between(v[from], v[to], (at.y - from_y) / (to_y - from_y))};
    bool first = (at.y == piece.y0) == (from_y < to_y);
    PrVertex corner = v[first ? from : to], beyond = v[(first ? from + count - 1 : to + 1) % count];
    if (fabs(end.at.x - corner.x) + fabs(end.at.y - corner.y) < NEGLIGIBLE) {
        end.onwards = directionOf(corner, beyond);
    } else if (prHashMapGet(ends, keyOfEnd(at, !start), &other)) {
        PrPoint far = turnedEnd(outline->boundary.items[other], start);
        prMappingApply(turnBy(-ODD_ANGLE), &far);
        end.onwards = directionOf(end.at, (PrVertex){far.x, far.y});
    }
    return end;
}

static bool addPiece(PrOutline *outline, const PrHashMap *ends, PrSegment piece) {
    End a = endOf(outline, ends, piece, true), b = endOf(outline, ends, piece, false);
    if (a.at.feather * b.at.feather >= 0)
        return addChord(outline, a, b);
    PrVertex sharp = between(a.at, b.at, a.at.feather / (a.at.feather - b.at.feather));
    sharp.feather = 0;
    return addChord(outline, a, (End){sharp}) && addChord(outline, (End){sharp}, b);
}

static PrStatus findChords(PrOutline *outline, const PrBezier *bezier, double tolerance, PrError *error) {
    bool feathered = false;
    for (size_t i = 0; i < bezier->count; i++)
        feathered |= bezier->feather + bezier->points[i].feather != 0;
    outline->chords.count = 0;
    if (!feathered)
        return PR_OK;
    PR_TRY(findBoundary(outline, bezier, tolerance, turnBy(ODD_ANGLE), error));
    const PrSegment *pieces = outline->boundary.items;
    PrHashMap ends = {0};
    bool enough = true;
    for (size_t i = 0; i < outline->boundary.count && enough; i++) {
        PrPoint start = turnedEnd(pieces[i], true), finish = turnedEnd(pieces[i], false);
        if (keyOfEnd(start, true) !=
            keyOfEnd(finish, true)) /* a shorter piece has no direction to go on in */
            enough = prHashMapPut(&ends, keyOfEnd(start, true), i) &&
                     prHashMapPut(&ends, keyOfEnd(finish, false), i);
    }
    for (size_t i = 0; i < outline->boundary.count && enough; i++)
        enough = addPiece(outline, &ends, pieces[i]);
    prHashMapDestroy(&ends);
    return enough ? PR_OK : prOutOfMemory(error);
}

static void include(PrPoint box[4], double x, double y, double reach) {
    box[0] = box[1] = (PrPoint){fmin(box[0].x, x - reach), fmin(box[0].y, y - reach)};
    box[2] = box[3] = (PrPoint){fmax(box[2].x, x + reach), fmax(box[2].y, y + reach)};
}

static PrRect windowOf(const PrOutline *outline) {
    PrPoint box[4] = {{INFINITY, INFINITY}, [2] = {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < outline->polygon.count; i++)
        include(box, outline->polygon.items[i].x, outline->polygon.items[i].y, 0);
    for (size_t i = 0; i < outline->chords.count; i++) {
        const PrChord *chord = &outline->chords.items[i];
        double reach = chord->inward ? 0 : fmax(chord->widths[0], chord->widths[1]);
        include(box, chord->start.x, chord->start.y, reach);
        include(box, prChordEnd(chord).x, prChordEnd(chord).y, reach);
    }
    return outline->polygon.count ? prMappingBounds(prMappingAligned(1 / outline->aspect, 1, 0, 0), box, 0)
                                  : (PrRect){0};
}

PrStatus prOutlineMake(PrOutline *outline, const PrBezier *bezier, size_t moments, PrError *error) {
    double hidden = prLeastFeather(bezier) * FEATHER_TOLERANCE;
    double tolerance = fmax(AREA_TOLERANCE * (double)PR_MIN(moments, MOST_LOOSENING), hidden);
    outline->aspect = bezier->aspect;
    PR_TRY(findChords(outline, bezier, fmax(DISTANCE_TOLERANCE, hidden), error));
    PR_TRY(findBoundary(outline, bezier, tolerance, prMappingAligned(1 / bezier->aspect, 1, 0, 0), error));
    outline->window = windowOf(outline);
    return PR_OK;
}

void prOutlineDestroy(PrOutline *outline) {
    free(outline->polygon.items);
    free(outline->boundary.items);
    free(outline->chords.items);
    free(outline->corners.items);
}
