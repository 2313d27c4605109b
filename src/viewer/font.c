/* Draws the interface's glyphs with FreeType, as they are first asked for. */
#include "font.h"

#include <stdlib.h>
#include <string.h>

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>

#include "failure.h"

enum { GLYPH_LIMIT = 2048, BUFFER_BYTES = 1 << 20 };

struct Font {
    FT_Library library;
    FT_Face face;
    PrRhiBuffer *buffer;
    int used;                  /* bytes */
    Glyph glyphs[GLYPH_LIMIT]; /* by character, modulo the limit; a clash takes the next free place */
};

static bool openFace(Font *font, int pixels) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)"sans-serif:scalable=true"), *found = NULL;
    FcConfig *config = FcInitLoadConfigAndFonts();
    if (wanted && config && FcConfigSubstitute(config, wanted, FcMatchPattern)) {
        FcDefaultSubstitute(wanted);
        found = FcFontMatch(config, wanted, &(FcResult){0});
    }
    FcChar8 *file;
    bool opened = found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch &&
                  !FT_Init_FreeType(&font->library) &&
                  !FT_New_Face(font->library, (const char *)file, 0, &font->face) &&
                  !FT_Set_Pixel_Sizes(font->face, 0, (FT_UInt)pixels);
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    if (config)
        FcConfigDestroy(config);
    return opened;
}

PrStatus fontOpen(PrRhiDevice *device, int pixels, Font **font, PrError *error) {
    if (!(*font = calloc(1, sizeof **font)))
        return outOfMemory(error);
    if (!openFace(*font, pixels))
        return fail(error, PR_ERROR_NOT_FOUND, "no font is installed; fonts-dejavu-core is one");
    return prRhiCreateBuffer(device, &(PrBufferDesc){BUFFER_BYTES, PR_MEMORY_UPLOAD}, NULL, &(*font)->buffer,
                             error);
}

void fontClose(Font *font) {
    if (!font)
        return;
    prRhiDestroyBuffer(font->buffer);
    FT_Done_FreeType(font->library);
    free(font);
}

PrRhiBuffer *fontBuffer(const Font *font) {
    return font->buffer;
}

static Glyph render(Font *font, uint32_t character) {
    if (FT_Load_Char(font->face, character, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT))
        return (Glyph){character};
    FT_GlyphSlot slot = font->face->glyph;
    int width = (int)slot->bitmap.width, height = (int)slot->bitmap.rows;
    if (font->used + width * height > BUFFER_BYTES)
        return (Glyph){character};
    Glyph glyph = {character, font->used, slot->bitmap_left,          slot->bitmap_top,
                   width,     height,     (int)(slot->advance.x >> 6)};
    for (ptrdiff_t y = 0; width && y < height; y++, font->used += width)
        memcpy((uint8_t *)prRhiBufferData(font->buffer) + font->used,
               slot->bitmap.buffer + y * slot->bitmap.pitch, (size_t)width);
    return glyph;
}

Glyph fontNext(Font *font, const char **text) {
    FcChar32 character;
    int length = FcUtf8ToUcs4((const FcChar8 *)*text, &character, (int)strnlen(*text, FC_UTF8_MAX_LEN));
    *text += length > 0 ? length : 1;
    character = length <= 0 ? '?' : character < ' ' ? ' ' : character;
    for (uint32_t i = 0; i < GLYPH_LIMIT; i++) {
        Glyph *glyph = &font->glyphs[(character + i) % GLYPH_LIMIT];
        if (!glyph->character)
            *glyph = render(font, character);
        if (glyph->character == character)
            return *glyph;
    }
    return (Glyph){character};
}
