/* Icons, buttons and fields. */
#include "widgets.h"

#include <imgui_stdlib.h>

void drawDiamond(ImDrawList *list, ImVec2 middle, float radius, ImU32 color) {
    list->AddNgonFilled(middle, radius, color, 4);
}

void drawIcon(Icon icon, ImVec2 middle, ImU32 color) {
    ImDrawList *list = ImGui::GetWindowDrawList();
    float flip = icon <= Icon::REVERSE ? -1 : 1, unit = displayScale();
    auto at = [&](float x, float y) { return rounded(middle) + ImVec2(x * flip, y) * unit; };
    auto line = [&](float x0, float y0, float x1, float y1, float width = 1.5f) {
        list->AddLine(at(x0, y0) - ImVec2(0.5f, 0.5f), at(x1, y1) - ImVec2(0.5f, 0.5f), color, width * unit);
    };
    auto arrow = [&](float x, float size) {
        list->AddTriangleFilled(at(x, -size * flip), at(x + 1.6f * size, 0), at(x, size * flip), color);
    };
    switch (icon) {
    case Icon::FIRST:
    case Icon::LAST: arrow(-4, 4), line(4, -4, 4, 4, 2); break;
    case Icon::BACK:
    case Icon::FORWARD: line(-2, -4, 2, 0), line(2, 0, -2, 4); break;
    case Icon::REVERSE:
    case Icon::PLAY: arrow(-4, 5.5f); break;
    case Icon::STOP: list->AddRectFilled(at(-4, -4), at(4, 4), color, unit); break;
    case Icon::KEY: drawDiamond(list, at(0, 0), 4.5f * unit, color); break;
    case Icon::PICK: line(-5, 5, 2, -2), line(1, -1, 5, -5, 4), line(-1, -4, 4, 1); break;
    case Icon::FOLDER:
        list->AddRectFilled(at(-6, -5), at(0, -2), color, unit);
        list->AddRectFilled(at(-6, -3), at(6, 5), color, unit);
        break;
    case Icon::PLUS: line(-4, 0, 4, 0), line(0, -4, 0, 4); break;
    case Icon::CROSS: line(-3, -3, 3, 3), line(-3, 3, 3, -3); break;
    }
}

void tooltip(const std::string &text) {
    if (text.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyMouseDown())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(pt(340));
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool iconButton(const std::string &name, Icon icon, const char *tip, ImU32 color) {
    ImGui::PushID(name.c_str());
    ImGui::PushStyleColor(ImGuiCol_Button, 0u);
    bool pressed = ImGui::Button("", {ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
    ImGui::PopStyleColor();
    ImGui::PopID();
    drawIcon(icon, (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5f, color);
    landmark(name);
    tooltip(tip);
    return pressed;
}

bool toggleButton(const char *label, bool on, const char *tip) {
    ImGui::PushStyleColor(ImGuiCol_Button, on ? color::field : 0u);
    ImGui::PushStyleColor(ImGuiCol_Text, on ? color::accent : color::text);
    bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    landmark(label);
    tooltip(tip);
    return pressed;
}

/* Dear ImGui hands out what is typed only in the frames that change it, so it is kept here until the end. */
bool textField(const std::string &name, std::string *text, const char *hint) {
    static std::pair<ImGuiID, std::string> typed;
    std::string copy = *text;
    ImGui::PushID(name.c_str());
    ImGuiID id = ImGui::GetID("");
    if (ImGui::InputTextWithHint("", hint, &copy, ImGuiInputTextFlags_AutoSelectAll))
        typed = {id, copy};
    ImGui::PopID();
    landmark(name);
    if (ImGui::IsItemActive() || typed.first != id)
        return false;
    typed.first = 0;
    std::swap(*text, typed.second);
    return *text != typed.second;
}

bool menuItem(const char *label, const char *shortcut, bool enabled, bool ticked) {
    bool chosen = ImGui::MenuItem(label, shortcut, ticked, enabled);
    landmark(label);
    return chosen;
}

bool keyPressed(ImGuiKey key) {
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key));
}

bool beginPopup(const char *name) {
    bool open = ImGui::BeginPopup(name);
    if (open)
        closeOnEscape();
    return open;
}

void closeOnEscape() {
    if (keyPressed(ImGuiKey_Escape))
        ImGui::CloseCurrentPopup();
}

void pane(const char *name, Box box, bool scrolls, const std::function<void()> &fill) {
    if (box.size().x < 1 || box.size().y < 1)
        return;
    ImGui::SetCursorScreenPos(box.min);
    ImGuiWindowFlags still = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    if (ImGui::BeginChild(name, box.size(), false, scrolls ? ImGuiWindowFlags_AlwaysUseWindowPadding : still))
        fill();
    ImGui::EndChild();
}

void surface(const std::string &name, Box box) {
    ImGui::SetCursorScreenPos(box.min);
    ImGui::InvisibleButton(name.c_str(), {std::max(box.size().x, 1.0f), std::max(box.size().y, 1.0f)},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    landmark(name);
}

void centeredText(ImDrawList *list, ImVec2 middle, ImU32 color, const std::string &text) {
    list->AddText(rounded(middle - ImGui::CalcTextSize(text.c_str()) * 0.5f), color, text.c_str());
}

double roundStep(double least) {
    double power = std::pow(10, std::floor(std::log10(least)));
    return power * (power >= least ? 1 : 2 * power >= least ? 2 : 5 * power >= least ? 5 : 10);
}
