/* How the node graph looks, and where its parts lie. The graph's own coordinates are in points. */
#pragma once

#include <array>

#include "../model/editor.h"

struct GraphView {
    Box area;
    ImVec2 center; /* the graph's point in the middle of the area */
    float zoom = 1;

    float scale() const;
    ImVec2 toWindow(ImVec2 point) const;
    ImVec2 toGraph(ImVec2 pixel) const;
    Box toWindow(Box box) const {
        return {toWindow(box.min), toWindow(box.max)};
    }
};

Box nodeBox(const Node &node);
ImVec2 portPlace(const Node &node, size_t port);
ImVec2 outputPlace(const Node &node);

using WirePath = std::array<ImVec2, 25>;
WirePath wirePath(ImVec2 from, ImVec2 to, bool sideways);

ImU32 groupColor(const char *group);

void paintGrid(const GraphView &view);
void paintBackdrop(const GraphView &view, const Backdrop &backdrop, size_t index);
void paintWire(const GraphView &view, const WirePath &path, ImU32 color);

struct NodeMarks {
    bool selected, hovered, shown;
};

void paintNode(const GraphView &view, const Editor &editor, const Node &node, NodeMarks marks);
