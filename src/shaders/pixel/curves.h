/* A curve for each channel. It is the sum of what each piece adds, which needs no search. */
#pragma once

#include "../shared.h"

/* In the table, a curve is the x and y of its first point, the slopes before and after all its pieces, and
 * then for each piece its width and the coefficients of t, t^2 and t^3, for t from 0 to that width. */
#define PR_CURVES_ROW 4

/* Where a curve starts in the table, and how many pieces it has; without any, the channel stays. */
PR_STRUCT(PrCurvePlace) {
    int start, count;
};

PR_STRUCT(PrCurvesParams) {
    PrCurvePlace r, g, b, a;
};

#ifdef PR_PIXEL_CODE
PR_INLINE Real alongCurve(Real x, Table table, int start, int count) {
    if (count == 0)
        return x;
    float at = (float)start;
    Real rest = x - tableAt(table, at), before = tableAt(table, at + 2.0f), after = tableAt(table, at + 3.0f);
    Real y = tableAt(table, at + 1.0f) + select(before == 0.0f, before, before * atMost(rest, 0.0f));
    for (int piece = 0; piece < count; piece++) {
        at += PR_CURVES_ROW;
        Real width = tableAt(table, at), t = select(rest > width, width, atLeast(rest, 0.0f));
        y = y +
            t * (tableAt(table, at + 1.0f) + t * (tableAt(table, at + 2.0f) + t * tableAt(table, at + 3.0f)));
        rest = rest - width;
    }
    return y + select(after == 0.0f, after, after * atLeast(rest, 0.0f));
}

PR_INLINE Rgba curves(Pixel pixel, PrCurvesParams p) {
    Rgba c = pixel.first;
    return rgba(alongCurve(c.r, pixel.table, p.r.start, p.r.count),
                alongCurve(c.g, pixel.table, p.g.start, p.g.count),
                alongCurve(c.b, pixel.table, p.b.start, p.b.count),
                alongCurve(c.a, pixel.table, p.a.start, p.a.count));
}
#endif
