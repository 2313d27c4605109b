/* Divides the window among its parts, and draws the toolbar and the messages. */
#include <stdio.h>

#include "viewer.h"

enum { TOOLBAR = 38, PROBE_BAR = 26, TIMELINE = 44, PANEL = 340 };

static float drawDial(Viewer *viewer, float x, Box bar, TargetKind kind, const char *label, double value,
                      double usual) {
    char text[32];
    snprintf(text, sizeof text, kind == TARGET_EXPOSURE ? "%+.2f" : "%.2f", value);
    x += drawText(&viewer->canvas, (Box){x, bar.y0, bar.x1, bar.y1}, ALIGN_LEFT, COLOR_DIM, "%s", label) + 6;
    drawField(viewer, (Target){kind, {x, bar.y0 + 8, x + 52, bar.y1 - 8}},
              value == usual ? COLOR_TEXT : COLOR_ACCENT, text);
    return x + 52;
}

/* Says which layer is shown, and goes on to the next. A picture with only one has no such button. */
static float drawLayerButton(Viewer *viewer, float x, Box bar) {
    const Scene *scene = &viewer->loader.scene;
    const Recipe *recipe = &viewer->loader.recipe;
    if (scene->layer_count < 2 && !*recipe->layer)
        return x;
    char text[96];
    snprintf(text, sizeof text, "%.40s  %zu/%zu", *recipe->layer ? recipe->layer : scene->layers[0].name,
             sceneLayerIndex(scene, recipe) + 1, scene->layer_count);
    return drawButton(viewer, x + 14, bar, text, ']', *recipe->layer);
}

static void drawToolbar(Viewer *viewer, Box bar) {
    static const char *const channels[] = {"RGB", "R", "G", "B", "A"};
    const float gap = 14;
    drawBox(&viewer->canvas, bar, 0, COLOR_PANEL);
    float x = 10;
    for (int i = 0; i < 5; i++)
        x = drawButton(viewer, x, bar, channels[i], "crgba"[i], viewer -> channel == i);
    x = drawLayerButton(viewer, x, bar);
    x = drawDial(viewer, x + gap, bar, TARGET_EXPOSURE, "Exposure", viewer->loader.recipe.exposure, 0);
    x = drawDial(viewer, x + gap, bar, TARGET_GAMMA, "Gamma", viewer->gamma, 1);
    x = drawButton(viewer, x + gap, bar, "Checker", 't', viewer->checker);
    x = drawButton(viewer, x, bar, "Windows", 'o', viewer->outlines);
    x = drawButton(viewer, x, bar, "NaN", 'n', viewer->marks_non_finite);
    x = drawButton(viewer, x, bar, "Wipe", 'w', viewer->loader.scene.nodes[1]);
    x = drawButton(viewer, x + gap, bar, "Fit", 'f', viewer->fitting);
    x = drawButton(viewer, x, bar, "1:1", '1', !viewer->fitting && viewer->zoom == 1);
    drawText(&viewer->canvas, (Box){x + 5, bar.y0, x + 60, bar.y1}, ALIGN_LEFT, COLOR_DIM, "%.0f%%",
             viewer->zoom * 100);

    x = bar.x1 - 154 > x + 60 ? bar.x1 - 154 : x + 60;
    x = drawButton(viewer, x, bar, "Save", KEY_CONTROL | 's', viewer->loader.recipe.edit_count);
    x = drawButton(viewer, x, bar, "Nodes", 'p', false);
    drawButton(viewer, x, bar, "?", '?', viewer->help);
}

static void drawPanel(Viewer *viewer, Box panel) {
    float divide = panel.y0 + (panel.y1 - panel.y0) * 0.55f;
    drawBox(&viewer->canvas, panel, 0, COLOR_PANEL);
    viewer->canvas.clip = (Box){panel.x0 + 6, panel.y0, panel.x1 - 6, divide};
    drawGraphView(viewer, viewer->canvas.clip);
    viewer->canvas.clip = (Box){panel.x0, divide, panel.x1, panel.y1};
    drawParamsView(viewer, viewer->canvas.clip);
    viewer->canvas.clip = viewer->canvas.bounds;
}

static void drawMessages(Viewer *viewer, Box area) {
    const Loader *loader = &viewer->loader;
    const Picture *current = loaderFind(loader, loader->frame);
    if (loader->scene_failure.status != PR_OK)
        drawMessage(viewer, area, true, COLOR_ERROR, loader->scene_failure.message);
    else if (current && current->failure.status != PR_OK)
        drawMessage(viewer, area, true, COLOR_ERROR, current->failure.message);
    else if (!loader->shown)
        drawText(&viewer->canvas, area, ALIGN_CENTER, COLOR_DIM, "Loading %s", viewer->name);
    if (*viewer->notice)
        drawMessage(viewer, area, false, COLOR_HOVER, viewer->notice);
    if (viewer->help)
        drawKeyHelp(viewer, viewer->canvas.bounds);
}

PrStatus drawWindow(Viewer *viewer, PrError *error) {
    Box all = viewer->canvas.bounds, area = all;
    PrStatus status = PR_OK;
    viewer->target_count = 0;
    if (!viewer->bare)
        area = (Box){0, TOOLBAR, all.x1 - (viewer->panel ? PANEL : 0), all.y1 - TIMELINE - PROBE_BAR};
    drawPictureView(viewer, area);
    if (!viewer->bare) {
        drawToolbar(viewer, (Box){0, 0, all.x1, TOOLBAR});
        status = drawProbe(viewer, (Box){0, area.y1, area.x1, area.y1 + PROBE_BAR}, error);
        drawTimeline(viewer, (Box){0, all.y1 - TIMELINE, area.x1, all.y1});
    }
    if (!viewer->bare && viewer->panel)
        drawPanel(viewer, (Box){area.x1, TOOLBAR, all.x1, all.y1});
    drawMessages(viewer, area);
    return status;
}
