/* Opens the window, and runs Dear ImGui's frames in it. */
#include "window.h"

#include <cstdlib>

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

#include "../failure.h"
#include "landmarks.h"
#include "mesh.h"
#include "theme.h"

enum { WIDTH = 1440, HEIGHT = 860, LEAST_WIDTH = 480, LEAST_HEIGHT = 320 };

/* Dear ImGui takes a few frames to open a popup, size it and give it the keyboard. These are not shown. */
enum { SETTLING_FRAMES = 3 };

static PrStatus failInGlfw(PrError *error, const char *what) {
    const char *reason;
    glfwGetError(&reason);
    return fail(error, PR_ERROR_DEVICE, "%s: %s", what, reason ? reason : "no reason was given");
}

static PrStatus createWindow(GLFWwindow **handle, PrError *error) {
#ifdef GLFW_PLATFORM
    /* From 3.4 on, GLFW would try Wayland first, which prints a complaint where there is none. */
    if (getenv("DISPLAY") || !getenv("WAYLAND_DISPLAY"))
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit())
        return failInGlfw(error, "there is no display to open a window on");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    if (!(*handle = glfwCreateWindow(WIDTH, HEIGHT, "Prism", nullptr, nullptr)))
        return failInGlfw(error, "cannot open a window");
    glfwSetWindowSizeLimits(*handle, LEAST_WIDTH, LEAST_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    return PR_OK;
}

static int createSurface(void *user, void *instance, void *surface) {
    return glfwCreateWindowSurface(static_cast<VkInstance>(instance), static_cast<GLFWwindow *>(user),
                                   nullptr, static_cast<VkSurfaceKHR *>(surface));
}

PrStatus Window::open(const PrRendererDesc &renderer, PrError *error) {
    TRY(createWindow(&handle, error));
    PrRhiDeviceDesc desc = {renderer.device_name, false, false, renderer.log};
    desc.window_extensions = glfwGetRequiredInstanceExtensions(&desc.window_extension_count);
    if (!desc.window_extensions)
        return fail(error, PR_ERROR_DEVICE,
                    "no Vulkan driver can draw on this display; mesa-vulkan-drivers has one that can");
    TRY(prRhiCreateDevice(&desc, &device, error));
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.ConfigInputTextCursorBlink = false; /* which would keep the window from being idle */
    io.ConfigDragClickToInputText = true;
    input.attach(handle);
    cursors[ImGuiMouseCursor_TextInput] = glfwCreateStandardCursor(GLFW_IBEAM_CURSOR);
    cursors[ImGuiMouseCursor_ResizeEW] = glfwCreateStandardCursor(GLFW_HRESIZE_CURSOR);
    cursors[ImGuiMouseCursor_ResizeNS] = glfwCreateStandardCursor(GLFW_VRESIZE_CURSOR);
    cursors[ImGuiMouseCursor_ResizeAll] = glfwCreateStandardCursor(GLFW_CROSSHAIR_CURSOR);
    PrRhiSwapchainDesc swapchain = {createSurface, handle};
    return canvasOpen(&canvas, device, &swapchain, error);
}

Window::~Window() {
    if (ImGui::GetCurrentContext())
        ImGui::DestroyContext();
    canvasClose(&canvas);
    prRhiDestroyDevice(device);
    glfwTerminate();
}

/* Wayland tells the scale only once the window is on a screen, and again when it moves to another. */
PrStatus Window::followScale(PrError *error) {
    float now;
    glfwGetWindowContentScale(handle, &now, nullptr);
    now = std::clamp(now, 0.75f, 4.0f);
    if (now == scale)
        return PR_OK;
    TRY(applyTheme(scale = now, error));
    unsigned char *cover;
    int width, height;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&cover, &width, &height);
    return canvasSetFont(&canvas, cover, width, height, error);
}

void Window::step(const std::function<void(const News &)> &frame, const News &news) {
    double now = glfwGetTime();
    ImGui::GetIO().DeltaTime = std::max(float(now - last_step), 1e-5f);
    last_step = now;
    clearPictures();
    clearLandmarks();
    ImGui::NewFrame();
    frame(news);
    ImGui::Render();
    Input::release();
}

PrStatus Window::draw(const std::function<void(const News &)> &frame,
                      const std::function<void()> &before_showing, PrError *error) {
    int width, height;
    input.exposed = woken = false;
    glfwGetFramebufferSize(handle, &width, &height);
    TRY(followScale(error));
    ImGui::GetIO().DisplaySize = {float(width), float(height)};
    do {
        size_t before = input.presses;
        step(frame, input.waiting() ? input.next() : News{});
        for (int i = 0; i < (input.presses != before ? SETTLING_FRAMES : 1); i++)
            step(frame, {});
    } while (input.waiting());
    before_showing();
    if (glfwGetWindowAttrib(handle, GLFW_ICONIFIED))
        return PR_OK;
    glfwSetCursor(handle, cursors[std::max(ImGui::GetMouseCursor(), 0)]);
    TRY(showDrawing(&canvas, *ImGui::GetDrawData(), error));
    writeLandmarks(++drawings, input.presses);
    return PR_OK;
}

bool Window::wait(double seconds) {
    auto needed = [this] { return woken || input.exposed || input.waiting(); };
    if (needed() || seconds <= 0)
        glfwPollEvents();
    else
        glfwWaitEventsTimeout(seconds);
    return needed();
}

void Window::wake() {
    woken = true;
    glfwPostEmptyEvent();
}

void Window::setTitle(const std::string &text) {
    if (text != title)
        glfwSetWindowTitle(handle, (title = text).c_str());
}
