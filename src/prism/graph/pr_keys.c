/* Interpolates between keys with Hermite's cubics, and extrapolates past them. */
#include "graph/pr_keys.h"

#include <math.h>

double prMonotoneSlope(double before, double slope_before, double after, double slope_after) {
    if (!(slope_before * slope_after > 0))
        return 0;
    return 3 * (before + after) / ((2 * after + before) / slope_before + (after + 2 * before) / slope_after);
}

/* The mean slope from a key to the next. */
static double chord(const PrKey *key) {
    return (key[1].value - key->value) / (key[1].frame - key->frame);
}

/* A smooth curve is flat at an end, unless it is to go on from there in a line. */
static double smoothSlope(const PrKeys *keys, const PrKey *key) {
    if (key == keys->items)
        return keys->before == PR_EXTRAPOLATE_LINEAR ? chord(key) : 0;
    if (key == keys->items + keys->count - 1)
        return keys->after == PR_EXTRAPOLATE_LINEAR ? chord(key - 1) : 0;
    return prMonotoneSlope(key->frame - key[-1].frame, chord(key - 1), key[1].frame - key->frame, chord(key));
}

/* The slope at the start or the end of the segment that starts at `from`. */
static double slopeOf(const PrKeys *keys, const PrKey *from, bool at_end) {
    const PrTangent *tangent = at_end ? &from[1].in : &from->out;
    if (from->out.kind == PR_TANGENT_STEP)
        return 0;
    return tangent->kind == PR_TANGENT_SLOPE    ? tangent->slope
           : tangent->kind == PR_TANGENT_SMOOTH ? smoothSlope(keys, from + at_end)
                                                : chord(from);
}

/* The slope of a line that goes on from the first or the last key: that of the key's outer side if it has
 * one, and else the curve's own there. */
static double outerSlope(const PrKeys *keys, bool at_end) {
    const PrKey *key = at_end ? &keys->items[keys->count - 1] : keys->items;
    const PrTangent *outer = at_end ? &key->out : &key->in;
    if (outer->kind == PR_TANGENT_SLOPE)
        return outer->slope;
    return keys->count > 1 ? slopeOf(keys, key - at_end, at_end) : 0;
}

size_t prKeyBefore(const PrKeys *keys, double frame) {
    size_t low = 0, high = keys->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(keys->items[middle].frame <= frame ? &low : &high) = middle;
    }
    return low;
}

static double interpolate(const PrKeys *keys, double frame) {
    const PrKey *from = &keys->items[prKeyBefore(keys, frame)], *to = from + 1;
    if (frame <= from->frame || to == keys->items + keys->count || from->out.kind == PR_TANGENT_STEP)
        return from->value;

    double duration = to->frame - from->frame, t = (frame - from->frame) / duration,
           rise = to->value - from->value;
    double change = rise * t;
    if (from->out.kind != PR_TANGENT_LINEAR || to->in.kind != PR_TANGENT_LINEAR)
        change =
            rise * t * t * (3 - 2 * t) +
            duration * t * (1 - t) * (slopeOf(keys, from, false) * (1 - t) - slopeOf(keys, from, true) * t);
    if (from->out.kind == PR_TANGENT_SLOPE || to->in.kind == PR_TANGENT_SLOPE)
        return from->value + change;
    /* Only a slope that was asked for may carry the value past a key; rounding must not. */
    return fmin(fmax(from->value + change, fmin(from->value, to->value)), fmax(from->value, to->value));
}

double prKeysValue(const PrKeys *keys, double frame) {
    const PrKey *first = keys->items, *last = first + keys->count - 1;
    bool late = frame > last->frame;
    PrExtrapolation how = late ? keys->after : frame < first->frame ? keys->before : PR_EXTRAPOLATE_HOLD;
    if (how == PR_EXTRAPOLATE_LINEAR) {
        const PrKey *end = late ? last : first;
        return end->value + (frame - end->frame) * outerSlope(keys, late);
    }
    if (how == PR_EXTRAPOLATE_LOOP && keys->count > 1) {
        double period = last->frame - first->frame, phase = fmod(frame - first->frame, period);
        frame = first->frame + (phase < 0 ? phase + period : phase);
    }
    return interpolate(keys, frame);
}

bool prKeysVary(const PrKeys *keys) {
    return keys->count > 1 || (keys->before == PR_EXTRAPOLATE_LINEAR && outerSlope(keys, false) != 0) ||
           (keys->after == PR_EXTRAPOLATE_LINEAR && outerSlope(keys, true) != 0);
}
