/* The output transform of ACES 2.0 as a per-pixel function. OpenColorIO's own works on one pixel at a time,
 * and on the CPU takes longer than all the rest of a daily. */
#pragma once

#include "color/pr_color_space.h"

PR_BEGIN_DECLS

#include "shaders/pixel/aces.h"

typedef struct PrAcesOutput {
    PrAcesParams params;
    float table[PR_ACES_ROWS][PR_ACES_COLUMNS];
} PrAcesOutput;

/* For a display of these primaries and this peak, in cd/m2. The shape of its gamut comes from OpenColorIO, as
 * PR_ACES_ROWS rows each of `reach`, of `cusps`, which have three columns, and of `hues`. False if the hues
 * are not as the function expects them. */
bool prAcesOutputMake(double peak, const PrPrimaries *display, const float *reach, const float *cusps,
                      const float *hues, PrAcesOutput *output);

PR_END_DECLS
