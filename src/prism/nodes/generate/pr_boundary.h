/* Turns an outline, which may cross or retrace itself, into the boundary that shaders/pixel/area.h fills. */
#pragma once

#include "nodes/generate/pr_bands.h"

/* Whether a point is inside when the outline goes round it an odd number of times, or any number. */
typedef enum PrFillRule { PR_FILL_ODD, PR_FILL_ANY } PrFillRule;

/* `corners` holds x and y for each of `count`. Adds to `boundary`, whose items the caller frees. */
PrStatus prBoundaryAdd(const double *corners, size_t count, PrFillRule rule, PrSegments *boundary,
                       PrError *error);
