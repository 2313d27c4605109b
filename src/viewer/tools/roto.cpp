/* Bezier shapes under the mouse. */
#include "roto.h"

#include "../window/input.h"
#include "motion.h"

enum { CHORDS = 16 }; /* that stand for each curve between two points */

static std::string itemPath(const std::string &list, size_t index) {
    return list + '.' + std::to_string(index);
}

/* A shape is moved by its own keys, then by its groups', and last by the node's track. */
static Affine motionOf(const Stage &stage, const Value &mover, const std::string &path, int depth) {
    Affine own = trackMotionOf(stage, path + '.').after(placementOf(stage, path + '.'));
    const std::vector<Value> &groups = stage.node.body["groups"].items;
    for (size_t i = 0; mover["group"] && depth < int(groups.size()) && i < groups.size(); i++)
        if (groups[i]["name"].text == mover["group"].text)
            return motionOf(stage, groups[i], itemPath("groups", i), depth + 1).after(own);
    return trackMotionOf(stage, "").after(own);
}

RotoTool::Shape RotoTool::readShape(const Stage &stage, size_t index) {
    const Value &typed = stage.node.body["shapes"].item(index);
    Shape shape = {itemPath("shapes", index)};
    shape.space = stage.to_window.after(motionOf(stage, typed, shape.path, 0));
    shape.open = typed["open"] && stage.param(shape.path + ".open").state.text == std::string("true");
    for (size_t i = 0; i < typed["points"].items.size(); i++) {
        std::string path = itemPath(shape.path + ".points", i);
        shape.points.push_back(
            {stage.point(path + ".at"), stage.point(path + ".in"), stage.point(path + ".out")});
    }
    return shape;
}

Value RotoTool::pointValue(const Stage &stage, const Point &point) {
    Value value;
    for (auto [name, pair] : {std::pair("at", point.at), {"in", point.in}, {"out", point.out}})
        if (!value || length(pair) > 0)
            value.put(name, Value::ofNumbers(stage.snapped(pair)));
    return value;
}

std::vector<ImVec2> RotoTool::outlineOf(const Shape &shape) {
    std::vector<ImVec2> outline;
    size_t count = shape.points.size();
    for (size_t i = 0; i < count; i++) {
        const Point &from = shape.points[i], &to = shape.points[(i + 1) % count];
        for (int chord = 0; chord < (shape.open && i + 1 == count ? 1 : CHORDS); chord++) {
            float t = float(chord) / float(CHORDS), s = 1 - t;
            outline.push_back(shape.space(from.at * (s * s * s) + (from.at + from.out) * (3 * s * s * t) +
                                          (to.at + to.in) * (3 * s * t * t) + to.at * (t * t * t)));
        }
    }
    return outline;
}

/* A tangent takes the other one along, unless Ctrl is down. With Ctrl, the point itself pulls new ones out.
 */
void RotoTool::pointHandles(const Stage &stage, const Shape &shape, size_t index) {
    std::string path = itemPath(shape.path + ".points", index);
    Point point = shape.points[index];
    bool control = ImGui::GetIO().KeyCtrl,
         chosen = &shape - shapes.data() == long(chosen_shape) && index == chosen_point;
    ImVec2 at = point.at;
    if (stage.handle(path, shape.space, &at, chosen ? color::accent : color::text)) {
        stage.param(path + (control ? ".out" : ".at")).set(stage.snapped(control ? at - point.at : at));
        if (control)
            stage.param(path + ".in").set(stage.snapped(point.at - at));
    }
    if (ImGui::IsItemActivated())
        chosen_shape = &shape - shapes.data(), chosen_point = index;
    for (auto [name, tangent, opposite, other] :
         {std::tuple(".in", point.in, ".out", point.out), {".out", point.out, ".in", point.in}}) {
        ImVec2 end = point.at + tangent;
        if (!chosen || length(tangent) == 0)
            continue;
        drawOutline({shape.space(point.at), shape.space(end)}, false, color::side_b);
        if (!stage.handle(path + name, shape.space, &end, color::side_b, true) || length(end - point.at) < 1)
            continue;
        stage.param(path + name).set(stage.snapped(end - point.at));
        if (!control && length(other) > 0)
            stage.param(path + opposite)
                .set(stage.snapped((point.at - end) * (length(other) / length(end - point.at))));
    }
}

void RotoTool::drawHandles(const Stage &stage) {
    shapes.clear();
    for (size_t i = 0; i < stage.node.body["shapes"].items.size(); i++)
        shapes.push_back(readShape(stage, i));
    if (shapes.size() == 1)
        chosen_shape = 0;
    for (size_t i = 0; i < shapes.size(); i++)
        drawOutline(outlineOf(shapes[i]), !shapes[i].open, i == chosen_shape ? color::accent : color::text);
    for (size_t i = 0; !drawing && chosen_shape < shapes.size() && i < shapes[chosen_shape].points.size();
         i++)
        pointHandles(stage, shapes[chosen_shape], i);
    Shape unfinished = {"", pending, stage.to_window.after(trackMotionOf(stage, "")), true};
    for (const Point &point : pending)
        ImGui::GetWindowDrawList()->AddCircleFilled(unfinished.space(point.at), pt(3), color::accent);
    if (!pending.empty() && !ImGui::IsAnyMouseDown())
        unfinished.points.push_back({unfinished.space.inverse()(ImGui::GetMousePos())});
    drawOutline(outlineOf(unfinished), false, color::accent);
    useKeys(stage);
}

void RotoTool::finish(const Stage &stage, bool open) {
    if (pending.size() < (open ? 2 : 3))
        return stage.editor.notify(open ? "A stroke needs two points." : "A shape needs three points.");
    Value shape, points = Value::ofItems(Value::LIST);
    for (const Point &point : pending)
        points.items.push_back(pointValue(stage, point));
    if (open)
        shape.put("open", Value::ofText("true"));
    shape.put("points", points);
    if (shapes.empty())
        stage.editor.comp().set(stage.node.name, "shapes", Value::ofItems(Value::LIST, {shape}));
    else
        stage.editor.comp().set(stage.node.name, "shapes.+" + std::to_string(shapes.size()), shape);
    chosen_shape = shapes.size(), chosen_point = SIZE_MAX;
    pending.clear();
    drawing = false;
}

void RotoTool::useKeys(const Stage &stage) {
    Editor &editor = stage.editor;
    if (drawing && editor.take(KEY_ENTER))
        finish(stage, ImGui::GetIO().KeyShift);
    if (drawing && editor.take(KEY_ESCAPE))
        pending.clear(), drawing = false;
    if (!ImGui::IsWindowHovered() || !editor.take(KEY_DELETE))
        return;
    if (!pending.empty())
        return pending.pop_back();
    if (chosen_shape >= shapes.size())
        return;
    const Shape &shape = shapes[chosen_shape];
    bool one = chosen_point < shape.points.size() && shape.points.size() > (shape.open ? 2 : 3);
    editor.comp().set(stage.node.name, one ? itemPath(shape.path + ".points", chosen_point) : shape.path, {});
    chosen_point = SIZE_MAX;
}

/* A click adds a point, and dragging on pulls out its tangents. A click on the first point closes the shape.
 */
bool RotoTool::draw(const Stage &stage) {
    Affine space = stage.to_window.after(trackMotionOf(stage, ""));
    ImVec2 mouse = ImGui::GetMousePos(), at = space.inverse()(mouse);
    if (ImGui::IsItemClicked() && pending.size() > 2 && length(space(pending[0].at) - mouse) < pt(8)) {
        finish(stage, false);
    } else if (ImGui::IsItemClicked()) {
        pending.push_back({at});
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left) && !pending.empty()) {
        pending.back().out = at - pending.back().at;
        pending.back().in = pending.back().at - at;
    }
    return true;
}

/* The curve is split by de Casteljau's rule, so that the shape stays as it is. */
void RotoTool::insertPoint(const Stage &stage, const Shape &shape, size_t chord) {
    size_t before = chord / CHORDS, after = (before + 1) % shape.points.size();
    float t = (float(chord % CHORDS) + 0.5f) / float(CHORDS);
    auto mix = [t](ImVec2 a, ImVec2 b) { return a + (b - a) * t; };
    const Point &from = shape.points[before], &to = shape.points[after];
    ImVec2 middle = mix(from.at + from.out, to.at + to.in), left = mix(from.at + from.out * t, middle);
    ImVec2 right = mix(middle, to.at + to.in * (1 - t)), at = mix(left, right);
    bool straight = length(from.out) + length(to.in) == 0;
    std::string points = shape.path + ".points";
    stage.param(itemPath(points, before) + ".out").set(stage.snapped(from.out * t));
    stage.param(itemPath(points, after) + ".in").set(stage.snapped(to.in * (1 - t)));
    stage.editor.comp().set(stage.node.name, points + ".+" + std::to_string(chosen_point = before + 1),
                            pointValue(stage, straight ? Point{at} : Point{at, left - at, right - at}));
}

bool RotoTool::usePicture(const Stage &stage) {
    if (drawing)
        return draw(stage);
    moving &= ImGui::IsItemActive() && chosen_shape < shapes.size();
    for (size_t i = 0; ImGui::IsItemClicked() && !moving && i < shapes.size(); i++) {
        std::vector<ImVec2> outline = outlineOf(shapes[i]);
        for (size_t k = 0; !moving && k + shapes[i].open < outline.size(); k++) {
            moving = distanceToSegment(ImGui::GetMousePos(), outline[k], outline[(k + 1) % outline.size()]) <
                     pt(5);
            if (moving)
                chosen_shape = i, chosen_point = SIZE_MAX;
            if (moving && ImGui::GetIO().KeyCtrl)
                insertPoint(stage, shapes[i], k);
        }
    }
    if (moving && !ImGui::GetIO().KeyCtrl && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
        const Shape &shape = shapes[chosen_shape];
        ImVec2 by = shape.space.inverse().turn(ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 1));
        Numbers step = stage.snapped(by);
        for (size_t i = 0; i < shape.points.size(); i++) {
            Param at = stage.param(itemPath(shape.path + ".points", i) + ".at");
            if (at.numbers.size() == 2)
                at.set({at.numbers[0] + step[0], at.numbers[1] + step[1]});
        }
        ImGui::ResetMouseDragDelta();
    }
    return moving;
}

void RotoTool::drawButtons(const Stage &stage) {
    if (toggleButton("Draw", drawing,
                     "Click for a corner, drag for a curve. Enter closes the shape, and Shift+Enter leaves "
                     "it a stroke."))
        drawing ^= true, pending.clear();
    if (chosen_shape >= shapes.size())
        return;
    ImGui::SameLine();
    if (!toggleButton("Key shape", false,
                      "Key all its points at this frame. From then on, moving one sets a key."))
        return;
    for (size_t i = 0; i < shapes[chosen_shape].points.size(); i++)
        for (const char *field : {".at", ".in", ".out"})
            if (Param param = stage.param(itemPath(shapes[chosen_shape].path + ".points", i) + field);
                param.typed)
                param.setKey();
}
