/* Collects landmarks, and writes their file. */
#include "landmarks.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>

static const char *const path = getenv("PRISM_VIEW_MAP");
static std::vector<std::pair<std::string, Box>> landmarks;

void landmark(const std::string &name, Box box) {
    if (path)
        landmarks.emplace_back(name, box);
}

void landmark(const std::string &name) {
    landmark(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
}

void clearLandmarks() {
    landmarks.clear();
}

void writeLandmarks(size_t drawings, size_t presses) {
    if (!path)
        return;
    std::string partial = std::string(path) + ".partial";
    std::ofstream file(partial);
    file << "counts\t" << drawings << ' ' << presses << '\n';
    for (const auto &[name, box] : landmarks)
        file << name << '\t' << box.min.x << ' ' << box.min.y << ' ' << box.max.x << ' ' << box.max.y << '\n';
    file.close();
    rename(partial.c_str(), path);
}
