/* Solves normal equations by Cholesky's method, and sets them up for mappings. */
#include "nodes/geometry/pr_fit.h"

#include <math.h>

/* An unknown is not determined if the earlier ones explain all but this part of it. */
static const double LEAST_PIVOT = 1e-10;

bool prEquationsSolve(const PrEquations *equations, int count, double *solution) {
    double lower[PR_UNKNOWN_LIMIT][PR_UNKNOWN_LIMIT] = {0}, halfway[PR_UNKNOWN_LIMIT] = {0};
    for (int row = 0; row < count; row++) {
        double right = equations->right[row];
        for (int column = 0; column <= row; column++) {
            double rest = equations->matrix[row][column];
            for (int k = 0; k < column; k++)
                rest -= lower[row][k] * lower[column][k];
            if (column < row) {
                lower[row][column] = rest / lower[column][column];
                right -= lower[row][column] * halfway[column];
            } else if (rest > LEAST_PIVOT * equations->matrix[row][row]) {
                lower[row][row] = sqrt(rest);
                halfway[row] = right / lower[row][row];
            } else {
                return false;
            }
        }
    }
    for (int row = count - 1; row >= 0; row--) {
        solution[row] = halfway[row];
        for (int k = row + 1; k < count; k++)
            solution[row] -= lower[k][row] * solution[k];
        solution[row] /= lower[row][row];
    }
    return true;
}

static PrPoint meanOf(const PrPoint *points, size_t count) {
    PrPoint mean = {0, 0};
    for (size_t i = 0; i < count; i++)
        mean = (PrPoint){mean.x + points[i].x / (double)count, mean.y + points[i].y / (double)count};
    return mean;
}

/* Adds one coordinate of a pair of points. `terms` has the factor of each unknown. */
static void addEquation(PrEquations *equations, const double terms[8], double value) {
    for (int row = 0; row < 8; row++) {
        equations->right[row] += terms[row] * value;
        for (int column = 0; column <= row; column++)
            equations->matrix[row][column] += terms[row] * terms[column];
    }
}

/* The unknowns are a move, then the two numbers that rotate and scale, the two that stretch and skew, and the
 * two of a perspective. */
static bool fitCentered(const PrEquations *equations, PrFreedom freedom, PrMapping *mapping) {
    static const int counts[] = {2, 4, 4, 6, 8};
    double s[PR_UNKNOWN_LIMIT] = {[2] = 1};
    if (!prEquationsSolve(equations, counts[freedom], s))
        return false;
    double scale = freedom == PR_FREE_TO_ROTATE ? hypot(s[2], s[3]) : 1;
    *mapping = (PrMapping){{s[2] / scale + s[4], s[5] - s[3] / scale, s[0], s[5] + s[3] / scale,
                            s[2] / scale - s[4], s[1], s[6], s[7], 1}};
    return scale > 0;
}

bool prMappingFit(const PrPoint *from, const PrPoint *to, size_t count, PrFreedom freedom, double aspect,
                  PrMapping *mapping) {
    PrPoint start = meanOf(from, count), end = meanOf(to, count);
    PrEquations equations = {0};
    for (size_t i = 0; i < count; i++) {
        double x = (from[i].x - start.x) * aspect, y = from[i].y - start.y;
        double u = (to[i].x - end.x) * aspect, v = to[i].y - end.y;
        addEquation(&equations, (const double[]){1, 0, x, -y, x, y, -x * u, -y * u}, u);
        addEquation(&equations, (const double[]){0, 1, y, x, -y, x, -x * v, -y * v}, v);
    }
    PrMapping centered;
    if (!fitCentered(&equations, freedom, &centered))
        return false;
    *mapping = prMappingThen(prMappingAligned(aspect, 1, -start.x * aspect, -start.y), centered);
    *mapping = prMappingThen(*mapping, prMappingAligned(1 / aspect, 1, end.x, end.y));
    return true;
}
