/* Draws lists of triangles to the window's swapchain. */
#pragma once

#include <prism/pr_rhi.h>

#include "../shaders/draw.h"

PR_BEGIN_DECLS

enum { FRAMES_IN_FLIGHT = 2 };

typedef struct CanvasDraw {
    struct DrawConstants constants; /* the canvas fills in the window's size */
    uint32_t index_count;
    bool picture;              /* else it is shapes and text */
    PrRhiTexture *textures[2]; /* of a picture; either may be NULL */
} CanvasDraw;

typedef struct CanvasMesh {
    const void *vertices;
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    const CanvasDraw *draws;
    size_t draw_count;
    float background[4];
} CanvasMesh;

typedef struct CanvasFrame {
    PrRhiBuffer *vertices, *indices;
    PrRhiDescriptorPool *descriptors;
    uint64_t serial;
} CanvasFrame;

typedef struct Canvas {
    PrRhiDevice *device;
    PrRhiSwapchain *swapchain;
    PrRhiDescriptorSetLayout *set_layout;
    PrRhiPipelineLayout *layout;
    PrRhiPipeline *pipelines[2]; /* by CanvasDraw's `picture` */
    PrRhiTexture *font;
    CanvasFrame frames[FRAMES_IN_FLIGHT];
    size_t frame_count;
} Canvas;

/* Close it after a failure, too. */
PrStatus canvasOpen(Canvas *canvas, PrRhiDevice *device, const PrRhiSwapchainDesc *window, PrError *error);
void canvasClose(Canvas *canvas);

/* `cover` has one byte for each texel. */
PrStatus canvasSetFont(Canvas *canvas, const uint8_t *cover, uint32_t width, uint32_t height, PrError *error);

/* Does nothing while there is nothing to draw on. */
PrStatus canvasShow(Canvas *canvas, uint32_t width, uint32_t height, const CanvasMesh *mesh, PrError *error);

PR_END_DECLS
