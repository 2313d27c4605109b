/* Draws many shapes, one after another, on the first input.
 *
 * The frame is cut into square cells, and the table lists for each only what can change its pixels. So a cell
 * deep inside a shape costs one blend, and a cell outside it nothing. A shape with motion blur is the mean of
 * its outline at several moments. nodes/matte/pr_roto_table.h makes the table.
 *
 * The table holds the records below, which refer to each other by their indices, with 0 for none. Lengths in
 * chords are in pixel heights, so x is scaled by the pixel aspect there. */
#pragma once

#include "area.h"

/* A cell's records also hold for so many more columns on its right, where later lanes of a vector may lie. */
#define PR_CELL_OVERLAP 15

#define PR_ROTO_OVER 0
#define PR_ROTO_ADD 1
#define PR_ROTO_MAX 2
#define PR_ROTO_SUBTRACT 3
#define PR_ROTO_INTERSECT 4
#define PR_ROTO_DIFFERENCE 5

/* A shape. Its colour comes first. Each moment's cover is rounded to a multiple of 1 / STEPS, so that sums
 * are exact, and thus the same whichever cell they are worked out in. */
#define PR_PAINT_OPACITY 4
#define PR_PAINT_MODE 5
#define PR_PAINT_SMOOTH 6
#define PR_PAINT_INVERT 7
#define PR_PAINT_MOMENTS 8
#define PR_PAINT_STEPS 9
#define PR_PAINT_NUMBERS 10

/* A shape in one cell. */
#define PR_ENTRY_NEXT 0
#define PR_ENTRY_PAINT 1
#define PR_ENTRY_SOLID 2   /* at how many moments it covers the whole cell */
#define PR_ENTRY_MOMENTS 3 /* the first of the moments at which it covers a part */
#define PR_ENTRY_NUMBERS 4

/* One moment of a shape in one cell. It is followed by the indices of its outward chords, and then of its
 * inward ones. */
#define PR_MOMENT_NEXT 0
#define PR_MOMENT_BANDS 1  /* the top, shift and count of PrBands, followed by the bands */
#define PR_MOMENT_INSIDE 2 /* without bands, 1 or 0 for the whole cell */
#define PR_MOMENT_OUTWARD 3
#define PR_MOMENT_INWARD 4
#define PR_MOMENT_NUMBERS 5

/* A straight piece of an outline with a feather. It rules the space in front of it, which is the side that
 * (-direction y, direction x) points to, between the lines that halve the angles at its two ends. From the
 * one line to the other, the feather's width changes evenly. */
#define PR_CHORD_START 0     /* x and y */
#define PR_CHORD_DIRECTION 2 /* likewise, as are the tangents, which are square to those lines */
#define PR_CHORD_FIRST_TANGENT 4
#define PR_CHORD_LAST_TANGENT 6
#define PR_CHORD_LENGTH 8
#define PR_CHORD_FIRST_WIDTH 9
#define PR_CHORD_LAST_WIDTH 10
#define PR_CHORD_BESIDE 11 /* for each end, how many times distances past its line count */
#define PR_CHORD_NUMBERS 13

/* Distances behind a chord count so many times. So a wide feather does not show on the far side of a thin
 * shape, and yet it ends nowhere abruptly. */
#define PR_BEHIND_CHORD 8.0f

/* How far a pixel's centre can lie behind an outline that crosses the pixel, in its longer side. */
#define PR_PIXEL_SLACK 0.75f

PR_STRUCT(PrRotoParams) {
    int cells;     /* where the first entry of each cell is listed, row by row */
    int shift;     /* a cell is 1 << shift pixels wide and high */
    int left, top; /* the first cell, counted in cells from the origin */
    int columns, rows;
    int elsewhere; /* the entry of cells that have none */
    float pixel_aspect;
};

#ifdef PR_PIXEL_CODE
PR_INLINE Real towards(Table table, int direction, Real x, Real y) {
    return x * numberAt(table, direction) + y * numberAt(table, direction + 1);
}

/* How far through a feather the part of a pixel on one side of the outline lies: 0 at the outline, and 1 at
 * the feather's end and beyond. The middle of a small `part` is about half of it away from the outline. */
PR_INLINE Real throughFeather(Pixel pixel, float aspect, int first, int count, Real part) {
    Real x = pixel.x * aspect, least = part * (aspect < 1.0f ? 0.5f * aspect : 0.5f), nearest = real(1.0f);
    Real slack = select(part < 0.5f, real(PR_PIXEL_SLACK * (aspect > 1.0f ? aspect : 1.0f)), real(0.0f));
    for (int i = first; i < first + count; i++) {
        int at = (int)numberAt(pixel.table, i);
        float dx = numberAt(pixel.table, at + PR_CHORD_DIRECTION),
              dy = numberAt(pixel.table, at + PR_CHORD_DIRECTION + 1);
        float size = numberAt(pixel.table, at + PR_CHORD_LENGTH);
        Real u = x - numberAt(pixel.table, at + PR_CHORD_START),
             v = pixel.y - numberAt(pixel.table, at + PR_CHORD_START + 1);
        Real along = u * dx + v * dy, across = v * dx - u * dy;
        across = select(across > 0.0f, across, atLeast((across + slack) * -PR_BEHIND_CHORD, 0.0f));
        along = along - atMost(atLeast(along, 0.0f), size);

        Real after_first = towards(pixel.table, at + PR_CHORD_FIRST_TANGENT, u, v);
        Real before_last = towards(pixel.table, at + PR_CHORD_LAST_TANGENT, dx * size - u, dy * size - v);
        Real beside = atMost(after_first, 0.0f) * numberAt(pixel.table, at + PR_CHORD_BESIDE) +
                      atMost(before_last, 0.0f) * numberAt(pixel.table, at + PR_CHORD_BESIDE + 1);
        after_first = atLeast(after_first, 1e-6f);
        before_last = atLeast(before_last, 1e-6f);
        Real width = before_last * numberAt(pixel.table, at + PR_CHORD_FIRST_WIDTH) +
                     after_first * numberAt(pixel.table, at + PR_CHORD_LAST_WIDTH);
        Real by_width = (after_first + before_last) / width;

        Real squared = across * across + along * along + beside * beside;
        squared = select(squared > least * least, squared, least * least) * by_width * by_width;
        nearest = select(squared < nearest, squared, nearest);
    }
    return select(nearest < 1.0f, sqrt(nearest), real(1.0f));
}

PR_INLINE Real coverAtMoment(Pixel pixel, float aspect, int moment, bool smooth) {
    int bands_at = (int)numberAt(pixel.table, moment + PR_MOMENT_BANDS);
    Real inside = real(numberAt(pixel.table, moment + PR_MOMENT_INSIDE));
    if (bands_at != 0) {
        PrBands bands = {(int)numberAt(pixel.table, bands_at), (int)numberAt(pixel.table, bands_at + 1),
                         (int)numberAt(pixel.table, bands_at + 2), bands_at + 3};
        inside = areaInside(pixel, bands);
    }
    Real cover = inside;
    int first = moment + PR_MOMENT_NUMBERS;
    for (int inward = 0; inward < 2; inward++) {
        int count = (int)numberAt(pixel.table, moment + PR_MOMENT_OUTWARD + inward);
        Real part = inward != 0 ? inside : 1.0f - inside;
        if (count > 0 && anyPixel(part > 0.0f)) {
            Real through = throughFeather(pixel, aspect, first, count, part);
            Real change = part * (1.0f - (smooth ? eased(through) : through));
            cover = inward != 0 ? cover - change : cover + change;
        }
        first += count;
    }
    return unit(cover);
}

PR_INLINE Real coverOfEntry(Pixel pixel, float aspect, int entry, int paint) {
    float moments = numberAt(pixel.table, paint + PR_PAINT_MOMENTS);
    float steps = numberAt(pixel.table, paint + PR_PAINT_STEPS);
    bool smooth = numberAt(pixel.table, paint + PR_PAINT_SMOOTH) != 0.0f;
    Real sum = real(numberAt(pixel.table, entry + PR_ENTRY_SOLID) * steps);
    for (int moment = (int)numberAt(pixel.table, entry + PR_ENTRY_MOMENTS); moment != 0;
         moment = (int)numberAt(pixel.table, moment + PR_MOMENT_NEXT))
        sum = sum + floor(coverAtMoment(pixel, aspect, moment, smooth) * steps + 0.5f);
    Real cover = select(sum < moments * steps, sum * (1.0f / (moments * steps)), real(1.0f));
    return numberAt(pixel.table, paint + PR_PAINT_INVERT) != 0.0f ? 1.0f - cover : cover;
}

/* One channel. `amount` is how much of the shape's effect this pixel gets. */
PR_INLINE Real painted(int mode, Real behind, float color, float alpha, Real amount) {
    Real front = amount * color, made = behind * (1.0f - amount * alpha);
    if (mode == PR_ROTO_OVER)
        made = made + front;
    else if (mode == PR_ROTO_ADD)
        made = behind + front;
    else if (mode == PR_ROTO_MAX)
        made = select(front > behind, front, behind);
    else if (mode == PR_ROTO_DIFFERENCE)
        made = abs(behind - front);
    return select(amount > 0.0f, made, behind);
}

PR_INLINE Rgba roto(Pixel pixel, PrRotoParams p) {
    int column = (firstColumnOf(pixel.x) >> p.shift) - p.left, row = (rowOf(pixel.y) >> p.shift) - p.top;
    int entry = 0;
    if (column >= 0 && column < p.columns && row >= 0 && row < p.rows)
        entry = (int)numberAt(pixel.table, p.cells + row * p.columns + column);
    Rgba made = pixel.first;
    for (entry = entry != 0 ? entry : p.elsewhere; entry != 0;
         entry = (int)numberAt(pixel.table, entry + PR_ENTRY_NEXT)) {
        int paint = (int)numberAt(pixel.table, entry + PR_ENTRY_PAINT);
        int mode = (int)numberAt(pixel.table, paint + PR_PAINT_MODE);
        Real cover = coverOfEntry(pixel, p.pixel_aspect, entry, paint);
        Real amount = (mode == PR_ROTO_INTERSECT ? 1.0f - cover : cover) *
                      numberAt(pixel.table, paint + PR_PAINT_OPACITY);
        float alpha = numberAt(pixel.table, paint + 3);
        made = rgba(painted(mode, made.r, numberAt(pixel.table, paint), alpha, amount),
                    painted(mode, made.g, numberAt(pixel.table, paint + 1), alpha, amount),
                    painted(mode, made.b, numberAt(pixel.table, paint + 2), alpha, amount),
                    painted(mode, made.a, alpha, alpha, amount));
    }
    return made;
}
#endif
