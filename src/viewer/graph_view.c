/* The node graph in the panel, and choosing the nodes to show. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "viewer.h"

enum { NODE_WIDTH = 96, NODE_HEIGHT = 34, COLUMN_PITCH = 106, ROW_PITCH = 54, MARGIN = 12 };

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
    const Place *place = scene->graph ? layoutFind(&scene->layout, prNodeName(scene->nodes[0])) : NULL;
    const Place *next = place && !upstream ? place->below : NULL;
    for (const Wire *wire = scene->layout.wires;
         upstream && wire < scene->layout.wires + scene->layout.wire_count; wire++)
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
    } groups[] = {{"Files", 0x9a9aa2ff},   {"Filters", 0xd98a52ff},    {"Colour", 0x6f9fe0ff},
                  {"Merging", 0x6c74d9ff}, {"Mattes", 0x62b86cff},     {"Geometry", 0xb57fc4ff},
                  {"Time", 0xc4b862ff},    {"Generators", 0x5bb8b0ff}, {"Layers", 0xb8606aff}};
    PrNodeTypeInfo info;
    prNodeTypeInfo(prNodeType(node), &info);
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        if (strcmp(groups[i].group, info.group) == 0)
            return groups[i].color;
    return 0xc9748aff;
}

static Box boxOf(const Viewer *viewer, const Place *place, Box area) {
    float x = area.x0 + viewer->graph_x + (float)(place->column * COLUMN_PITCH);
    float y =
        area.y0 + viewer->graph_y + (float)((viewer->loader.scene.layout.rows - 1 - place->row) * ROW_PITCH);
    return (Box){x, y, x + NODE_WIDTH, y + NODE_HEIGHT};
}

/* Centres a graph that fits its panel, and lets a larger one scroll only as far as its ends. */
static float scrollLimited(float offset, float size, float room) {
    return size + 2 * MARGIN <= room ? roundf((room - size) / 2)
                                     : fminf(fmaxf(offset, room - size - MARGIN), MARGIN);
}

static void scrollToShown(Viewer *viewer, Box area) {
    const Scene *scene = &viewer->loader.scene;
    const char *name = prNodeName(scene->nodes[0]);
    const Place *place = layoutFind(&scene->layout, name);
    if (place && strncmp(name, viewer->centered_node, NAME_SIZE - 1) != 0) {
        snprintf(viewer->centered_node, NAME_SIZE, "%s", name);
        Box box = boxInset(boxOf(viewer, place, area), -MARGIN);
        viewer->graph_x += fmaxf(area.x0 - box.x0, 0) + fminf(area.x1 - box.x1, 0);
        viewer->graph_y += fmaxf(area.y0 - box.y0, 0) + fminf(area.y1 - box.y1, 0);
    }
    viewer->graph_x = scrollLimited(
        viewer->graph_x, (float)((scene->layout.columns - 1) * COLUMN_PITCH + NODE_WIDTH), area.x1 - area.x0);
    viewer->graph_y = scrollLimited(
        viewer->graph_y, (float)((scene->layout.rows - 1) * ROW_PITCH + NODE_HEIGHT), area.y1 - area.y0);
}

/* Draws a curve that is vertical at both ends. */
static void drawBend(Canvas *canvas, float x0, float y0, float x1, float y1, uint32_t color) {
    enum { SEGMENTS = 12 };
    float x = x0, y = y0;
    for (int segment = x0 == x1 ? SEGMENTS : 1; segment <= SEGMENTS; segment++) {
        float t = (float)segment / SEGMENTS;
        float next_x = x0 + (x1 - x0) * t * t * (3 - 2 * t),
              next_y = y0 + (y1 - y0) * t * (t * (4 * t - 6) + 3);
        drawLine(canvas, x, y, next_x, next_y, 1.4f, color);
        x = next_x;
        y = next_y;
    }
}

static bool passesNode(const Scene *scene, const Wire *wire) {
    for (const Place *place = scene->layout.places; place < scene->layout.places + scene->layout.place_count;
         place++)
        if (place->column == wire->from->column && place->row < wire->from->row && place->row > wire->to->row)
            return true;
    return false;
}

/* A wire goes down its source's column or, where a node is in the way, down the gap beside it. */
static void drawWire(Viewer *viewer, const Wire *wire, Box area) {
    const Scene *scene = &viewer->loader.scene;
    Box from = boxOf(viewer, wire->from, area), to = boxOf(viewer, wire->to, area);
    if (from.y1 > area.y1 || to.y0 < area.y0)
        return;
    float gap = ROW_PITCH - NODE_HEIGHT, start = (from.x0 + from.x1) / 2;
    float route_x = passesNode(scene, wire) ? from.x1 + (COLUMN_PITCH - NODE_WIDTH) / 2.0f : start;
    float end = (to.x0 + to.x1) / 2 + (wire->main ? 0.0f : wire->mask ? 36.0f : 22.0f);
    bool shown = wire->to->node == scene->nodes[0];
    uint32_t color = wire->mask ? 0x4f8a57ff : shown ? COLOR_ACCENT : 0x6a6a74ff;
    if (wire->from->row > wire->to->row + 1) {
        drawBend(&viewer->canvas, start, from.y1, route_x, from.y1 + gap, color);
        drawLine(&viewer->canvas, route_x, from.y1 + gap, route_x, to.y0 - gap, 1.4f, color);
    }
    drawBend(&viewer->canvas, route_x, to.y0 - gap, end, to.y0, color);
}

static void drawNode(Viewer *viewer, const Place *place, Box area) {
    Canvas *canvas = &viewer->canvas;
    const Scene *scene = &viewer->loader.scene;
    Box box = boxOf(viewer, place, area);
    bool hot = addTarget(viewer, (Target){TARGET_NODE, box, (int)(place - scene->layout.places)});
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
    for (size_t i = 0; i < scene->layout.wire_count; i++)
        drawWire(viewer, &scene->layout.wires[i], area);
    for (size_t i = 0; i < scene->layout.place_count; i++)
        drawNode(viewer, &scene->layout.places[i], area);
}
