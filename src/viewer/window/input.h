/* The keyboard and the mouse, from GLFW to Dear ImGui. Dear ImGui looks at their state once a frame, so
 * events wait in a queue and get a frame each: however slowly the window draws, no click or key is lost. */
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "box.h"

struct GLFWwindow;

/* A key is a character, or one of these. */
enum {
    KEY_ENTER = '\r',
    KEY_ESCAPE = '\033',
    KEY_DELETE = 127,
    KEY_LEFT = 1 << 21,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_F5,
    KEY_SHIFT = 1 << 22,
    KEY_CONTROL = 1 << 23
};

/* What a frame is told besides what Dear ImGui holds. */
struct News {
    int key = 0;
    bool closing = false;
    std::vector<std::string> dropped; /* files */
};

class Input {
  public:
    void attach(GLFWwindow *window);

    bool waiting() const {
        return !events.empty();
    }

    /* Hands the oldest event to Dear ImGui. Call `release` after the frame. */
    News next();
    static void release();

    bool exposed = true; /* the window has to be drawn again */
    size_t presses = 0;  /* of keys and buttons, that `next` has given out */

  private:
    struct Event {
        enum { MOVE, BUTTON, WHEEL, KEY, CHARACTER, OTHER } kind;
        int code;
        bool down;
        int modifiers;
        ImVec2 where;
        News news;
    };

    static Input &of(GLFWwindow *window);
    static void onKey(GLFWwindow *window, int code, int scancode, int action, int modifiers);
    static void onCursor(GLFWwindow *window, double x, double y);
    void add(Event event);

    std::deque<Event> events;
    int held = 0; /* modifiers */
};
