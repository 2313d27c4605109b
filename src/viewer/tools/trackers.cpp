/* Trackers, and the paths of a track file. */
#include "trackers.h"

#include <cstring>

#include <prism/pr_track.h>

#include "../model/files.h"
#include "../window/input.h"
#include "../window/number_field.h"
#include "motion.h"

bool takesTrack(const Node &node) {
    PrParamInfo info;
    for (size_t i = 0; node.known && prNodeTypeParamInfo(node.type, i, &info); i++)
        if (strcmp(info.name, "track") == 0)
            return true;
    return false;
}

/* Always a new file, so that an undo finds the old one, and other nodes keep theirs. */
static std::filesystem::path newTrackFile(const Comp &comp, std::string node) {
    std::replace_if(
        node.begin(), node.end(), [](unsigned char c) { return !isalnum(c); }, '_');
    std::error_code ignored;
    for (int number = 1;; number++) {
        std::filesystem::path path =
            comp.folder() / "tracks" / (node + "_v" + std::to_string(number) + ".json");
        if (!std::filesystem::exists(path, ignored))
            return path;
    }
}

void TrackerTool::run(const Stage &stage) {
    Editor &editor = stage.editor;
    std::string node = stage.node.name, scope = editor.session.scope(), source = scope + editor.shown()->name;
    std::string file = newTrackFile(editor.comp(), node);
    Numbers places;
    for (ImVec2 point : points)
        places.insert(places.end(), {stage.snapped(point)[0], stage.snapped(point)[1]});
    PrTrackDesc desc = {};
    desc.size = uint32_t(size);
    desc.plane_count = plane && points.size() == 4;
    desc.point_count = desc.plane_count ? 0 : points.size();
    desc.progress = Job::onProgress;
    desc.canceled = Job::isCanceled;
    desc.user = &editor.job;
    auto work = [=, frame = editor.loader.frame](PrRenderer *renderer, const PrGraph *graph,
                                                 PrError *error) mutable {
        desc.node = prGraphFindNode(graph, source.c_str());
        desc.output = file.c_str();
        desc.reference = &frame;
        desc.points = desc.planes = places.data();
        return prGraphTrack(renderer, graph, &desc, error);
    };
    auto then = [=, &editor](const PrError &outcome) {
        std::error_code ignored;
        if (std::filesystem::exists(file, ignored) && editor.session.scope() == scope)
            editor.comp().setText(node, "track", pathFrom(editor.comp().folder(), file));
        editor.notify(outcome.status == PR_OK ? "Tracked into " + pathFrom(editor.comp().folder(), file)
                                              : outcome.message);
    };
    placing = !editor.startJob("Tracking " + source, false, work, then);
}

void TrackerTool::drawButtons(const Stage &stage) {
    if (toggleButton("Trackers", placing, "Show the plate, and click on the details to follow.")) {
        placing ^= true;
        points.clear();
        for (const auto &keys : trackOf(stage, "").points)
            if (auto here = keys.find(stage.editor.loader.frame); here != keys.end())
                points.push_back(here->second);
    }
    if (!placing)
        return;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(pt(64));
    numberField("tracker size", &size, 1, 9, 255, "%.0f px");
    ImGui::SameLine();
    ImGui::BeginDisabled(points.size() != 4);
    plane ^=
        toggleButton("Plane", plane && points.size() == 4, "Follow all that lies inside the four points.");
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(points.empty() || !stage.editor.shown());
    if (toggleButton("Track", true, "Follow them both ways from this frame, in the picture that is shown."))
        run(stage);
    ImGui::EndDisabled();
}

void TrackerTool::drawHandles(const Stage &stage) {
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (const auto &keys : trackOf(stage, "").points) {
        std::vector<ImVec2> path;
        for (const auto &[frame, place] : keys) {
            path.push_back(stage.to_window(place));
            if (frame == stage.editor.loader.frame)
                list->AddCircle(path.back(), pt(6), color::good, 0, pt(2));
        }
        list->AddPolyline(path.data(), int(path.size()), color::good, 0, displayScale());
    }
    std::vector<ImVec2> corners;
    for (size_t i = 0; placing && i < points.size(); i++) {
        Box box = Box::around(corners.emplace_back(stage.to_window(points[i])),
                              stage.to_window.turn({1, 1}) * float(size / 2));
        drawOutline({box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}}, true, color::good);
        stage.handle("tracker." + std::to_string(i), stage.to_window, &points[i], color::good, true);
    }
    if (plane && corners.size() == 4)
        drawOutline(corners, true, color::good);
    if (placing && !points.empty() && ImGui::IsWindowHovered() && stage.editor.take(KEY_DELETE))
        points.pop_back();
    placing = placing && !stage.editor.take(KEY_ESCAPE);
}

bool TrackerTool::usePicture(const Stage &stage) {
    if (placing && ImGui::IsItemClicked())
        points.push_back(stage.to_window.inverse()(ImGui::GetMousePos()));
    return placing;
}
