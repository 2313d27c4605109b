/* The parameters of the node that is shown. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "viewer.h"

enum { HEADING = 36, ROW = 24, LABEL = 112, MARGIN = 12, FIELDS_IN_A_ROW = 4 };

/* A pair or a colour whose numbers are equal is one field, until its label is clicked. */
static bool isOneField(const Viewer *viewer, const PrParamInfo *info, const PrParamState *state,
                       size_t count) {
    bool equal = info->type == PR_PARAM_PAIR || (info->type == PR_PARAM_COLOR && count == 3);
    for (size_t i = 1; i < count; i++)
        equal &= state->numbers[i] == state->numbers[0];
    return count == 1 || (equal && viewer->split_param != info->name);
}

/* Gives the bottom of its rows. */
static float drawNumbers(Viewer *viewer, Box row, int index, const PrParamInfo *info,
                         const PrParamState *state) {
    size_t count = numbersShown(info, state);
    bool one = isOneField(viewer, info, state, count);
    size_t across = one ? 1 : info->row ? info->row : count < FIELDS_IN_A_ROW ? count : FIELDS_IN_A_ROW;
    float width = (row.x1 - row.x0 + 3) / (float)across, bottom = row.y1;
    for (size_t i = 0; i < (one ? 1 : count); i++) {
        size_t line = i / across;
        float x = row.x0 + width * (float)(i % across), y = row.y0 + ROW * (float)line;
        char text[32];
        snprintf(text, sizeof text, "%.*g", across > 2 ? 4 : 7, state->numbers[i]);
        Target field = {
            TARGET_NUMBER, {x, y + 2, x + width - 3, y + ROW - 2}, index, one ? ALL_ELEMENTS : (int)i};
        drawField(viewer, field, state->animated ? COLOR_SIDE_B : state->set ? COLOR_TEXT : COLOR_DIM, text);
        bottom = y + ROW;
    }
    return bottom;
}

static float drawParam(Viewer *viewer, Box area, float y, int index, const PrParamInfo *info) {
    const Loader *loader = &viewer->loader;
    PrParamState state;
    if (prGraphGetNode(loader->scene.graph, loader->scene.nodes[0], info->name, loader->frame, &state,
                       NULL) != PR_OK)
        state = (PrParamState){.text = "not valid at this frame"};
    if (!state.count && !*state.text)
        return y;
    Box label = {area.x0 + MARGIN, y, area.x0 + MARGIN + LABEL, y + ROW},
        value = {label.x1, y, area.x1 - MARGIN, label.y1};
    addTarget(viewer, (Target){TARGET_LABEL, label, index});
    drawText(&viewer->canvas, label, ALIGN_LEFT, state.set ? COLOR_TEXT : COLOR_DIM, "%s", info->name);
    if (state.count)
        return drawNumbers(viewer, value, index, info, &state);
    drawText(&viewer->canvas, value, ALIGN_LEFT, state.set ? COLOR_TEXT : COLOR_DIM, "%s",
             info->type == PR_PARAM_PATH ? basename(state.text) : state.text);
    return y + ROW;
}

void drawParamsView(Viewer *viewer, Box area) {
    const PrNode *node = viewer->loader.scene.nodes[0];
    PrNodeTypeInfo type;
    if (!node || !prNodeTypeInfo(prNodeType(node), &type))
        return;
    Box heading = {area.x0 + MARGIN, area.y0, area.x1 - MARGIN, area.y0 + HEADING};
    heading.x0 += drawText(&viewer->canvas, heading, ALIGN_LEFT, COLOR_ACCENT, "%s", prNodeName(node)) + 10;
    drawText(&viewer->canvas, heading, ALIGN_LEFT, COLOR_DIM, "%s", type.name);

    viewer->canvas.clip.y0 = area.y0 += HEADING;
    addTarget(viewer, (Target){TARGET_PARAMS, area});
    float y = area.y0 - viewer->params_scroll;
    PrParamInfo info;
    for (int index = 0; prNodeTypeParamInfo(prNodeType(node), (size_t)index, &info); index++)
        y = drawParam(viewer, area, y, index, &info);
    float room = area.y1 - area.y0, height = y + viewer->params_scroll - area.y0 + MARGIN;
    viewer->params_scroll_limit = fmaxf(height - room, 0);
    if (height > room) {
        float top = area.y0 + room * viewer->params_scroll / height;
        drawBox(&viewer->canvas, (Box){area.x1 - 6, top, area.x1 - 3, top + room * room / height}, 1.5f,
                COLOR_HOVER);
    }
}
