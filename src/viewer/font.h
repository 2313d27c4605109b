/* The one font of the interface, as coverage in a buffer that shaders read. */
#pragma once

#include <prism/pr_rhi.h>

typedef struct Glyph {
    uint32_t character;
    int first, left, top, width, height, advance;
} Glyph;

typedef struct Font Font;

PrStatus fontOpen(PrRhiDevice *device, int pixels, Font **font, PrError *error);
void fontClose(Font *font);

/* Glyphs are only ever added to it, so frames in flight are not disturbed. */
PrRhiBuffer *fontBuffer(const Font *font);

/* The glyph of the first character of `*text`, which moves on. One that cannot be had is blank. */
Glyph fontNext(Font *font, const char **text);
