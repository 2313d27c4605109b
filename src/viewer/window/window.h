/* The window, its device and Dear ImGui's context: events in, and drawings out. */
#pragma once

#include <atomic>
#include <functional>

#include <prism/pr_render.h>

#include "canvas.h"
#include "input.h"

class Window {
  public:
    Window() = default;
    Window(const Window &) = delete;
    ~Window();

    PrStatus open(const PrRendererDesc &renderer, PrError *error);

    /* Gives `frame` each event that is waiting, calls `before_showing`, and shows the last thing drawn. */
    PrStatus draw(const std::function<void(const News &)> &frame, const std::function<void()> &before_showing,
                  PrError *error);

    /* Sleeps for at most `seconds`. True if there is a reason to draw, which not every event of the window
     * system is: Wayland answers each drawing with one. */
    bool wait(double seconds);

    /* Gives `wait` such a reason, from any thread. */
    static void wake();

    void setTitle(const std::string &text);

    PrRhiDevice *device = nullptr;

  private:
    PrStatus followScale(PrError *error);
    void step(const std::function<void(const News &)> &frame, const News &news);

    static inline std::atomic<bool> woken;
    GLFWwindow *handle = nullptr;
    struct GLFWcursor *cursors[ImGuiMouseCursor_COUNT] = {};
    Canvas canvas = {};
    Input input;
    std::string title;
    float scale = 0;
    double last_step = 0;
    size_t drawings = 0;
};
