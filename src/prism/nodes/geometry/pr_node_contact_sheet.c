/* The contact_sheet node. */
#include <math.h>
#include <stdlib.h>

#include "image/pr_sequence.h"
#include "nodes/geometry/pr_warp.h"

typedef struct ContactSheet {
    double size[2];
    int columns, rows, gap;
    const char *frames;
    PrSampling sampling;
} ContactSheet;

enum { CELL_LIMIT = 1024 };

static const PrParam params[] = {
    {PR_FIELD(ContactSheet, size), PR_PARAM_PAIR, NULL, "The sheet's [width, height]; by default the comp's.",
     1, PR_IMAGE_SIDE_LIMIT},
    {PR_FIELD(ContactSheet, columns), PR_PARAM_INTEGER, "0", "0 takes as many as are needed.", 0, CELL_LIMIT},
    {PR_FIELD(ContactSheet, rows), PR_PARAM_INTEGER, "0", "0 takes as many as are needed.", 0, CELL_LIMIT},
    {PR_FIELD(ContactSheet, gap), PR_PARAM_INTEGER, "0", "Pixels between and around the cells.", 0,
     PR_IMAGE_SIDE_LIMIT},
    {PR_FIELD(ContactSheet, frames), PR_PARAM_TEXT, NULL,
     "A range such as 1001-1100x10: shows these frames of each input, in place of the current one."},
    PR_FILTER_PARAMS(ContactSheet),
    {0},
};

static PrStatus wantFrames(PrLowering *lowering, const PrFrames *frames, PrError *error) {
    for (const PrGraphEdge *edge = lowering->node->inputs; edge; edge = edge->next_input) {
        for (size_t i = 0; i < PR_MAX(frames->count, 1); i++) {
            if (lowering->input_count == CELL_LIMIT)
                return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a sheet holds at most %d pictures",
                              CELL_LIMIT);
            PR_TRY(prLowerWant(lowering, edge, frames->count ? frames->items[i] : lowering->moment.frame,
                               error));
        }
    }
    return PR_OK;
}

static bool holdsFrames(const PrNode *node) {
    return prParamIsSet(&node->values, "frames") && !prParamVaries(&node->values, "frames");
}

static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    const ContactSheet *sheet = settings;
    PrFrames frames = {0};
    if (sheet->frames)
        PR_TRY(prFramesParse(sheet->frames, &frames, error));
    lowering->holds = holdsFrames(lowering->node);
    PrStatus status = wantFrames(lowering, &frames, error);
    free(frames.items);
    return status;
}

static PrStatus range(PrLowering *lowering, const void *settings, int32_t *first, int32_t *last,
                      PrError *error) {
    (void)settings, (void)error;
    if (holdsFrames(lowering->node))
        prRangeClear(first, last);
    return PR_OK;
}

static PrStatus addCell(PrLowering *lowering, PrLayer layer, PrRect cell, PrSampling sampling,
                        const PrOp **sheet, PrError *error) {
    PrRect place = prFitRect(&layer, cell, 1, false);
    PR_TRY(prLowerResize(lowering, &layer, place, sampling, error));
    PR_TRY(prLowerCrop(lowering, &layer, place, error));
    PrOp sum = {PR_OP_PIXEL,
                {layer.op, *sheet},
                prRectUnion(prOpWindow(layer.op), prOpWindow(*sheet)),
                .function = PR_FUNCTION_BLEND,
                .variant = PR_BLEND_ADD};
    return prLowerOp(lowering, &sum, sheet, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const ContactSheet *sheet = settings;
    const PrGraphSettings *comp = &lowering->context->graph->settings;
    bool sized = !isnan(sheet->size[0]);
    *layer = (PrLayer){.pixel_aspect = 1, .metadata = layer->metadata};
    PR_TRY(prFrameOfSize(sized ? sheet->size[0] : comp->width, sized ? sheet->size[1] : comp->height,
                         &layer->display, error));
    int count = (int)lowering->input_count, gap = sheet->gap, columns = sheet->columns;
    if (!columns)
        columns = (int)ceil(sheet->rows ? (double)count / sheet->rows : sqrt(count));
    int rows = sheet->rows ? sheet->rows : (count + columns - 1) / columns;
    if (count > columns * rows)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%d pictures do not fit in %d columns and %d rows",
                      count, columns, rows);
    int64_t width = layer->display.x1 - gap, height = layer->display.y1 - gap;
    if (width / columns <= gap || height / rows <= gap)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "a sheet of %dx%d has no room for %d columns and %d rows with a gap of %d",
                      layer->display.x1, layer->display.y1, columns, rows, gap);
    for (int i = 0; i < count; i++) {
        int x = i % columns, y = i / columns;
        PrRect cell = {(int32_t)(width * x / columns) + gap, (int32_t)(height * y / rows) + gap,
                       (int32_t)(width * (x + 1) / columns), (int32_t)(height * (y + 1) / rows)};
        PR_TRY(addCell(lowering, lowering->inputs[i].layer, cell, sheet->sampling, &layer->op, error));
    }
    return PR_OK;
}

const PrNodeTypeEntry pr_node_contact_sheet = {
    .name = "contact_sheet",
    .group = "Geometry",
    .help = "Lays pictures, or frames of them, out in a grid.",
    .notes =
        "Cells fill from the top left, row by row, up to 1024 of them. Each picture's display window is "
        "fitted into its cell with its shape kept. The sheet has square pixels, and is clear between the "
        "pictures. With `frames` it is a still, and adds nothing to the comp's default frames.",
    .ports = {{"in", "The pictures.", .kind = PR_PORT_LIST}},
    .params = params,
    .settings_size = sizeof(ContactSheet),
    .want = want,
    .lower = lower,
    .range = range,
};
