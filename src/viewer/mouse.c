/* What pressing, dragging and the wheel do to each kind of target. */
#include <math.h>

#include "viewer.h"

enum { SCROLL_DISTANCE = 40 };

static void toggleSplit(Viewer *viewer, size_t param) {
    PrParamInfo info;
    if (prNodeTypeParamInfo(prNodeType(viewer->loader.scene.nodes[0]), param, &info))
        viewer->split_param = viewer->split_param == info.name ? NULL : info.name;
}

void pressMouse(Viewer *viewer, bool secondary) {
    const Scene *scene = &viewer->loader.scene;
    Target target = viewer->pressed = targetAtCursor(viewer);
    *viewer->notice = 0;
    viewer->dragged = 0;
    switch (target.kind) {
    case TARGET_BUTTON: pressKey(viewer, target.index); break;
    case TARGET_TIMELINE: scrub(viewer, target.box); break;
    case TARGET_EXPOSURE: viewer->drag_start = viewer->loader.recipe.exposure; break;
    case TARGET_GAMMA: viewer->drag_start = viewer->gamma; break;
    case TARGET_LABEL: toggleSplit(viewer, (size_t)target.index); break;
    case TARGET_NODE:
        if ((size_t)target.index < scene->layout.place_count) /* the scene may be newer than the drawing */
            showNode(viewer, secondary, prNodeName(scene->layout.places[target.index].node));
        break;
    case TARGET_NUMBER:
        if (!beginNumberDrag(viewer, (size_t)target.index, target.element))
            viewer->pressed.kind = TARGET_NONE;
        break;
    default: break;
    }
}

void moveMouse(Viewer *viewer, float x, float y, bool fine) {
    float across = x - viewer->cursor_x, down = y - viewer->cursor_y;
    Box area = viewer->picture_area;
    viewer->cursor_x = x;
    viewer->cursor_y = y;
    viewer->dragged += fine ? across / 10.0 : across;
    switch (across || down ? viewer->pressed.kind : TARGET_NONE) {
    case TARGET_PICTURE: panBy(viewer, across, down); break;
    case TARGET_WIPE: viewer->wipe = fminf(fmaxf((x - area.x0) / (area.x1 - area.x0), 0), 1); break;
    case TARGET_TIMELINE: scrub(viewer, viewer->pressed.box); break;
    case TARGET_EXPOSURE: setExposure(viewer, viewer->drag_start + viewer->dragged / 50); break;
    case TARGET_GAMMA: setGamma(viewer, viewer->drag_start + viewer->dragged / 100); break;
    case TARGET_NUMBER: dragNumber(viewer); break;
    case TARGET_GRAPH:
        viewer->graph_x += across;
        viewer->graph_y += down;
        break;
    default: break;
    }
}

void turnWheel(Viewer *viewer, float x, float y) {
    switch (targetAtCursor(viewer).kind) {
    case TARGET_PICTURE:
    case TARGET_WIPE:
        zoomAbout(viewer, viewer->zoom * exp2f(y / 4), viewer->cursor_x, viewer->cursor_y);
        break;
    case TARGET_GRAPH:
    case TARGET_NODE:
        viewer->graph_x += x * SCROLL_DISTANCE;
        viewer->graph_y += y * SCROLL_DISTANCE;
        break;
    case TARGET_PARAMS:
    case TARGET_LABEL:
    case TARGET_NUMBER:
        viewer->params_scroll =
            fminf(fmaxf(viewer->params_scroll - y * SCROLL_DISTANCE, 0), viewer->params_scroll_limit);
        break;
    default: break;
    }
}
