/* Where a comp's nodes and wires go in the panel. */
#pragma once

#include <prism/pr_graph.h>

/* A node of the comp itself; an include stands for all within it. */
typedef struct Place {
    PrNode *node;
    int row, column;     /* rows go up from the outputs */
    double milliseconds; /* when it last ran; NaN if it has not */

    const struct Place *below; /* the reader that it is laid out over */
    bool straight;             /* it feeds that one's main port */
} Place;

typedef struct Wire {
    Place *from, *to;
    bool main, mask;
} Wire;

typedef struct Layout {
    Place *places; /* sorted by name */
    Wire *wires;
    size_t place_count, wire_count;
    int rows, columns;
} Layout;

/* Fills in a zeroed layout from the nodes in topological order. Destroy it after a failure, too. */
PrStatus layoutCreate(Layout *layout, PrNode *const *order, size_t count, PrError *error);
void layoutDestroy(Layout *layout);

/* The place of the node of this name, or of the include that it is in; NULL if there is none. */
Place *layoutFind(const Layout *layout, const char *name);
