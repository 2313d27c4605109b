/* What moves near a pixel. A vector says where a pixel goes, but a gather must know what comes to it. So the
 * picture is cut into cells, and each keeps two vectors that are worth trying: the fastest in red and green,
 * and the slowest in blue and alpha. */
#pragma once

#include "vectors.h"

#define PR_CELL_SHIFT 4
#define PR_CELL_SIDE 16.0f

/* The slowest vector of a cell that has none. */
#define PR_NO_VECTOR 30000.0f

/* A pixel passes the places from `first` to `last` times its vector. */
PR_STRUCT(PrPassingParams) {
    float first, last;
    int reach; /* in cells */
};

#ifdef PR_GATHER_CODE
/* A cell's own two, among the input's vectors whose blue is above a half. Every other pixel is enough. */
PR_INLINE Rgba cellExtremes(Gather g, PrNoParams p) {
    Xy fastest = xy(real(0.0f), real(0.0f)), slowest = xy(real(PR_NO_VECTOR), real(0.0f));
    for (int row = -8; row < 8; row += 2) {
        for (int column = -8; column < 8; column += 2) {
            Rgba pixel = readAt(g, 0, g.x * PR_CELL_SIDE + (float)column, g.y * PR_CELL_SIDE + (float)row);
            Xy v = xyOf(pixel, 1.0f);
            fastest = selectXy(both(pixel.b > 0.5f, squaredLength(v) > squaredLength(fastest)), v, fastest);
            slowest = selectXy(both(pixel.b > 0.5f, squaredLength(v) < squaredLength(slowest)), v, slowest);
        }
    }
    return rgba(fastest.x, fastest.y, slowest.x, slowest.y);
}

/* The fastest of all that pass through the cell, and the slowest within the distance that it covers. */
PR_INLINE Rgba cellsPassing(Gather g, PrPassingParams p) {
    Xy fastest = xy(real(0.0f), real(0.0f)), slowest = xy(real(PR_NO_VECTOR), real(0.0f));
    for (int row = -p.reach; row <= p.reach; row++) {
        for (int column = -p.reach; column <= p.reach; column++) {
            Xy v = xyOf(readNear(g, 0, column, row), 1.0f);
            Xy here = xy(real((float)-column * PR_CELL_SIDE), real((float)-row * PR_CELL_SIDE));
            Real when = (v.x * here.x + v.y * here.y) / (squaredLength(v) + 1e-6f);
            when = lesser(greater(when, real(p.first)), real(p.last));
            Mask passes =
                squaredDistance(xy(v.x * when, v.y * when), here) < 2.1f * PR_CELL_SIDE * PR_CELL_SIDE;
            fastest = selectXy(both(passes, squaredLength(v) > squaredLength(fastest)), v, fastest);
        }
    }
    Real covered = 1.5f + sqrt(squaredLength(fastest)) / PR_CELL_SIDE;
    for (int row = -p.reach; row <= p.reach; row++) {
        for (int column = -p.reach; column <= p.reach && anyPixel(covered * covered >= (float)(row * row));
             column++) {
            Rgba cell = readNear(g, 0, column, row);
            Mask near = covered * covered >= (float)(row * row + column * column);
            Xy v = xy(cell.b, cell.a);
            slowest = selectXy(both(near, squaredLength(v) < squaredLength(slowest)), v, slowest);
        }
    }
    slowest = selectXy(slowest.x < PR_NO_VECTOR, slowest, fastest);
    return rgba(fastest.x, fastest.y, slowest.x, slowest.y);
}
#endif
