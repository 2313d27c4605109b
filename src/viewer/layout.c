/* Lays a comp's nodes out on a grid, as compositors draw them: each just above its nearest reader, the main
 * stream straight down, and side branches to its right. */
#include "layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "failure.h"

static int byName(const void *a, const void *b) {
    return strcmp(prNodeName(((const Place *)a)->node), prNodeName(((const Place *)b)->node));
}

static int nameAgainst(const void *name, const void *place) {
    size_t length = strcspn(name, ".");
    const char *other = prNodeName(((const Place *)place)->node);
    int order = strncmp(name, other, length);
    return order ? order : -(other[length] != 0);
}

Place *layoutFind(const Layout *layout, const char *name) {
    return layout->places ? bsearch(name, layout->places, layout->place_count, sizeof(Place), nameAgainst)
                          : NULL;
}

static void addWires(Layout *layout, const PrNode *node) {
    const char *port;
    const PrNode *input;
    for (size_t i = 0; (input = prNodeInput(node, i, &port)); i++) {
        bool main = !strcmp(port, "in") || !strcmp(port, "b") || !strcmp(port, "in.0");
        Wire wire = {layoutFind(layout, prNodeName(input)), layoutFind(layout, prNodeName(node)), main,
                     !strcmp(port, "mask")};
        if (wire.from && wire.to && wire.from != wire.to)
            layout->wires[layout->wire_count++] = wire;
    }
}

/* Goes from the last node to the first, so that each reader has its row before the nodes that it reads. A
 * node stands over the last stream that it heads. */
static void assignRows(Layout *layout) {
    for (const Wire *wire = layout->wires + layout->wire_count; wire-- > layout->wires;) {
        Place *from = wire->from;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a wire has both its ends */
        int row = wire->to->row + 1;
        if (!from->straight && (wire->main || row > from->row)) {
            from->below = wire->to;
            from->straight = wire->main;
        }
        from->row = row > from->row ? row : from->row;
        layout->rows = row >= layout->rows ? row + 1 : layout->rows;
    }
}

static int byRow(const void *a, const void *b) {
    const Place *one = *(Place *const *)a, *other = *(Place *const *)b;
    return one->row != other->row ? one->row - other->row : (one > other) - (one < other);
}

/* Side branches come after the stream that they join. */
static int rankOf(const Place *place) {
    return place->below ? 2 * place->below->column + !place->straight
                        : prNodeType(place->node) != PR_NODE_TYPE_WRITE;
}

static int byRank(const void *a, const void *b) {
    int order = rankOf(*(Place *const *)a) - rankOf(*(Place *const *)b);
    return order ? order : byRow(a, b);
}

static void assignColumns(Layout *layout, Place **sorted) {
    for (size_t i = 0; i < layout->place_count; i++)
        sorted[i] = &layout->places[i];
    qsort(sorted, layout->place_count, sizeof *sorted, byRow);
    for (size_t first = 0, end = 0; first < layout->place_count; first = end) {
        while (end < layout->place_count && sorted[end]->row == sorted[first]->row)
            end++;
        qsort(sorted + first, end - first, sizeof *sorted, byRank);
        int next = 0;
        for (size_t i = first; i < end; i++) {
            int wanted = sorted[i]->below ? (rankOf(sorted[i]) + 1) / 2 : 0;
            sorted[i]->column = wanted > next ? wanted : next;
            next = sorted[i]->column + 1;
        }
        layout->columns = next > layout->columns ? next : layout->columns;
    }
}

PrStatus layoutCreate(Layout *layout, PrNode *const *order, size_t count, PrError *error) {
    size_t edges = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t port = 0; prNodeInput(order[i], port, NULL); port++)
            edges++;
    layout->places = calloc(count + 1, sizeof(Place));
    layout->wires = calloc(edges + 1, sizeof(Wire));
    Place **sorted = calloc(count + 1, sizeof *sorted);
    bool enough = layout->places && layout->wires && sorted;
    if (enough) {
        for (size_t i = 0; i < count; i++)
            if (!strchr(prNodeName(order[i]), '.'))
                layout->places[layout->place_count++] = (Place){order[i], .milliseconds = NAN};
        qsort(layout->places, layout->place_count, sizeof(Place), byName);
        for (size_t i = 0; i < count; i++)
            addWires(layout, order[i]);
        layout->rows = 1;
        assignRows(layout);
        assignColumns(layout, sorted);
    }
    free(sorted);
    return enough ? PR_OK : outOfMemory(error);
}

void layoutDestroy(Layout *layout) {
    free(layout->places);
    free(layout->wires);
}
