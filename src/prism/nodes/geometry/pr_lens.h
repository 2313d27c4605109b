/* What the host must know of a lens: where it takes a rectangle, and how far it moves any point. */
#pragma once

#include "nodes/geometry/pr_mapping.h"
#include "shaders/pixel/places.h"

typedef struct PrLensSurvey {
    PrRect bounds;   /* of where the points went */
    double reach[2]; /* in pixels */
    bool folds;      /* some points went nowhere, so `bounds` may be too small */
} PrLensSurvey;

/* Takes a grid of points over `rect` through the lens or, with `inverse`, back. */
PrLensSurvey prLensSurvey(const PrLensParams *lens, bool inverse, PrRect rect);
