/* Depth of field as operations: see shaders/pixel/depth_slices.h and shaders/gather/depth_slices.h. */
#pragma once

#include "compile/pr_lower.h"

/* The shape that a point is blurred into. */
typedef struct PrAperture {
    int blades;        /* fewer than 3 for a circle */
    double rotation;   /* in radians, anticlockwise */
    double stretch[2]; /* how much of its radius one pixel spans along x and y; the smaller is 1 */
} PrAperture;

typedef struct PrDepthOfField {
    const PrOp *circles; /* from circleOfConfusion; its window is that of the result, and its edge is held */
    double near_radius, far_radius; /* the largest on each side of the focus */
    PrAperture aperture;
} PrDepthOfField;

/* How far a pixel with that circle spreads along an axis. */
int32_t prDepthOfFieldReach(const PrAperture *aperture, double radius, int axis);

PrStatus prLowerDepthOfField(PrLowering *lowering, const PrDepthOfField *field, const PrOp **op,
                             PrError *error);
