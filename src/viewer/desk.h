/* Divides the window among the panels, and hands each frame's key to the one that takes it. */
#pragma once

#include "commands.h"
#include "panels/curve_panel.h"
#include "panels/picture_panel.h"
#include "panels/properties.h"
#include "window/input.h"

class Desk {
  public:
    explicit Desk(Editor &shared) : editor(shared) {
    }

    void frame(const News &news);

    PicturePanel picture;

  private:
    void drawViewer(Box area);
    void drawLower(Box area);
    void drawSide(Box area);
    void drawPanels(Box area);

    Editor &editor;
    FileChooser chooser;
    GraphPanel graph{editor};
    CurvePanel curves{editor};
    Properties properties{editor, chooser};
    Commands commands{editor, chooser, graph};
    bool shows_curves = false;
    float side_width = 0, lower_share = 0.41f; /* in points, where 0 is the default; and of the height */
    std::string picked_for;                    /* the node whose parameter is being picked */
};
