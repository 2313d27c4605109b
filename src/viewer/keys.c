/* What the keys do, and the sheet that lists them. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "viewer.h"

static const char *const sheet[][2] = {
    {"R  G  B  A", "One channel; again, or C, for colour"},
    {"[  ]", "The layer before, the next layer"},
    {",  .", "Exposure down, up"},
    {"<  >", "Gamma down, up"},
    {"0", "Reset exposure and gamma"},
    {"F    1", "Fit; 1:1"},
    {"+  −  wheel", "Zoom; drag to pan"},
    {"T", "Checkerboard behind alpha"},
    {"O", "Data and display windows"},
    {"N", "Mark NaN and Inf"},
    {"W    X", "Wipe between two nodes; swap them"},
    {"Space    J  K  L", "Play or stop; back, stop, forward"},
    {"←  →", "Step; ten frames with Shift"},
    {"Home  End", "First frame, last frame"},
    {"↑  ↓", "Show the node above, below"},
    {"Click a node", "Show it; right-click to wipe against it"},
    {"Drag a number", "Change it; finely with Shift"},
    {"Click a name", "Split a colour or a pair"},
    {"Ctrl+S    Ctrl+Z", "Save the changes; undo the last"},
    {"U", "Load again, and look for new frames"},
    {"P    Tab", "Hide the nodes; hide all but the picture"},
    {"Ctrl+Q", "Quit"},
};

void drawKeyHelp(Viewer *viewer, Box area) {
    const size_t count = sizeof sheet / sizeof *sheet;
    const float line = 22, padding = 18, height = line * (float)count;
    float x = (area.x0 + area.x1) / 2 - 210, y = (area.y0 + area.y1 - height) / 2;
    drawBox(&viewer->canvas, area, 0, 0x00000090);
    addTarget(viewer, (Target){TARGET_BUTTON, area, '?'});
    drawBox(&viewer->canvas, boxInset((Box){x, y, x + 420, y + height}, -padding), 8, COLOR_PANEL);
    for (size_t i = 0; i < count; i++) {
        float top = y + line * (float)i;
        drawText(&viewer->canvas, (Box){x, top, x + 130, top + line}, ALIGN_RIGHT, COLOR_ACCENT, "%s",
                 sheet[i][0]);
        drawText(&viewer->canvas, (Box){x + 150, top, x + 430, top + line}, ALIGN_LEFT, COLOR_TEXT, "%s",
                 sheet[i][1]);
    }
}

void setExposure(Viewer *viewer, double stops) {
    viewer->loader.recipe.exposure = fmin(fmax(round(stops * 100) / 100, -20), 20) + 0.0;
    reloadScene(viewer);
}

void setGamma(Viewer *viewer, double gamma) {
    viewer->gamma = (float)fmin(fmax(round(gamma * 100) / 100, 0.1), 5);
}

/* Without a node chosen for it, the wipe is against the first one up the main stream. */
static void toggleWipe(Viewer *viewer) {
    const Scene *scene = &viewer->loader.scene;
    if (scene->nodes[1]) {
        snprintf(viewer->wiped_node, NAME_SIZE, "%s", prNodeName(scene->nodes[1]));
        showNode(viewer, 1, "");
    } else if (scene->graph && prGraphFindNode(scene->graph, viewer->wiped_node)) {
        showNode(viewer, 1, viewer->wiped_node);
    } else if (scene->graph) {
        const Place *top = layoutFind(&scene->layout, prNodeName(scene->nodes[0]));
        for (const Wire *wire = scene->layout.wires + scene->layout.wire_count; wire-- > scene->layout.wires;)
            top = wire->to == top && wire->main ? wire->from : top;
        showNode(viewer, 1, prNodeName(top ? top->node : scene->nodes[0]));
    }
}

static void swapSides(Viewer *viewer) {
    PrNode *const *nodes = viewer->loader.scene.nodes;
    for (int side = 0; nodes[1] && side < SIDES; side++)
        showNode(viewer, side, prNodeName(nodes[1 - side]));
}

static void showNextLayer(Viewer *viewer, bool backwards) {
    const Scene *scene = &viewer->loader.scene;
    Recipe *recipe = &viewer->loader.recipe;
    size_t count = scene->layer_count;
    size_t index = count ? (sceneLayerIndex(scene, recipe) + (backwards ? count - 1 : 1)) % count : 0;
    bool main = !count || scene->layers[index].main;
    snprintf(recipe->layer, sizeof recipe->layer, "%s", main ? "" : scene->layers[index].name);
    reloadScene(viewer);
}

static void pressLookKey(Viewer *viewer, int key) {
    Box area = viewer->picture_area;
    float x = (area.x0 + area.x1) / 2, y = (area.y0 + area.y1) / 2;
    const char *channels = "crgba", *channel = key > 0 && key < 128 ? strchr(channels, key) : NULL;
    if (channel)
        viewer->channel = viewer->channel == channel - channels ? 0 : (int)(channel - channels);
    switch (key) {
    case '[':
    case ']': showNextLayer(viewer, key == '['); break;
    case ',': setExposure(viewer, viewer->loader.recipe.exposure - 0.5); break;
    case '.': setExposure(viewer, viewer->loader.recipe.exposure + 0.5); break;
    case '<': setGamma(viewer, viewer->gamma - 0.1); break;
    case '>': setGamma(viewer, viewer->gamma + 0.1); break;
    case '0': setExposure(viewer, 0), setGamma(viewer, 1); break;
    case 'f': viewer->fitting = true; break;
    case '1': zoomAbout(viewer, 1, x, y); break;
    case '+':
    case '=': zoomAbout(viewer, exp2f(floorf(log2f(viewer->zoom) + 1.001f)), x, y); break;
    case '-': zoomAbout(viewer, exp2f(ceilf(log2f(viewer->zoom) - 1.001f)), x, y); break;
    case 't': viewer->checker ^= true; break;
    case 'o': viewer->outlines ^= true; break;
    case 'n': viewer->loader.needs_linear = viewer->marks_non_finite ^= true; break;
    case 'w': toggleWipe(viewer); break;
    case 'x': swapSides(viewer); break;
    case 'p': viewer->panel ^= true; break;
    case '\t': viewer->bare ^= true; break;
    case '?': viewer->help ^= true; break;
    case '\033': viewer->help = false; break;
    }
}

static void pressTimeKey(Viewer *viewer, int key) {
    const Loader *loader = &viewer->loader;
    int steps = key & KEY_SHIFT ? 10 : 1;
    switch (key & ~KEY_SHIFT) {
    case ' ': play(viewer, !loader->direction); break;
    case 'j': play(viewer, -1); break;
    case 'k': play(viewer, 0); break;
    case 'l': play(viewer, 1); break;
    case KEY_LEFT: goToFrame(viewer, loaderFrameAfter(loader, -steps)); break;
    case KEY_RIGHT: goToFrame(viewer, loaderFrameAfter(loader, steps)); break;
    case KEY_HOME: goToFrame(viewer, loader->timeline.first); break;
    case KEY_END: goToFrame(viewer, loader->timeline.last); break;
    }
}

void pressKey(Viewer *viewer, int key) {
    key = key < 128 ? tolower(key) : key;
    *viewer->notice = 0;
    pressLookKey(viewer, key);
    pressTimeKey(viewer, key);
    switch (key) {
    case KEY_UP: showNeighbor(viewer, true); break;
    case KEY_DOWN: showNeighbor(viewer, false); break;
    case 'u': reloadScene(viewer); break;
    case KEY_CONTROL | 's': saveEdits(viewer); break;
    case KEY_CONTROL | 'z': undoEdit(viewer); break;
    case KEY_CONTROL | 'q': askToClose(viewer); break;
    }
}
