/* Draws and edits a roto node's shapes in the picture. */
#pragma once

#include "stage.h"

class RotoTool {
  public:
    void drawButtons(const Stage &stage);
    void drawHandles(const Stage &stage);

    /* Call it just after the picture's surface. True while the tool has the mouse's left button. */
    bool usePicture(const Stage &stage);

    bool drawing = false;

  private:
    struct Point {
        ImVec2 at, in, out;
    };
    struct Shape {
        std::string path;
        std::vector<Point> points;
        Affine space; /* to the window */
        bool open;
    };

    static Shape readShape(const Stage &stage, size_t index);
    static Value pointValue(const Stage &stage, const Point &point);
    static std::vector<ImVec2> outlineOf(const Shape &shape);
    void pointHandles(const Stage &stage, const Shape &shape, size_t index);
    void insertPoint(const Stage &stage, const Shape &shape, size_t chord);
    void finish(const Stage &stage, bool open);
    void useKeys(const Stage &stage);
    bool draw(const Stage &stage);

    std::vector<Point> pending; /* of the shape that is being drawn, which joins the comp once it is whole */
    std::vector<Shape> shapes;
    size_t chosen_shape = SIZE_MAX, chosen_point = SIZE_MAX;
    bool moving = false; /* the chosen shape, by its outline */
};
