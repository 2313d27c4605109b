/* Draws the timeline, and scrubs. */
#include "timeline.h"

#include <set>

#include "../model/param.h"
#include "../window/input.h"
#include "../window/number_field.h"
#include "../window/widgets.h"

static void drawMarks(const Editor &editor, Box track, double per_frame) {
    const Loader &loader = editor.loader;
    ImDrawList *list = ImGui::GetWindowDrawList();
    auto left_of = [&](double frame) {
        return std::round(float(track.min.x + per_frame * (frame - loader.timeline.first)));
    };
    auto right_of = [&](double frame) { return std::max(left_of(frame + 1), left_of(frame) + pt(2)); };
    auto interval = int64_t(roundStep(std::max(pt(52) / per_frame, 1.0)));
    for (int64_t frame = int64_t(std::ceil(loader.timeline.first / double(interval))) * interval;
         frame <= loader.timeline.last; frame += interval) {
        float x = left_of(double(frame));
        list->AddRectFilled({x, track.min.y}, {x + 1, track.max.y}, color::field);
        list->AddText(smallFont(), smallFont()->FontSize, {x + pt(5), track.min.y + pt(2)}, color::dim,
                      std::to_string(frame).c_str());
    }
    for (const Picture &picture : loader.pictures) {
        if (picture.generation != loader.generation)
            continue;
        Box mark = {{left_of(picture.frame), track.max.y - pt(3)}, {right_of(picture.frame), track.max.y}};
        list->AddRectFilled(mark.min, mark.max, picture.failure.status ? color::error : color::good);
        landmark("ready " + std::to_string(picture.frame), mark);
    }
    float x = left_of(loader.frame);
    list->AddRectFilled({x, track.min.y}, {right_of(loader.frame), track.max.y}, faded(color::accent, 44));
    list->AddRectFilled({x, track.min.y}, {x + pt(2), track.max.y}, color::accent);
    std::set<std::string> keyed;
    for (const Animation &animation :
         editor.current() ? animationsOf(*editor.current()) : std::vector<Animation>())
        for (const Value &key : (*animation.value)["keys"].items)
            keyed.insert(key.key);
    for (const std::string &frame : keyed) {
        double number = Value::ofText(frame).number();
        ImVec2 middle((left_of(number) + right_of(number)) / 2, track.max.y - pt(9));
        drawDiamond(list, middle, pt(4), color::side_b);
        landmark("timeline key " + frame, Box::around(middle, {2, 2}));
    }
}

static void drawTrack(Editor &editor, Box track) {
    PrTimeline timeline = editor.loader.timeline;
    double per_frame = track.size().x / (double(timeline.last) - timeline.first + 1);
    surface("timeline", track);
    if (ImGui::IsItemActive()) {
        double frame = timeline.first + std::floor((ImGui::GetMousePos().x - track.min.x) / per_frame);
        editor.goToFrame(int32_t(std::clamp<double>(frame, timeline.first, timeline.last)));
    }
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(track.min, track.max, color::well, pt(3));
    list->PushClipRect(track.min, track.max, true);
    drawMarks(editor, track, per_frame);
    list->PopClipRect();
}

void drawTimeline(Editor &editor) {
    const Loader &loader = editor.loader;
    Box bar = {ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()};
    auto button = [&](const char *name, Icon icon, int key, bool on = false) {
        if (iconButton(name, on ? Icon::STOP : icon, name, on ? color::accent : color::text))
            editor.pressed = on ? 'k' : key;
        ImGui::SameLine(0, 0);
    };
    ImGui::SetCursorPos({pt(8), std::round((bar.size().y - ImGui::GetFrameHeight()) / 2)});
    button("First frame (Home)", Icon::FIRST, KEY_HOME);
    button("Step back (←)", Icon::BACK, KEY_LEFT);
    button("Play backwards (J)", Icon::REVERSE, 'j', loader.direction < 0);
    button("Play (Space)", Icon::PLAY, 'l', loader.direction > 0);
    button("Step on (→)", Icon::FORWARD, KEY_RIGHT);
    button("Last frame (End)", Icon::LAST, KEY_END);
    ImGui::SameLine(0, pt(8));
    ImGui::SetNextItemWidth(pt(58));
    ImGui::PushStyleColor(ImGuiCol_Text, color::accent);
    if (double frame = loader.frame;
        numberField("frame", &frame, 0.2, loader.timeline.first, loader.timeline.last, "%.0f"))
        editor.goToFrame(int32_t(std::lround(frame)));
    ImGui::PopStyleColor();
    Box track = {{ImGui::GetItemRectMax().x + pt(10), bar.min.y + pt(4)}, bar.max - ImVec2(pt(96), pt(4))};
    if (track.size().x > pt(20))
        drawTrack(editor, track);
    double fps = loader.timeline.fps;
    bool measured = loader.direction && editor.rate > 0;
    char text[64];
    snprintf(text, sizeof text, measured ? "%.1f / %.4g fps" : "%.5g fps", measured ? editor.rate : fps, fps);
    centeredText(ImGui::GetWindowDrawList(), {bar.max.x - pt(48), bar.middle().y},
                 measured && editor.rate < 0.95 * fps ? color::accent : color::dim, text);
}
