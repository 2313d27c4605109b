/* Layers of motion vectors, as Prism and the common renderers write them. */
#pragma once

#include "compile/pr_lower.h"

/* The layer that motion_vectors adds. */
#define PR_MOTION_LAYER "motion"

typedef struct PrVectorSettings {
    const char *layer;
    int convention;
    double scale[2], neutral;
} PrVectorSettings;

extern const char *const pr_vector_convention_names[];

/* Rows of a parameter table, for settings with a PrVectorSettings `vectors`. */
/* clang-format off */
#define PR_VECTOR_PARAMS(Settings, layer_help) \
    {"layer", offsetof(Settings, vectors.layer), PR_PARAM_TEXT, NULL, layer_help}, \
    {"convention", offsetof(Settings, vectors.convention), PR_PARAM_CHOICE, "auto", \
     "[Whose vectors](motion.md#vectors) they are; `auto` goes by the layer's name.", \
     .choices = pr_vector_convention_names}, \
    {"scale", offsetof(Settings, vectors.scale), PR_PARAM_PAIR, "1", \
     "Multiplies the vectors; [1, -1] turns them upside down.", -1e6, 1e6}, \
    {"neutral", offsetof(Settings, vectors.neutral), PR_PARAM_NUMBER, NULL, \
     "The value that means no motion, if it is not the convention's.", -1e6, 1e6}
/* clang-format on */

/* Where the vectors of one frame are, and how to read them. */
typedef struct PrVectorLayer {
    const PrInput *input;
    const PrLayerDesc *desc;
    const struct PrVectorConvention *convention;
} PrVectorLayer;

/* The layer that the settings name, or else the one with a usual name. Failing that, it is the main layer if
 * `or_main`, as for an input that is there only for its vectors. */
PrStatus prFindVectors(const PrInput *input, const PrVectorSettings *settings, bool or_main,
                       PrVectorLayer *found, PrError *error);

/* Changes the layer's operation into one with, in red and green, `forward` times the way to the next frame
 * plus `backward` times the way to the previous one, and at most `limit` pixels long. */
PrStatus prLowerVectorsIn(PrLowering *lowering, const PrVectorLayer *layer, const PrVectorSettings *settings,
                          double forward, double backward, double limit, const PrOp **op, PrError *error);
