/* The picture is at the top left, with the node graph or the curves below it, and the parameters at the
 * right. */
#include "desk.h"

#include "keys.h"
#include "panels/scope_panel.h"
#include "panels/timeline.h"
#include "window/number_field.h"

/* Takes a strip off the top or the bottom of `area`. */
static Box takeRows(Box &area, float height, bool top) {
    Box strip = area;
    height = std::min(height, area.size().y);
    (top ? strip.max.y : strip.min.y) = top ? area.min.y += height : area.max.y -= height;
    return strip;
}

/* Gives how far it has been dragged in this frame. */
static ImVec2 splitter(const char *name, Box box) {
    surface(name, box);
    bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, lit ? color::hover : color::gap);
    if (lit)
        ImGui::SetMouseCursor(box.size().x > box.size().y ? ImGuiMouseCursor_ResizeNS
                                                          : ImGuiMouseCursor_ResizeEW);
    return ImGui::IsItemActive() ? ImGui::GetIO().MouseDelta : ImVec2();
}

void Desk::drawViewer(Box area) {
    Box toolbar = takeRows(area, pt(31), true), timeline = takeRows(area, pt(36), false),
        status = takeRows(area, pt(19), false);
    pane("toolbar", toolbar, false, [&] { drawPictureToolbar(editor); });
    pane("picture", area, false, [&] { picture.draw(editor, area); });
    pane("status", status, false, [&] { picture.drawStatus(editor); });
    pane("timeline", timeline, false, [&] { drawTimeline(editor); });
}

void Desk::drawLower(Box area) {
    pane("tabs", takeRows(area, pt(29), true), false, [&] {
        ImGui::SetCursorPos({pt(8), pt(4)});
        shows_curves &= !toggleButton("Node graph", !shows_curves, "") && !graph.searching;
        ImGui::SameLine(0, pt(1));
        shows_curves |= toggleButton("Curves", shows_curves, "");
        if (editor.session.levels.size() < 2)
            return;
        ImGui::SameLine(0, pt(24));
        if (toggleButton("‹ Back", false, "Come out of this include (Esc)"))
            editor.pressed = KEY_ESCAPE;
        ImGui::SameLine();
        ImGui::TextDisabled("inside %s  %s", editor.session.levels.back().include.c_str(),
                            editor.session.title().c_str());
    });
    pane("lower", area, false, [&] { shows_curves ? curves.draw(area) : graph.draw(area); });
}

void Desk::drawSide(Box area) {
    if (editor.loader.recipe.scope) {
        pane("scopes", takeRows(area, std::round(area.size().y * lower_share), false), false,
             [&] { drawScopePanel(editor); });
        Box gap = takeRows(area, pt(4), false);
        ImGui::GetWindowDrawList()->AddRectFilled(gap.min, gap.max, color::gap);
    }
    if (editor.panels)
        pane("properties", area, true, [&] { properties.draw(); });
}

/* The parameters come first, so that what is being typed there is taken before a click selects another node.
 */
void Desk::drawPanels(Box area) {
    float width = area.size().x / displayScale();
    if (editor.panels || editor.loader.recipe.scope) {
        float points = std::clamp(side_width > 0 ? side_width : std::clamp(width * 0.27f, 320.0f, 440.0f),
                                  120.0f, std::max(width * 0.6f, 120.0f));
        float x = area.max.x - pt(points);
        drawSide({{x, area.min.y}, area.max});
        area.max.x = x - pt(4);
        if (float by = splitter("side splitter", {{area.max.x, area.min.y}, {x, area.max.y}}).x; by != 0)
            side_width = points - by / displayScale();
    }
    Box lower = {}, whole = area;
    if (editor.panels) {
        lower = takeRows(area, std::round(whole.size().y * lower_share), false);
        float by = splitter("lower splitter", takeRows(area, pt(4), false)).y;
        lower_share = std::clamp(lower_share - by / whole.size().y, 0.12f, 0.8f);
    }
    drawViewer(area);
    if (editor.panels)
        drawLower(lower);
}

void Desk::frame(const News &news) {
    ImGuiIO &io = ImGui::GetIO();
    bool popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    bool saves = !popup && (news.key & ~KEY_SHIFT) == (KEY_CONTROL | 's'),
         quits = news.key == (KEY_CONTROL | 'q');
    bool typing = (io.WantTextInput || popup) && !saves && !quits;
    if (!popup && (saves || quits || news.closing))
        ImGui::SetWindowFocus(nullptr); /* which ends the typing in a field, and so sets its value */
    editor.key = typing ? 0 : news.key < 128 ? tolower(news.key) : news.key;
    if (editor.key || ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        editor.warned &= !std::exchange(editor.notice, "").empty();
    editor.job.finish();
    editor.comp().refresh();
    editor.noteResults();
    if (std::string name = editor.current() ? editor.current()->name : "";
        std::exchange(picked_for, name) != name)
        editor.picking.clear();

    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("desk", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | (editor.bare ? 0 : ImGuiWindowFlags_MenuBar));
    ImGui::PopStyleVar(3);
    Box all = {ImGui::GetCursorScreenPos(), io.DisplaySize};
    commands.drawMenuBar();
    if (editor.bare)
        pane("picture", all, false, [&] { picture.draw(editor, all); });
    else
        drawPanels(all);
    commands.drawDialogs();
    ImGui::End();
    drawKeySheet(editor);

    graph.addFiles(news.dropped);
    for (int key : {editor.key, std::exchange(editor.pressed, 0), news.closing ? KEY_CONTROL | 'q' : 0})
        pressKey(editor, key), commands.pressKey(key);
    if (!ImGui::IsAnyMouseDown() && !ImGui::IsAnyItemActive())
        editor.comp().endGesture();
    if (std::string refusal = takeNumberComplaint(); !refusal.empty())
        editor.notify(refusal);
    if (!editor.comp().complaint.empty())
        editor.notify(std::exchange(editor.comp().complaint, ""));
}
