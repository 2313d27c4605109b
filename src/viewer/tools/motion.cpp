/* Angles are as seen, so both motions are worked out in square pixels. */
#include "motion.h"

#include <complex>

#include <jansson.h>

static TrackFile readTrack(const std::string &path) {
    TrackFile track;
    json_t *root = json_load_file(path.c_str(), 0, nullptr), *points = json_object_get(root, "points");
    if (json_is_number(json_object_get(root, "reference")))
        track.reference = int(std::clamp(json_number_value(json_object_get(root, "reference")), -1e9, 1e9));
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *keys = json_object_get(json_array_get(points, i), "keys"), *place;
        const char *frame;
        auto &point = track.points.emplace_back();
        json_object_foreach(keys, frame, place) {
            point[atoi(frame)] = {float(json_number_value(json_array_get(place, 0))),
                                  float(json_number_value(json_array_get(place, 1)))};
        }
    }
    json_decref(root);
    return track;
}

const TrackFile &trackOf(const Stage &stage, const std::string &prefix) {
    static const TrackFile none;
    static std::map<std::string, std::pair<std::filesystem::file_time_type, TrackFile>> known;
    Value typed = stage.editor.comp().get(stage.node.name, prefix + "track");
    if (!typed)
        return none;
    std::string path = stage.editor.comp().pathOf(stage.node, prefix + "track");
    std::error_code ignored;
    auto written = std::filesystem::last_write_time(path, ignored);
    auto &entry = known[path];
    if (entry.first != written)
        entry = {written, readTrack(path)};
    return entry.second;
}

static Affine asSeen(const Affine &motion, float pixel_aspect) {
    Affine widen = {{pixel_aspect, 0}, {0, 1}, {}};
    return widen.inverse().after(motion).after(widen);
}

Affine placementOf(const Stage &stage, const std::string &prefix) {
    ImVec2 scale = stage.point(prefix + "scale", {1, 1}), skew = stage.point(prefix + "skew");
    ImVec2 center = stage.point(prefix + "center", stage.size * 0.5f);
    Numbers rotate = stage.numbers(prefix + "rotate");
    float angle = rotate.empty() ? 0 : float(rotate[0] * M_PI / 180), cosine = std::cos(angle),
          sine = std::sin(angle);
    Affine turned = Affine{{cosine, -sine}, {sine, cosine}, {}}.after({{1, skew.y}, {skew.x, 1}, {}});
    Affine placed = asSeen(turned.after({{scale.x, 0}, {0, scale.y}, {}}), stage.pixel_aspect);
    placed.origin = center + stage.point(prefix + "translate") - placed.turn(center);
    return placed;
}

Affine trackMotionOf(const Stage &stage, const std::string &prefix) {
    using Complex = std::complex<float>;
    const TrackFile &track = trackOf(stage, prefix);
    if (track.points.empty() || track.points[0].empty())
        return {};
    Numbers chosen = stage.numbers(prefix + "track_points"), stated = stage.numbers(prefix + "track_frame");
    int reference =
        stated.empty() ? track.reference.value_or(track.points[0].begin()->first) : int(stated[0]);
    std::vector<std::pair<Complex, Complex>> pairs;
    Complex from_mean, to_mean, product;
    for (size_t i = 0; i < track.points.size(); i++) {
        auto from = track.points[i].find(reference), to = track.points[i].find(stage.editor.loader.frame);
        bool wanted = chosen.empty() || std::count(chosen.begin(), chosen.end(), double(i));
        if (wanted && from != track.points[i].end() && to != track.points[i].end())
            pairs.push_back({{from->second.x * stage.pixel_aspect, from->second.y},
                             {to->second.x * stage.pixel_aspect, to->second.y}});
    }
    for (const auto &[from, to] : pairs)
        from_mean += from / float(pairs.size()), to_mean += to / float(pairs.size());
    float spread = 0;
    for (const auto &[from, to] : pairs)
        product += (to - to_mean) * std::conj(from - from_mean), spread += std::norm(from - from_mean);
    std::string allowed = stage.param(prefix + "track_motion").state.text;
    Complex factor = spread == 0 || allowed == "translate"
                         ? 1
                         : product / (allowed == "rotate" ? std::abs(product) : spread);
    Complex shift = to_mean - factor * from_mean;
    Affine motion = {
        {factor.real(), factor.imag()}, {-factor.imag(), factor.real()}, {shift.real(), shift.imag()}};
    motion = asSeen(motion, stage.pixel_aspect);
    return stage.param(prefix + "stabilize").state.text == std::string("true") ? motion.inverse() : motion;
}
