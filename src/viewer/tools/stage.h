/* The picture as a place to work in: where its pixels lie in the window, and handles to drag there. */
#pragma once

#include "../model/editor.h"
#include "../model/param.h"
#include "../window/widgets.h"

/* Maps (x, y) to `origin + across * x + down * y`. */
struct Affine {
    ImVec2 across = {1, 0}, down = {0, 1}, origin;

    ImVec2 turn(ImVec2 vector) const {
        return across * vector.x + down * vector.y;
    }
    ImVec2 operator()(ImVec2 point) const {
        return origin + turn(point);
    }
    Affine after(const Affine &first) const {
        return {turn(first.across), turn(first.down), (*this)(first.origin)};
    }
    Affine inverse() const; /* the identity if there is none */
};

struct Stage {
    Editor &editor;
    const Node &node;
    Affine to_window;
    ImVec2 size; /* of the display window */
    float pixel_aspect;

    Param param(const std::string &path) const {
        return {editor.comp(), node, path, double(editor.loader.frame)};
    }
    Numbers numbers(const std::string &path) const {
        return numbersAt(editor.comp(), node, path, editor.loader.frame);
    }
    ImVec2 point(const std::string &path, ImVec2 otherwise = {}) const;

    /* Draws a handle at a point, which `space` takes to the window. While it is dragged, it gives true and
     * the new point. */
    bool handle(const std::string &name, const Affine &space, ImVec2 *point, ImU32 color = color::text,
                bool round = false) const;

    /* Rounded to what the mouse can tell apart at this zoom. */
    Numbers snapped(ImVec2 point) const;
};

/* With a dark rim, so that it shows on any picture. The points are the window's. */
void drawOutline(const std::vector<ImVec2> &points, bool closed, ImU32 color);
