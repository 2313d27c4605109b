/* Shows the plot that the loader has made. */
#include "scope_panel.h"

#include "../window/mesh.h"
#include "../window/widgets.h"

static const ImU32 graticule = rgb(0xffffff, 48);

static void drawLabel(ImVec2 corner, const std::string &text) {
    ImGui::GetWindowDrawList()->AddText(smallFont(), smallFont()->FontSize, rounded(corner), color::dim,
                                        text.c_str());
}

/* The targets are those of 75% colour bars. */
static void drawVectorGraticule(Box box) {
    ImDrawList *list = ImGui::GetWindowDrawList();
    ImVec2 middle = box.middle();
    list->AddCircle(middle, box.size().x / 2, graticule, 64);
    list->AddLine({box.min.x, middle.y}, {box.max.x, middle.y}, graticule);
    list->AddLine({middle.x, box.min.y}, {middle.x, box.max.y}, graticule);
    static const char *const names[] = {"", "R", "G", "Yl", "B", "Mg", "Cy"};
    for (int bits = 1; bits < 7; bits++) {
        float cb, cr;
        scopeChroma(bits & 1 ? 0.75f : 0, bits & 2 ? 0.75f : 0, bits & 4 ? 0.75f : 0, &cb, &cr);
        Box target = Box::around(middle + ImVec2(cb, -cr) * box.size().x, {pt(3), pt(3)});
        list->AddRect(target.min, target.max, color::dim);
        drawLabel(target.max + ImVec2(pt(2), -pt(10)), names[bits]);
    }
}

static void drawLevels(Box box, bool upright) {
    for (int percent = 0; percent <= 100; percent += 25) {
        float part = float(percent) / 100;
        ImVec2 from = rounded(upright ? ImVec2(box.min.x + box.size().x * part, box.min.y)
                                      : ImVec2(box.min.x, box.max.y - box.size().y * part));
        ImGui::GetWindowDrawList()->AddLine(
            from, upright ? ImVec2(from.x, box.max.y) : ImVec2(box.max.x, from.y), graticule);
        if (percent % 100)
            drawLabel(from + ImVec2(pt(3), upright ? pt(2) : -pt(14)), std::to_string(percent));
    }
}

void drawScopePanel(Editor &editor) {
    static const char *const names[] = {"", "Waveform", "Vectorscope", "Histogram"};
    Scope scope = editor.loader.recipe.scope;
    ImGui::SetCursorPos({pt(8), pt(5)});
    for (Scope each : {SCOPE_WAVEFORM, SCOPE_VECTORSCOPE, SCOPE_HISTOGRAM}) {
        if (toggleButton(names[each], each == scope, ""))
            editor.setScope(each);
        ImGui::SameLine(0, pt(1));
    }
    ImVec2 corner = ImGui::GetWindowPos();
    Box box = Box{corner + ImVec2(0, pt(24)), corner + ImGui::GetWindowSize()}.grown(-pt(8));
    ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, rgb(0));
    float half = std::floor(std::min(box.size().x, box.size().y) / 2) - pt(2);
    box = scope == SCOPE_VECTORSCOPE ? Box::around(rounded(box.middle()), {half, half}) : box;
    const Picture *picture = editor.loader.shown;
    if (picture && picture->plot.texture)
        drawPicture(box, box, picture->plot, nullptr, {box});
    landmark("scope", box);
    if (scope == SCOPE_VECTORSCOPE)
        drawVectorGraticule(box);
    else
        drawLevels(box, scope == SCOPE_HISTOGRAM);
}
