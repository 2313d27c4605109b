/* Curves are sampled from the graph, so they show just what is rendered. */
#include "curve_panel.h"

#include "../window/input.h"
#include "../window/widgets.h"

enum { SHOWN_AT_FIRST = 8 }; /* curves; a roto has hundreds */

std::vector<CurvePanel::Curve> CurvePanel::curvesOf(const Node &node) const {
    static const ImU32 tints[] = {color::channels[0], color::channels[1], color::channels[2],
                                  color::accent,      rgb(0xc792ea),      rgb(0x6fd6d0)};
    std::vector<Curve> curves;
    for (const Animation &animation : animationsOf(node)) {
        size_t width = 1;
        for (const Value &key : (*animation.value)["keys"].items)
            width = std::max(width, key.items.size());
        for (size_t i = 0; i < width; i++)
            curves.push_back({animation.path + (width > 1 ? '.' + std::to_string(i) : ""), animation, i,
                              width, tints[curves.size() % 6]});
    }
    return curves;
}

double CurvePanel::valueAt(const Curve &curve, double frame) const {
    Numbers numbers = numbersAt(editor.comp(), *editor.current(), curve.animation.path, frame);
    return curve.element < numbers.size() ? numbers[curve.element] : NAN;
}

ImVec2 CurvePanel::toWindow(double frame, double value) const {
    return {float(plot.min.x + (frame - first) / (last - first) * plot.size().x),
            float(plot.max.y - std::clamp((value - low) / (high - low), -1e3, 1e3) * plot.size().y)};
}

double CurvePanel::frameAt(float x) const {
    return first + (x - plot.min.x) / plot.size().x * (last - first);
}

double CurvePanel::valueAtHeight(float y) const {
    double step = std::pow(10, std::floor(std::log10((high - low) / plot.size().y)));
    return std::round((low + (plot.max.y - y) / plot.size().y * (high - low)) / step) * step;
}

void CurvePanel::fit(const std::vector<Curve> &curves) {
    first = editor.loader.timeline.first, last = editor.loader.timeline.last, low = INFINITY,
    high = -INFINITY;
    for (const Curve &curve : curves) {
        for (const Value &key : (*curve.animation.value)["keys"].items) {
            first = std::fmin(first, frameOf(key)), last = std::fmax(last, frameOf(key));
            low = std::fmin(low, valueAt(curve, frameOf(key))),
            high = std::fmax(high, valueAt(curve, frameOf(key)));
        }
    }
    if (!std::isfinite(high - low))
        low = high = 0;
    double margin = high > low ? (high - low) * 0.15 : std::max(std::abs(low) * 0.5, 1.0),
           frames = std::max((last - first) * 0.07, 1.0);
    low -= margin, high += margin, first -= frames, last += frames;
}

void CurvePanel::drawGrid() const {
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(plot.min, plot.max, color::well);
    double frames = roundStep(std::max((last - first) / plot.size().x * pt(70), 1.0));
    double values = roundStep((high - low) / plot.size().y * pt(36));
    for (int i = 0; i < 200; i++) {
        double frame = (std::ceil(first / frames) + i) * frames,
               value = (std::ceil(low / values) + i) * values;
        ImVec2 at = rounded(toWindow(frame, value));
        list->AddRectFilled({at.x, plot.min.y}, {at.x + 1, plot.max.y}, color::panel);
        list->AddRectFilled({plot.min.x, at.y}, {plot.max.x, at.y + 1}, color::panel);
        list->AddText(smallFont(), smallFont()->FontSize, {at.x + pt(4), plot.max.y - pt(16)}, color::dim,
                      numberText(frame).c_str());
        if (at.y < plot.max.y - pt(8))
            list->AddText(smallFont(), smallFont()->FontSize, {plot.min.x + pt(4), at.y - pt(14)}, color::dim,
                          numberText(value).c_str());
    }
    float now = std::round(toWindow(editor.loader.frame, 0).x);
    list->AddRectFilled({now, plot.min.y}, {now + pt(1), plot.max.y}, color::accent);
}

void CurvePanel::drawCurve(const Curve &curve) const {
    std::vector<ImVec2> points;
    for (int x = int(plot.min.x); x < int(plot.max.x + pt(3)); x += int(pt(3)))
        if (double value = valueAt(curve, frameAt(float(x))); std::isfinite(value))
            points.push_back(toWindow(frameAt(float(x)), value));
    ImGui::GetWindowDrawList()->AddPolyline(points.data(), int(points.size()), curve.color, 0,
                                            1.5f * displayScale());
}

/* `key` may be NONE, for a new one. A key does not land on another. */
void CurvePanel::moveKey(const Curve &curve, const Value &key, double frame, double value) {
    Value animation = *curve.animation.value;
    if (key && entryAt(animation, "keys", frame))
        frame = frameOf(key);
    Numbers numbers =
        numbersAt(editor.comp(), *editor.current(), curve.animation.path, key ? frameOf(key) : frame);
    numbers.resize(curve.width);
    numbers[curve.element] = value;
    if (key && frame != frameOf(key)) {
        setEntry(animation, "tangents", frame, entryAt(animation, "tangents", frameOf(key)));
        setEntry(animation, "tangents", frameOf(key), {});
    }
    setEntry(animation, "keys", frame, curve.width > 1 ? Value::ofNumbers(numbers) : Value::ofNumber(value));
    if (key && frame != frameOf(key))
        setEntry(animation, "keys", frameOf(key), {});
    if (editor.comp().set(editor.current()->name, curve.animation.path, animation))
        chosen_curve = curve.name, chosen_frame = frame;
}

/* Of all the animation's numbers, as it is now on one side of a key. */
Value CurvePanel::slopeAt(const Curve &curve, double frame, int side) const {
    const double step = 1e-6 * side;
    Numbers at = numbersAt(editor.comp(), *editor.current(), curve.animation.path, frame + step);
    Numbers next = numbersAt(editor.comp(), *editor.current(), curve.animation.path, frame + 2 * step);
    at.resize(curve.width), next.resize(curve.width);
    for (size_t i = 0; i < curve.width; i++)
        at[i] = std::round((next[i] - at[i]) / step * 1e4) / 1e4;
    return Value::ofNumbers(at);
}

/* A tangent takes the other side along, unless Ctrl is down. */
void CurvePanel::drawTangent(const Curve &curve, double frame, int side) {
    ImGuiIO &io = ImGui::GetIO();
    Value slopes = slopeAt(curve, frame, side);
    double value = valueAt(curve, frame);
    ImVec2 key = toWindow(frame, value),
           along =
               toWindow(frame + 0.01 * side, value + 0.01 * side * slopes.item(curve.element).number()) - key;
    ImVec2 end = key + along * (pt(44) / std::max(length(along), 1e-6f));
    ImGui::GetWindowDrawList()->AddLine(key, end, color::dim, displayScale());
    ImGui::GetWindowDrawList()->AddCircleFilled(end, pt(3), color::text);
    landmark(side < 0 ? "tangent in" : "tangent out", Box::around(end, {2, 2}));
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !dragging &&
        length(io.MousePos - end) < pt(7))
        held_side = side, dragging = true;
    if (held_side != side || length(io.MouseDelta) == 0 || (io.MousePos.x - key.x) * float(side) < 2)
        return;
    double slope = (valueAtHeight(io.MousePos.y) - value) / (frameAt(io.MousePos.x) - frame);
    slopes.items[curve.element] = Value::ofNumber(std::round(slope * 1e4) / 1e4);
    auto spelled = [&](const Value &all) { return curve.width > 1 ? all : all.item(0); };
    Value animation = *curve.animation.value, tangent = io.KeyCtrl ? Value() : spelled(slopes);
    for (int each = -1; io.KeyCtrl && each < 2; each += 2)
        tangent.put(each < 0 ? "in" : "out", spelled(each == side ? slopes : slopeAt(curve, frame, each)));
    setEntry(animation, "tangents", frame, tangent);
    editor.comp().set(editor.current()->name, curve.animation.path, animation);
}

/* With Shift a key keeps its frame. */
void CurvePanel::drawKeys(const Curve &curve) {
    ImGuiIO &io = ImGui::GetIO();
    for (const Value &key : (*curve.animation.value)["keys"].items) {
        double frame = frameOf(key), value = valueAt(curve, frame);
        ImVec2 at = toWindow(frame, value);
        bool near = length(io.MousePos - at) < pt(7) && ImGui::IsWindowHovered();
        if (!std::isfinite(value))
            continue;
        if (near && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !dragging)
            chosen_curve = curve.name, chosen_frame = frame, dragging = true;
        bool chosen = chosen_curve == curve.name && chosen_frame == frame;
        drawDiamond(ImGui::GetWindowDrawList(), at, pt(near || chosen ? 6 : 4),
                    chosen ? color::text : curve.color);
        landmark("curve key " + curve.name + ' ' + key.key, Box::around(at, {2, 2}));
        if (chosen)
            drawTangent(curve, frame, -1), drawTangent(curve, frame, 1);
        if (chosen && dragging && !held_side && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2) &&
            length(io.MouseDelta) > 0)
            return moveKey(curve, key, io.KeyShift ? frame : std::round(frameAt(io.MousePos.x)),
                           valueAtHeight(io.MousePos.y));
        if (chosen && ImGui::IsWindowHovered() && editor.take(KEY_DELETE)) {
            Value animation = *curve.animation.value;
            setEntry(animation, "keys", frame, {});
            setEntry(animation, "tangents", frame, {});
            editor.comp().set(editor.current()->name, curve.animation.path,
                              animation["keys"] ? animation : key);
        }
    }
}

/* A double click on a curve adds a key. Dragging elsewhere scrubs. */
void CurvePanel::useSurface(const std::vector<Curve> &curves) {
    ImGuiIO &io = ImGui::GetIO();
    surface("curves", plot);
    double frame = frameAt(io.MousePos.x), value = valueAtHeight(io.MousePos.y),
           factor = std::exp2(-io.MouseWheel / 4);
    if (ImGui::IsItemActive() && (io.MouseDown[ImGuiMouseButton_Middle] || io.KeyAlt)) {
        double across = io.MouseDelta.x / plot.size().x * (last - first),
               up = io.MouseDelta.y / plot.size().y * (high - low);
        first -= across, last -= across, low += up, high += up;
    } else if (ImGui::IsItemActive() && !dragging && io.MouseDown[0]) {
        PrTimeline timeline = editor.loader.timeline;
        editor.goToFrame(int32_t(std::clamp<double>(std::round(frame), timeline.first, timeline.last)));
    }
    if (!ImGui::IsItemHovered())
        return;
    if (io.MouseWheel != 0 && !io.KeyShift && (last - first) * factor > 1 && (last - first) * factor < 1e7)
        first = frame + (first - frame) * factor, last = frame + (last - frame) * factor;
    if (io.MouseWheel != 0 && (high - low) * factor > 1e-6 && (high - low) * factor < 1e12)
        low = value + (low - value) * factor, high = value + (high - value) * factor;
    if (editor.take('f'))
        fit(curves);
    for (const Curve &curve : curves)
        if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !dragging &&
            std::abs(toWindow(frame, valueAt(curve, frame)).y - io.MousePos.y) < pt(8))
            return moveKey(curve, {}, std::round(frame), valueAt(curve, std::round(frame)));
}

/* The first of a menu's choices is the default. */
void CurvePanel::drawOptions(const Curve &curve) {
    Value animation = *curve.animation.value;
    auto menu = [&](const char *name, const Value &typed, std::initializer_list<const char *> choices) {
        const char *chosen = nullptr;
        bool word = typed.kind == Value::SCALAR && std::isnan(typed.number());
        ImGui::SetNextItemWidth(pt(82));
        if (!ImGui::BeginCombo(name, word ? typed.text.c_str() : typed ? "custom" : *choices.begin()))
            return landmark(name), chosen;
        for (const char *choice : choices) {
            chosen = ImGui::Selectable(choice) ? choice : chosen;
            landmark(std::string("choice ") + choice);
        }
        return ImGui::EndCombo(), chosen;
    };
    if (const char *chosen = menu("interpolation", animation["interpolation"], {"linear", "smooth", "step"}))
        animation.put("interpolation", Value::ofText(chosen));
    if (const char *chosen = menu("extrapolation", animation["extrapolation"], {"hold", "linear", "loop"}))
        animation.put("extrapolation", Value::ofText(chosen));
    if (entryAt(animation, "keys", chosen_frame))
        if (const char *chosen = menu("this key", entryAt(animation, "tangents", chosen_frame),
                                      {"as curve", "linear", "smooth", "step"}))
            setEntry(animation, "tangents", chosen_frame, chosen[0] == 'a' ? Value() : Value::ofText(chosen));
    if (animation.yaml() != curve.animation.value->yaml())
        editor.comp().set(editor.current()->name, curve.animation.path, animation);
    ImGui::Separator();
}

void CurvePanel::drawList(const std::vector<Curve> &curves) {
    for (const Curve &curve : curves)
        if (curve.name == chosen_curve)
            drawOptions(curve);
    for (size_t i = 0; i < curves.size(); i++) {
        bool shown = (i < SHOWN_AT_FIRST) != bool(toggled.count(curves[i].name));
        ImGui::PushStyleColor(ImGuiCol_CheckMark, curves[i].color);
        if (ImGui::Checkbox(curves[i].name.c_str(), &shown) && !toggled.erase(curves[i].name))
            toggled.insert(curves[i].name);
        ImGui::PopStyleColor();
    }
}

void CurvePanel::draw(Box area) {
    std::vector<Curve> all = editor.current() ? curvesOf(*editor.current()) : std::vector<Curve>(), shown;
    if (all.empty()) {
        ImGui::GetWindowDrawList()->AddRectFilled(area.min, area.max, color::well);
        return centeredText(ImGui::GetWindowDrawList(), area.middle(), color::dim,
                            "Select a node that has keys. The diamond beside a number sets one.");
    }
    plot = {{std::min(area.min.x + pt(190), area.middle().x), area.min.y}, area.max};
    pane("list", {area.min, {plot.min.x, area.max.y}}, true, [&] { drawList(all); });
    std::string names = editor.current()->name;
    for (size_t i = 0; i < all.size(); i++)
        if ((i < SHOWN_AT_FIRST) != bool(toggled.count(all[i].name)))
            shown.push_back(all[i]), names += ' ' + all[i].name;
    if (std::exchange(fitted, names) != names)
        fit(shown);
    dragging &= ImGui::IsMouseDown(ImGuiMouseButton_Left);
    held_side = dragging ? held_side : 0;
    pane("plot", plot, false, [&] {
        drawGrid();
        for (const Curve &curve : shown)
            drawCurve(curve);
        for (const Curve &curve : shown)
            drawKeys(curve);
        useSurface(shown);
    });
}
