/* Glyphs' outlines in their places, and the source of pixels that draws them. */
#pragma once

#include "text/pr_fonts.h"

/* Empty when zeroed but for the library. */
typedef struct PrGlyphs {
    FT_Library library;
    const struct PrGlyph *last;
    PrRect bounds;
    uint64_t hash;
} PrGlyphs;

/* Adds a copy of the outline, with each point at origin + scale * point. */
PrStatus prGlyphsAdd(PrGlyphs *glyphs, const FT_Outline *outline, const double origin[2],
                     const double scale[2], PrArena *arena, PrError *error);

/* An operation whose every channel is the share of the pixel that glyphs cover. It points to `glyphs`. */
PrOp prGlyphsCoverage(PrGlyphs *glyphs);
