/* Finds what one outline does in each of the square cells that shaders/pixel/roto.h describes. */
#pragma once

#include "nodes/matte/pr_outline.h"

/* A chord that may reach a cell, in a list. */
typedef struct PrNearChord {
    uint32_t chord, next; /* `next` is 1 + an index into `near`, or 0 */
} PrNearChord;

typedef struct PrCell {
    bool crossed;       /* by the outline */
    int inside;         /* otherwise, 1 or 0 */
    uint32_t chords[2]; /* the lists of outward and of inward ones, as `next` */
} PrCell;

/* Empty when zeroed. It keeps its memory from one outline to the next. */
typedef struct PrCells {
    int shift;
    PrRect rect; /* counted in cells */
    PR_ARRAY(PrCell) cells;
    PR_ARRAY(PrNearChord) near;
} PrCells;

/* The cells whose records must hold for any of these pixels. */
PrRect prCellsOver(PrRect pixels, int shift);

/* Sorts the outline into the cells over its window, as far as that lies in `view`. */
PrStatus prCellsFill(PrCells *cells, const PrOutline *outline, PrRect view, int shift, PrError *error);

static inline size_t prCellIndex(PrRect rect, int32_t x, int32_t y) {
    return (size_t)(y - rect.y0) * (size_t)prRectWidth(rect) + (size_t)(x - rect.x0);
}

void prCellsDestroy(PrCells *cells);
