/* One frame of a scene, on the device. */
#pragma once

#include "scene.h"
#include "watch.h"

PR_BEGIN_DECLS

/* What a node took, with all the nodes inside it if it is an include. */
typedef struct NodeTime {
    char *name;
    double milliseconds;
} NodeTime;

typedef struct Picture {
    int32_t frame;
    uint64_t generation; /* of what it was made from; 0 while it is empty or being made */
    int sides;
    bool has_linear;
    PrFrame encoded[SIDES], linear[SIDES];
    PrFrame plot;    /* the scope of the first side */
    NodeTime *times; /* of the nodes that ran, sorted by name */
    size_t time_count;
    PrError failure;
    Watch files;
} Picture;

/* What makes pictures. On a software device the CPU back end does, and they are uploaded. */
typedef struct Painter {
    PrRhiDevice *device;
    PrRenderer *renderer;
    bool on_device;
    PrFrame in_memory, codes;
    bool (*canceled)(void *user);
    void *user;
} Painter;

/* Evaluates `picture->frame` into it, and sets all but its generation. */
void picturePaint(Picture *picture, Painter *painter, const Scene *scene);

uint64_t pictureBytes(const Picture *picture);
void pictureRelease(Picture *picture);

/* Starts to copy a pixel of a linear frame into `buffer`, as four floats. It is there once the main queue has
 * completed `serial`. A pixel outside the frame gives the serial 0. */
PrStatus frameReadPixel(PrRhiDevice *device, const PrFrame *frame, int32_t x, int32_t y, PrRhiBuffer *buffer,
                        uint64_t *serial, PrError *error);

PR_END_DECLS
