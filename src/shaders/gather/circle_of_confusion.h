/* How far a lens blurs each pixel, from its depth. */
#pragma once

#include "common.h"

PR_STRUCT(PrCircleParams) {
    int channel;
    int inverse; /* whether the channel holds 1 / distance */
    float focus;
    float far_radius, near_limit;
};

#ifdef PR_GATHER_CODE
/* The distance of the focus over that of a pixel; 0 for the farthest, and where nothing is. */
PR_INLINE Real nearnessAt(Gather g, PrCircleParams p, int dx, int dy) {
    Real value = channelOf(readNear(g, 0, dx, dy), p.channel);
    Real ratio = p.inverse != 0 ? p.focus * value : p.focus / value;
    return select(both(value > 0.0f, isFinite(value)), min(ratio, 1e20f), real(0.0f));
}

/* The radius of a thin lens's circle of confusion, which is negative in front of the focus.
 *
 * An anti-aliased pixel on a silhouette may have the foreground's colour and the background's depth, and
 * would stay behind as a sharp outline. So a pixel goes with a neighbour in front that is clearly more
 * blurred. */
PR_INLINE Rgba circleOfConfusion(Gather g, PrCircleParams p) {
    Real most = greater(greater(nearnessAt(g, p, -1, 0), nearnessAt(g, p, 1, 0)),
                        greater(nearnessAt(g, p, 0, -1), nearnessAt(g, p, 0, 1)));
    Real own = greater(p.far_radius * (1.0f - nearnessAt(g, p, 0, 0)), real(-p.near_limit));
    Real beside = greater(p.far_radius * (1.0f - most), real(-p.near_limit));
    return allChannels(select(beside < -1.0f - abs(own), beside, own));
}
#endif
