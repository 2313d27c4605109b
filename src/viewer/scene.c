/* Loads a scene's graph, and picks and encodes the nodes to show. */
#include "scene.h"

#include <stdlib.h>
#include <string.h>

#include "failure.h"

PrStatus sceneLoadGraph(const Source *source, const Recipe *recipe, PrGraph **graph, PrError *error) {
    PrCompDesc desc = source->comp;
    const char **sets = calloc(desc.set_count + EDIT_LIMIT, sizeof *sets);
    *graph = NULL;
    if (!sets)
        return outOfMemory(error);
    for (size_t i = 0; i < desc.set_count + recipe->edit_count; i++)
        sets[i] = i < desc.set_count ? desc.sets[i] : recipe->edits[i - desc.set_count];
    desc.sets = sets;
    desc.set_count += recipe->edit_count;
    if (source->image)
        desc.text = "{prism: 1, nodes: {read: {type: read, file: none}}}";
    PrStatus status = prCompLoad(&desc, graph, error);
    free(sets);
    if (status == PR_OK && source->image)
        status = prGraphSetNodeText(*graph, prGraphFindNode(*graph, "read"), "file", source->image, error);
    return status;
}

/* The first write node, or else the last node of all. */
static PrNode *defaultNode(PrNode *const *order, size_t count) {
    PrNode *last = NULL;
    for (size_t i = 0; i < count && !(last && prNodeType(last) == PR_NODE_TYPE_WRITE); i++)
        last = strchr(prNodeName(order[i]), '.') ? last : order[i];
    return last;
}

static bool isEncoded(const PrGraph *graph, const PrNode *node) {
    PrParamState convert;
    if (prNodeType(node) == PR_NODE_TYPE_WRITE)
        return prGraphGetNode(graph, node, "convert", 1, &convert, NULL) == PR_OK &&
               !strcmp(convert.text, "false");
    return prNodeType(node) == PR_NODE_TYPE_DISPLAY;
}

/* No comp has a node whose name starts with a dot. */
static PrStatus append(PrGraph *graph, PrNodeType type, int side, PrNode **last, PrError *error) {
    PrNodeTypeInfo info;
    prNodeTypeInfo(type, &info);
    char name[64];
    snprintf(name, sizeof name, ".%s %c", info.name, 'A' + side);
    PrNode *before = *last;
    TRY(prGraphAddNode(graph, type, name, last, error));
    return prGraphConnect(graph, before, *last, "in", error);
}

static PrStatus encode(const Source *source, const Recipe *recipe, Scene *scene, int side, PrError *error) {
    PrNode **last = &scene->encoded[side];
    *last = scene->nodes[side];
    if (recipe->exposure != 0) {
        char stops[32];
        snprintf(stops, sizeof stops, "%g", recipe->exposure);
        TRY(append(scene->graph, PR_NODE_TYPE_EXPOSURE, side, last, error));
        TRY(prGraphSetNode(scene->graph, *last, "stops", stops, error));
    }
    if (isEncoded(scene->graph, scene->nodes[side]))
        return PR_OK;
    TRY(append(scene->graph, PR_NODE_TYPE_DISPLAY, side, last, error));
    if (source->display)
        TRY(prGraphSetNodeText(scene->graph, *last, "display", source->display, error));
    return source->view ? prGraphSetNodeText(scene->graph, *last, "view", source->view, error) : PR_OK;
}

static PrStatus arrange(const Source *source, const Recipe *recipe, Scene *scene, PrNode **order,
                        PrError *error) {
    size_t count = prGraphNodeCount(scene->graph);
    TRY(prGraphTopologicalSort(scene->graph, order, error));
    TRY(sceneLayOut(scene, order, count, error));
    for (int side = 0; side < SIDES; side++) {
        PrNode *named = prGraphFindNode(scene->graph, recipe->nodes[side]);
        scene->nodes[side] = named || side ? named : defaultNode(order, count);
        if (scene->nodes[side])
            TRY(encode(source, recipe, scene, side, error));
    }
    return PR_OK;
}

PrStatus sceneLoad(const Source *source, const Recipe *recipe, Scene *scene, PrError *error) {
    *scene = (Scene){0};
    TRY(sceneLoadGraph(source, recipe, &scene->graph, error));
    PrNode **order = calloc(prGraphNodeCount(scene->graph), sizeof *order);
    PrStatus status = order ? arrange(source, recipe, scene, order, error) : outOfMemory(error);
    free(order);
    return status;
}

void sceneDestroy(Scene *scene) {
    prGraphDestroy(scene->graph);
    free(scene->places);
    free(scene->wires);
    *scene = (Scene){0};
}
