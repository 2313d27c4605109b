/* Lists a folder in a popup. */
#include "file_chooser.h"

#include <utility>

#include <imgui.h>
#include <imgui_stdlib.h>

#include "../window/widgets.h"

void FileChooser::goTo(const std::filesystem::path &path) {
    folder = path.lexically_normal();
    entries = listFolder(folder);
    entries.insert(entries.begin(), {"..", true});
}

void FileChooser::open(const char *verb, const std::filesystem::path &start, Then then) {
    action = verb;
    chosen = std::move(then);
    name = start.filename();
    opening = true;
    goTo(start.parent_path());
}

/* True after a double click on a file. */
bool FileChooser::drawEntries() {
    ImGuiListClipper clipper;
    std::string into;
    bool done = false;
    for (clipper.Begin(int(entries.size())); clipper.Step();) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            const FolderEntry &entry = entries[i];
            ImGui::PushID(i); /* the name is drawn apart, since ## in a label hides the rest */
            if (ImGui::Selectable("", entry.name == name,
                                  ImGuiSelectableFlags_AllowDoubleClick |
                                      ImGuiSelectableFlags_DontClosePopups)) {
                /* After a double click on a folder, the second click lands on whatever has taken its place.
                 */
                bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
                done = twice && !entry.folder && entry.name == name;
                if (!twice || !entry.folder)
                    (entry.folder ? into : name) = entry.name;
            }
            ImGui::PopID();
            landmark("file " + entry.name);
            if (entry.folder)
                drawIcon(Icon::FOLDER,
                         ImGui::GetItemRectMin() + ImVec2(pt(14), ImGui::GetItemRectSize().y / 2),
                         color::dim);
            ImGui::SameLine(pt(28));
            ImGui::TextUnformatted(entry.name.c_str());
            if (entry.frames)
                ImGui::SameLine(0, pt(14)), ImGui::TextDisabled("%zu frames", entry.frames);
        }
    }
    if (!into.empty())
        goTo(folder / into);
    return done;
}

void FileChooser::draw() {
    ImVec2 display = ImGui::GetIO().DisplaySize;
    if (std::exchange(opening, false))
        ImGui::OpenPopup("Choose a file");
    ImGui::SetNextWindowPos(display * 0.5f, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({std::min(pt(640), display.x), std::min(pt(460), display.y)});
    if (!ImGui::BeginPopupModal("Choose a file", nullptr,
                                ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return;
    ImGui::SetNextItemWidth(-1);
    if (std::string typed = folder; textField("folder", &typed))
        goTo(typed);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, color::well);
    bool done = ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing()}, true) && drawEntries();
    ImGui::EndChild();
    ImGui::PopStyleColor();
    if (ImGui::IsWindowAppearing())
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-pt(152));
    done |= ImGui::InputText("##name", &name,
                             ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::SameLine();
    done |= ImGui::Button(action, {pt(70), 0});
    landmark("choose");
    ImGui::SameLine();
    bool canceled = ImGui::Button("Cancel", {pt(70), 0}) || keyPressed(ImGuiKey_Escape);
    std::error_code ignored;
    if (done && std::filesystem::is_directory(folder / name, ignored)) {
        goTo(folder / std::exchange(name, ""));
    } else if (done || canceled) {
        ImGui::CloseCurrentPopup();
        if (done)
            chosen((folder / name).lexically_normal());
    }
    ImGui::EndPopup();
}
