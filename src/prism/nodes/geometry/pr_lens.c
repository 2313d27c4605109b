/* Follows points through a lens as the function `lens` of shaders/pixel/places.h does. */
#include "nodes/geometry/pr_lens.h"

#include <math.h>

enum { CELLS = 32 }; /* along a side of the grid */

static PrPoint through(const PrLensParams *lens, double x, double y) {
    double r2 = x * x + y * y, d2 = x * x - y * y;
    return (PrPoint){PR_LENS_ALONG(lens->x, x, y, r2, d2), PR_LENS_ALONG(lens->y, y, x, r2, d2)};
}

/* `point` is in the lens's units. False if it goes nowhere. */
static bool follow(const PrLensParams *lens, bool inverse, PrPoint *point) {
    const double nudge = PR_LENS_NUDGE;
    PrPoint at = *point;
    for (int round = 0; round <= PR_LENS_ROUNDS; round++) {
        PrPoint to = through(lens, at.x, at.y), right = through(lens, at.x + nudge, at.y),
                down = through(lens, at.x, at.y + nudge);
        PrPoint by_x = {(right.x - to.x) / nudge, (right.y - to.y) / nudge},
                by_y = {(down.x - to.x) / nudge, (down.y - to.y) / nudge};
        double area = by_x.x * by_y.y - by_x.y * by_y.x, x = point->x - to.x, y = point->y - to.y;
        if (!inverse || fabs(x) + fabs(y) < PR_LENS_TOLERANCE / 10) {
            *point = inverse ? at : to;
            return area > 0 && by_x.x > 0;
        }
        at = (PrPoint){at.x + (x * by_y.y - y * by_y.x) / area, at.y + (y * by_x.x - x * by_x.y) / area};
    }
    return false;
}

static int32_t coordinate(double value) {
    return (int32_t)fmax(fmin(value, PR_COORDINATE_LIMIT), -PR_COORDINATE_LIMIT);
}

PrLensSurvey prLensSurvey(const PrLensParams *lens, bool inverse, PrRect rect) {
    PrLensSurvey survey = {0};
    for (int row = 0; row <= CELLS && !prRectEmpty(rect); row++) {
        for (int column = 0; column <= CELLS; column++) {
            double x = rect.x0 + prRectWidth(rect) * (double)column / CELLS,
                   y = rect.y0 + prRectHeight(rect) * (double)row / CELLS;
            PrPoint point = {(x - lens->center_x) / lens->unit_x, (y - lens->center_y) / lens->unit_y};
            if (!follow(lens, inverse, &point)) {
                survey.folds = true;
                continue;
            }
            double u = lens->center_x + point.x * lens->unit_x, v = lens->center_y + point.y * lens->unit_y;
            survey.reach[0] = fmax(survey.reach[0], fabs(u - x));
            survey.reach[1] = fmax(survey.reach[1], fabs(v - y));
            int32_t left = coordinate(floor(u)), top = coordinate(floor(v));
            survey.bounds = prRectUnion(survey.bounds, prRect(left, top, left + 1, top + 1));
        }
    }
    return survey;
}
