/* Points and rectangles of the window, in pixels. */
#pragma once

#include <algorithm>
#include <cmath>

#include <imgui.h>

inline ImVec2 operator+(ImVec2 a, ImVec2 b) {
    return {a.x + b.x, a.y + b.y};
}

inline ImVec2 operator-(ImVec2 a, ImVec2 b) {
    return {a.x - b.x, a.y - b.y};
}

inline ImVec2 operator*(ImVec2 a, float factor) {
    return {a.x * factor, a.y * factor};
}

inline float length(ImVec2 a) {
    return std::hypot(a.x, a.y);
}

inline ImVec2 rounded(ImVec2 a) {
    return {std::round(a.x), std::round(a.y)};
}

inline float distanceToSegment(ImVec2 point, ImVec2 from, ImVec2 to) {
    ImVec2 run = to - from, offset = point - from;
    float along = (offset.x * run.x + offset.y * run.y) / std::max(run.x * run.x + run.y * run.y, 1e-6f);
    return length(offset - run * std::clamp(along, 0.0f, 1.0f));
}

struct Box {
    ImVec2 min, max;

    static Box around(ImVec2 middle, ImVec2 half) {
        return {middle - half, middle + half};
    }
    static Box between(ImVec2 a, ImVec2 b) {
        return Box{a, a}.with({b, b});
    }
    ImVec2 size() const {
        return max - min;
    }
    ImVec2 middle() const {
        return (min + max) * 0.5f;
    }
    Box grown(float by) const {
        return {min - ImVec2(by, by), max + ImVec2(by, by)};
    }
    Box with(Box other) const {
        return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
                {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
    }
    Box within(Box other) const {
        return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y)},
                {std::min(max.x, other.max.x), std::min(max.y, other.max.y)}};
    }
    bool contains(ImVec2 point) const {
        return point.x >= min.x && point.x < max.x && point.y >= min.y && point.y < max.y;
    }
    bool touches(Box other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y;
    }
};
