/* Lays a pattern on a frame to a small part of a pixel, from a start that is roughly right. */
#pragma once

#include "track/pr_pattern.h"

/* A sample at (u, v) is seen as `offset + gain * (1 + slope[0] u + slope[1] v) * (value + blur . curves)`. */
typedef struct PrMatch {
    PrMapping mapping; /* from the pattern's coordinates to the frame's */
    double gain, offset, slope[2], blur[PR_CURVES];
    double confidence; /* the correlation of the pattern with what is seen, from 0 to 1 */
    double visible;    /* the part of the samples that lie inside the pyramid */
} PrMatch;

/* Improves the mapping, the slopes and the blur, and fills in the rest. A plane may take any perspective.
 * Otherwise the pattern moves, and turns or stretches only as far as that shows through the grain. */
void prAlign(PrPattern *pattern, const PrPyramid *pyramid, bool plane, PrMatch *match);
