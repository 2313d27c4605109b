/* The waveform, the vectorscope or the histogram of the picture, over its graticule. */
#pragma once

#include "../model/editor.h"

void drawScopePanel(Editor &editor);
