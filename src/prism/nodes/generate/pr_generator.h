/* What the nodes that draw have in common: the picture that they draw on, and their colours. */
#pragma once

#include <math.h>

#include "compile/pr_lower.h"

typedef struct PrCanvas {
    double size[2], pixel_aspect;
} PrCanvas;

/* clang-format off */
#define PR_CANVAS_PORT {"in", "A picture to draw over, whose display window is then used.", .optional = true}

/* Rows of a table whose settings have a `canvas`. */
#define PR_CANVAS_PARAMS(Settings) \
    {"size", offsetof(Settings, canvas.size), PR_PARAM_PAIR, NULL, \
     "The display window's width and height, without `in`. By default the comp's.", 1, 1 << 20}, \
    {"pixel_aspect", offsetof(Settings, canvas.pixel_aspect), PR_PARAM_NUMBER, NULL, \
     "A pixel's width over its height, without `in`. By default 1.", 0.01, 100}
/* clang-format on */

/* The `describe` of a type whose table has those rows. */
PrStatus prCanvasDescribe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error);

/* Puts an operation of the program, which may be NULL, over the picture. */
PrStatus prCanvasPut(PrLowering *lowering, const PrOp *front, PrLayer *layer, PrError *error);

/* Adds `drawing` and puts it over the picture. */
PrStatus prCanvasDraw(PrLowering *lowering, const PrOp *drawing, PrLayer *layer, PrError *error);

/* A colour without a default is transparent until it is set, and opaque if set without alpha. */
static inline PrColor prColorOrClear(const double rgba[4]) {
    return isnan(rgba[0]) ? (PrColor){0} : prColor(rgba);
}

static inline double prUnlessUnset(double value, double otherwise) {
    return isnan(value) ? otherwise : value;
}

/* In the order of PR_FALLOFF_. */
extern const char *const pr_falloffs[];
