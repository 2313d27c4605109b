/* Ranks the node types against what is typed. */
#include "node_search.h"

#include <cstring>

#include <imgui.h>
#include <imgui_stdlib.h>

#include "../window/widgets.h"
#include "graph_paint.h"

enum { NO_MATCH = 9, ROWS = 12 };

/* What Nuke calls the types that have another name here. */
static const char *nukeName(const char *type) {
    static const char *const names[][2] = {
        {"blend", "merge"},          {"chroma_key", "keylight"}, {"luma_key", "keyer"},
        {"checker", "checkerboard"}, {"curves", "colorlookup"},  {"transform", "tracker"},
        {"include", "precomp"},      {"depth_merge", "zmerge"},  {"flip", "mirror"}};
    for (const auto &pair : names)
        if (strcmp(pair[0], type) == 0)
            return pair[1];
    return "";
}

static int rankOf(const PrNodeTypeInfo &info, const std::string &typed) {
    const char *text = typed.c_str(), *rest = text;
    for (const char *letter = info.name; *letter; letter++)
        rest += *letter == tolower(static_cast<unsigned char>(*rest));
    const bool tests[] = {strcasecmp(info.name, text) == 0,
                          strncasecmp(info.name, text, typed.size()) == 0,
                          strncasecmp(nukeName(info.name), text, typed.size()) == 0,
                          strcasestr(info.name, text) != nullptr,
                          !*rest,
                          strcasestr(info.group, text) || strcasestr(info.help, text)};
    auto passed = std::find(std::begin(tests), std::end(tests), true);
    return passed == std::end(tests) ? NO_MATCH : int(passed - tests);
}

static std::vector<PrNodeTypeInfo> typesLike(const std::string &typed) {
    std::vector<PrNodeTypeInfo> found = {{"backdrop", "Layout", "A labelled box behind the selected nodes."}};
    PrNodeTypeInfo info;
    for (int type = 0; prNodeTypeInfo(PrNodeType(type), &info); type++)
        found.push_back(info);
    auto order = [&](const PrNodeTypeInfo &it) {
        return std::pair(rankOf(it, typed), std::string_view(it.name));
    };
    std::sort(found.begin(), found.end(), [&](const auto &a, const auto &b) { return order(a) < order(b); });
    while (!found.empty() && rankOf(found.back(), typed) == NO_MATCH)
        found.pop_back();
    return found;
}

void NodeSearch::open() {
    typed.clear();
    highlighted = 0;
    ImGui::OpenPopup("search");
}

const char *NodeSearch::draw() {
    ImGui::SetNextWindowSize({pt(300), 0});
    if (!ImGui::BeginPopup("search"))
        return nullptr;
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown())
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    highlighted = ImGui::InputTextWithHint("##typed", "Add a node", &typed) ? 0 : highlighted;
    std::vector<PrNodeTypeInfo> found = typesLike(typed);
    int count = int(found.size()), step = keyPressed(ImGuiKey_DownArrow) - keyPressed(ImGuiKey_UpArrow);
    highlighted = std::clamp(highlighted + step, 0, std::max(count - 1, 0));
    const char *chosen = count && keyPressed(ImGuiKey_Enter) ? found[highlighted].name : nullptr;
    ImGui::BeginChild("types", {0, ImGui::GetTextLineHeightWithSpacing() * float(ROWS)});
    for (int i = 0; i < count; i++) {
        ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::PushID(i);
        chosen = ImGui::Selectable("", i == highlighted) ? found[i].name : chosen;
        ImGui::PopID();
        if (step && i == highlighted)
            ImGui::SetScrollHereY();
        ImGui::GetWindowDrawList()->AddRectFilled(corner + ImVec2(pt(4), pt(3)),
                                                  corner + ImVec2(pt(13), pt(12)), groupColor(found[i].group),
                                                  pt(2));
        ImGui::SameLine(pt(20)), ImGui::TextUnformatted(found[i].name);
        ImGui::SameLine(pt(180)), ImGui::TextDisabled("%s", found[i].group);
    }
    ImGui::EndChild();
    ImGui::PushFont(smallFont());
    ImGui::BeginChild("help", {0, ImGui::GetTextLineHeight() * 2}, false, ImGuiWindowFlags_NoScrollbar);
    ImGui::TextWrapped("%s", count ? found[highlighted].help : "No node is like that.");
    ImGui::EndChild();
    ImGui::PopFont();
    if (chosen || keyPressed(ImGuiKey_Escape))
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen;
}
