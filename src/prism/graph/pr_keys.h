/* A number that goes through keys. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* How the curve meets one side of a key. The first three are also the choices of `interpolation`. */
typedef struct PrTangent {
    enum { PR_TANGENT_LINEAR, PR_TANGENT_SMOOTH, PR_TANGENT_STEP, PR_TANGENT_SLOPE } kind;
    double slope; /* in units a frame */
} PrTangent;

typedef struct PrKey {
    double frame, value;
    PrTangent in, out;
} PrKey;

typedef enum PrExtrapolation {
    PR_EXTRAPOLATE_HOLD,
    PR_EXTRAPOLATE_LINEAR,
    PR_EXTRAPOLATE_LOOP
} PrExtrapolation;

typedef struct PrKeys {
    PrKey *items; /* by rising frame */
    size_t count;
    PrExtrapolation before, after;
} PrKeys;

/* These need at least one key. */
double prKeysValue(const PrKeys *keys, double frame);
bool prKeysVary(const PrKeys *keys);

/* The index of the last key at or before the frame, or else of the first. */
size_t prKeyBefore(const PrKeys *keys, double frame);

/* The slope of a cubic at the point between two segments, from the width and the mean slope of each, with
 * which it overshoots in neither. */
double prMonotoneSlope(double before, double slope_before, double after, double slope_after);
