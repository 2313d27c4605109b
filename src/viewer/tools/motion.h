/* How a node or a shape has moved, so that its handles can follow. `prefix` is "" or a path such as
 * "shapes.0.". */
#pragma once

#include <map>

#include "stage.h"

/* A track file's points, each as its place at each frame. */
struct TrackFile {
    std::vector<std::map<int, ImVec2>> points;
    std::optional<int> reference;
};

/* Empty if there is no `track`, or its file does not load. */
const TrackFile &trackOf(const Stage &stage, const std::string &prefix);

/* By `translate`, `rotate`, `scale`, `skew` and `center`. */
Affine placementOf(const Stage &stage, const std::string &prefix);

/* By `track`. A skew or a perspective is taken as the nearest move, turn and scale. */
Affine trackMotionOf(const Stage &stage, const std::string &prefix);
