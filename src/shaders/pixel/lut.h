/* Look-up tables. The operation's table holds R, G and B for each entry; in a cube, red changes fastest. */
#pragma once

#include "../shared.h"

PR_STRUCT(PrLutParams) {
    PrColor low, scale; /* an input's place among the entries is (x - low) * scale */
    float size;         /* entries along an axis; at least 2 */
};

#ifdef PR_PIXEL_CODE
/* The entry before an input, which is never the last, and how far it is from there to the next. */
PR_STRUCT(LutPlace) {
    Real entry, fraction;
};

/* A NaN takes the first entry. */
PR_INLINE LutPlace lutPlace(Real x, float low, float scale, float size) {
    Real at = min(max((x - low) * scale, real(0.0f)), real(size - 1.0f));
    Real entry = min(floor(at), real(size - 2.0f));
    LutPlace place = {entry, at - entry};
    return place;
}

PR_INLINE Real lutLinear(Table table, LutPlace place, float channel) {
    Real index = place.entry * 3.0f + channel;
    return tableAt(table, index) * (1.0f - place.fraction) + tableAt(table, index + 3.0f) * place.fraction;
}

PR_INLINE Rgba lut1d(Pixel pixel, PrLutParams p) {
    Rgba c = pixel.first;
    return rgba(lutLinear(pixel.table, lutPlace(c.r, p.low.r, p.scale.r, p.size), 0.0f),
                lutLinear(pixel.table, lutPlace(c.g, p.low.g, p.scale.g, p.size), 1.0f),
                lutLinear(pixel.table, lutPlace(c.b, p.low.b, p.scale.b, p.size), 2.0f), c.a);
}

PR_INLINE Rgba lutAddCorner(Rgba sum, Table table, Real index, Real weight) {
    return rgba(sum.r + tableAt(table, index) * weight, sum.g + tableAt(table, index + 1.0f) * weight,
                sum.b + tableAt(table, index + 2.0f) * weight, sum.a);
}

/* Tetrahedral: from a cell's first corner to its last, along the axes in order of their fractions. */
PR_INLINE Rgba lut3d(Pixel pixel, PrLutParams p) {
    Rgba c = pixel.first;
    LutPlace r = lutPlace(c.r, p.low.r, p.scale.r, p.size), g = lutPlace(c.g, p.low.g, p.scale.g, p.size),
             b = lutPlace(c.b, p.low.b, p.scale.b, p.size);
    Real step_r = real(3.0f), step_g = real(3.0f * p.size), step_b = real(3.0f * p.size * p.size);
    Real larger = max(r.fraction, g.fraction), smaller = min(r.fraction, g.fraction);
    Real most = max(larger, b.fraction), least = min(smaller, b.fraction);
    Real middle = max(smaller, min(larger, b.fraction));
    Real first_step = select(r.fraction == most, step_r, select(g.fraction == most, step_g, step_b));
    Real last_step = select(b.fraction == least, step_b, select(g.fraction == least, step_g, step_r));
    Real first = r.entry * step_r + g.entry * step_g + b.entry * step_b;
    Real last = first + (step_r + step_g + step_b);

    Rgba sum = rgba(real(0.0f), real(0.0f), real(0.0f), c.a);
    sum = lutAddCorner(sum, pixel.table, first, 1.0f - most);
    sum = lutAddCorner(sum, pixel.table, first + first_step, most - middle);
    sum = lutAddCorner(sum, pixel.table, last - last_step, middle - least);
    return lutAddCorner(sum, pixel.table, last, least);
}
#endif
