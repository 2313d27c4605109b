/* Writes the records of shapes one after another, and links those of each cell into a list. */
#include "nodes/matte/pr_roto_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SHIFT = 5,
    MOST_CELLS = 1 << 19,   /* past it, cells grow */
    NUMBER_LIMIT = 1 << 24, /* floats hold every index up to here */
    TURNS_OF_A_MOMENT = 8,  /* for starting and ending its loops */
};

typedef struct PrTableCell {
    uint32_t first, last; /* entries */
    uint32_t turns;
    uint32_t solid, moments; /* for the entry of the shape that is being added */
} Cell;

/* A shape's window ends no further from the picture than the display window's longer side. */
PrStatus prRotoTableCreate(PrLowering *lowering, PrLayer *layer, PrRotoTable *table, PrError *error) {
    int32_t margin = PR_MAX(prRectWidth(layer->display), prRectHeight(layer->display));
    PrRect view = prRectUnion(prRectGrow(layer->display, margin, margin), prOpWindow(layer->op));
    *table = (PrRotoTable){lowering, layer, view, LEAST_SHIFT};
    while (prRectArea(table->all = prCellsOver(view, table->shift)) > MOST_CELLS)
        table->shift++;
    table->cells = calloc(prRectArea(table->all) + 1, sizeof *table->cells);
    return table->cells ? PR_OK : prOutOfMemory(error);
}

void prRotoTableDestroy(PrRotoTable *table) {
    free(table->cells);
    free(table->numbers.items);
    prOutlineDestroy(&table->outline);
    prCellsDestroy(&table->outline_cells);
    prArenaDestroy(&table->scratch);
}

/* `at` may be NULL. The first number of a table is unused, since an index of 0 stands for none. */
static PrStatus append(PrRotoTable *table, const float *numbers, size_t count, size_t *at, PrError *error) {
    size_t first = PR_MAX(table->numbers.count, 1);
    if (first + count > NUMBER_LIMIT)
        return prFail(error, PR_ERROR_LIMIT,
                      "it is too detailed to draw: give it fewer points, or fewer `samples`");
    if (!prArrayReserve(&table->numbers, first + count))
        return prOutOfMemory(error);
    table->numbers.items[0] = 0;
    memcpy(table->numbers.items + first, numbers, count * sizeof *numbers);
    table->numbers.count = first + count;
    if (at)
        *at = first;
    return PR_OK;
}

static Cell *cellAt(const PrRotoTable *table, int32_t x, int32_t y) {
    return &table->cells[prCellIndex(table->all, x, y)];
}

static PrStatus draw(PrRotoTable *table, size_t elsewhere, PrError *error) {
    PrRect used = table->used;
    size_t count = table->numbers.count + prRectArea(used);
    float *numbers = prArenaNew(table->lowering->arena, float, count);
    if (!numbers)
        return prOutOfMemory(error);
    memcpy(numbers, table->numbers.items, table->numbers.count * sizeof *numbers);
    for (int32_t y = used.y0; y < used.y1; y++) {
        for (int32_t x = used.x0; x < used.x1; x++) {
            numbers[table->numbers.count + prCellIndex(used, x, y)] = (float)cellAt(table, x, y)->first;
            *cellAt(table, x, y) = (Cell){0};
        }
    }
    PrLayer *layer = table->layer;
    PrRotoParams params = {
        (int)table->numbers.count, table->shift,       used.x0,        used.y0,
        prRectWidth(used),         prRectHeight(used), (int)elsewhere, (float)layer->pixel_aspect};
    PrOp op = {PR_OP_PIXEL,
               {layer->op},
               prRectUnion(prOpWindow(layer->op), table->window),
               PR_PARAMS(params),
               {numbers, count},
               .function = PR_FUNCTION_ROTO,
               .loop_turns = table->turns};
    table->numbers.count = table->turns = 0;
    table->used = table->window = (PrRect){0};
    return prLowerOp(table->lowering, &op, &layer->op, error);
}

PrStatus prRotoTableDraw(PrRotoTable *table, PrError *error) {
    return table->numbers.count ? draw(table, 0, error) : PR_OK;
}

/* Such a shape is alone in its operation, where one entry serves all the cells that it does not cover. */
static bool changesItsOutside(const PrPaint *paint) {
    return paint->invert != (paint->mode == PR_ROTO_INTERSECT);
}

static bool addsPixels(const PrPaint *paint) {
    return paint->mode != PR_ROTO_SUBTRACT && paint->mode != PR_ROTO_INTERSECT;
}

PrStatus prRotoTableBegin(PrRotoTable *table, const PrPaint *paint, size_t moments, PrError *error) {
    if (changesItsOutside(paint) || table->turns > PR_LOOP_TURN_LIMIT / 4 ||
        table->numbers.count > NUMBER_LIMIT / 4)
        PR_TRY(prRotoTableDraw(table, error));
    table->paint = *paint;
    table->shape_cells = (PrRect){0};
    if (paint->invert && addsPixels(paint))
        table->window = table->layer->display;
    PrColor color = prColor(paint->color);
    const float record[PR_PAINT_NUMBERS] = {color.r,
                                            color.g,
                                            color.b,
                                            color.a,
                                            [PR_PAINT_OPACITY] = (float)paint->opacity,
                                            [PR_PAINT_MODE] = (float)paint->mode,
                                            [PR_PAINT_SMOOTH] = (float)paint->falloff,
                                            [PR_PAINT_INVERT] = paint->invert,
                                            [PR_PAINT_MOMENTS] = (float)moments,
                                            [PR_PAINT_STEPS] = (float)exp2(22 - ceil(log2((double)moments)))};
    return append(table, record, PR_COUNT(record), &table->paint_at, error);
}

/* Where the records of the moment that is being added are. */
typedef struct Moment {
    size_t bands, band_turns, chords;
} Moment;

static PrStatus appendOutline(PrRotoTable *table, Moment *moment, PrError *error) {
    const PrOutline *outline = &table->outline;
    PrRect cells = table->outline_cells.rect;
    PrOp rows = {.window = {0, cells.y0 * (1 << table->shift), 1, cells.y1 * (1 << table->shift)}};
    PrBands bands;
    prArenaReset(&table->scratch);
    PR_TRY(prBandsFill(outline->boundary, 0, &table->scratch, &bands, &rows, error));
    const float head[] = {(float)bands.top, (float)bands.shift, (float)bands.count};
    PR_TRY(append(table, head, PR_COUNT(head), &moment->bands, error));
    PR_TRY(append(table, rows.table.values, rows.table.count, NULL, error));
    moment->band_turns = rows.loop_turns;
    moment->chords = table->numbers.count;
    for (size_t i = 0; i < outline->chords.count; i++) {
        const PrChord *it = &outline->chords.items[i];
        const float record[PR_CHORD_NUMBERS] = {[PR_CHORD_START] = (float)it->start.x,
                                                (float)it->start.y,
                                                [PR_CHORD_DIRECTION] = (float)it->direction.x,
                                                (float)it->direction.y,
                                                [PR_CHORD_FIRST_TANGENT] = (float)it->tangents[0].x,
                                                (float)it->tangents[0].y,
                                                [PR_CHORD_LAST_TANGENT] = (float)it->tangents[1].x,
                                                (float)it->tangents[1].y,
                                                [PR_CHORD_LENGTH] = (float)it->length,
                                                [PR_CHORD_FIRST_WIDTH] = (float)it->widths[0],
                                                [PR_CHORD_LAST_WIDTH] = (float)it->widths[1],
                                                [PR_CHORD_BESIDE] = (float)it->beside[0],
                                                (float)it->beside[1]};
        PR_TRY(append(table, record, PR_COUNT(record), NULL, error));
    }
    return PR_OK;
}

static PrStatus addToCell(PrRotoTable *table, const Moment *moment, const PrCell *found, Cell *cell,
                          PrError *error) {
    if (!found->crossed && !found->chords[0] && !found->chords[1]) {
        cell->solid += found->inside > 0;
        return PR_OK;
    }
    const float record[PR_MOMENT_NUMBERS] = {[PR_MOMENT_NEXT] = (float)cell->moments,
                                             [PR_MOMENT_BANDS] = found->crossed ? (float)moment->bands : 0,
                                             [PR_MOMENT_INSIDE] = found->inside > 0 ? 1 : 0};
    size_t at;
    PR_TRY(append(table, record, PR_COUNT(record), &at, error));
    cell->moments = (uint32_t)at;
    cell->turns += TURNS_OF_A_MOMENT + (found->crossed ? moment->band_turns : 0);
    for (int inward = 0; inward < 2; inward++) {
        const PrNearChord *near = table->outline_cells.near.items;
        for (uint32_t next = found->chords[inward]; next; next = near[next - 1].next) {
            float chord = (float)(moment->chords + (size_t)near[next - 1].chord * PR_CHORD_NUMBERS);
            PR_TRY(append(table, &chord, 1, NULL, error));
            table->numbers.items[at + PR_MOMENT_OUTWARD + inward]++;
            cell->turns++;
        }
    }
    if (cell->turns > PR_LOOP_TURN_LIMIT)
        return prFail(
            error, PR_ERROR_LIMIT,
            "more than %d pieces of its outline meet in one place: give it fewer points, or fewer `samples`",
            PR_LOOP_TURN_LIMIT);
    return PR_OK;
}

PrStatus prRotoTableAdd(PrRotoTable *table, const PrBezier *bezier, PrError *error) {
    size_t moments = (size_t)table->numbers.items[table->paint_at + PR_PAINT_MOMENTS];
    PR_TRY(prOutlineMake(&table->outline, bezier, moments, error));
    PR_TRY(prCellsFill(&table->outline_cells, &table->outline, table->view, table->shift, error));
    PrRect rect = table->outline_cells.rect;
    if (prRectEmpty(rect))
        return PR_OK;
    table->shape_cells = prRectUnion(table->shape_cells, rect);
    if (addsPixels(&table->paint) && !table->paint.invert)
        table->window = prRectUnion(table->window, prRectIntersect(table->outline.window, table->view));
    Moment moment;
    PR_TRY(appendOutline(table, &moment, error));
    for (int32_t y = rect.y0; y < rect.y1; y++)
        for (int32_t x = rect.x0; x < rect.x1; x++)
            PR_TRY(addToCell(table, &moment, &table->outline_cells.cells.items[prCellIndex(rect, x, y)],
                             cellAt(table, x, y), error));
    return PR_OK;
}

static PrStatus addEntry(PrRotoTable *table, Cell *cell, PrError *error) {
    const float record[PR_ENTRY_NUMBERS] = {[PR_ENTRY_PAINT] = (float)table->paint_at,
                                            [PR_ENTRY_SOLID] = (float)cell->solid,
                                            [PR_ENTRY_MOMENTS] = (float)cell->moments};
    size_t at;
    PR_TRY(append(table, record, PR_COUNT(record), &at, error));
    if (cell->last)
        table->numbers.items[cell->last + PR_ENTRY_NEXT] = (float)at;
    *cell = (Cell){cell->first ? cell->first : (uint32_t)at, (uint32_t)at, cell->turns + 2};
    table->turns = PR_MAX(table->turns, cell->turns);
    return PR_OK;
}

PrStatus prRotoTableEnd(PrRotoTable *table, PrError *error) {
    PrRect rect = table->shape_cells;
    table->used = prRectUnion(table->used, rect);
    for (int32_t y = rect.y0; y < rect.y1; y++)
        for (int32_t x = rect.x0; x < rect.x1; x++)
            if (cellAt(table, x, y)->solid || cellAt(table, x, y)->moments)
                PR_TRY(addEntry(table, cellAt(table, x, y), error));
    if (!changesItsOutside(&table->paint))
        return PR_OK;
    Cell elsewhere = {0};
    PR_TRY(addEntry(table, &elsewhere, error));
    return draw(table, elsewhere.first, error);
}
