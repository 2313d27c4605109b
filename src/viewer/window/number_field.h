/* A field for a number, which can be dragged or typed. */
#pragma once

#include <string>

/* Dragging changes it by `per_point` for each point, and finely with Shift. After a click, a number or a sum
 * such as 3/4 can be typed. */
bool numberField(const std::string &name, double *number, double per_point, double min, double max,
                 const char *format = "%.7g");

/* Why a field has refused what was typed since the last call, or "". */
std::string takeNumberComplaint();
