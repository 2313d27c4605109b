/* The ramp node. */
#include <string.h>

#include "nodes/generate/pr_generator.h"

typedef struct Stop {
    double at, color[4];
} Stop;

typedef struct Ramp {
    double p0[2], p1[2], color0[4], color1[4];
    int falloff;
    PrRecords stops;
    PrCanvas canvas;
} Ramp;

enum { STOP_LIMIT = 64 };

/* Stops closer than this make a hard edge, which is drawn as a slope of this width. */
static const double narrowest = 1e-6;

static const PrParam stop_fields[] = {
    {PR_FIELD(Stop, at), PR_PARAM_NUMBER, NULL, "Where it is, from `p0` (0) to `p1` (1).", 0, 1,
     .required = true},
    {PR_FIELD(Stop, color), PR_PARAM_COLOR, NULL, "The colour there.", .required = true},
    {0},
};

static const PrParam params[] = {
    {PR_FIELD(Ramp, p0), PR_PARAM_PAIR, "0 0", "Where the ramp starts."},
    {PR_FIELD(Ramp, p1), PR_PARAM_PAIR, NULL,
     "Where it ends. By default level with `p0`, at the right edge."},
    {PR_FIELD(Ramp, color0), PR_PARAM_COLOR, NULL, "The colour at `p0` and before. By default transparent."},
    {PR_FIELD(Ramp, color1), PR_PARAM_COLOR, "1", "The colour at `p1` and beyond."},
    {PR_FIELD(Ramp, falloff), PR_PARAM_CHOICE, "linear", "`smooth` eases in and out.",
     .choices = pr_falloffs},
    PR_CANVAS_PARAMS(Ramp),
    {PR_FIELD(Ramp, stops), PR_PARAM_RECORDS, NULL, "More colours on the way, in any order.",
     PR_RECORD_OF(Stop, stop_fields), .max_count = STOP_LIMIT, .added = true},
    {0},
};

/* Lists the stops from 0 to 1, with the ramp's own colours at the ends, and gives their number. Stops at one
 * place stay in the order typed. */
static size_t sortStops(const Ramp *ramp, Stop sorted[STOP_LIMIT + 2]) {
    Stop last = {1};
    sorted[0] = (Stop){0};
    if (!isnan(ramp->color0[0]))
        memcpy(sorted[0].color, ramp->color0, sizeof ramp->color0);
    memcpy(last.color, ramp->color1, sizeof ramp->color1);
    size_t count = 1;
    const Stop *stops = ramp->stops.items;
    for (const Stop *stop = stops; stop < stops + ramp->stops.count; stop++) {
        if (stop->at < narrowest || stop->at > 1 - narrowest) {
            memcpy(stop->at < narrowest ? sorted[0].color : last.color, stop->color, sizeof stop->color);
            continue;
        }
        size_t place = count++;
        for (; sorted[place - 1].at > stop->at; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = *stop;
    }
    sorted[count++] = last;
    return count;
}

/* Draws `amount`, which runs from 0 to 1 in every channel, through a curve of straight pieces for each
 * channel. shaders/pixel/curves.h gives the layout of the table. */
static PrStatus drawStops(PrLowering *lowering, const Ramp *ramp, const PrOp *amount, PrLayer *layer,
                          PrError *error) {
    Stop stops[STOP_LIMIT + 2];
    size_t count = sortStops(ramp, stops);
    PrColor *rows = prArenaNew(lowering->arena, PrColor, 4 * count), *row = rows;
    if (!rows)
        return prOutOfMemory(error);
    PrCurvePlace places[4];
    for (int c = 0; c < 4; c++) {
        places[c] = (PrCurvePlace){(int)(row - rows) * PR_CURVES_ROW, (int)count - 1};
        *row++ = (PrColor){0, (float)stops[0].color[c]};
        double start = 0;
        for (size_t i = 1; i < count; i++) {
            double width = fmax(stops[i].at - start, narrowest);
            *row++ = (PrColor){(float)width, (float)((stops[i].color[c] - stops[i - 1].color[c]) / width)};
            start += width;
        }
    }
    PrCurvesParams curves = {places[0], places[1], places[2], places[3]};
    PrOp op = {PR_OP_PIXEL,
               {NULL},
               amount->window,
               PR_PARAMS(curves),
               .table = {(const float *)rows, 4 * count * PR_CURVES_ROW},
               .function = PR_FUNCTION_CURVES,
               .loop_turns = 4 * count};
    PR_TRY(prLowerOp(lowering, amount, &op.inputs[0], error));
    return prCanvasDraw(lowering, &op, layer, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Ramp *ramp = settings;
    double run = (prUnlessUnset(ramp->p1[0], layer->display.x1) - ramp->p0[0]) * layer->pixel_aspect;
    double rise = prUnlessUnset(ramp->p1[1], ramp->p0[1]) - ramp->p0[1];
    double squared = fmax(run * run + rise * rise, 1e-12);
    PrRampParams line = {prColorOrClear(ramp->color0),
                         prColor(ramp->color1),
                         (float)ramp->p0[0],
                         (float)ramp->p0[1],
                         (float)(run * layer->pixel_aspect / squared),
                         (float)(rise / squared)};
    PrOp op = {PR_OP_PIXEL,
               {NULL},
               layer->display,
               PR_PARAMS(line),
               .function = PR_FUNCTION_RAMP,
               .variant = ramp->falloff};
    if (!ramp->stops.count)
        return prCanvasDraw(lowering, &op, layer, error);
    line.from = (PrColor){0, 0, 0, 0};
    line.to = (PrColor){1, 1, 1, 1};
    op.full_float = true; /* in half, the amount would show as bands */
    return drawStops(lowering, ramp, &op, layer, error);
}

const PrNodeTypeEntry pr_node_ramp = {
    .name = "ramp",
    .group = "Generators",
    .help = "A gradient between two points.",
    .notes = "It fills the display window, in bands square to the line between the points as seen. Where the "
             "points meet, all is `color0`. A stop at 0 or 1 stands in for `color0` or `color1`, and two at "
             "one place make a hard edge. `falloff` eases the ramp as a whole.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(Ramp),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = lower,
};
