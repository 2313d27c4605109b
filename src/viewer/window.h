/* The window: GLFW's events in, and frames out. */
#pragma once

#include "viewer.h"

typedef struct Window {
    Viewer viewer;
    struct GLFWwindow *handle;
    char title[1024];
} Window;

/* Makes the window and the device. Close it after a failure, too. */
PrStatus windowOpen(Window *window, PrRendererDesc *renderer, PrError *error);
void windowClose(Window *window);

/* Until the user closes it. */
PrStatus windowRun(Window *window, PrError *error);
