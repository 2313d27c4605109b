/* Multiplies the parts of a placement together. */
#include "nodes/geometry/pr_placement.h"

#include <math.h>

PrMapping prPlacementMapping(const PrPlacement *placement, PrRect display, double aspect) {
    double x = placement->center[0], y = placement->center[1];
    if (isnan(x)) {
        x = display.x1 / 2.0;
        y = display.y1 / 2.0;
    }
    double angle = fmod(placement->rotate, 360) * M_PI / 180, cosine = cos(angle), sine = sin(angle);
    const PrMapping parts[] = {
        prMappingAligned(placement->scale[0], placement->scale[1], 0, 0),
        {{1, placement->skew[0] / aspect, 0, placement->skew[1] * aspect, 1, 0, 0, 0, 1}},
        {{cosine, sine / aspect, 0, -sine * aspect, cosine, 0, 0, 0, 1}},
        prMappingMove(x + placement->translate[0], y + placement->translate[1]),
    };
    PrMapping mapping = prMappingMove(-x, -y);
    for (size_t i = 0; i < PR_COUNT(parts); i++)
        mapping = prMappingThen(mapping, parts[i]);
    return mapping;
}
