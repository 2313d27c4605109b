/* Turns the dragging of handles into parameters. */
#include "geometry.h"

#include "motion.h"

static double hundredths(double number) {
    return std::round(number * 100) / 100;
}

/* With Ctrl the pivot moves, and the picture stays. */
static void dragPivot(const Stage &stage, const Affine &placed, ImVec2 center, ImVec2 pivot) {
    if (ImGui::GetIO().KeyCtrl) {
        center = placed.inverse()(pivot);
        stage.param("center").set(stage.snapped(center));
    }
    stage.param("translate").set(stage.snapped(pivot - center));
}

/* The arm turns the picture. The handles on the box scale it along an axis, or along both at the corner. */
static void transformHandles(const Stage &stage) {
    Affine space = stage.to_window.after(trackMotionOf(stage, "")), placed = placementOf(stage, "");
    ImVec2 center = stage.point("center", stage.size * 0.5f), scale = stage.point("scale", {1, 1});
    ImVec2 pivot = placed(center), middle = space(pivot);
    float reach = pt(56) / stage.to_window.down.y;
    auto corner = [&](float x, float y) {
        return space(placed(center + ImVec2(x / stage.pixel_aspect, y) * reach));
    };
    drawOutline({corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)}, true, color::text);
    ImVec2 arm = corner(1, 0) - middle;
    ImVec2 knob = middle + arm * (1 + pt(36) / std::max(length(arm), 1e-3f)), before = knob;
    drawOutline({middle, knob}, false, color::text);
    if (stage.handle("translate", space, &pivot, color::accent, true))
        dragPivot(stage, placed, center, pivot);
    Numbers rotate = stage.numbers("rotate");
    if (stage.handle("rotate", {}, &knob, color::text, true) && !rotate.empty()) {
        double turn = std::atan2(before.y - middle.y, before.x - middle.x) -
                      std::atan2(knob.y - middle.y, knob.x - middle.x);
        double degrees = rotate[0] + std::remainder(turn, 2 * M_PI) * 180 / M_PI;
        stage.param("rotate").set(
            {ImGui::GetIO().KeyShift ? std::round(degrees / 15) * 15 : hundredths(degrees)});
    }
    for (auto [name, x, y] : {std::tuple("scale", 1, 1), {"scale x", 1, 0}, {"scale y", 0, 1}}) {
        ImVec2 at = corner(float(x), float(y)), from = at - middle;
        if (!stage.handle(name, {}, &at) || length(from) < 1e-3f)
            continue;
        float factor =
            ((at.x - middle.x) * from.x + (at.y - middle.y) * from.y) / (length(from) * length(from));
        auto scaled = [&](float old, int axis) {
            return axis ? std::copysign(std::max(std::abs(hundredths(old * factor)), 0.01), old * factor)
                        : hundredths(old);
        };
        stage.param("scale").set({scaled(scale.x, x), scaled(scale.y, y)});
    }
}

static void cornerPinHandles(const Stage &stage) {
    Param to = stage.param("to");
    double width = stage.size.x, height = stage.size.y;
    Numbers corners = to.numbers.size() == 8 ? to.numbers : Numbers{0, 0, width, 0, width, height, 0, height};
    Affine space = stage.to_window.after(trackMotionOf(stage, ""));
    if (!to.typed && stage.node.body["track"]) /* the corners are the track's own */
        return;
    std::vector<ImVec2> outline;
    for (size_t i = 0; i < 8; i += 2)
        outline.push_back(space({float(corners[i]), float(corners[i + 1])}));
    drawOutline(outline, true, color::text);
    for (size_t i = 0; i < 8; i += 2) {
        ImVec2 point = {float(corners[i]), float(corners[i + 1])};
        if (!stage.handle("to." + std::to_string(i / 2), space, &point, color::accent))
            continue;
        corners[i] = stage.snapped(point)[0], corners[i + 1] = stage.snapped(point)[1];
        to.set(corners);
    }
}

/* Each handle moves the sides that it lies on: 0 is the left or top one, 2 the other, and 1 neither. */
static void cropHandles(const Stage &stage) {
    Param param = stage.param("box");
    Numbers box = param.numbers.size() == 4 ? param.numbers : Numbers{0, 0, stage.size.x, stage.size.y};
    auto at = [&](int x, int y) {
        return ImVec2(float(box[0] + (box[2] - box[0]) * x / 2), float(box[1] + (box[3] - box[1]) * y / 2));
    };
    const Affine &space = stage.to_window;
    drawOutline({space(at(0, 0)), space(at(2, 0)), space(at(2, 2)), space(at(0, 2))}, true, color::text);
    for (int i = 0; i < 9; i++) {
        int x = i % 3, y = i / 3;
        ImVec2 point = at(x, y);
        if (i == 4 || !stage.handle("box." + std::to_string(i), space, &point))
            continue;
        if (x != 1)
            box[x] = x ? std::max<double>(std::round(point.x), box[0])
                       : std::min<double>(std::round(point.x), box[2]);
        if (y != 1)
            box[y + 1] = y ? std::max<double>(std::round(point.y), box[1])
                           : std::min<double>(std::round(point.y), box[3]);
        param.set(box);
    }
}

void drawGeometryHandles(const Stage &stage) {
    if (stage.node.type == PR_NODE_TYPE_TRANSFORM)
        transformHandles(stage);
    else if (stage.node.type == PR_NODE_TYPE_CORNER_PIN)
        cornerPinHandles(stage);
    else if (stage.node.type == PR_NODE_TYPE_CROP)
        cropHandles(stage);
}
