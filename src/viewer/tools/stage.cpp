/* Handles and outlines. */
#include "stage.h"

Affine Affine::inverse() const {
    float area = across.x * down.y - across.y * down.x;
    if (!std::isnormal(area))
        return {};
    Affine back = {ImVec2(down.y, -across.y) * (1 / area), ImVec2(-down.x, across.x) * (1 / area), {}};
    back.origin = back.turn(origin) * -1;
    return back;
}

ImVec2 Stage::point(const std::string &path, ImVec2 otherwise) const {
    Numbers pair = numbers(path);
    return pair.size() == 2 ? ImVec2(float(pair[0]), float(pair[1])) : otherwise;
}

Numbers Stage::snapped(ImVec2 point) const {
    double steps = to_window.down.y > 10 ? 100 : to_window.down.y > 1 ? 10 : 1;
    return {std::round(point.x * steps) / steps, std::round(point.y * steps) / steps};
}

bool Stage::handle(const std::string &name, const Affine &space, ImVec2 *point, ImU32 color,
                   bool round) const {
    static ImVec2 grip; /* from the mouse to the handle, when it was pressed */
    ImVec2 at = space(*point), mouse = ImGui::GetMousePos();
    if (!(length(at) < 1e6f))
        return false;
    ImGui::SetCursorScreenPos(at - ImVec2(pt(7), pt(7)));
    ImGui::InvisibleButton(name.c_str(), {2 * pt(7), 2 * pt(7)});
    landmark("handle " + name);
    if (ImGui::IsItemActivated())
        grip = at - mouse;
    bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    Box box = Box::around(rounded(at), {pt(3), pt(3)}).grown(lit ? pt(1) : 0), rim = box.grown(pt(1));
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(rim.min, rim.max, rgb(0, 200), round ? pt(8) : 0);
    list->AddRectFilled(box.min, box.max, lit ? color::accent : color, round ? pt(8) : 0);
    if (!ImGui::IsItemActive() || length(ImGui::GetIO().MouseDelta) == 0)
        return false;
    *point = space.inverse()(mouse + grip);
    return true;
}

void drawOutline(const std::vector<ImVec2> &points, bool closed, ImU32 color) {
    ImDrawList *list = ImGui::GetWindowDrawList();
    ImDrawFlags flags = closed ? ImDrawFlags_Closed : 0;
    list->AddPolyline(points.data(), int(points.size()), rgb(0, 110), flags, pt(3));
    list->AddPolyline(points.data(), int(points.size()), color, flags, 1.25f * displayScale());
}
