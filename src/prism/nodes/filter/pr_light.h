/* The spreading of light that a glow and a light wrap are built on. */
#pragma once

#include "nodes/filter/pr_gaussian.h"

typedef struct PrSpread {
    double radius; /* in pixel heights */
    int layers;
    double threshold;
    const PrOp *holdout; /* its alpha blocks the light */
} PrSpread;

/* Makes the picture its own light above the threshold, blurred by the mean of `layers` Gaussians. The widest
 * has sigma = radius / 3, and each of the others is half as wide as the one before. The data window grows by
 * 1.5 radii, as far as the picture's bounds, beyond which its border repeats. */
PrStatus prLowerSpread(PrLowering *lowering, PrLayer *layer, PrSpread spread, PrError *error);

/* Adds `light`, times the tint and the intensity, to the picture. `variant` is that of addLight. */
PrStatus prLowerAddLight(PrLowering *lowering, PrLayer *layer, const PrOp *light, const double tint[4],
                         double intensity, int variant, PrError *error);
