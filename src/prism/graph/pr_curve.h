/* Numbers over time: constants, keys and expressions. */
#pragma once

#include "graph/pr_param.h"

/* One for each number of a parameter. */
typedef struct PrCurves {
    struct PrCurve *items;
    size_t count;
} PrCurves;

/* Gives as many curves as the parameter's field has numbers, whatever short form was typed. */
PrStatus prCurvesRead(const PrParam *param, const PrValue *value, PrArena *arena, PrCurves *curves,
                      PrError *error);

/* Fails if an expression leaves the parameter's range. */
PrStatus prCurvesEvaluate(PrCurves curves, const PrParam *param, PrMoment moment, double *numbers,
                          PrError *error);

bool prCurvesVary(PrCurves curves);

/* `count` of the curves, from the index `first` on. They must all exist. */
PrCurves prCurvesPart(PrCurves curves, size_t first, size_t count);

/* The parameter's default, as curves; none if it has none. */
PrStatus prCurvesDefault(const PrParam *param, PrArena *arena, PrCurves *curves, PrError *error);

/* The slope of a cubic at the point between two segments, from the width and the mean slope of each, with
 * which it overshoots in neither. */
double prMonotoneSlope(double before, double slope_before, double after, double slope_after);
