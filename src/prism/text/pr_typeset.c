/* Splits text into lines and chooses a face for each character. Raqm orders each line, and has HarfBuzz shape
 * it. */
#include "text/pr_typeset.h"

#include <math.h>
#include <string.h>

#include <hb.h>
#include <raqm.h>

enum { LOAD_FLAGS = FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP };

typedef struct Typesetter {
    PrLowering *lowering;
    const PrTypesetting *setting;
    PrFonts *fonts;
    FT_Face face;
    double scale[2]; /* from a face's units to pixels */
    PrGlyphs *glyphs;
    double widest;
    PrError *error;
} Typesetter;

enum { NEXT_LINE = 0x85, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

/* Bytes that are not UTF-8 become U+FFFD. Every kind of line end becomes '\n', and other controls a space. */
static PrStatus decode(const char *text, PrArena *arena, uint32_t **characters, size_t *count,
                       PrError *error) {
    hb_buffer_t *buffer = hb_buffer_create();
    hb_buffer_add_utf8(buffer, text, -1, 0, -1);
    unsigned length;
    const hb_glyph_info_t *decoded = hb_buffer_get_glyph_infos(buffer, &length);
    *characters = hb_buffer_allocation_successful(buffer) ? prArenaNew(arena, uint32_t, length) : NULL;
    *count = 0;
    for (unsigned i = 0; *characters && i < length; i++) {
        uint32_t c = decoded[i].codepoint;
        bool ends_line =
            c == '\n' || c == '\r' || c == NEXT_LINE || c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR;
        if (c != '\r' || i + 1 == length || decoded[i + 1].codepoint != '\n')
            (*characters)[(*count)++] = ends_line ? '\n' : c < ' ' ? ' ' : c;
    }
    hb_buffer_destroy(buffer);
    return *characters ? PR_OK : prOutOfMemory(error);
}

/* `face` starts as that of the character before, with which marks and joiners must be shaped. */
static PrStatus chooseFace(const Typesetter *setter, uint32_t character, FT_Face *face) {
    hb_unicode_general_category_t category =
        hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
    bool mark = category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
                category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK;
    if (category == HB_UNICODE_GENERAL_CATEGORY_FORMAT || (mark && FT_Get_Char_Index(*face, character)))
        return PR_OK;
    FT_Face other = NULL;
    if (!FT_Get_Char_Index(setter->face, character))
        PR_TRY(prFontsCover(setter->fonts, &setter->setting->font, character, &other, setter->error));
    *face = other ? other : setter->face;
    return PR_OK;
}

static PrStatus shapeLine(const Typesetter *setter, raqm_t *line, const uint32_t *characters, size_t count) {
    if (!raqm_set_text(line, characters, count))
        return prOutOfMemory(setter->error);
    FT_Face face = setter->face;
    for (size_t i = 0; i < count; i++) {
        PR_TRY(chooseFace(setter, characters[i], &face));
        if (!raqm_set_freetype_face_range(line, face, i, 1))
            return prOutOfMemory(setter->error);
    }
    return raqm_set_freetype_load_flags(line, LOAD_FLAGS) && raqm_layout(line) ? PR_OK
                                                                               : prOutOfMemory(setter->error);
}

static PrStatus placeLine(Typesetter *setter, raqm_t *line, const uint32_t *characters, double baseline) {
    size_t count = 0;
    const raqm_glyph_t *shaped = raqm_get_glyphs(line, &count);
    double width = 0;
    for (size_t i = 0; i < count; i++)
        width += shaped[i].x_advance * setter->scale[0];
    setter->widest = fmax(setter->widest, width);
    double pen = setter->setting->position[0] - width * setter->setting->anchor[0];
    for (const raqm_glyph_t *glyph = shaped; glyph < shaped + count; glyph++) {
        if (glyph->index == 0)
            prLowerWarn(setter->lowering, "no installed font has the character U+%04X",
                        characters[glyph->cluster]);
        if (FT_Load_Glyph(glyph->ftface, glyph->index, LOAD_FLAGS))
            return prFail(setter->error, PR_ERROR_BAD_FILE, "the font's glyph for U+%04X is damaged",
                          characters[glyph->cluster]);
        const double origin[2] = {pen + glyph->x_offset * setter->scale[0],
                                  baseline + glyph->y_offset * setter->scale[1]};
        PR_TRY(prGlyphsAdd(setter->glyphs, &glyph->ftface->glyph->outline, origin, setter->scale,
                           setter->lowering->arena, setter->error));
        pen += glyph->x_advance * setter->scale[0];
    }
    return PR_OK;
}

static PrStatus setLine(Typesetter *setter, const uint32_t *characters, size_t count, double baseline) {
    if (count == 0)
        return PR_OK;
    raqm_t *line = raqm_create();
    PrStatus status = line ? shapeLine(setter, line, characters, count) : prOutOfMemory(setter->error);
    if (status == PR_OK)
        status = placeLine(setter, line, characters, baseline);
    raqm_destroy(line);
    return status;
}

/* Baselines and the block's edges lie whole pixels from the position, which keeps them sharp. */
static PrStatus setBlock(Typesetter *setter, const uint32_t *characters, size_t count, double block[4]) {
    const PrTypesetting *setting = setter->setting;
    PR_TRY(prFontsFind(setter->fonts, setter->lowering, &setting->font, &setter->face, setter->error));
    size_t breaks = 0;
    for (size_t i = 0; i < count; i++)
        breaks += characters[i] == '\n';
    const FT_Size_Metrics *metrics = &setter->face->size->metrics;
    double down = -setter->scale[1], ascent = round((double)metrics->ascender * down);
    double pitch = round((double)metrics->height * down * setting->line_spacing);
    double height = ascent + (double)breaks * pitch - round((double)metrics->descender * down);
    block[1] = setting->position[1] - round(height * setting->anchor[1]);
    block[3] = block[1] + height;
    for (size_t start = 0, end = 0, line = 0; start < count; start = ++end, line++) {
        while (end < count && characters[end] != '\n')
            end++;
        PR_TRY(setLine(setter, characters + start, end - start, block[1] + ascent + (double)line * pitch));
    }
    block[0] = setting->position[0] - ceil(setter->widest * setting->anchor[0]);
    block[2] = setting->position[0] + ceil(setter->widest * (1 - setting->anchor[0]));
    return PR_OK;
}

PrStatus prTypeset(PrLowering *lowering, const PrTypesetting *setting, PrGlyphs *glyphs, double block[4],
                   PrError *error) {
    if (strlen(setting->text) > PR_TEXT_BYTES)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the text is longer than the limit of %d bytes",
                      PR_TEXT_BYTES);
    uint32_t *characters;
    size_t count;
    PR_TRY(decode(setting->text, lowering->arena, &characters, &count, error));
    count -= count && characters[count - 1] == '\n'; /* YAML's blocks end in a line break */
    double scale = setting->size / (PR_FONT_EM * 64);
    Typesetter setter = {lowering, setting, .scale = {scale / setting->pixel_aspect, -scale}, glyphs,
                         .error = error};
    PR_TRY(prFontsLock(lowering, &setter.fonts, error));
    *glyphs = (PrGlyphs){prFontsLibrary(setter.fonts)};
    PrStatus status = setBlock(&setter, characters, count, block);
    prFontsUnlock(setter.fonts);
    return status;
}
