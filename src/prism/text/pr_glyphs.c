/* Keeps copies of outlines, so that drawing them needs no face and no lock. */
#include "text/pr_glyphs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include FT_OUTLINE_H

typedef struct PrGlyph {
    const struct PrGlyph *previous;
    FT_Outline outline; /* from (x, y), as FreeType draws only near its origin */
    int32_t x, y;
    PrRect bounds;
} PrGlyph;

PrStatus prGlyphsAdd(PrGlyphs *glyphs, const FT_Outline *outline, const double origin[2],
                     const double scale[2], PrArena *arena, PrError *error) {
    if (outline->n_points == 0 || fmax(fabs(origin[0]), fabs(origin[1])) > PR_COORDINATE_LIMIT)
        return PR_OK;
    size_t count = (size_t)outline->n_points,
           contour_bytes = (size_t)outline->n_contours * sizeof *outline->contours;
    PrGlyph made = {glyphs->last, *outline, (int32_t)floor(origin[0]), (int32_t)floor(origin[1])};
    FT_Vector *points = made.outline.points = prArenaNew(arena, FT_Vector, count);
    made.outline.tags = prArenaCopy(arena, outline->tags, count);
    made.outline.contours = prArenaCopy(arena, outline->contours, contour_bytes);
    PrGlyph *glyph = prArenaCopy(arena, &made, sizeof made);
    if (!points || !made.outline.tags || !made.outline.contours || !glyph)
        return prOutOfMemory(error);
    for (size_t i = 0; i < count; i++) {
        points[i].x = lround(64 * (origin[0] - made.x + scale[0] * (double)outline->points[i].x));
        points[i].y = lround(64 * (origin[1] - made.y + scale[1] * (double)outline->points[i].y));
    }
    FT_BBox box;
    FT_Outline_Get_CBox(&made.outline, &box);
    if (PR_MAX(PR_MAX(-box.xMin, box.xMax), PR_MAX(-box.yMin, box.yMax)) >> 6 >= INT16_MAX)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "a character is larger than the limit of %d pixels", INT16_MAX);
    PrRect own = {(int32_t)(box.xMin >> 6), (int32_t)(box.yMin >> 6), (int32_t)((box.xMax + 63) >> 6),
                  (int32_t)((box.yMax + 63) >> 6)};
    glyph->bounds = prRectMove(own, made.x, made.y);
    glyphs->last = glyph;
    glyphs->bounds = prRectUnion(glyphs->bounds, glyph->bounds);
    glyphs->hash = prHash(prHashValue(glyphs->hash, glyph->bounds), points, count * sizeof *points);
    glyphs->hash = prHash(prHash(glyphs->hash, outline->tags, count), outline->contours, contour_bytes);
    return PR_OK;
}

typedef struct Sheet {
    uint8_t *cover;
    PrRect rect;
    const PrGlyph *glyph; /* being drawn */
} Sheet;

/* Coverage adds up, so that letters which join leave no seam. */
static void addSpans(int y, int count, const FT_Span *spans, void *user) {
    const Sheet *sheet = user;
    uint8_t *row =
        sheet->cover + (size_t)(y + sheet->glyph->y - sheet->rect.y0) * (size_t)prRectWidth(sheet->rect);
    for (const FT_Span *span = spans; span < spans + count; span++) {
        int left =
            (int16_t)span->x; /* newer FreeTypes declare it unsigned, and still put negative ones there */
        uint8_t *cover = row + (left + sheet->glyph->x - sheet->rect.x0);
        for (size_t x = 0; x < span->len; x++)
            cover[x] = (uint8_t)PR_MIN(cover[x] + span->coverage, UINT8_MAX);
    }
}

static bool draw(const PrGlyphs *glyphs, Sheet *sheet) {
    for (const PrGlyph *glyph = glyphs->last; glyph; glyph = glyph->previous) {
        PrRect clip = prRectMove(prRectIntersect(glyph->bounds, sheet->rect), -glyph->x, -glyph->y);
        FT_Raster_Params how = {.flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                                .gray_spans = addSpans,
                                .user = sheet,
                                .clip_box = {clip.x0, clip.y0, clip.x1, clip.y1}};
        FT_Outline outline = glyph->outline;
        sheet->glyph = glyph;
        if (!prRectEmpty(clip) && FT_Outline_Render(glyphs->library, &outline, &how))
            return false;
    }
    return true;
}

static PrStatus load(void *user, const PrPixels *into, PrWorkers *workers, PrError *error) {
    (void)workers;
    Sheet sheet = {calloc(prRectArea(into->rect), 1), into->rect};
    if (!sheet.cover)
        return prOutOfMemory(error);
    bool drawn = draw(user, &sheet);
    const uint8_t *cover = sheet.cover;
    for (int32_t y = into->rect.y0; y < into->rect.y1; y++)
        for (int32_t x = into->rect.x0; x < into->rect.x1; x++)
            memset(prPixelAt(into, x, y), *cover++, 4);
    free(sheet.cover);
    return drawn ? PR_OK : prFail(error, PR_ERROR_BAD_FILE, "the font has a glyph that cannot be drawn");
}

PrOp prGlyphsCoverage(PrGlyphs *glyphs) {
    return (PrOp){
        PR_OP_SOURCE, {NULL}, glyphs->bounds, .source = {glyphs->hash, PR_SAMPLE_UINT8, load, glyphs}};
}
