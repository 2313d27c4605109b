/* Says where the window's controls are, for tests and benchmarks that work it with a real mouse. If
 * PRISM_VIEW_MAP names a file, that is replaced after each drawing, with a line of "NAME\tX0 Y0 X1 Y1" for
 * each. */
#pragma once

#include <string>

#include "box.h"

void landmark(const std::string &name, Box box);
void landmark(const std::string &name); /* of Dear ImGui's last item */

void clearLandmarks();

/* The file starts with the counts of drawings and of the presses that they have answered. */
void writeLandmarks(size_t drawings, size_t presses);
