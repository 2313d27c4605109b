/* Lays a comp's nodes out on a grid, as compositors draw them: each just above its nearest reader, the main
 * stream straight down, and side branches to its right. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "failure.h"
#include "scene.h"

static int byName(const void *a, const void *b) {
    return strcmp(prNodeName(((const Place *)a)->node), prNodeName(((const Place *)b)->node));
}

static int nameAgainst(const void *name, const void *place) {
    size_t length = strcspn(name, ".");
    const char *other = prNodeName(((const Place *)place)->node);
    int order = strncmp(name, other, length);
    return order ? order : -(other[length] != 0);
}

Place *scenePlace(const Scene *scene, const char *name) {
    return scene->places ? bsearch(name, scene->places, scene->place_count, sizeof(Place), nameAgainst)
                         : NULL;
}

static void addWires(Scene *scene, const PrNode *node) {
    const char *port;
    const PrNode *input;
    for (size_t i = 0; (input = prNodeInput(node, i, &port)); i++) {
        bool main = !strcmp(port, "in") || !strcmp(port, "b") || !strcmp(port, "in.0");
        Wire wire = {scenePlace(scene, prNodeName(input)), scenePlace(scene, prNodeName(node)), main,
                     !strcmp(port, "mask")};
        if (wire.from && wire.to && wire.from != wire.to)
            scene->wires[scene->wire_count++] = wire;
    }
}

/* Goes from the last node to the first, so that each reader has its row before the nodes that it reads. A
 * node stands over the last stream that it heads. */
static void assignRows(Scene *scene) {
    for (const Wire *wire = scene->wires + scene->wire_count; wire-- > scene->wires;) {
        Place *from = wire->from;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a wire has both its ends */
        int row = wire->to->row + 1;
        if (!from->straight && (wire->main || row > from->row)) {
            from->below = wire->to;
            from->straight = wire->main;
        }
        from->row = row > from->row ? row : from->row;
        scene->rows = row >= scene->rows ? row + 1 : scene->rows;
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

static void assignColumns(Scene *scene, Place **sorted) {
    for (size_t i = 0; i < scene->place_count; i++)
        sorted[i] = &scene->places[i];
    qsort(sorted, scene->place_count, sizeof *sorted, byRow);
    for (size_t first = 0, end = 0; first < scene->place_count; first = end) {
        while (end < scene->place_count && sorted[end]->row == sorted[first]->row)
            end++;
        qsort(sorted + first, end - first, sizeof *sorted, byRank);
        int next = 0;
        for (size_t i = first; i < end; i++) {
            int wanted = sorted[i]->below ? (rankOf(sorted[i]) + 1) / 2 : 0;
            sorted[i]->column = wanted > next ? wanted : next;
            next = sorted[i]->column + 1;
        }
        scene->columns = next > scene->columns ? next : scene->columns;
    }
}

PrStatus sceneLayOut(Scene *scene, PrNode *const *order, size_t count, PrError *error) {
    size_t edges = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t port = 0; prNodeInput(order[i], port, NULL); port++)
            edges++;
    scene->places = calloc(count + 1, sizeof(Place));
    scene->wires = calloc(edges + 1, sizeof(Wire));
    Place **sorted = calloc(count + 1, sizeof *sorted);
    bool enough = scene->places && scene->wires && sorted;
    if (enough) {
        for (size_t i = 0; i < count; i++)
            if (!strchr(prNodeName(order[i]), '.'))
                scene->places[scene->place_count++] = (Place){order[i], .milliseconds = NAN};
        qsort(scene->places, scene->place_count, sizeof(Place), byName);
        for (size_t i = 0; i < count; i++)
            addWires(scene, order[i]);
        scene->rows = 1;
        assignRows(scene);
        assignColumns(scene, sorted);
    }
    free(sorted);
    return enough ? PR_OK : outOfMemory(error);
}
