/* Marks the cells that an outline crosses or holds, and lists for each the chords whose feather matters
 * there. */
#include "nodes/matte/pr_cells.h"

#include <math.h>
#include <stdlib.h>

#include "shaders/pixel/roto.h"

enum { NEAR_LIMIT = 1 << 24 };

PrRect prCellsOver(PrRect pixels, int shift) {
    if (prRectEmpty(pixels))
        return (PrRect){0};
    return (PrRect){(pixels.x0 - PR_CELL_OVERLAP) >> shift, pixels.y0 >> shift,
                    ((pixels.x1 - 1) >> shift) + 1, ((pixels.y1 - 1) >> shift) + 1};
}

/* The cells within `reach` of the box around two points. */
static PrRect cellsNear(const PrCells *cells, PrPoint a, PrPoint b, double reach, double aspect) {
    double left = (PR_MIN(a.x, b.x) - reach) / aspect - PR_CELL_OVERLAP,
           right = (PR_MAX(a.x, b.x) + reach) / aspect;
    double top = PR_MIN(a.y, b.y) - reach, bottom = PR_MAX(a.y, b.y) + reach,
           scale = 1.0 / (1 << cells->shift);
    PrRect all = cells->rect;
    return prRect(all.x0 + (int32_t)PR_CLAMP(left * scale - all.x0, 0, prRectWidth(all)),
                  all.y0 + (int32_t)PR_CLAMP(top * scale - all.y0, 0, prRectHeight(all)),
                  all.x0 + (int32_t)PR_CLAMP(right * scale + 1 - all.x0, 0, prRectWidth(all)),
                  all.y0 + (int32_t)PR_CLAMP(bottom * scale + 1 - all.y0, 0, prRectHeight(all)));
}

/* A cell with its overlap, as seen. */
typedef struct Box {
    PrPoint middle, half;
} Box;

static Box boxOf(const PrCells *cells, int32_t x, int32_t y, double aspect) {
    double size = 1 << cells->shift, width = (size + PR_CELL_OVERLAP) / 2;
    return (Box){{(x * size + width) * aspect, (y + 0.5) * size}, {width * aspect, size / 2}};
}

/* How far the whole box lies past a point, in a direction; 0 if any of it does not. */
static double gapPast(Box box, PrPoint point, double dx, double dy) {
    double gap = (box.middle.x - point.x) * dx + (box.middle.y - point.y) * dy - box.half.x * fabs(dx) -
                 box.half.y * fabs(dy);
    return PR_MAX(gap, 0);
}

static void markCrossed(PrCells *cells, PrPoint from, PrPoint to, double aspect) {
    const double rounding = 1e-3;
    double dx = to.x - from.x, dy = to.y - from.y;
    PrRect rect = cellsNear(cells, from, to, rounding, aspect);
    for (int32_t y = rect.y0; y < rect.y1; y++) {
        for (int32_t x = rect.x0; x < rect.x1; x++) {
            Box box = boxOf(cells, x, y, aspect);
            cells->cells.items[prCellIndex(cells->rect, x, y)].crossed |=
                gapPast(box, from, -dy, dx) + gapPast(box, from, dy, -dx) <= rounding * (fabs(dx) + fabs(dy));
        }
    }
}

/* Adds up the weights of the boundary to the left of a point in each cell. The point lies at an odd height,
 * where an outline is unlikely to have a corner. */
static void markInside(PrCells *cells, PrSegments boundary) {
    const double odd_height = 0.4321;
    PrRect all = cells->rect;
    double size = 1 << cells->shift;
    for (const PrSegment *piece = boundary.items; piece < boundary.items + boundary.count; piece++) {
        int32_t first = (int32_t)PR_CLAMP(ceil(piece->y0 / size - odd_height), all.y0, all.y1);
        int32_t end = (int32_t)PR_CLAMP(ceil(piece->y1 / size - odd_height), all.y0, all.y1);
        for (int32_t y = first; y < end; y++) {
            double x = fmax(ceil(prSegmentX(*piece, (y + odd_height) * size) / size - 0.5), all.x0);
            if (x < all.x1)
                cells->cells.items[prCellIndex(all, (int32_t)x, y)].inside += (int)piece->weight;
        }
    }
    for (int32_t y = all.y0; y < all.y1; y++)
        for (size_t i = prCellIndex(all, all.x0, y) + 1; i < prCellIndex(all, all.x1, y); i++)
            cells->cells.items[i].inside += cells->cells.items[i - 1].inside;
}

/* Whether a pixel of the box may lie in the feather, as throughFeather in shaders/pixel/roto.h measures. */
static bool mayReach(const PrChord *chord, double width, Box box, double aspect) {
    PrPoint start = chord->start, end = prChordEnd(chord), d = chord->direction;
    double behind = gapPast(box, start, d.y, -d.x) - PR_PIXEL_SLACK * PR_MAX(aspect, 1);
    double across = gapPast(box, start, -d.y, d.x) + PR_BEHIND_CHORD * PR_MAX(behind, 0);
    double along = gapPast(box, start, -d.x, -d.y) + gapPast(box, end, d.x, d.y);
    double beside = chord->beside[0] * gapPast(box, start, -chord->tangents[0].x, -chord->tangents[0].y) +
                    chord->beside[1] * gapPast(box, end, chord->tangents[1].x, chord->tangents[1].y);
    return across * across + along * along + beside * beside < width * width;
}

static PrStatus listChord(PrCells *cells, const PrOutline *outline, size_t index, PrError *error) {
    const PrChord *chord = &outline->chords.items[index];
    double width = PR_MAX(chord->widths[0], chord->widths[1]), aspect = outline->aspect;
    PrRect rect = cellsNear(cells, chord->start, prChordEnd(chord), width + PR_MAX(aspect, 1), aspect);
    for (int32_t y = rect.y0; y < rect.y1; y++) {
        for (int32_t x = rect.x0; x < rect.x1; x++) {
            PrCell *cell = &cells->cells.items[prCellIndex(cells->rect, x, y)];
            bool on_its_side = cell->crossed || (cell->inside > 0) == chord->inward;
            if (!on_its_side || !mayReach(chord, width, boxOf(cells, x, y, aspect), aspect))
                continue;
            if (cells->near.count == NEAR_LIMIT)
                return prFail(error, PR_ERROR_LIMIT, "its feather is too wide for so detailed an outline");
            if (!prArrayPush(&cells->near, (PrNearChord){(uint32_t)index, cell->chords[chord->inward]}))
                return prOutOfMemory(error);
            cell->chords[chord->inward] = (uint32_t)cells->near.count;
        }
    }
    return PR_OK;
}

PrStatus prCellsFill(PrCells *cells, const PrOutline *outline, PrRect view, int shift, PrError *error) {
    cells->shift = shift;
    cells->rect = prCellsOver(prRectIntersect(outline->window, view), shift);
    cells->near.count = 0;
    if (!prArrayReserve(&cells->cells, prRectArea(cells->rect)))
        return prOutOfMemory(error);
    for (size_t i = 0; i < prRectArea(cells->rect); i++)
        cells->cells.items[i] = (PrCell){0};
    const PrPolygon *polygon = &outline->polygon;
    for (size_t i = 0; i < polygon->count; i++) {
        PrVertex from = polygon->items[i], to = polygon->items[(i + 1) % polygon->count];
        markCrossed(cells, (PrPoint){from.x, from.y}, (PrPoint){to.x, to.y}, outline->aspect);
    }
    markInside(cells, outline->boundary);
    for (size_t i = 0; i < outline->chords.count; i++)
        PR_TRY(listChord(cells, outline, i, error));
    return PR_OK;
}

void prCellsDestroy(PrCells *cells) {
    free(cells->cells.items);
    free(cells->near.items);
}
