/* One frame of a scene, on the device. */
#pragma once

#include "scene.h"
#include "watch.h"

typedef struct Picture {
    int32_t frame;
    uint64_t generation; /* of what it was made from; 0 while it is empty or being made */
    int sides;
    bool has_linear;
    PrFrame encoded[SIDES], linear[SIDES];
    PrError failure;
    Watch files;
} Picture;

/* What makes pictures. On a software device the CPU back end does, and they are uploaded. */
typedef struct Painter {
    PrRhiDevice *device;
    PrRenderer *renderer;
    bool on_device;
    PrFrame in_memory;
    bool (*canceled)(void *user);
    void *user;
} Painter;

/* Evaluates `picture->frame` into it, and sets all but its generation. Adds what each of the scene's places
 * took to `milliseconds`, in which NaN stands for nothing. */
void picturePaint(Picture *picture, Painter *painter, const Scene *scene, double *milliseconds);

uint64_t pictureBytes(const Picture *picture);
void pictureRelease(Picture *picture);

/* Reads one pixel of a linear frame back through `buffer`, and waits for it. */
PrStatus frameReadPixel(PrRhiDevice *device, const PrFrame *frame, int32_t x, int32_t y, PrRhiBuffer *buffer,
                        float value[4], PrError *error);
