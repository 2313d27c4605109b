/* Collects boxes, lines, text and pictures, and draws them to the window's swapchain. Lengths are in points,
 * which are pixels times the display's scale. Colours are 0xRRGGBBAA. */
#pragma once

#include <prism/pr_render.h>

#include "font.h"
#include "shaders/quad.h"

enum { FRAMES_IN_FLIGHT = 2, QUAD_LIMIT = 1 << 15, FONT_POINTS = 12 };

typedef struct Box {
    float x0, y0, x1, y1;
} Box;

static inline bool boxContains(Box box, float x, float y) {
    return x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;
}

static inline Box boxInset(Box box, float by) {
    return (Box){box.x0 + by, box.y0 + by, box.x1 - by, box.y1 - by};
}

Box boxCommon(Box a, Box b);

typedef struct CanvasFrame {
    PrRhiBuffer *quads;
    PrRhiDescriptorPool *descriptors;
    uint64_t serial;
} CanvasFrame;

typedef struct Canvas {
    Box bounds;
    Box clip; /* nothing is drawn outside it */
    float scale;

    PrRhiDevice *device;
    PrRhiSwapchain *swapchain;
    PrRhiDescriptorSetLayout *set_layout;
    PrRhiPipelineLayout *layout;
    PrRhiPipeline *pipeline;
    PrRhiTexture *blank;
    Font *font;
    CanvasFrame frames[FRAMES_IN_FLIGHT];
    size_t frame_count;

    PrRhiTexture *target, *textures[QUAD_TEXTURES];
    uint32_t quad_count;
} Canvas;

/* Close it after a failure, too. */
PrStatus canvasOpen(Canvas *canvas, PrRhiDevice *device, const PrRhiSwapchainDesc *window, float scale,
                    PrError *error);
void canvasClose(Canvas *canvas);

/* Leaves `target` NULL while there is nothing to draw on. Otherwise, draw and then call canvasShow. */
PrStatus canvasBegin(Canvas *canvas, uint32_t width, uint32_t height, PrError *error);
PrStatus canvasShow(Canvas *canvas, uint32_t background, PrError *error);

void drawBox(Canvas *canvas, Box box, float radius, uint32_t color);
void drawOutline(Canvas *canvas, Box box, uint32_t color); /* just outside it */
void drawLine(Canvas *canvas, float x0, float y0, float x1, float y1, float width, uint32_t color);
void drawChecker(Canvas *canvas, Box box);

typedef enum Align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;

/* One line, cut to the box and in the middle of its height. Gives the width of all of it. */
float drawText(Canvas *canvas, Box box, Align align, uint32_t color, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
float textWidth(Canvas *canvas, const char *text);

/* The bytes of `text` that fit in `width`, up to a space if there is one; at least one character. */
int textFitting(Canvas *canvas, const char *text, float width);

typedef struct PictureStyle {
    int side; /* of the wipe */
    int flags;
    float gamma;
} PictureStyle;

/* `box` is where the pixels of `encoded` go. `linear` may be NULL unless non-finite pixels are marked. */
void drawPicture(Canvas *canvas, Box box, const PrFrame *encoded, const PrFrame *linear, PictureStyle style);
