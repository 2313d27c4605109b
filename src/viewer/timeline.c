/* Playback, and the bar that shows it. No frame is dropped: if one is late, the rate shows it. */
#include <math.h>

#include <GLFW/glfw3.h>

#include "viewer.h"

static const double rate_interval = 0.5; /* seconds */

static void setFrame(Loader *loader, int32_t frame) {
    const Picture *picture = loaderFind(loader, loader->frame = frame);
    if (picture && picture->failure.status == PR_OK)
        loader->shown = picture;
    loaderWake(loader);
}

void goToFrame(Viewer *viewer, int32_t frame) {
    viewer->loader.direction = 0;
    setFrame(&viewer->loader, frame);
}

void play(Viewer *viewer, int direction) {
    Loader *loader = &viewer->loader;
    loader->direction = loader->timeline.first < loader->timeline.last ? direction : 0;
    viewer->rate_start = glfwGetTime();
    viewer->next_due = viewer->rate_start + 1 / loader->timeline.fps;
    viewer->rate = viewer->rate_frames = 0;
    loaderWake(loader);
}

double advancePlayback(Viewer *viewer) {
    Loader *loader = &viewer->loader;
    double now = glfwGetTime(), period = 1 / loader->timeline.fps;
    if (!loader->direction)
        return 0;
    if (now < viewer->next_due)
        return viewer->next_due - now;
    int32_t next = loaderFrameAfter(loader, loader->direction);
    if (!loaderFind(loader, next))
        return 0;
    setFrame(loader, next);
    viewer->next_due = fmax(viewer->next_due + period, now + period / 2);
    viewer->rate_frames++;
    if (now >= viewer->rate_start + rate_interval) {
        viewer->rate = viewer->rate_frames / (now - viewer->rate_start);
        viewer->rate_start = now;
        viewer->rate_frames = 0;
    }
    return viewer->next_due - now;
}

static double lengthOf(PrTimeline timeline) {
    return (double)timeline.last - timeline.first + 1;
}

void scrub(Viewer *viewer, Box track) {
    PrTimeline timeline = viewer->loader.timeline;
    double frame =
        timeline.first + floor((viewer->cursor_x - track.x0) / (track.x1 - track.x0) * lengthOf(timeline));
    goToFrame(viewer, (int32_t)fmin(fmax(frame, timeline.first), timeline.last));
}

static Box cellOf(PrTimeline timeline, Box track, int32_t frame) {
    double width = (track.x1 - track.x0) / lengthOf(timeline),
           left = track.x0 + width * ((double)frame - timeline.first);
    return (Box){(float)left, track.y0, (float)(left + fmax(width, 2)), track.y1};
}

/* At multiples of 1, 5, 10, 50..., whichever first leaves room. */
static void drawTicks(Canvas *canvas, PrTimeline timeline, Box track) {
    int64_t interval = 1;
    for (bool five = true; (double)interval * (track.x1 - track.x0) < 56 * lengthOf(timeline); five = !five)
        interval *= five ? 5 : 2;
    for (int64_t frame = (int64_t)ceil(timeline.first / (double)interval) * interval; frame <= timeline.last;
         frame += interval) {
        float x = cellOf(timeline, track, (int32_t)frame).x0;
        drawBox(canvas, (Box){x, track.y0, x + 1, track.y1}, 0, COLOR_FIELD);
        drawText(canvas, (Box){x + 4, track.y0, track.x1, track.y1 - 3}, ALIGN_LEFT, COLOR_DIM, "%d",
                 (int)frame);
    }
}

static void drawTrack(Viewer *viewer, Box track) {
    Canvas *canvas = &viewer->canvas;
    const Loader *loader = &viewer->loader;
    addTarget(viewer, (Target){TARGET_TIMELINE, track});
    drawBox(canvas, track, 3, COLOR_WELL);
    drawTicks(canvas, loader->timeline, track);
    for (const Picture *picture = loader->pictures; picture < loader->pictures + PICTURE_LIMIT; picture++) {
        if (picture->generation != loader->generation)
            continue;
        Box cell = cellOf(loader->timeline, track, picture->frame);
        drawBox(canvas, (Box){cell.x0, cell.y1 - 3, cell.x1, cell.y1}, 0,
                picture->failure.status ? 0xe05555ff : 0x5fae6bff);
    }
    Box cell = cellOf(loader->timeline, track, loader->frame);
    drawBox(canvas, cell, 0, (COLOR_ACCENT & ~255u) | 0x30);
    drawBox(canvas, (Box){cell.x0, cell.y0 - 2, cell.x0 + 2, cell.y1 + 2}, 0, COLOR_ACCENT);
}

void drawTimeline(Viewer *viewer, Box bar) {
    Canvas *canvas = &viewer->canvas;
    const Loader *loader = &viewer->loader;
    drawBox(canvas, bar, 0, COLOR_PANEL);
    float x = drawButton(viewer, 10, bar, "‹", KEY_LEFT, false);
    drawButton(viewer, x, bar, loader->direction ? "Stop" : "Play", ' ', loader->direction);
    x = drawButton(viewer, x + 48, bar, "›", KEY_RIGHT, false);
    drawText(canvas, (Box){x, bar.y0, x + 64, bar.y1}, ALIGN_CENTER, COLOR_ACCENT, "%d", loader->frame);
    Box rate = {bar.x1 - 124, bar.y0, bar.x1 - 10, bar.y1};
    if (rate.x0 > x + 64 + 10)
        drawTrack(viewer, (Box){x + 64, bar.y0 + 9, rate.x0, bar.y1 - 9});
    double fps = loader->timeline.fps;
    if (loader->direction && viewer->rate > 0)
        drawText(canvas, rate, ALIGN_RIGHT, viewer->rate < 0.95 * fps ? COLOR_ACCENT : COLOR_TEXT,
                 "%.1f of %.4g fps", viewer->rate, fps);
    else
        drawText(canvas, rate, ALIGN_RIGHT, COLOR_DIM, "%.5g fps", fps);
}
