/* One loading of what the viewer shows: the comp with the user's edits, and nodes that encode it for the
 * display. Its graph never changes; every change makes a new scene. */
#pragma once

#include <prism/pr_comp.h>
#include <prism/pr_render.h>

#include "layout.h"

enum { SIDES = 2, NAME_SIZE = 256, EDIT_LIMIT = 64, EDIT_SIZE = 1024 };

/* From the command line. */
typedef struct Source {
    PrCompDesc comp;
    const char *image; /* in place of a comp */
    const char *display, *view;
} Source;

/* From the window. */
typedef struct Recipe {
    char nodes[SIDES][NAME_SIZE]; /* of each side of the wipe; "" is the default for the first, and none */
    char layer[NAME_SIZE];        /* of both sides; "" is the main one */
    double exposure;              /* stops */
    char edits[EDIT_LIMIT][EDIT_SIZE]; /* as --set takes them */
    size_t edit_count;
} Recipe;

typedef struct SceneLayer {
    char name[NAME_SIZE];
    bool main, data;
} SceneLayer;

typedef struct Scene {
    PrGraph *graph;
    PrNode *nodes[SIDES];   /* as the user chose them */
    PrNode *linear[SIDES];  /* the same, with the chosen layer as the main one */
    PrNode *encoded[SIDES]; /* and that for the display */
    SceneLayer *layers;     /* of the first side's node, the main one first */
    size_t layer_count;
    Layout layout;
} Scene;

/* The comp with its edits, and nothing added. */
PrStatus sceneLoadGraph(const Source *source, const Recipe *recipe, PrGraph **graph, PrError *error);

/* Destroy it after a failure, too. */
PrStatus sceneLoad(const Source *source, const Recipe *recipe, Scene *scene, PrError *error);

/* Completes a loaded scene: lists the layers that its node has at a frame, and adds the nodes that show one.
 */
PrStatus sceneShow(const Source *source, const Recipe *recipe, PrRenderer *renderer, int32_t frame,
                   Scene *scene, PrError *error);

/* The place in `layers` of the one that is shown. */
size_t sceneLayerIndex(const Scene *scene, const Recipe *recipe);

void sceneDestroy(Scene *scene);
