/* The picture, with its toolbar above and the value under the cursor below. */
#pragma once

#include "../tools/roto.h"
#include "../tools/trackers.h"

class PicturePanel {
  public:
    PicturePanel() = default;
    PicturePanel(const PicturePanel &) = delete;
    ~PicturePanel();

    void draw(Editor &editor, Box area);
    void drawStatus(Editor &editor);

    /* The value under the cursor is on its way from the device, so the window should soon draw again. */
    bool probing() const {
        return probe_serial;
    }

  private:
    void drawTools(const Stage &stage);
    void readProbe(Editor &editor, const Picture &picture);

    RotoTool roto;
    TrackerTool trackers;
    std::string tool_node; /* whose the tools' state is */
    Affine to_window;
    float divide = 0;
    bool hovered = false;

    PrRhiBuffer *probe_buffer = nullptr;
    std::tuple<uint64_t, int32_t, int, int, int>
        probed; /* the picture's count, frame and side, and x and y */
    uint64_t probe_serial = 0;
    float probe_value[4] = {};
};

void drawPictureToolbar(Editor &editor);
