/* Arithmetic on projective maps. */
#include "nodes/geometry/pr_mapping.h"

#include <math.h>

/* In pixels: far above the rounding errors of doubles, and far below anything that shows. */
static const double SLACK = 1e-6;

PrMapping prMappingBetween(PrRect from, PrRect to) {
    double x = (double)prRectWidth(to) / prRectWidth(from), y = (double)prRectHeight(to) / prRectHeight(from);
    return prMappingAligned(x, y, to.x0 - from.x0 * x, to.y0 - from.y0 * y);
}

PrMapping prMappingThen(PrMapping first, PrMapping second) {
    PrMapping both = {0};
    for (int i = 0; i < PR_MAPPING_ENTRIES; i++)
        for (int k = 0; k < 3; k++)
            both.m[i] += second.m[i / 3 * 3 + k] * first.m[k * 3 + i % 3];
    return both;
}

PrMapping prMappingInverse(PrMapping mapping) {
    const double *m = mapping.m;
    PrMapping inverse;
    for (int i = 0; i < PR_MAPPING_ENTRIES; i++) {
        int top = (i + 1) % 3 * 3, bottom = (i + 2) % 3 * 3, left = (i / 3 + 1) % 3, right = (i / 3 + 2) % 3;
        inverse.m[i] = m[top + left] * m[bottom + right] - m[top + right] * m[bottom + left];
    }
    double determinant = m[0] * inverse.m[0] + m[1] * inverse.m[3] + m[2] * inverse.m[6];
    for (int i = 0; i < PR_MAPPING_ENTRIES; i++) {
        inverse.m[i] /= determinant;
        if (!(fabs(inverse.m[i]) < 1e15)) /* its square must fit a float */
            return (PrMapping){{[8] = -1}};
    }
    return inverse;
}

double prMappingApply(PrMapping mapping, PrPoint *point) {
    const double *m = mapping.m;
    double x = point->x, y = point->y, w = m[6] * x + m[7] * y + m[8];
    if (w > 0)
        *point = (PrPoint){(m[0] * x + m[1] * y + m[2]) / w, (m[3] * x + m[4] * y + m[5]) / w};
    return w;
}

bool prMappingSnap(PrMapping *mapping) {
    static const double tolerances[] = {1e-10, 1e-10, 1e-6, 1e-10, 1e-10, 1e-6, 1e-14, 1e-14, 1e-10};
    PrMapping whole;
    for (int i = 0; i < PR_MAPPING_ENTRIES; i++) {
        double entry = mapping->m[i] / mapping->m[8];
        whole.m[i] = round(entry) + 0.0; /* no negative zero */
        if (!(fabs(entry - whole.m[i]) < tolerances[i]))
            return false;
    }
    const double *m = whole.m;
    bool straight = fabs(m[0] * m[4]) == 1 && m[1] == 0 && m[3] == 0;
    bool turned = fabs(m[1] * m[3]) == 1 && m[0] == 0 && m[4] == 0;
    if (mapping->m[8] < 0 || !prMappingIsAffine(whole) || !(straight || turned))
        return false;
    *mapping = whole;
    return true;
}

static int32_t coordinate(double value) {
    return (int32_t)fmax(fmin(value, PR_COORDINATE_LIMIT), -PR_COORDINATE_LIMIT);
}

PrRect prMappingBounds(PrMapping mapping, const PrPoint points[4], double inset) {
    PrPoint low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        PrPoint point = points[i];
        if (!(prMappingApply(mapping, &point) > 0))
            return prRect(-PR_COORDINATE_LIMIT, -PR_COORDINATE_LIMIT, PR_COORDINATE_LIMIT,
                          PR_COORDINATE_LIMIT);
        low = (PrPoint){fmin(low.x, point.x), fmin(low.y, point.y)};
        high = (PrPoint){fmax(high.x, point.x), fmax(high.y, point.y)};
    }
    inset += SLACK;
    return prRect(coordinate(floor(low.x + inset)), coordinate(floor(low.y + inset)),
                  coordinate(ceil(high.x - inset)), coordinate(ceil(high.y - inset)));
}

PrRect prMappingRect(PrMapping mapping, PrRect rect) {
    PrPoint corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = prRectCorner(rect, i);
    return prMappingBounds(mapping, corners, 0);
}
