/* What the mouse does in the node graph. The panel is built on it, and paints its state. */
#pragma once

#include "graph_paint.h"

class GraphMouse {
  protected:
    explicit GraphMouse(Editor &shared) : editor(shared) {
    }

    /* What lies under the mouse. A port or a wire is known by the node that it feeds. */
    struct Hit {
        enum Kind { NOTHING, NODE, PORT, OUTPUT, WIRE, TITLE, CORNER } kind = NOTHING;
        int index = -1; /* of the node or the backdrop */
        size_t port = 0;
    };

    Hit hitAt(ImVec2 point) const;
    Hit wireToSplit() const;
    void useMouse(Hit hit); /* just after the graph's surface */

    Editor &editor;
    GraphView view;
    Hit pressed, menu_hit;
    bool dragging = false, moved = false;
    ImVec2 start;

  private:
    Hit hitNodes(ImVec2 point) const;
    Hit hitWires(ImVec2 point, int except) const;
    void press(Hit hit, ImVec2 point);
    void drag(ImVec2 point);
    void release(ImVec2 point);
    void dropWire(Hit target);
    void dropNodes();

    uint64_t pressed_edits = 0;
    ImVec2 last;
    std::vector<int> carried; /* the nodes that move with the mouse */
};
