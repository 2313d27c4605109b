/* Handles for transform, corner_pin and crop. */
#pragma once

#include "stage.h"

void drawGeometryHandles(const Stage &stage);
