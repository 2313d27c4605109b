/* Turns what is drawn on the canvas into quads. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "canvas.h"

typedef struct Quad Quad;

Box boxCommon(Box a, Box b) {
    return (Box){fmaxf(a.x0, b.x0), fmaxf(a.y0, b.y0), fminf(a.x1, b.x1), fminf(a.y1, b.y1)};
}

/* Whole pixels keep edges sharp. */
static Box inPixels(const Canvas *canvas, Box box) {
    float scale = canvas->scale;
    return (Box){roundf(box.x0 * scale), roundf(box.y0 * scale), roundf(box.x1 * scale),
                 roundf(box.y1 * scale)};
}

static Quad quadOf(int kind, Box shape, float radius, uint32_t color) {
    Quad quad = {.shape = {shape.x0, shape.y0, shape.x1, shape.y1}, .radius = radius, .kind = kind};
    quad.color[3] = (float)(color & 255) / 255;
    for (int i = 0; i < 3; i++)
        quad.color[i] = (float)(color >> (24 - 8 * i) & 255) / 255 * quad.color[3];
    return quad;
}

static void add(Canvas *canvas, Box pixels, Quad quad) {
    Box seen = boxCommon(pixels, inPixels(canvas, canvas->clip));
    if (!(seen.x0 < seen.x1 && seen.y0 < seen.y1) || canvas->quad_count == QUAD_LIMIT)
        return;
    memcpy(quad.covered, &seen, sizeof seen);
    Quad *quads = prRhiBufferData(canvas->frames[canvas->frame_count % FRAMES_IN_FLIGHT].quads);
    quads[canvas->quad_count++] = quad;
}

void drawBox(Canvas *canvas, Box box, float radius, uint32_t color) {
    Box pixels = inPixels(canvas, box);
    add(canvas, pixels, quadOf(QUAD_BOX, pixels, radius * canvas->scale, color));
}

void drawOutline(Canvas *canvas, Box box, uint32_t color) {
    drawBox(canvas, (Box){box.x0 - 1, box.y0 - 1, box.x1 + 1, box.y0}, 0, color);
    drawBox(canvas, (Box){box.x0 - 1, box.y1, box.x1 + 1, box.y1 + 1}, 0, color);
    drawBox(canvas, (Box){box.x0 - 1, box.y0, box.x0, box.y1}, 0, color);
    drawBox(canvas, (Box){box.x1, box.y0, box.x1 + 1, box.y1}, 0, color);
}

void drawLine(Canvas *canvas, float x0, float y0, float x1, float y1, float width, uint32_t color) {
    float scale = canvas->scale;
    Box around = boxInset((Box){fminf(x0, x1), fminf(y0, y1), fmaxf(x0, x1), fmaxf(y0, y1)}, -width - 1);
    Box ends = {x0 * scale, y0 * scale, x1 * scale, y1 * scale};
    add(canvas, inPixels(canvas, around), quadOf(QUAD_LINE, ends, width * scale / 2, color));
}

void drawChecker(Canvas *canvas, Box box) {
    add(canvas, inPixels(canvas, box), quadOf(QUAD_CHECKER, box, roundf(10 * canvas->scale), 0));
}

float textWidth(Canvas *canvas, const char *text) {
    int width = 0;
    while (*text)
        width += fontNext(canvas->font, &text).advance;
    return (float)width / canvas->scale;
}

int textFitting(Canvas *canvas, const char *text, float width) {
    const char *end = text, *space = NULL;
    for (const char *next = text; *next; end = next) {
        width -= (float)fontNext(canvas->font, &next).advance / canvas->scale;
        if (width < 0 && end > text)
            return (int)((space ? space : end) - text);
        space = *end == ' ' ? next : space;
    }
    return (int)(end - text);
}

float drawText(Canvas *canvas, Box box, Align align, uint32_t color, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    float width = textWidth(canvas, line), spare = fmaxf(box.x1 - box.x0 - width, 0);
    float x = roundf((box.x0 + spare * (float)align / 2) * canvas->scale);
    float baseline = roundf(((box.y0 + box.y1) / 2 + 0.36f * FONT_POINTS) * canvas->scale);
    for (const char *text = line; *text;) {
        Glyph glyph = fontNext(canvas->font, &text);
        float left = x + (float)glyph.left, top = baseline - (float)glyph.top;
        Box pixels = {left, top, left + (float)glyph.width, top + (float)glyph.height};
        Quad quad = quadOf(QUAD_GLYPH, pixels, 0, color);
        quad.first = glyph.first;
        add(canvas, boxCommon(pixels, inPixels(canvas, box)), quad);
        x += (float)glyph.advance;
    }
    return width;
}

void drawPicture(Canvas *canvas, Box box, const PrFrame *encoded, const PrFrame *linear, PictureStyle style) {
    PrRect rect = encoded->pixels.rect;
    float width = (float)(rect.x1 - rect.x0), height = (float)(rect.y1 - rect.y0), scale = canvas->scale;
    if (width <= 0 || height <= 0)
        return;
    PrRhiTexture **textures = &canvas->textures[2 * (size_t)style.side];
    textures[0] = encoded->texture;
    textures[1] = linear ? linear->texture : canvas->blank;
    Quad quad = {
        .shape = {box.x0 * scale, box.y0 * scale, width / (box.x1 - box.x0) / scale,
                  height / (box.y1 - box.y0) / scale},
        .color = {width, height, 1 / style.gamma},
        .kind = QUAD_PICTURE,
        .first = style.side,
        .flags = linear ? style.flags : style.flags & ~QUAD_MARK_NON_FINITE,
    };
    add(canvas, inPixels(canvas, box), quad);
}
