/* Dear ImGui drags the number and holds the text. It would read only the start of that text, so the library
 * reads it instead, as an expression. */
#include "number_field.h"

#include <optional>
#include <utility>

#include <imgui_internal.h>
#include <prism/pr_comp.h>

#include "widgets.h"

static std::string complaint;

std::string takeNumberComplaint() {
    return std::exchange(complaint, "");
}

static std::optional<double> calculate(const std::string &sum) {
    PrGraph *graph = nullptr;
    PrNode *node;
    PrParamState state;
    std::string yaml = "{expr: '" + sum + "'}";
    bool good = sum.find_first_not_of("0123456789.eE+-*/ ") == std::string::npos &&
                prGraphCreate(&graph, nullptr) == PR_OK &&
                prGraphAddNode(graph, PR_NODE_TYPE_CONSTANT, "sum", &node, nullptr) == PR_OK &&
                prGraphSetNode(graph, node, "color", yaml.c_str(), nullptr) == PR_OK &&
                prGraphGetNode(graph, node, "color", 1, &state, nullptr) == PR_OK;
    prGraphDestroy(graph);
    return good ? std::optional(state.numbers[0]) : std::nullopt;
}

/* Dear ImGui would drop a decimal comma, and so make 5 of 0,5. */
static void takeCommasForPoints() {
    ImVector<ImWchar> &characters = ImGui::GetIO().InputQueueCharacters;
    std::replace(characters.begin(), characters.end(), ImWchar(','), ImWchar('.'));
}

/* Gives the text once the typing is over, unless it is as it was or Esc has ended it. */
static std::optional<std::string> endTyping(ImGuiID id) {
    static std::pair<ImGuiID, std::string> typed;
    const ImGuiInputTextState *state = ImGui::GetInputTextState(id);
    if (ImGui::TempInputIsActive(id) && state && state->TextA.Data) {
        std::string text = state->TextA.Data;
        typed = {text == state->InitialTextA.Data ? 0 : id, text};
        return std::nullopt;
    }
    if (typed.first != id)
        return std::nullopt;
    typed.first = 0;
    bool escaped = keyPressed(ImGuiKey_Escape);
    return escaped || typed.second.empty() ? std::nullopt : std::optional(typed.second);
}

/* Dear ImGui's own Shift is ten times as fast. */
bool numberField(const std::string &name, double *number, double per_point, double min, double max,
                 const char *format) {
    bool fine = ImGui::GetIO().KeyShift, bounded = std::isfinite(min) || std::isfinite(max);
    double dragged = *number, step = std::pow(10, std::floor(std::log10(per_point) + 1e-9)) / (fine ? 10 : 1);
    min = std::max(min, -1e30), max = std::min(max, 1e30);
    ImGui::PushID(name.c_str());
    ImGuiID id = ImGui::GetID("");
    bool typing = ImGui::TempInputIsActive(id);
    if (typing)
        takeCommasForPoints();
    ImGui::DragScalar("", ImGuiDataType_Double, &dragged,
                      float(per_point) * (fine ? 0.01f : 1) / displayScale(), bounded ? &min : nullptr,
                      bounded ? &max : nullptr, format, ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopID();
    landmark(name);
    if (std::optional<std::string> text = endTyping(id)) {
        std::optional<double> result = calculate(*text);
        if (result)
            *number = std::clamp(*result, min, max);
        else
            complaint = "'" + *text + "' is neither a number nor a sum such as 3/4.";
        return result.has_value();
    }
    if (typing || !ImGui::IsMouseDown(ImGuiMouseButton_Left) || !std::isfinite(dragged) || dragged == *number)
        return false;
    *number = std::clamp(std::round(dragged / step) * step, min, max);
    return true;
}
