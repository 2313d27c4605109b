/* Finds the fonts, and fills in Dear ImGui's style. */
#include "theme.h"

#include <string>

#include <fontconfig/fontconfig.h>
#include <imgui_freetype.h>

#include "../failure.h"

static float current_scale = 1;

float pt(float points) {
    return std::round(points * current_scale);
}

float displayScale() {
    return current_scale;
}

ImFont *boldFont() {
    return ImGui::GetIO().Fonts->Fonts[1];
}

ImFont *smallFont() {
    return ImGui::GetIO().Fonts->Fonts[2];
}

static bool addFont(FcConfig *config, const char *weight, float points) {
    /* Latin, Greek and Cyrillic; punctuation; arrows; the minus sign. */
    static const ImWchar ranges[] = {0x20,   0x17f,  0x370,  0x45f,  0x2010, 0x203a,
                                     0x2190, 0x2193, 0x2212, 0x2212, 0};
    std::string name = std::string("Inter,sans-serif:scalable=true:variable=false:weight=") + weight;
    FcPattern *wanted = FcNameParse(reinterpret_cast<const FcChar8 *>(name.c_str())), *found = nullptr;
    FcResult result;
    if (wanted && FcConfigSubstitute(config, wanted, FcMatchPattern)) {
        FcDefaultSubstitute(wanted);
        found = FcFontMatch(config, wanted, &result);
    }
    FcChar8 *file;
    ImFontConfig font;
    bool exists = found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch;
    if (exists) {
        FcPatternGetInteger(found, FC_INDEX, 0, &font.FontNo);
        ImGui::GetIO().Fonts->AddFontFromFileTTF(reinterpret_cast<const char *>(file), pt(points), &font,
                                                 ranges);
    }
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    return exists;
}

static bool buildFonts() {
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    atlas->Clear();
    atlas->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    atlas->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
    FcConfig *config = FcInitLoadConfigAndFonts();
    if (!config)
        return false;
    bool found = addFont(config, "80", 15) && addFont(config, "180", 15) && addFont(config, "80", 13);
    FcConfigDestroy(config);
    return found && atlas->Build();
}

static void setColors(ImGuiStyle &style) {
    auto paint = [&](ImU32 value, std::initializer_list<ImGuiCol> places) {
        for (ImGuiCol place : places)
            style.Colors[place] = ImGui::ColorConvertU32ToFloat4(value);
    };
    paint(color::text, {ImGuiCol_Text});
    paint(color::dim, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    paint(color::panel, {ImGuiCol_WindowBg});
    paint(color::well, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint(rgb(0x202023), {ImGuiCol_PopupBg});
    paint(0,
          {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_NavHighlight, ImGuiCol_Tab, ImGuiCol_ResizeGrip});
    paint(color::raised, {ImGuiCol_Header, ImGuiCol_TabHovered});
    paint(color::field,
          {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TabActive});
    paint(color::hover, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                         ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive,
                         ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
    paint(color::accent,
          {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
    paint(faded(color::accent, 90), {ImGuiCol_TextSelectedBg});
    paint(rgb(0, 140), {ImGuiCol_ModalWindowDimBg});
}

PrStatus applyTheme(float scale, PrError *error) {
    current_scale = scale;
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {4, 4};
    style.IndentSpacing = 10;
    style.ScrollbarSize = 10;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 3;
    style.PopupRounding = style.WindowRounding = 5;
    style.ScaleAllSizes(scale);
    setColors(style);
    return buildFonts() ? PR_OK : fail(error, PR_ERROR_NOT_FOUND, "no font is installed; fonts-inter is one");
}
