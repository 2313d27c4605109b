/* The sides to the left of a point, counted 1 if they run down and -1 if they run up, tell how often the
 * outline goes round it. So each side is cut at the heights where that number changes beside it, and a piece
 * is kept if it has the inside on just one hand. */
#include "nodes/generate/pr_boundary.h"

#include <math.h>
#include <stdlib.h>

/* Sides that are closer than this, in pixels, lie on each other. Rounding would otherwise put three of them
 * in no consistent order. */
static const double SAME_PLACE = 1e-7;

/* A height at which another side comes to the left of the current one, or leaves. */
typedef struct Cut {
    double y;
    int change;
} Cut;

typedef struct Sweep {
    PrFillRule rule;
    PrSegments sides;        /* those that are not level, from the top down; their weight is how they count */
    PR_ARRAY(size_t) others; /* the earlier sides that reach down to the current one */
    PR_ARRAY(Cut) cuts;
} Sweep;

static int compareNumbers(double a, double b) {
    return (a > b) - (a < b);
}

static int compareCuts(const void *a, const void *b) {
    return compareNumbers(((const Cut *)a)->y, ((const Cut *)b)->y);
}

static int compareTops(const void *a, const void *b) {
    return compareNumbers(((const PrSegment *)a)->y0, ((const PrSegment *)b)->y0);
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
    return prArrayPush(&sweep->cuts, (Cut){top, (int)other.weight}) &&
           prArrayPush(&sweep->cuts, (Cut){bottom, -(int)other.weight});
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

static bool addPiece(PrSegment side, double top, double bottom, int weight, PrSegments *boundary) {
    PrSegment piece = {prSegmentX(side, top), top, prSegmentX(side, bottom), bottom, weight, side.corner};
    return top == bottom || !weight || prArrayPush(boundary, piece);
}

/* Of a side that has so many turns of the outline to its left. */
static int weightOf(PrFillRule rule, PrSegment side, int turns) {
    int after = turns + (int)side.weight;
    return rule == PR_FILL_ODD ? (after % 2 != 0) - (turns % 2 != 0) : (after != 0) - (turns != 0);
}

static bool addPieces(Sweep *sweep, PrSegment side, PrSegments *boundary) {
    Cut *cuts = sweep->cuts.items;
    if (sweep->cuts.count)
        qsort(cuts, sweep->cuts.count, sizeof *cuts, compareCuts);
    double top = side.y0;
    int turns = 0, weight = weightOf(sweep->rule, side, 0);
    for (size_t i = 0; i < sweep->cuts.count; i++) {
        turns += cuts[i].change;
        bool more_here = i + 1 < sweep->cuts.count && cuts[i].y == cuts[i + 1].y;
        if (more_here || weightOf(sweep->rule, side, turns) == weight)
            continue;
        if (!addPiece(side, top, cuts[i].y, weight, boundary))
            return false;
        top = cuts[i].y;
        weight = weightOf(sweep->rule, side, turns);
    }
    return addPiece(side, top, side.y1, weight, boundary);
}

PrStatus prBoundaryAdd(const double *corners, size_t count, PrFillRule rule, PrSegments *boundary,
                       PrError *error) {
    Sweep sweep = {rule};
    bool enough = true;
    for (size_t i = 0; i < count && enough; i++) {
        const double *from = corners + 2 * i, *to = corners + 2 * ((i + 1) % count);
        PrSegment side = prSegmentBetween(from, to);
        side.weight = from[1] < to[1] ? 1 : -1;
        side.corner = i;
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
