/* The output transform of ACES 2.0, from ACES2065-1 to the linear light of a display. It works in a model of
 * colour appearance, on lightness, colourfulness and hue: J, M and h. color/pr_aces_output.c makes its params
 * and its table. */
#pragma once

#include "color.h"

#define PR_ACES_CONE_POWER 0.42f
#define PR_ACES_CONE_KNEE 27.13f
#define PR_ACES_LIGHTNESS_POWER 1.13705599f
#define PR_ACES_TONE_POWER 1.15f
#define PR_ACES_FLARE 0.04f

/* The table has these columns. Its rows are nearly a degree of hue apart, and the first lies below 0. */
#define PR_ACES_ROWS 363
#define PR_ACES_HUE 0
#define PR_ACES_CUSP_J 1 /* the cusp is the display's most colourful colour of that hue */
#define PR_ACES_CUSP_M 2
#define PR_ACES_UPPER_POWER 3 /* bends the gamut's edge between the cusp and white */
#define PR_ACES_REACH 4       /* AP1's colourfulness at the peak; its row d + 1 is for exactly d degrees */
#define PR_ACES_FIRST_ROW 5   /* in row d, the last row whose hue is at most d degrees */
#define PR_ACES_COLUMNS 6

PR_STRUCT(PrAcesParams) {
    PrColor to_cones[3], from_cones[3]; /* rows, as matrixRow takes them */
    float white_response;               /* of a cone */
    float peak_j;
    float tone_gain, tone_knee;
    float chroma_unit, expansion, expansion_floor, compression;
    float middle_j, focus_distance, lower_power;
};

#ifdef PR_PIXEL_CODE
/* How a cone responds to light, and the way back. */
PR_INLINE Real acesResponse(Real light) {
    Real power = pow(abs(light), PR_ACES_CONE_POWER), response = power / (power + PR_ACES_CONE_KNEE);
    return select(light < 0.0f, -response, response);
}

PR_INLINE Real acesLight(Real response) {
    Real size = min(abs(response), real(0.99f));
    Real light = pow(PR_ACES_CONE_KNEE * size / (1.0f - size), 1.0f / PR_ACES_CONE_POWER);
    return select(response < 0.0f, -light, light);
}

/* The model's achromatic signal is 1 for white, and J is a power of it. */
PR_INLINE Real acesGrayOf(Real j) {
    return pow(j * 0.01f, 1.0f / PR_ACES_LIGHTNESS_POWER);
}

PR_INLINE Real acesToneScale(Real gray, PrAcesParams p) {
    Real light = acesLight(gray * p.white_response);
    Real shown = p.tone_gain * pow(light / (light + p.tone_knee), PR_ACES_TONE_POWER);
    float white = p.to_cones[0].r + p.to_cones[0].g + p.to_cones[0].b;
    return acesResponse(white * shown * shown / (shown + PR_ACES_FLARE)) / p.white_response;
}

/* Pushes values towards 0, and leaves those from `limit` up. */
PR_INLINE Real acesToe(Real x, Real limit, Real strength, Real width) {
    Real k2 = max(width, real(0.001f)), k1 = lengthOf(strength, k2), scaled = x * (limit + k1) / (limit + k2);
    return select(x > limit, x,
                  0.5f * (scaled - k1 + sqrt((scaled - k1) * (scaled - k1) + 4.0f * k2 * scaled)));
}

/* How colourful a hue can be in AP1, as three harmonics of the hue. */
PR_INLINE Real acesChromaUnit(Real c, Real s) {
    Real cosines = c * (11.34072f + 7.88380f * (4.0f * c * c - 3.0f)) + 16.46899f * (2.0f * c * c - 1.0f);
    return cosines + s * (14.66441f - 6.37224f * 2.0f * c + 9.19364f * (3.0f - 4.0f * s * s)) + 77.12896f;
}

/* Adds colour to the shadows and takes it from the highlights. `m` and `reach` are in the unit above. */
PR_INLINE Real acesShapeChroma(Real m, Real j, Real reach, PrAcesParams p) {
    Real height = j / p.peak_j, room = max(1.0f - height, real(0.0f)),
         limit = acesGrayOf(100.0f * height) * reach;
    m = limit -
        acesToe(limit - m, limit - 0.001f, room * p.expansion, sqrt(height * height + p.expansion_floor));
    return acesToe(m, limit, height * p.compression, room);
}

PR_INLINE Real acesAt(Table table, Real row, int column) {
    return tableAt(table, row * (float)PR_ACES_COLUMNS + (float)column);
}

PR_INLINE Real acesBetween(Table table, Real row, Real part, int column) {
    Real low = acesAt(table, row, column);
    return low + (acesAt(table, row + 1.0f, column) - low) * part;
}

/* The display's gamut at one hue. */
PR_STRUCT(AcesSlice) {
    Real cusp_j, cusp_m, upper_power, reach;
};

PR_INLINE AcesSlice acesSliceAt(Table table, Real hue) {
    Real degree = min(floor(hue), real(359.0f)), row = acesAt(table, degree, PR_ACES_FIRST_ROW);
    for (int i = 0; i < 2; i++)
        row = select(acesAt(table, row + 1.0f, PR_ACES_HUE) < hue, row + 1.0f, row);
    Real low = acesAt(table, row, PR_ACES_HUE),
         part = (hue - low) / (acesAt(table, row + 1.0f, PR_ACES_HUE) - low);
    AcesSlice slice = {acesBetween(table, row, part, PR_ACES_CUSP_J),
                       acesBetween(table, row, part, PR_ACES_CUSP_M),
                       acesBetween(table, row, part, PR_ACES_UPPER_POWER),
                       acesBetween(table, degree + 1.0f, hue - degree, PR_ACES_REACH)};
    return slice;
}

/* Colours move along straight lines towards the grey axis, which lean towards the lightness `focus`. This
 * gives the J at which the line through (j, m) meets that axis. */
PR_INLINE Real acesFoot(Real j, Real m, Real focus, Real distance, float peak) {
    Real lean = m / distance, a = lean / focus;
    Mask below = j < focus;
    Real b = select(below, 1.0f - lean, 1.0f + lean + peak * a), c = select(below, j, peak * lean + j);
    return 2.0f * c / (b + sqrt(b * b + select(below, a, -a) * 4.0f * c));
}

/* The M at which such a line leaves the gamut. The gamut's two sides are joined by a rounded corner. */
PR_INLINE Real acesEdge(AcesSlice s, Real foot, Real cusp_foot, Real slope, PrAcesParams p) {
    Real lower = cusp_foot * pow(foot / cusp_foot, p.lower_power) / (s.cusp_j / s.cusp_m - slope);
    Real above = p.peak_j - cusp_foot;
    Real upper = above * pow(max(p.peak_j - foot, real(0.0f)) / above, s.upper_power) /
                 (slope + (p.peak_j - s.cusp_j) / s.cusp_m);
    Real width = 0.12f * s.cusp_m, near = max(width - abs(lower - upper), real(0.0f)) / width;
    return min(lower, upper) - near * near * near * width * (1.0f / 6.0f);
}

/* Squeezes M so that `reach` comes to `edge`. The inner three quarters of the gamut stay as they are. */
PR_INLINE Real acesSqueeze(Real m, Real edge, Real reach) {
    Real share = max(edge / reach, real(0.75f)), start = share * edge;
    Real scale = (reach - start) / ((reach - start) / (edge - start) - 1.0f), past = (m - start) / scale;
    return select(either(share >= 1.0f, m <= start), m, start + scale * past / (1.0f + past));
}

PR_STRUCT(AcesColor) {
    Real j, m;
};

PR_INLINE AcesColor acesIntoGamut(Real j, Real m, AcesSlice s, PrAcesParams p) {
    Real focus = s.cusp_j + (p.middle_j - s.cusp_j) * min(1.3f - s.cusp_j / p.peak_j, real(1.0f));
    Real knee = s.cusp_j + 0.3f * (p.peak_j - s.cusp_j); /* above it, the lines level out */
    Real decades = log2(max((p.peak_j - knee) / max(p.peak_j - j, real(1e-4f)), real(1.0f))) * 0.30103f;
    Real distance = p.peak_j * p.focus_distance * (1.0f + decades * decades);
    Real foot = acesFoot(j, m, focus, distance, p.peak_j);
    Real slope = select(foot < focus, foot, p.peak_j - foot) * (foot - focus) / (focus * distance);
    Real edge = acesEdge(s, foot, acesFoot(s.cusp_j, s.cusp_m, focus, distance, p.peak_j), slope, p);
    Real reach = p.peak_j * acesGrayOf(100.0f * foot / p.peak_j) / (p.peak_j / s.reach - slope);
    Real squeezed = acesSqueeze(m, edge, reach);
    Mask colored = both(both(m > 0.0f, j <= p.peak_j), edge > 0.0f);
    AcesColor result = {select(colored, foot + squeezed * slope, j), select(colored, squeezed, real(0.0f))};
    return result;
}

PR_INLINE Rgba acesOutput(Pixel pixel, PrAcesParams p) {
    Rgba c = pixel.first;
    Real l = acesResponse(matrixRow(c, p.to_cones[0])), m = acesResponse(matrixRow(c, p.to_cones[1])),
         s = acesResponse(matrixRow(c, p.to_cones[2]));
    Real gray = (2.0f * l + m + 0.05f * s) / (3.05f * p.white_response);
    Real red = 15480.0f * ((l - m) + (s - m) * (1.0f / 11.0f)), yellow = 1720.0f * ((l - s) + (m - s));
    Real chroma = lengthOf(red, yellow);
    Mask lit = gray > 0.0f, has_hue = both(lit, chroma > 0.0f);
    Real cosine = select(has_hue, red / chroma, real(1.0f)),
         sine = select(has_hue, yellow / chroma, real(0.0f));
    Real turns = atan2(sine, cosine) * 0.159154943f;
    AcesSlice slice = acesSliceAt(pixel.table, 360.0f * unit(turns - floor(turns)));

    gray = select(lit, gray, real(1.0f));
    Real shown = acesToneScale(gray, p), j = 100.0f * pow(shown, PR_ACES_LIGHTNESS_POWER);
    Real chroma_unit = p.chroma_unit * acesChromaUnit(cosine, sine);
    chroma =
        chroma_unit * acesShapeChroma(chroma * shown / (gray * chroma_unit), j, slice.reach / chroma_unit, p);
    AcesColor color = acesIntoGamut(j, select(has_hue, chroma, real(0.0f)), slice, p);

    Real level = select(lit, acesGrayOf(color.j), real(0.0f)) * p.white_response;
    red = color.m * cosine * (1.0f / (1403.0f * 15480.0f));
    yellow = color.m * sine * (1.0f / (1403.0f * 15480.0f));
    Rgba cones = rgba(acesLight(level + 451.0f * red + 288.0f * yellow),
                      acesLight(level - 891.0f * red - 261.0f * yellow),
                      acesLight(level - 220.0f * red - 6300.0f * yellow), c.a);
    return rgba(matrixRow(cones, p.from_cones[0]), matrixRow(cones, p.from_cones[1]),
                matrixRow(cones, p.from_cones[2]), c.a);
}
#endif
