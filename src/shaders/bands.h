/* Line segments, sorted into bands of rows so that a pixel visits only those near its own row.
 *
 * The table starts with the index of each band's first number, and one more for the end. A segment then has
 * five numbers: x and y of its upper end, x and y of its lower end, and a weight. Its y are measured from the
 * top of the band. nodes/generate/pr_bands.h makes such tables. */
#pragma once

#include "shared.h"

#define PR_SEGMENT_NUMBERS 5

PR_STRUCT(PrBands) {
    int top;
    int shift; /* a band has 1 << shift rows */
    int count;
    int first; /* where it starts, in a table that holds more; its indices count from there */
};

#ifdef PR_PIXEL_CODE
PR_STRUCT(Band) {
    int first, end; /* in the table */
    float row;      /* the top of the pixel, from the top of the band */
};

PR_STRUCT(Segment) {
    float x0, y0, x1, y1, weight;
};

PR_INLINE Band bandOf(Pixel pixel, PrBands bands) {
    int row = rowOf(pixel.y) - bands.top, index = row >> bands.shift;
    Band band = {0, 0, (float)(row & ((1 << bands.shift) - 1))};
    if (index >= 0 && index < bands.count) {
        band.first = bands.first + (int)numberAt(pixel.table, bands.first + index);
        band.end = bands.first + (int)numberAt(pixel.table, bands.first + index + 1);
    }
    return band;
}

PR_INLINE Segment segmentAt(Table table, int at) {
    Segment segment = {numberAt(table, at), numberAt(table, at + 1), numberAt(table, at + 2),
                       numberAt(table, at + 3), numberAt(table, at + 4)};
    return segment;
}
#endif
