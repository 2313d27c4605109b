/* Collects shapes into the table that shaders/pixel/roto.h describes, and that into operations. */
#pragma once

#include "compile/pr_lower.h"
#include "nodes/matte/pr_cells.h"

/* What a shape does to the pixels that it covers. */
typedef struct PrPaint {
    double color[4], opacity;
    int mode;    /* a PR_ROTO_ */
    int falloff; /* a PR_FALLOFF_ */
    bool invert;
} PrPaint;

typedef struct PrRotoTable {
    PrLowering *lowering;
    PrLayer *layer;
    PrRect view; /* nothing is drawn outside it */
    int shift;
    PrRect all;                /* the cells over the view */
    struct PrTableCell *cells; /* one for each of those */

    /* Of the shapes that are not yet in an operation. */
    PR_ARRAY(float) numbers;
    PrRect used;   /* counted in cells */
    PrRect window; /* of what they add to the picture */
    size_t turns;  /* the most loop turns of any cell */

    /* Of the shape that is being added. */
    PrPaint paint;
    size_t paint_at;
    PrRect shape_cells;

    PrOutline outline;
    PrCells outline_cells;
    PrArena scratch;
} PrRotoTable;

/* Destroy the table after a failure too. */
PrStatus prRotoTableCreate(PrLowering *lowering, PrLayer *layer, PrRotoTable *table, PrError *error);
void prRotoTableDestroy(PrRotoTable *table);

/* A shape is begun, given at each of its moments, and ended. */
PrStatus prRotoTableBegin(PrRotoTable *table, const PrPaint *paint, size_t moments, PrError *error);
PrStatus prRotoTableAdd(PrRotoTable *table, const PrBezier *bezier, PrError *error);
PrStatus prRotoTableEnd(PrRotoTable *table, PrError *error);

/* Draws the shapes so far on the layer. */
PrStatus prRotoTableDraw(PrRotoTable *table, PrError *error);
