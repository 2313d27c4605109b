/* Rectangle arithmetic. Every empty result is the zero rectangle. */
#pragma once

#include "base/pr_util.h"

/* No window reaches past this, so sums of coordinates cannot overflow and a float is exact at every pixel
 * centre. */
#define PR_COORDINATE_LIMIT (1 << 22)

static inline int32_t prRectWidth(PrRect r) {
    return r.x1 - r.x0;
}

static inline int32_t prRectHeight(PrRect r) {
    return r.y1 - r.y0;
}

static inline bool prRectEmpty(PrRect r) {
    return r.x1 <= r.x0 || r.y1 <= r.y0;
}

static inline uint64_t prRectArea(PrRect r) {
    return prRectEmpty(r) ? 0 : (uint64_t)prRectWidth(r) * (uint64_t)prRectHeight(r);
}

static inline bool prRectEqual(PrRect a, PrRect b) {
    return a.x0 == b.x0 && a.y0 == b.y0 && a.x1 == b.x1 && a.y1 == b.y1;
}

static inline PrRect prRect(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    PrRect r = {x0, y0, x1, y1}, none = {0, 0, 0, 0};
    return prRectEmpty(r) ? none : r;
}

static inline PrRect prRectIntersect(PrRect a, PrRect b) {
    return prRect(PR_MAX(a.x0, b.x0), PR_MAX(a.y0, b.y0), PR_MIN(a.x1, b.x1), PR_MIN(a.y1, b.y1));
}

static inline PrRect prRectUnion(PrRect a, PrRect b) {
    if (prRectEmpty(a) || prRectEmpty(b))
        return prRectEmpty(a) ? prRectIntersect(b, b) : a;
    return prRect(PR_MIN(a.x0, b.x0), PR_MIN(a.y0, b.y0), PR_MAX(a.x1, b.x1), PR_MAX(a.y1, b.y1));
}

/* Anything contains an empty rectangle. */
static inline bool prRectContains(PrRect outer, PrRect inner) {
    return prRectEmpty(inner) || prRectEqual(prRectIntersect(outer, inner), inner);
}

/* An empty rectangle stays empty. */
static inline PrRect prRectGrow(PrRect r, int32_t x, int32_t y) {
    return prRectEmpty(r) ? prRect(0, 0, 0, 0) : prRect(r.x0 - x, r.y0 - y, r.x1 + x, r.y1 + y);
}

static inline PrRect prRectMove(PrRect r, int32_t x, int32_t y) {
    return prRect(r.x0 + x, r.y0 + y, r.x1 + x, r.y1 + y);
}
