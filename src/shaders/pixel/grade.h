/* The grade: a line through black and white, then a power. */
#pragma once

#include "../shared.h"

PR_STRUCT(PrGradeParams) {
    PrColor blackpoint, slope, offset, power;
};

/* Bits of the variant. */
#define PR_GRADE_CLAMP_BLACK 1
#define PR_GRADE_CLAMP_WHITE 2
#define PR_GRADE_ALPHA 4

#ifdef PR_PIXEL_CODE
PR_INLINE Real gradeChannel(Real x, float blackpoint, float slope, float offset, float power, int variant) {
    Real v = (x - blackpoint) * slope + offset;
    if (power != 1.0f)
        v = select(v > 0.0f, pow(v, real(power)), v);
    if ((variant & PR_GRADE_CLAMP_BLACK) != 0)
        v = atLeast(v, 0.0f);
    if ((variant & PR_GRADE_CLAMP_WHITE) != 0)
        v = atMost(v, 1.0f);
    return v;
}

PR_INLINE Rgba grade(Pixel pixel, PrGradeParams p) {
    Rgba c = pixel.first;
    c.r = gradeChannel(c.r, p.blackpoint.r, p.slope.r, p.offset.r, p.power.r, pixel.variant);
    c.g = gradeChannel(c.g, p.blackpoint.g, p.slope.g, p.offset.g, p.power.g, pixel.variant);
    c.b = gradeChannel(c.b, p.blackpoint.b, p.slope.b, p.offset.b, p.power.b, pixel.variant);
    if ((pixel.variant & PR_GRADE_ALPHA) != 0)
        c.a = gradeChannel(c.a, p.blackpoint.a, p.slope.a, p.offset.a, p.power.a, pixel.variant);
    return c;
}
#endif
