/* Places trackers on the picture that is shown, runs them, and gives the file to the current node as its
 * `track`. */
#pragma once

#include "stage.h"

bool takesTrack(const Node &node);

class TrackerTool {
  public:
    void drawButtons(const Stage &stage);
    void drawHandles(const Stage &stage);

    /* Call it just after the picture's surface. True while the tool has the mouse's left button. */
    bool usePicture(const Stage &stage);

    bool placing = false;

  private:
    void run(const Stage &stage);

    std::vector<ImVec2> points;
    bool plane = false;
    double size = 41;
};
