/* A side has the shape to its right wherever an even number of other sides lie to its left. So each side is
 * cut at the heights where that number changes between even and odd. */
#include "nodes/generate/pr_boundary.h"

#include <math.h>
#include <stdlib.h>

/* Sides that are closer than this, in pixels, lie on each other. Rounding would otherwise put three of them
 * in no consistent order. */
static const double SAME_PLACE = 1e-7;

typedef struct Sweep {
    PrSegments sides;        /* those that are not level, from the top down */
    PR_ARRAY(size_t) others; /* the earlier sides that reach down to the current one */
    PR_ARRAY(double) cuts;   /* the heights at which another side comes to its left, or leaves */
} Sweep;

static int compareNumbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int compareTops(const void *a, const void *b) {
    return compareNumbers(&((const PrSegment *)a)->y0, &((const PrSegment *)b)->y0);
}

static double gapAt(PrSegment side, PrSegment other, double y) {
    double gap = prSegmentX(other, y) - prSegmentX(side, y);
    return fabs(gap) < SAME_PLACE ? 0 : gap;
}

/* Notes the heights between which `other` is to the left of `side`. Of two that lie on each other, the
 * earlier is. These functions give false when memory runs out. */
static bool noteCuts(Sweep *sweep, size_t index, size_t other_index) {
    PrSegment side = sweep->sides.items[index], other = sweep->sides.items[other_index];
    double top = fmax(side.y0, other.y0), bottom = fmin(side.y1, other.y1);
    double above = gapAt(side, other, top), below = gapAt(side, other, bottom);
    if (above == 0 && below == 0 ? other_index > index : above >= 0 && below >= 0)
        return true;
    if (above > 0 || below > 0) {
        double crossing = fmin(top + (bottom - top) * (above / (above - below)), bottom);
        *(above > 0 ? &top : &bottom) = crossing;
    }
    return prArrayPush(&sweep->cuts, top) && prArrayPush(&sweep->cuts, bottom);
}

static bool findCuts(Sweep *sweep, size_t index) {
    const PrSegment *sides = sweep->sides.items;
    size_t left = 0;
    bool enough = true;
    sweep->cuts.count = 0;
    for (size_t i = 0; i < sweep->others.count; i++) {
        size_t other = sweep->others.items[i];
        if (sides[other].y1 > sides[index].y0) {
            sweep->others.items[left++] = other;
            enough &= noteCuts(sweep, index, other);
        }
    }
    sweep->others.count = left;
    for (size_t other = index + 1; other < sweep->sides.count && sides[other].y0 < sides[index].y1; other++)
        enough &= noteCuts(sweep, index, other);
    return enough && prArrayPush(&sweep->others, index);
}

static bool addPiece(PrSegment side, double top, double bottom, PrSegments *boundary) {
    PrSegment piece = {prSegmentX(side, top), top, prSegmentX(side, bottom), bottom, side.weight};
    return top == bottom || prArrayPush(boundary, piece);
}

static bool addPieces(Sweep *sweep, PrSegment side, PrSegments *boundary) {
    double *cuts = sweep->cuts.items, top = side.y0;
    if (sweep->cuts.count)
        qsort(cuts, sweep->cuts.count, sizeof *cuts, compareNumbers);
    side.weight = 1;
    for (size_t i = 0; i < sweep->cuts.count; i++) {
        if (i + 1 < sweep->cuts.count && cuts[i] == cuts[i + 1]) { /* one side takes over from another */
            i++;
            continue;
        }
        if (!addPiece(side, top, cuts[i], boundary))
            return false;
        top = cuts[i];
        side.weight = -side.weight;
    }
    return addPiece(side, top, side.y1, boundary);
}

PrStatus prBoundaryAdd(const double *corners, size_t count, PrSegments *boundary, PrError *error) {
    Sweep sweep = {0};
    bool enough = true;
    for (size_t i = 0; i < count && enough; i++) {
        PrSegment side = prSegmentBetween(corners + 2 * i, corners + 2 * ((i + 1) % count));
        enough = side.y0 == side.y1 || prArrayPush(&sweep.sides, side);
    }
    if (sweep.sides.count)
        qsort(sweep.sides.items, sweep.sides.count, sizeof(PrSegment), compareTops);
    for (size_t i = 0; i < sweep.sides.count && enough; i++)
        enough = findCuts(&sweep, i) && addPieces(&sweep, sweep.sides.items[i], boundary);
    free(sweep.sides.items);
    free(sweep.others.items);
    free(sweep.cuts.items);
    return enough ? PR_OK : prOutOfMemory(error);
}
