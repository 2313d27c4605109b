/* Least squares: the mapping that best takes some points to others. */
#pragma once

#include "nodes/geometry/pr_mapping.h"

enum { PR_UNKNOWN_LIMIT = 15 };

/* The normal equations of a least-squares problem. Only the lower triangle of `matrix` is used. */
typedef struct PrEquations {
    double matrix[PR_UNKNOWN_LIMIT][PR_UNKNOWN_LIMIT], right[PR_UNKNOWN_LIMIT];
} PrEquations;

/* Solves for the first `count` unknowns, with the others held at 0. False if they are not determined. */
bool prEquationsSolve(const PrEquations *equations, int count, double *solution);

/* Each allows what the one before it does, and more. */
typedef enum PrFreedom {
    PR_FREE_TO_MOVE,
    PR_FREE_TO_ROTATE,
    PR_FREE_TO_SCALE,
    PR_FREE_TO_SKEW,
    PR_FREE_IN_PERSPECTIVE,
} PrFreedom;

/* Angles are as seen on pixels of that aspect. False if the points are too few, or in line, for so much
 * freedom. */
bool prMappingFit(const PrPoint *from, const PrPoint *to, size_t count, PrFreedom freedom, double aspect,
                  PrMapping *mapping);
