/* The thread that loads scenes, evaluates frames ahead of the window and watches the files. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "picture.h"

enum { PICTURE_LIMIT = 256 };

typedef struct Loader {
    /* Set these before loaderStart. */
    Source source;
    Painter painter;
    bool verbose;
    void (*changed)(void); /* is called when the window has something new to show */

    pthread_mutex_t lock; /* of all that follows; the window holds it while it handles input and draws */

    /* The window writes these, and then calls loaderWake. */
    Recipe recipe;
    bool reload; /* the recipe has changed */
    int32_t frame;
    bool frame_chosen; /* else `frame` becomes the first, once that is known */
    int direction;     /* of playback: 1, -1, or 0 when paused */
    bool needs_linear; /* during playback, too */

    /* The loader writes these. */
    Scene scene;
    PrTimeline timeline;
    PrError scene_failure;
    uint64_t generation; /* counts the changes that make all pictures stale */
    Picture pictures[PICTURE_LIMIT];
    const Picture *shown; /* the last good one of those asked for; the window may set it, too */
    uint64_t shown_count; /* of pictures that the loader has put there */

    /* Its own. */
    Watch comp_files;
    uint64_t budget; /* bytes for pictures */
    size_t capacity; /* pictures in that budget */
    pthread_t thread;
    pthread_cond_t woken;
    bool running;
    atomic_bool stopping;
} Loader;

PrStatus loaderStart(Loader *loader, PrError *error);
void loaderStop(Loader *loader); /* and releases all that it made */

/* These are called with the lock held. */
void loaderWake(Loader *loader);
const Picture *loaderFind(const Loader *loader, int32_t frame); /* NULL unless it has an up-to-date one */
int32_t loaderFrameAfter(const Loader *loader,
                         int64_t distance); /* from the current one, around the timeline */
