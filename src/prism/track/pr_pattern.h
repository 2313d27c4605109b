/* A pattern: the samples of one frame that are looked for in the others. */
#pragma once

#include "nodes/geometry/pr_mapping.h"
#include "track/pr_pyramid.h"

/* The second derivatives along u, along both and along v. A change of focus or of motion blur adds some of
 * each. */
enum { PR_CURVES = 3 };

/* The pattern's own coordinates have its middle at 0, and its farthest corner at a distance of 1. */
typedef struct PrSample {
    float u, v;
    float value, along_u, along_v; /* the luminance and its slopes, in units of the pattern's contrast */
    float curves[PR_CURVES];
    float seen; /* scratch: the luminance at its place in the frame being searched */
} PrSample;

typedef struct PrSamples {
    PrSample *items;
    size_t count, capacity;
    float mean;
} PrSamples;

/* Empty when zeroed. */
typedef struct PrPattern {
    PrSamples levels[PR_PYRAMID_LEVELS];
    int level_count;
    PrPoint middle;  /* in the frame that it was taken from */
    double radius;   /* in pixels of that frame */
    double contrast; /* the mean distance of the luminance from its mean; 0 if there is no detail */
} PrPattern;

/* How many levels suit a convex quadrilateral. */
int prPatternLevelCount(const PrPoint corners[4]);

/* Takes what the pyramid has inside a convex quadrilateral, in place of what the pattern held. */
PrStatus prPatternTake(PrPattern *pattern, const PrPyramid *pyramid, const PrPoint corners[4],
                       PrError *error);

/* From the pattern's coordinates to those of the frame that it was taken from. */
static inline PrMapping prPatternHome(const PrPattern *pattern) {
    return prMappingAligned(pattern->radius, pattern->radius, pattern->middle.x, pattern->middle.y);
}

/* Whether it changes in every direction, and so cannot slide along itself as a straight edge can. */
bool prPatternHasCorner(const PrPattern *pattern);

/* Correlates the smallest level with the pyramid's, at every shift from `mapping` of up to `reach` pixels.
 * Gives the shifts of the highest peaks, at most `*count` of them, and sets `*count`. */
PrStatus prPatternSearch(const PrPattern *pattern, const PrPyramid *pyramid, PrMapping mapping, double reach,
                         PrPoint *shifts, size_t *count, PrError *error);

void prPatternDestroy(PrPattern *pattern);
