/* Turns an outline, which may cross or retrace itself, into the boundary that shaders/pixel/area.h fills. */
#pragma once

#include "nodes/generate/pr_bands.h"

/* `corners` holds x and y for each of `count`. A point is inside if the outline goes round it an odd number
 * of times. Adds to `boundary`, whose items the caller frees. */
PrStatus prBoundaryAdd(const double *corners, size_t count, PrSegments *boundary, PrError *error);
