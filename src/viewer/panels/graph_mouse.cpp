/* Presses, drags and drops in the node graph. A drag moves only the network, and the document hears of it at
 * the end. */
#include "graph_mouse.h"

GraphMouse::Hit GraphMouse::hitNodes(ImVec2 point) const {
    const std::vector<Node> &nodes = editor.comp().network.nodes;
    const float reach = 8;
    for (int i = int(nodes.size()); i-- > 0;) {
        const Node &node = nodes[i];
        if (!nodeBox(node).grown(reach).contains(point))
            continue;
        for (size_t port = 0; port < node.ports.size(); port++)
            if (length(portPlace(node, port) - point) < reach)
                return {Hit::PORT, i, port};
        if (length(outputPlace(node) - point) < reach)
            return {Hit::OUTPUT, i};
        if (nodeBox(node).contains(point))
            return {Hit::NODE, i};
    }
    return {};
}

/* With `except`, the point is that node's middle, and its own wires do not count. */
GraphMouse::Hit GraphMouse::hitWires(ImVec2 point, int except) const {
    const std::vector<Node> &nodes = editor.comp().network.nodes;
    float nearest = except < 0 ? 5 / view.zoom : 22;
    Hit hit;
    for (int i = 0; i < int(nodes.size()); i++) {
        for (size_t port = 0; i != except && port < nodes[i].ports.size(); port++) {
            int source = nodes[i].ports[port].source;
            if (source < 0 || source == except ||
                !Box::between(nodes[source].position, nodes[i].position).grown(120).contains(point))
                continue;
            WirePath path =
                wirePath(outputPlace(nodes[source]), portPlace(nodes[i], port), nodes[i].ports[port].mask);
            for (size_t k = 1; k < path.size(); k++)
                if (float distance = distanceToSegment(point, path[k - 1], path[k]); distance < nearest)
                    nearest = distance, hit = {Hit::WIRE, i, port};
        }
    }
    return hit;
}

GraphMouse::Hit GraphMouse::hitAt(ImVec2 point) const {
    Hit hit = hitNodes(point);
    hit = hit.kind ? hit : hitWires(point, -1);
    const std::vector<Backdrop> &backdrops = editor.comp().network.backdrops;
    for (int i = int(backdrops.size()); !hit.kind && i-- > 0;) {
        Box box = backdrops[i].box;
        if (box.contains(point) && (point.y < box.min.y + 24 || length(box.max - point) < 18))
            hit = {point.y < box.min.y + 24 ? Hit::TITLE : Hit::CORNER, i};
    }
    return hit;
}

/* A single node that feeds nothing can be dropped into a wire. */
GraphMouse::Hit GraphMouse::wireToSplit() const {
    const Network &network = editor.comp().network;
    if (!dragging || !moved || pressed.kind != Hit::NODE || carried.size() != 1)
        return {};
    const Node &node = network.nodes[carried[0]];
    bool loose = !node.ports.empty() && !node.ports[0].mask && !network.firstReader(node);
    return loose ? hitWires(node.position, carried[0]) : Hit();
}

void GraphMouse::press(Hit hit, ImVec2 point) {
    const Network &network = editor.comp().network;
    Names &selected = editor.selected;
    bool adding = ImGui::GetIO().KeyShift;
    pressed = hit, start = last = point, dragging = true, moved = false;
    pressed_edits = editor.comp().pixel_edits;
    if (hit.kind == Hit::NODE) {
        const std::string &name = network.nodes[hit.index].name;
        bool was = editor.isSelected(name);
        selected.erase(adding || was ? std::remove(selected.begin(), selected.end(), name) : selected.begin(),
                       selected.end());
        if (!(adding && was))
            selected.push_back(name);
    } else if (hit.kind == Hit::NOTHING && !adding) {
        selected.clear();
    }
    carried.clear();
    for (int i = 0; i < int(network.nodes.size()); i++)
        if (hit.kind == Hit::TITLE ? network.backdrops[hit.index].box.contains(network.nodes[i].position)
                                   : hit.kind == Hit::NODE && editor.isSelected(network.nodes[i].name))
            carried.push_back(i);
}

/* Nodes move on a grid of ten points, which lines them up. */
void GraphMouse::drag(ImVec2 point) {
    Network &network = editor.comp().network;
    moved |= ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3);
    ImVec2 by = rounded((point - last) * 0.1f) * 10;
    if (!moved)
        return;
    last = last + by;
    for (int index : carried)
        network.nodes[index].position = network.nodes[index].position + by;
    if (pressed.kind != Hit::TITLE && pressed.kind != Hit::CORNER)
        return;
    Box &box = network.backdrops[pressed.index].box;
    box.min = pressed.kind == Hit::TITLE ? box.min + by : box.min;
    box.max = {std::max(box.max.x + by.x, box.min.x + 60), std::max(box.max.y + by.y, box.min.y + 50)};
}

/* An output that is dropped on a node takes its first free port. */
static size_t freePort(const Node &node) {
    for (size_t i = 0; i < node.ports.size(); i++)
        if (node.ports[i].source < 0 && !node.ports[i].mask && node.ports[i].name.back() != '.')
            return i;
    return 0;
}

/* A port or a wire is dragged to the node that is to feed it, or to nothing. An output is dragged to its
 * reader. */
void GraphMouse::dropWire(Hit target) {
    Comp &comp = editor.comp();
    const std::vector<Node> &nodes = comp.network.nodes;
    const Node &held = nodes[pressed.index];
    if (target.index == pressed.index)
        return;
    if (pressed.kind != Hit::OUTPUT && (target.kind || held.ports[pressed.port].source >= 0)) {
        wire(comp, target.kind ? nodes[target.index].name : "", held.name, held.ports[pressed.port].name);
    } else if (pressed.kind == Hit::OUTPUT && target.kind && !nodes[target.index].ports.empty()) {
        const Node &reader = nodes[target.index];
        wire(comp, held.name, reader.name,
             reader.ports[target.kind == Hit::PORT ? target.port : freePort(reader)].name);
    }
}

void GraphMouse::dropNodes() {
    Comp &comp = editor.comp();
    const std::vector<Node> &nodes = comp.network.nodes;
    Places places;
    places.reserve(carried.size());
    for (int index : carried)
        places.emplace_back(nodes[index].name, nodes[index].position);
    placeNodes(comp, places);
    if (Hit split = wireToSplit(); split.kind)
        insertNode(comp, nodes[carried[0]], nodes[split.index], split.port);
    if (pressed.kind != Hit::NODE)
        setBackdrops(comp, comp.network.backdrops);
}

void GraphMouse::release(ImVec2 point) {
    const Network &network = editor.comp().network;
    if (!moved && pressed.kind == Hit::NODE && !ImGui::GetIO().KeyShift)
        editor.selected = {network.nodes[pressed.index].name};
    if (moved && pressed.kind == Hit::NOTHING) {
        for (const Node &node : network.nodes)
            if (Box::between(start, point).touches(nodeBox(node)) && !editor.isSelected(node.name))
                editor.selected.push_back(node.name);
    } else if (moved && (pressed.kind == Hit::NODE || pressed.kind >= Hit::TITLE)) {
        dropNodes();
    } else if (moved) {
        dropWire(hitNodes(point));
    }
    dragging = false;
}

void GraphMouse::useMouse(Hit hit) {
    ImGuiIO &io = ImGui::GetIO();
    ImVec2 point = view.toGraph(io.MousePos);
    const Network &network = editor.comp().network;
    dragging &= pressed_edits == editor.comp().pixel_edits; /* else the indices may be those of other nodes */
    if (ImGui::IsItemClicked() && !io.KeyAlt)
        press(hit, point);
    if (dragging)
        io.MouseDown[0] ? drag(point) : release(point);
    else if (ImGui::IsItemActive() &&
             (io.MouseDown[ImGuiMouseButton_Middle] || (io.MouseDown[0] && io.KeyAlt)))
        view.center = view.center - io.MouseDelta * (1 / view.scale());
    if (!ImGui::IsItemHovered())
        return;
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && hit.kind == Hit::NODE)
        editor.view(0, network.nodes[hit.index].name);
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
        if (hit.kind == Hit::NODE && !editor.isSelected(network.nodes[hit.index].name))
            editor.selected = {network.nodes[hit.index].name};
        menu_hit = hit;
        ImGui::OpenPopup("menu");
    }
    view.zoom = std::clamp(view.zoom * std::exp2(io.MouseWheel / 4), 0.02f, 2.0f);
    if (io.MouseWheel != 0)
        view.center = view.center + point - view.toGraph(io.MousePos);
}
