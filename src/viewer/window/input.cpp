/* Queues GLFW's events, and plays them to Dear ImGui. */
#include "input.h"

#include <GLFW/glfw3.h>

Input &Input::of(GLFWwindow *window) {
    return *static_cast<Input *>(glfwGetWindowUserPointer(window));
}

void Input::add(Event event) {
    event.modifiers = held;
    if (event.kind == Event::MOVE && !events.empty() && events.back().kind == Event::MOVE)
        events.pop_back();
    events.push_back(std::move(event));
}

/* Letters come by their name, not their place, so that they follow the keyboard's layout. */
static int keyOf(int code, int scancode, int modifiers) {
    const char *name = glfwGetKeyName(code, scancode);
    int shift = modifiers & GLFW_MOD_SHIFT ? KEY_SHIFT : 0,
        control = modifiers & GLFW_MOD_CONTROL ? KEY_CONTROL : 0;
    switch (code) {
    case GLFW_KEY_LEFT: return KEY_LEFT | shift;
    case GLFW_KEY_RIGHT: return KEY_RIGHT | shift;
    case GLFW_KEY_UP: return KEY_UP;
    case GLFW_KEY_DOWN: return KEY_DOWN;
    case GLFW_KEY_HOME: return KEY_HOME;
    case GLFW_KEY_END: return KEY_END;
    case GLFW_KEY_F5: return KEY_F5;
    case GLFW_KEY_TAB: return modifiers & GLFW_MOD_ALT ? 0 : '\t';
    case GLFW_KEY_ESCAPE: return KEY_ESCAPE;
    case GLFW_KEY_KP_ENTER:
    case GLFW_KEY_ENTER: return KEY_ENTER | control;
    case GLFW_KEY_BACKSPACE:
    case GLFW_KEY_DELETE: return KEY_DELETE;
    default: return name && control ? control | shift | static_cast<unsigned char>(*name) : 0;
    }
}

static int modifierOf(int code) {
    switch (code) {
    case GLFW_KEY_LEFT_SHIFT:
    case GLFW_KEY_RIGHT_SHIFT: return GLFW_MOD_SHIFT;
    case GLFW_KEY_LEFT_CONTROL:
    case GLFW_KEY_RIGHT_CONTROL: return GLFW_MOD_CONTROL;
    case GLFW_KEY_LEFT_ALT: return GLFW_MOD_ALT;
    default: return 0;
    }
}

/* On X11, `modifiers` are those before the event. */
void Input::onKey(GLFWwindow *window, int code, int scancode, int action, int modifiers) {
    Input &input = of(window);
    input.held = action == GLFW_RELEASE ? modifiers & ~modifierOf(code) : modifiers | modifierOf(code);
    int key = keyOf(code, scancode, modifiers), letter = key & KEY_CONTROL ? key & 255 : 0;
    bool repeats = !letter || letter == 'z' || letter == 'y';
    if (modifierOf(code))
        input.add({Event::OTHER});
    else if (key && (action == GLFW_PRESS || (action == GLFW_REPEAT && repeats)))
        input.add({Event::KEY,
                   letter >= 'a' && letter <= 'z' ? GLFW_KEY_A + letter - 'a' : code,
                   true,
                   0,
                   {},
                   {key}});
}

/* On Wayland a window's units are points, and on X11 pixels. */
void Input::onCursor(GLFWwindow *window, double x, double y) {
    int units, pixels;
    glfwGetWindowSize(window, &units, nullptr);
    glfwGetFramebufferSize(window, &pixels, nullptr);
    double factor = units ? double(pixels) / units : 1;
    of(window).add({Event::MOVE, 0, false, 0, {float(x * factor), float(y * factor)}});
}

static void mapKeys(ImGuiIO &io) {
    static const int pairs[][2] = {
        {ImGuiKey_Tab, GLFW_KEY_TAB},
        {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
        {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
        {ImGuiKey_UpArrow, GLFW_KEY_UP},
        {ImGuiKey_DownArrow, GLFW_KEY_DOWN},
        {ImGuiKey_Home, GLFW_KEY_HOME},
        {ImGuiKey_End, GLFW_KEY_END},
        {ImGuiKey_Delete, GLFW_KEY_DELETE},
        {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
        {ImGuiKey_Space, GLFW_KEY_SPACE},
        {ImGuiKey_Enter, GLFW_KEY_ENTER},
        {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
        {ImGuiKey_A, GLFW_KEY_A},
        {ImGuiKey_C, GLFW_KEY_C},
        {ImGuiKey_V, GLFW_KEY_V},
        {ImGuiKey_X, GLFW_KEY_X},
        {ImGuiKey_Y, GLFW_KEY_Y},
        {ImGuiKey_Z, GLFW_KEY_Z},
    };
    for (const auto &pair : pairs)
        io.KeyMap[pair[0]] = pair[1];
}

void Input::attach(GLFWwindow *handle) {
    ImGuiIO &io = ImGui::GetIO();
    mapKeys(io);
    io.GetClipboardTextFn = [](void *) { return glfwGetClipboardString(nullptr); };
    io.SetClipboardTextFn = [](void *, const char *text) { glfwSetClipboardString(nullptr, text); };
    glfwSetWindowUserPointer(handle, this);
    glfwSetKeyCallback(handle, onKey);
    glfwSetCursorPosCallback(handle, onCursor);
    glfwSetCharCallback(handle, [](GLFWwindow *window, unsigned character) {
        of(window).add({Event::CHARACTER, int(character), true, 0, {}, {int(character)}});
    });
    glfwSetMouseButtonCallback(handle, [](GLFWwindow *window, int button, int action, int modifiers) {
        of(window).held = modifiers;
        if (button < ImGuiMouseButton_COUNT)
            of(window).add({Event::BUTTON, button, action == GLFW_PRESS});
    });
    glfwSetScrollCallback(handle, [](GLFWwindow *window, double x, double y) {
        of(window).add({Event::WHEEL, 0, false, 0, {float(x), float(y)}});
    });
    glfwSetDropCallback(handle, [](GLFWwindow *window, int count, const char **paths) {
        of(window).add({Event::OTHER, 0, false, 0, {}, {0, false, {paths, paths + count}}});
    });
    glfwSetWindowCloseCallback(handle, [](GLFWwindow *window) {
        of(window).add({Event::OTHER, 0, false, 0, {}, {0, true}});
    });
    glfwSetWindowRefreshCallback(handle, [](GLFWwindow *window) { of(window).exposed = true; });
    glfwSetFramebufferSizeCallback(handle, [](GLFWwindow *window, int, int) { of(window).exposed = true; });
    glfwSetWindowContentScaleCallback(handle,
                                      [](GLFWwindow *window, float, float) { of(window).exposed = true; });
}

News Input::next() {
    ImGuiIO &io = ImGui::GetIO();
    Event event = std::move(events.front());
    events.pop_front();
    io.KeyCtrl = event.modifiers & GLFW_MOD_CONTROL;
    io.KeyShift = event.modifiers & GLFW_MOD_SHIFT;
    io.KeyAlt = event.modifiers & GLFW_MOD_ALT;
    presses += event.down || event.kind == Event::BUTTON;
    switch (event.kind) {
    case Event::MOVE: io.MousePos = event.where; break;
    case Event::BUTTON: io.MouseDown[event.code] = event.down; break;
    case Event::WHEEL: io.MouseWheelH = event.where.x, io.MouseWheel = event.where.y; break;
    case Event::CHARACTER: io.AddInputCharacter(event.code); break;
    case Event::KEY:
        if (event.code >= 0)
            io.KeysDown[event.code == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER : event.code] = true;
        break;
    case Event::OTHER: break;
    }
    return std::move(event.news);
}

/* A key is down for one frame, so that it repeats when the window system says so, and not by Dear ImGui's
 * clock. */
void Input::release() {
    ImGuiIO &io = ImGui::GetIO();
    std::fill(std::begin(io.KeysDown), std::end(io.KeysDown), false);
}
