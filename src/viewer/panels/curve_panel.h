/* The curve editor: the keys of the current node, to drag in time and in value. */
#pragma once

#include <set>

#include "../model/editor.h"
#include "../model/param.h"

class CurvePanel {
  public:
    explicit CurvePanel(Editor &shared) : editor(shared) {
    }

    void draw(Box area);

  private:
    /* One number of an animation. A key that holds a pair or a colour lies on several curves. */
    struct Curve {
        std::string name;
        Animation animation;
        size_t element, width;
        ImU32 color;
    };

    std::vector<Curve> curvesOf(const Node &node) const;
    double valueAt(const Curve &curve, double frame) const;
    ImVec2 toWindow(double frame, double value) const;
    double frameAt(float x) const;
    double valueAtHeight(float y) const;

    void drawList(const std::vector<Curve> &curves);
    void fit(const std::vector<Curve> &curves);
    void drawGrid() const;
    void drawCurve(const Curve &curve) const;
    void drawKeys(const Curve &curve);
    void drawTangent(const Curve &curve, double frame, int side);
    Value slopeAt(const Curve &curve, double frame, int side) const;
    void moveKey(const Curve &curve, const Value &key, double frame, double value);
    void useSurface(const std::vector<Curve> &curves);
    void drawOptions(const Curve &curve);

    Editor &editor;
    Box plot;
    double first = 0, last = 1, low = 0, high = 1; /* of what the plot shows */
    std::string fitted;                            /* the curves that it was last fitted to */
    std::set<std::string> toggled;                 /* curves that are hidden, or shown, against the default */
    std::string chosen_curve;
    double chosen_frame = NAN;
    bool dragging = false;
    int held_side = 0; /* of the tangent that is dragged: -1 is before the key, and 1 after it */
};
