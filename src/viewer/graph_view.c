/* The node graph in the panel, and choosing the nodes to show. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "viewer.h"

enum { NODE_WIDTH = 96, NODE_HEIGHT = 34, COLUMN_PITCH = 106, ROW_PITCH = 48, MARGIN = 12 };

void showNode(Viewer *viewer, int side, const char *name) {
    snprintf(viewer->loader.recipe.nodes[side], NAME_SIZE, "%s", name);
    if (side == 0) {
        viewer->params_scroll = 0;
        viewer->split_param = NULL;
    }
    reloadScene(viewer);
}

void showNeighbor(Viewer *viewer, bool upstream) {
    const Scene *scene = &viewer->loader.scene;
    const Place *place = scene->graph ? scenePlace(scene, prNodeName(scene->nodes[0])) : NULL;
    const Place *next = place && !upstream ? place->below : NULL;
    for (const Wire *wire = scene->wires; upstream && wire < scene->wires + scene->wire_count; wire++)
        if (wire->to == place && (!next || wire->main))
            next = wire->from;
    if (next)
        showNode(viewer, 0, prNodeName(next->node));
}

/* Much as Nuke colours them. */
static uint32_t colorOf(const PrNode *node) {
    static const struct {
        const char *group;
        uint32_t color;
    } groups[] = {{"Files", 0x9a9aa2ff},   {"Filters", 0xd98a52ff},   {"Colour", 0x6f9fe0ff},
                  {"Merging", 0x6c74d9ff}, {"Mattes", 0x62b86cff},    {"Geometry", 0xb57fc4ff},
                  {"Time", 0xc4b862ff},    {"Generators", 0x5bb8b0ff}};
    PrNodeTypeInfo info;
    prNodeTypeInfo(prNodeType(node), &info);
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        if (strcmp(groups[i].group, info.group) == 0)
            return groups[i].color;
    return 0xc9748aff;
}

static Box boxOf(const Viewer *viewer, const Place *place, Box area) {
    float x = area.x0 + viewer->graph_x + (float)(place->column * COLUMN_PITCH);
    float y = area.y0 + viewer->graph_y + (float)((viewer->loader.scene.rows - 1 - place->row) * ROW_PITCH);
    return (Box){x, y, x + NODE_WIDTH, y + NODE_HEIGHT};
}

/* What fits is centred; what does not may be scrolled up to its ends. */
static float keptInView(float offset, float size, float room) {
    return size + 2 * MARGIN <= room ? roundf((room - size) / 2)
                                     : fminf(fmaxf(offset, room - size - MARGIN), MARGIN);
}

static void scrollToShown(Viewer *viewer, Box area) {
    const Scene *scene = &viewer->loader.scene;
    const char *name = prNodeName(scene->nodes[0]);
    const Place *place = scenePlace(scene, name);
    if (place && strncmp(name, viewer->centered_node, NAME_SIZE - 1) != 0) {
        snprintf(viewer->centered_node, NAME_SIZE, "%s", name);
        Box box = boxInset(boxOf(viewer, place, area), -MARGIN);
        viewer->graph_x += fmaxf(area.x0 - box.x0, 0) + fminf(area.x1 - box.x1, 0);
        viewer->graph_y += fmaxf(area.y0 - box.y0, 0) + fminf(area.y1 - box.y1, 0);
    }
    viewer->graph_x = keptInView(viewer->graph_x, (float)((scene->columns - 1) * COLUMN_PITCH + NODE_WIDTH),
                                 area.x1 - area.x0);
    viewer->graph_y =
        keptInView(viewer->graph_y, (float)((scene->rows - 1) * ROW_PITCH + NODE_HEIGHT), area.y1 - area.y0);
}

/* A wire that passes a row goes down the gap beside its source, and so crosses no node. */
static void drawWire(Viewer *viewer, const Wire *wire, Box area) {
    Box from = boxOf(viewer, wire->from, area), to = boxOf(viewer, wire->to, area);
    float gap = (ROW_PITCH - NODE_HEIGHT) / 2.0f, lane = from.x1 + (COLUMN_PITCH - NODE_WIDTH) / 2.0f;
    float start = (from.x0 + from.x1) / 2, end = (to.x0 + to.x1) / 2 + (wire->main   ? 0
                                                                        : wire->mask ? 36
                                                                                     : 22);
    if (wire->from->row == wire->to->row + 1)
        lane = start;
    float points[][2] = {{start, from.y1},    {start, from.y1 + gap}, {lane, from.y1 + gap},
                         {lane, to.y0 - gap}, {end, to.y0 - gap},     {end, to.y0}};
    for (size_t i = 0; i + 1 < sizeof points / sizeof *points; i++)
        drawLine(&viewer->canvas, points[i][0], points[i][1], points[i + 1][0], points[i + 1][1], 1.4f,
                 wire->mask ? 0x4f8a57ff : 0x6a6a74ff);
}

static void drawNode(Viewer *viewer, const Place *place, Box area) {
    Canvas *canvas = &viewer->canvas;
    const Scene *scene = &viewer->loader.scene;
    Box box = boxOf(viewer, place, area);
    bool hot = addTarget(viewer, (Target){TARGET_NODE, box, (int)(place - scene->places)});
    for (int side = SIDES; side-- > 0;)
        if (place->node == scene->nodes[side])
            drawBox(canvas, boxInset(box, -2), 6, side ? COLOR_SIDE_B : COLOR_ACCENT);
    drawBox(canvas, box, 4, hot ? COLOR_HOVER : COLOR_FIELD);
    drawBox(canvas, (Box){box.x0 + 4, box.y0 + 5, box.x0 + 7, box.y1 - 5}, 1.5f, colorOf(place->node));
    Box top = {box.x0 + 12, box.y0 + 2, box.x1 - 4, box.y0 + 18},
        bottom = {top.x0, top.y1 - 1, top.x1, box.y1 - 2};
    drawText(canvas, top, ALIGN_LEFT, COLOR_TEXT, "%s", prNodeName(place->node));
    if (isnan(place->milliseconds))
        drawText(canvas, bottom, ALIGN_LEFT, COLOR_DIM, "–");
    else
        drawText(canvas, bottom, ALIGN_LEFT, COLOR_DIM, "%.*f ms", place->milliseconds < 10 ? 2 : 0,
                 place->milliseconds);
}

void drawGraphView(Viewer *viewer, Box area) {
    const Scene *scene = &viewer->loader.scene;
    drawBox(&viewer->canvas, area, 6, COLOR_WELL);
    addTarget(viewer, (Target){TARGET_GRAPH, area});
    if (!scene->graph)
        return;
    scrollToShown(viewer, area);
    for (size_t i = 0; i < scene->wire_count; i++)
        drawWire(viewer, &scene->wires[i], area);
    for (size_t i = 0; i < scene->place_count; i++)
        drawNode(viewer, &scene->places[i], area);
}
