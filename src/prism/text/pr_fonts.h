/* The fonts that a render has opened, and the search for them by name and by character. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H

#include "compile/pr_lower.h"

/* Every face is set to this many pixels to the em, and never hinted. Outlines are scaled from there. */
enum { PR_FONT_EM = 2048 };

typedef struct PrFonts PrFonts;

typedef struct PrFontChoice {
    const char *family;
    const char *file; /* if not NULL, the family only stands in for missing characters */
    bool bold, italic;
} PrFontChoice;

/* The calling thread has the fonts, and their faces, to itself until it unlocks them. */
PrStatus prFontsLock(const PrLowering *lowering, PrFonts **fonts, PrError *error);
void prFontsUnlock(PrFonts *fonts);

FT_Library prFontsLibrary(const PrFonts *fonts);

/* The face of the file, or else the nearest to the family. */
PrStatus prFontsFind(PrFonts *fonts, PrLowering *lowering, const PrFontChoice *choice, FT_Face *face,
                     PrError *error);

/* The nearest face to the family that has the character; NULL if none has. */
PrStatus prFontsCover(PrFonts *fonts, const PrFontChoice *choice, uint32_t character, FT_Face *face,
                      PrError *error);
