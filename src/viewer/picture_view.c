/* The picture: where it lies in the window, its overlays, and the value under the cursor. */
#include <math.h>
#include <string.h>

#include "failure.h"
#include "viewer.h"

static const float least_zoom = 1.0f / 256, greatest_zoom = 256;

/* Points for each pixel of the picture, across. */
static float pointsPerPixel(const Viewer *viewer, const PrFrame *frame) {
    return viewer->zoom * (float)frame->pixel_aspect / viewer->canvas.scale;
}

static Box boxOf(const Viewer *viewer, const PrFrame *frame, PrRect rect) {
    float x = viewer->display_box.x0, y = viewer->display_box.y0;
    float across = pointsPerPixel(viewer, frame), down = viewer->zoom / viewer->canvas.scale;
    return (Box){x + (float)rect.x0 * across, y + (float)rect.y0 * down, x + (float)rect.x1 * across,
                 y + (float)rect.y1 * down};
}

/* The corner is on a whole pixel, so that at 1:1 each pixel is shown as it is. */
static void place(Viewer *viewer, const PrFrame *frame, Box area) {
    float scale = viewer->canvas.scale, margin = viewer->bare ? 0 : 24;
    float width = (float)(frame->display_window.x1 * frame->pixel_aspect),
          height = (float)frame->display_window.y1;
    if (viewer->fitting) {
        float zoom =
            fminf((area.x1 - area.x0 - margin) / width, (area.y1 - area.y0 - margin) / height) * scale;
        viewer->zoom = fmaxf(zoom, least_zoom);
        viewer->pan_x = viewer->pan_y = 0;
    }
    viewer->display_box.x0 =
        roundf((area.x0 + area.x1) / 2 * scale - (viewer->pan_x + width / 2) * viewer->zoom) / scale;
    viewer->display_box.y0 =
        roundf((area.y0 + area.y1) / 2 * scale - (viewer->pan_y + height / 2) * viewer->zoom) / scale;
    viewer->display_box = boxOf(viewer, frame, frame->display_window);
}

void panBy(Viewer *viewer, float x, float y) {
    viewer->fitting = false;
    viewer->pan_x -= x * viewer->canvas.scale / viewer->zoom;
    viewer->pan_y -= y * viewer->canvas.scale / viewer->zoom;
}

void zoomAbout(Viewer *viewer, float zoom, float x, float y) {
    x -= (viewer->picture_area.x0 + viewer->picture_area.x1) / 2;
    y -= (viewer->picture_area.y0 + viewer->picture_area.y1) / 2;
    panBy(viewer, -x, -y);
    viewer->zoom = fminf(fmaxf(zoom, least_zoom), greatest_zoom);
    panBy(viewer, x, y);
}

static float wipeAt(const Viewer *viewer) {
    return roundf(viewer->picture_area.x0 +
                  viewer->wipe * (viewer->picture_area.x1 - viewer->picture_area.x0));
}

static void drawWindowOutline(Viewer *viewer, const PrFrame *frame, PrRect rect, bool data) {
    Box box = boxOf(viewer, frame, rect);
    drawOutline(&viewer->canvas, box, data ? COLOR_ACCENT : COLOR_DIM);
    if (data)
        drawText(&viewer->canvas, (Box){box.x0, box.y0 - 20, box.x0 + 400, box.y0}, ALIGN_LEFT, COLOR_ACCENT,
                 "%d, %d to %d, %d", rect.x0, rect.y0, rect.x1, rect.y1);
}

/* What lies beyond the display window shows only with the outlines. */
static void drawSide(Viewer *viewer, const Picture *picture, int side, Box area) {
    Canvas *canvas = &viewer->canvas;
    const PrFrame *frame = &picture->encoded[side];
    Box display = boxOf(viewer, frame, frame->display_window);
    canvas->clip = viewer->outlines ? area : boxCommon(area, display);
    if (viewer->checker && !viewer->channel)
        drawChecker(canvas, display);
    else
        drawBox(canvas, display, 0, 0x000000ff);
    PictureStyle style = {side, viewer->channel | (viewer->marks_non_finite ? QUAD_MARK_NON_FINITE : 0),
                          viewer->gamma};
    drawPicture(canvas, boxOf(viewer, frame, frame->pixels.rect), frame,
                picture->has_linear ? &picture->linear[side] : NULL, style);
    if (viewer->outlines) {
        drawWindowOutline(viewer, frame, frame->display_window, false);
        drawWindowOutline(viewer, frame, frame->data_window, true);
    }
}

static void drawWipe(Viewer *viewer, Box area) {
    Canvas *canvas = &viewer->canvas;
    float x = wipeAt(viewer), y = (area.y0 + area.y1) / 2;
    bool hot = addTarget(viewer, (Target){TARGET_WIPE, {x - 8, area.y0, x + 8, area.y1}});
    drawBox(canvas, (Box){x - 1, area.y0, x, area.y1}, 0, 0xffffffb0);
    drawBox(canvas, (Box){x - 5, y - 16, x + 4, y + 16}, 4, hot ? COLOR_ACCENT : COLOR_TEXT);
    for (int side = 0; side < SIDES && viewer->loader.scene.nodes[side]; side++) {
        const char *name = prNodeName(viewer->loader.scene.nodes[side]);
        float width = textWidth(canvas, name) + 16, left = side ? x + 6 : x - 7 - width;
        Box label = {left, area.y1 - 34, left + width, area.y1 - 12};
        drawBox(canvas, label, 4, 0x000000b0);
        drawText(canvas, label, ALIGN_CENTER, side ? COLOR_SIDE_B : COLOR_ACCENT, "%s", name);
    }
}

void drawPictureView(Viewer *viewer, Box area) {
    const Picture *picture = viewer->loader.shown;
    viewer->picture_area = area;
    addTarget(viewer, (Target){TARGET_PICTURE, area});
    if (!picture)
        return;
    place(viewer, &picture->encoded[0], area);
    float divide = picture->sides > 1 ? wipeAt(viewer) : area.x1;
    drawSide(viewer, picture, 0, (Box){area.x0, area.y0, divide, area.y1});
    if (picture->sides > 1) {
        drawSide(viewer, picture, 1, (Box){divide, area.y0, area.x1, area.y1});
        viewer->canvas.clip = area;
        drawWipe(viewer, area);
    }
    viewer->canvas.clip = viewer->canvas.bounds;
}

static PrStatus readProbe(Viewer *viewer, const Picture *picture, PrError *error) {
    int side = picture->sides > 1 && viewer->cursor_x >= wipeAt(viewer);
    const PrFrame *frame = &picture->linear[side];
    float half = 0.5f / viewer->canvas.scale;
    struct Probe probe = {
        viewer->loader.shown_count,
        picture->frame,
        (int32_t)floorf((viewer->cursor_x + half - viewer->display_box.x0) / pointsPerPixel(viewer, frame)),
        (int32_t)floorf((viewer->cursor_y + half - viewer->display_box.y0) * viewer->canvas.scale /
                        viewer->zoom),
        side,
    };
    if (memcmp(&probe, &viewer->probed, sizeof probe) == 0)
        return PR_OK;
    viewer->probed = probe;
    float *value = viewer->probe_value;
    TRY(frameReadPixel(viewer->canvas.device, frame, probe.x, probe.y, viewer->probe_buffer, value, error));
    if (viewer->loader.verbose) {
        printf("pixel %d %d: %g %g %g %g\n", probe.x, probe.y, value[0], value[1], value[2], value[3]);
        fflush(stdout);
    }
    return PR_OK;
}

PrStatus drawProbe(Viewer *viewer, Box bar, PrError *error) {
    static const uint32_t colors[] = {0xf07c72ff, 0x82d18aff, 0x7ab0f5ff, COLOR_TEXT};
    Canvas *canvas = &viewer->canvas;
    const Loader *loader = &viewer->loader;
    const Picture *picture = loader->shown;
    drawBox(canvas, bar, 0, COLOR_PANEL);
    if (!picture)
        return PR_OK;
    const PrFrame *frame = &picture->encoded[0];
    const Source *source = &loader->source;
    float x = bar.x1 - 4 * 84 - 10;
    bool behind = !loader->direction && (loader->reload || !loaderFind(loader, loader->frame));
    drawText(canvas, (Box){12, bar.y0, x - 110, bar.y1}, ALIGN_LEFT, COLOR_DIM, "%d × %d    %s  %s%s",
             frame->display_window.x1, frame->display_window.y1, source->display ? source->display : "",
             source->view ? source->view : "", behind ? "    working…" : "");
    if (!picture->has_linear || !boxContains(viewer->picture_area, viewer->cursor_x, viewer->cursor_y))
        return PR_OK;
    TRY(readProbe(viewer, picture, error));
    drawText(canvas, (Box){x - 110, bar.y0, x, bar.y1}, ALIGN_RIGHT, COLOR_DIM, "%d, %d", viewer->probed.x,
             viewer->probed.y);
    for (int i = 0; i < 4; i++) {
        float value = viewer->probe_value[i], left = x + 84 * (float)i;
        drawText(canvas, (Box){left, bar.y0, left + 84, bar.y1}, ALIGN_RIGHT, colors[i],
                 fabsf(value) < 1000 ? "%.5f" : "%.6g", value);
    }
    return PR_OK;
}
