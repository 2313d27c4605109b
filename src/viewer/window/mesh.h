/* Turns what Dear ImGui has drawn into what the canvas takes, and puts pictures among it. */
#pragma once

#include <prism/pr_render.h>

#include "box.h"
#include "canvas.h"

struct PictureStyle {
    Box backdrop;
    bool checker = false;
    int flags = 0;
    float gamma = 1;
};

/* Fills `covered` in the current window. `box` is where the pixels of `encoded` go. `linear` may be NULL, and
 * then no pixels are marked. */
void drawPicture(Box covered, Box box, const PrFrame &encoded, const PrFrame *linear,
                 const PictureStyle &style);

void clearPictures(); /* before each frame */

PrStatus showDrawing(Canvas *canvas, const ImDrawData &drawing, PrError *error);
