/* Buttons, number fields and messages. */
#include <math.h>

#include "viewer.h"

bool addTarget(Viewer *viewer, Target target) {
    Box seen = target.box = boxCommon(target.box, viewer->canvas.clip);
    if (viewer->target_count < TARGET_LIMIT && seen.x0 < seen.x1 && seen.y0 < seen.y1)
        viewer->targets[viewer->target_count++] = target;
    const Target *pressed = &viewer->pressed;
    if (pressed->kind)
        return pressed->kind == target.kind && pressed->index == target.index &&
               pressed->element == target.element;
    return boxContains(seen, viewer->cursor_x, viewer->cursor_y);
}

Target targetAtCursor(const Viewer *viewer) {
    for (size_t i = viewer->target_count; i-- > 0;)
        if (boxContains(viewer->targets[i].box, viewer->cursor_x, viewer->cursor_y))
            return viewer->targets[i];
    return (Target){TARGET_NONE};
}

float drawButton(Viewer *viewer, float x, Box bar, const char *label, int key, bool on) {
    float middle = (bar.y0 + bar.y1) / 2;
    Box box = {x, middle - 11, x + fmaxf(textWidth(&viewer->canvas, label) + 16, 26), middle + 11};
    bool hot = addTarget(viewer, (Target){TARGET_BUTTON, box, key});
    drawBox(&viewer->canvas, box, 4, on ? COLOR_ACCENT : hot ? COLOR_HOVER : COLOR_FIELD);
    drawText(&viewer->canvas, box, ALIGN_CENTER, on ? COLOR_SURROUND : COLOR_TEXT, "%s", label);
    return box.x1 + 3;
}

void drawField(Viewer *viewer, Target target, uint32_t color, const char *text) {
    drawBox(&viewer->canvas, target.box, 3, addTarget(viewer, target) ? COLOR_HOVER : COLOR_FIELD);
    drawText(&viewer->canvas, boxInset(target.box, 2), ALIGN_CENTER, color, "%s", text);
}

void drawMessage(Viewer *viewer, Box area, bool at_top, uint32_t color, const char *text) {
    const float margin = 14, padding = 10, line = 18;
    Canvas *canvas = &viewer->canvas;
    float width = fminf(area.x1 - area.x0 - 2 * (margin + padding), textWidth(canvas, text) + 1),
          height = 2 * padding;
    for (const char *rest = text; *rest; rest += textFitting(canvas, rest, width))
        height += line;
    float x = (area.x0 + area.x1 - width) / 2, y = at_top ? area.y0 + margin : area.y1 - margin - height;
    drawBox(canvas, (Box){x - padding, y, x + width + padding, y + height}, 6, color);
    y += padding;
    while (*text) {
        int length = textFitting(canvas, text, width);
        drawText(canvas, (Box){x, y, x + width, y + line}, ALIGN_LEFT, 0xffffffff, "%.*s", length, text);
        text += length;
        y += line;
    }
}
