/* Sets lines of text as outlines. */
#pragma once

#include "text/pr_glyphs.h"

enum { PR_TEXT_BYTES = 16384 };

typedef struct PrTypesetting {
    const char *text; /* UTF-8 */
    PrFontChoice font;
    double size, line_spacing, pixel_aspect;
    double position[2];
    double anchor[2]; /* the point of the block that is at `position`: from 0, 0 at its top left to 1, 1 */
} PrTypesetting;

/* `block` gets the left, top, right and bottom of the lines, by the font's measures and not by the ink. */
PrStatus prTypeset(PrLowering *lowering, const PrTypesetting *setting, PrGlyphs *glyphs, double block[4],
                   PrError *error);
