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
static PrStatus append(PrGraph *graph, const char *type_name, int side, PrNode **last, PrError *error) {
    PrNodeType type;
    TRY(prNodeTypeFind(type_name, &type, error));
    char name[64];
    snprintf(name, sizeof name, ".%s %c", type_name, 'A' + side);
    PrNode *before = *last;
    TRY(prGraphAddNode(graph, type, name, last, error));
    return prGraphConnect(graph, before, *last, "in", error);
}

static PrStatus encode(const Source *source, const Recipe *recipe, Scene *scene, int side, PrError *error) {
    PrNode **last = &scene->encoded[side];
    *last = scene->nodes[side];
    if (*recipe->layer) {
        TRY(append(scene->graph, "layer", side, last, error));
        TRY(prGraphSetNodeText(scene->graph, *last, "pick", recipe->layer, error));
    }
    scene->linear[side] = *last;
    if (recipe->exposure != 0) {
        char stops[32];
        snprintf(stops, sizeof stops, "%g", recipe->exposure);
        TRY(append(scene->graph, "exposure", side, last, error));
        TRY(prGraphSetNode(scene->graph, *last, "stops", stops, error));
    }
    bool data = *recipe->layer && scene->layer_count && scene->layers[sceneLayerIndex(scene, recipe)].data;
    if (*recipe->layer ? data : isEncoded(scene->graph, scene->nodes[side])) /* data is shown as it is */
        return PR_OK;
    TRY(append(scene->graph, "display", side, last, error));
    if (source->display)
        TRY(prGraphSetNodeText(scene->graph, *last, "display", source->display, error));
    return source->view ? prGraphSetNodeText(scene->graph, *last, "view", source->view, error) : PR_OK;
}

static PrStatus arrange(const Recipe *recipe, Scene *scene, PrNode **order, PrError *error) {
    size_t count = prGraphNodeCount(scene->graph);
    TRY(prGraphTopologicalSort(scene->graph, order, error));
    TRY(layoutCreate(&scene->layout, order, count, error));
    for (int side = 0; side < SIDES; side++) {
        PrNode *named = prGraphFindNode(scene->graph, recipe->nodes[side]);
        scene->nodes[side] = named || side ? named : defaultNode(order, count);
    }
    return PR_OK;
}

PrStatus sceneLoad(const Source *source, const Recipe *recipe, Scene *scene, PrError *error) {
    *scene = (Scene){0};
    TRY(sceneLoadGraph(source, recipe, &scene->graph, error));
    PrNode **order = calloc(prGraphNodeCount(scene->graph), sizeof *order);
    PrStatus status = order ? arrange(recipe, scene, order, error) : outOfMemory(error);
    free(order);
    return status;
}

/* When memory runs out, the list is merely shorter. */
static void noteLayer(void *user, const PrLayerInfo *info) {
    Scene *scene = user;
    SceneLayer *layers = reallocarray(scene->layers, scene->layer_count + 1, sizeof *layers);
    if (!layers)
        return;
    scene->layers = layers;
    layers += scene->layer_count++;
    layers->main = info->main;
    layers->data = info->data;
    snprintf(layers->name, sizeof layers->name, "%s", info->name);
}

PrStatus sceneShow(const Source *source, const Recipe *recipe, PrRenderer *renderer, int32_t frame,
                   Scene *scene, PrError *error) {
    /* What fails here fails again, and is shown, when the frame is evaluated. */
    prGraphListLayers(renderer, scene->graph, scene->nodes[0], frame, noteLayer, scene, NULL);
    for (int side = 0; side < SIDES; side++)
        if (scene->nodes[side])
            TRY(encode(source, recipe, scene, side, error));
    return PR_OK;
}

size_t sceneLayerIndex(const Scene *scene, const Recipe *recipe) {
    for (size_t i = 0; i < scene->layer_count; i++)
        if (strcmp(scene->layers[i].name, recipe->layer) == 0)
            return i;
    for (size_t i = 0; i < scene->layer_count && *recipe->layer; i++) { /* --layer may leave out a prefix */
        const char *dot = strrchr(scene->layers[i].name, '.');
        if (strcasecmp(dot ? dot + 1 : scene->layers[i].name, recipe->layer) == 0)
            return i;
    }
    return 0;
}

void sceneDestroy(Scene *scene) {
    free(scene->layers);
    prGraphDestroy(scene->graph);
    layoutDestroy(&scene->layout);
    *scene = (Scene){0};
}
