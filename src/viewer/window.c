/* Opens the window, hands its events to the viewer, and draws whenever something has happened. */
#include "window.h"

#include <stdlib.h>
#include <string.h>

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

#include "failure.h"

enum { WIDTH = 1440, HEIGHT = 860, LEAST_WIDTH = 480, LEAST_HEIGHT = 320 };

static Viewer *lockViewer(GLFWwindow *handle) {
    Viewer *viewer = glfwGetWindowUserPointer(handle);
    pthread_mutex_lock(&viewer->loader.lock);
    return viewer;
}

static void unlockViewer(Viewer *viewer) {
    pthread_mutex_unlock(&viewer->loader.lock);
}

static void onCharacter(GLFWwindow *handle, unsigned character) {
    Viewer *viewer = lockViewer(handle);
    pressKey(viewer, (int)character);
    unlockViewer(viewer);
}

/* Letters come by their name, not their place, so that they follow the keyboard's layout. */
static int keyOf(int code, int scancode, int modifiers) {
    const char *name = glfwGetKeyName(code, scancode);
    int shift = modifiers & GLFW_MOD_SHIFT ? KEY_SHIFT : 0;
    switch (code) {
    case GLFW_KEY_LEFT: return KEY_LEFT | shift;
    case GLFW_KEY_RIGHT: return KEY_RIGHT | shift;
    case GLFW_KEY_UP: return KEY_UP;
    case GLFW_KEY_DOWN: return KEY_DOWN;
    case GLFW_KEY_HOME: return KEY_HOME;
    case GLFW_KEY_END: return KEY_END;
    case GLFW_KEY_TAB: return modifiers & GLFW_MOD_ALT ? 0 : '\t';
    case GLFW_KEY_ESCAPE: return '\033';
    default: return name && modifiers & GLFW_MOD_CONTROL ? KEY_CONTROL | (unsigned char)*name : 0;
    }
}

static void onKey(GLFWwindow *handle, int code, int scancode, int action, int modifiers) {
    int key = action == GLFW_RELEASE ? 0 : keyOf(code, scancode, modifiers);
    if (key && !(action == GLFW_REPEAT && key & KEY_CONTROL))
        onCharacter(handle, (unsigned)key);
}

static void onButton(GLFWwindow *handle, int button, int action, int modifiers) {
    Viewer *viewer = lockViewer(handle);
    if (action == GLFW_PRESS)
        pressMouse(viewer, button == GLFW_MOUSE_BUTTON_RIGHT || modifiers & GLFW_MOD_SHIFT);
    else
        viewer->pressed.kind = TARGET_NONE;
    unlockViewer(viewer);
}

static void onCursor(GLFWwindow *handle, double x, double y) {
    int units, pixels;
    glfwGetWindowSize(handle, &units, NULL);
    glfwGetFramebufferSize(handle, &pixels, NULL);
    Viewer *viewer = lockViewer(handle);
    double points = units ? (double)pixels / units / viewer->canvas.scale : 1;
    bool fine = glfwGetKey(handle, GLFW_KEY_LEFT_SHIFT) || glfwGetKey(handle, GLFW_KEY_RIGHT_SHIFT);
    moveMouse(viewer, (float)(x * points), (float)(y * points), fine);
    unlockViewer(viewer);
}

static void onWheel(GLFWwindow *handle, double x, double y) {
    Viewer *viewer = lockViewer(handle);
    turnWheel(viewer, (float)x, (float)y);
    unlockViewer(viewer);
}

static void onClose(GLFWwindow *handle) {
    Viewer *viewer = lockViewer(handle);
    askToClose(viewer);
    unlockViewer(viewer);
}

static int createSurface(void *user, void *instance, void *surface) {
    return glfwCreateWindowSurface(instance, user, NULL, surface);
}

static PrStatus failInGlfw(PrError *error, const char *what) {
    const char *reason;
    glfwGetError(&reason);
    return fail(error, PR_ERROR_DEVICE, "%s: %s", what, reason ? reason : "no reason was given");
}

static PrStatus createWindow(Window *window, PrError *error) {
#ifdef GLFW_PLATFORM
    /* From 3.4 on, GLFW would try Wayland first, which prints a complaint where there is none. */
    if (getenv("DISPLAY") || !getenv("WAYLAND_DISPLAY"))
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit())
        return failInGlfw(error, "there is no display to open a window on");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    GLFWwindow *handle = window->handle = glfwCreateWindow(WIDTH, HEIGHT, "Prism", NULL, NULL);
    if (!handle)
        return failInGlfw(error, "cannot open a window");
    glfwSetWindowSizeLimits(handle, LEAST_WIDTH, LEAST_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowUserPointer(handle, &window->viewer);
    glfwSetCharCallback(handle, onCharacter);
    glfwSetKeyCallback(handle, onKey);
    glfwSetMouseButtonCallback(handle, onButton);
    glfwSetCursorPosCallback(handle, onCursor);
    glfwSetScrollCallback(handle, onWheel);
    glfwSetWindowCloseCallback(handle, onClose);
    return PR_OK;
}

static PrStatus createPainter(Painter *painter, PrRendererDesc *desc, PrError *error) {
    PrRhiDeviceDesc device = {desc->device_name, .log = desc->log};
    device.window_extensions = glfwGetRequiredInstanceExtensions(&device.window_extension_count);
    if (!device.window_extensions)
        return fail(error, PR_ERROR_DEVICE,
                    "the viewer needs a Vulkan driver, such as that of mesa-vulkan-drivers");
    TRY(prRhiCreateDevice(&device, &painter->device, error));
    if (desc->backend == PR_BACKEND_AUTO && prRhiDeviceInfo(painter->device)->type == PR_RHI_DEVICE_SOFTWARE)
        desc->backend = PR_BACKEND_CPU;
    painter->on_device = desc->backend != PR_BACKEND_CPU;
    desc->device = painter->on_device ? painter->device : NULL;
    return prRendererCreate(desc, &painter->renderer, error);
}

PrStatus windowOpen(Window *window, PrRendererDesc *renderer, PrError *error) {
    Viewer *viewer = &window->viewer;
    Painter *painter = &viewer->loader.painter;
    float scale;
    TRY(createWindow(window, error));
    TRY(createPainter(painter, renderer, error));
    glfwGetWindowContentScale(window->handle, &scale, NULL);
    TRY(canvasOpen(&viewer->canvas, painter->device, &(PrRhiSwapchainDesc){createSurface, window->handle},
                   scale, error));
    TRY(prRhiCreateBuffer(painter->device, &(PrBufferDesc){sizeof viewer->probe_value, PR_MEMORY_READBACK},
                          NULL, &viewer->probe_buffer, error));
    viewer->loader.changed = glfwPostEmptyEvent;
    return loaderStart(&viewer->loader, error);
}

void windowClose(Window *window) {
    Viewer *viewer = &window->viewer;
    loaderStop(&viewer->loader);
    prRhiDestroyBuffer(viewer->probe_buffer);
    canvasClose(&viewer->canvas);
    prRendererDestroy(viewer->loader.painter.renderer);
    prRhiDestroyDevice(viewer->loader.painter.device);
    glfwTerminate();
}

static void entitle(Window *window) {
    const Loader *loader = &window->viewer.loader;
    char title[sizeof window->title];
    snprintf(title, sizeof title, "%s%s - %s - %d - Prism", loader->recipe.edit_count ? "*" : "",
             window->viewer.name, loader->scene.graph ? prNodeName(loader->scene.nodes[0]) : "",
             loader->frame);
    if (strcmp(title, window->title) != 0)
        glfwSetWindowTitle(window->handle, memcpy(window->title, title, sizeof title));
}

/* The lock is held until the frame is submitted, so the loader reuses no texture that it shows. */
static PrStatus drawFrame(Window *window, PrError *error) {
    Viewer *viewer = &window->viewer;
    int width, height;
    glfwGetFramebufferSize(window->handle, &width, &height);
    if (glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED))
        return PR_OK;
    TRY(canvasBegin(&viewer->canvas, (uint32_t)width, (uint32_t)height, error));
    if (!viewer->canvas.target)
        return PR_OK;
    lockViewer(window->handle);
    PrStatus status = drawWindow(viewer, error);
    if (status == PR_OK)
        status = canvasShow(&viewer->canvas, COLOR_SURROUND, error);
    entitle(window);
    unlockViewer(viewer);
    return status;
}

PrStatus windowRun(Window *window, PrError *error) {
    Viewer *viewer = &window->viewer;
    while (!viewer->closing) {
        double wait = advancePlayback(lockViewer(window->handle)), due = glfwGetTime() + wait;
        unlockViewer(viewer);
        TRY(drawFrame(window, error));
        double left = due - glfwGetTime();
        if (wait == 0)
            glfwWaitEvents();
        else if (left > 0)
            glfwWaitEventsTimeout(left);
        else
            glfwPollEvents();
    }
    return PR_OK;
}
