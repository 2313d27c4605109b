/* Averaging pixels whose surroundings differ by no more than noise would make them: non-local means.
 *
 * In these pictures alpha counts the frames that a pixel is the mean of, which divides its noise's variance.
 */
#pragma once

#include "../pixel/denoise.h"
#include "common.h"

/* How far each of the two gathers reads. */
#define PR_DENOISE_FRAME_REACH 2
#define PR_DENOISE_REACH 3

#ifdef PR_GATHER_CODE
PR_INLINE Real inverseVariance(Real light, float variance, float power) {
    return 1.0f / max(variance * noiseGrowth(light, power), 1e-20f);
}

/* How alike two patches are, from the sums of their squared differences over `count` pixels. Noise alone
 * gives a distance of about 1, and at `unlike` nothing is left. */
PR_INLINE Real likeness(Rgba squares, Rgba scales, float count, float unlike) {
    Real distance =
        (squares.r * scales.r + squares.g * scales.g + squares.b * scales.b) * (1.0f / (6.0f * count));
    return eased(unit((unlike - distance) * (1.0f / (unlike - 1.0f))));
}

PR_INLINE Rgba scalesAt(Rgba light, Real frames, PrDenoiseParams p) {
    return rgba(frames * inverseVariance(light.r, p.variance.r, p.power),
                frames * inverseVariance(light.g, p.variance.g, p.power),
                frames * inverseVariance(light.b, p.variance.b, p.power), frames);
}

PR_INLINE Rgba addSquaredDifference(Rgba sum, Rgba a, Rgba b) {
    Real r = a.r - b.r, g = a.g - b.g, blue = a.b - b.b;
    return rgba(sum.r + r * r, sum.g + g * g, sum.b + blue * blue, sum.a);
}

/* Adds the third input, another frame, to the mean in the first, where it is like the second, the frame
 * itself. */
PR_INLINE Rgba addLikeFrame(Gather g, PrDenoiseParams p) {
    Rgba squares = allChannels(real(0.0f)), light = squares;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            Rgba own = readNear(g, 1, dx, dy);
            squares = addSquaredDifference(squares, own, readNear(g, 2, dx, dy));
            light = addScaled(light, own, real(1.0f / 25.0f));
        }
    }
    Real weight = likeness(squares, scalesAt(light, real(1.0f), p), 25.0f, 2.2f);
    Rgba mean = readNear(g, 0, 0, 0);
    Real frames = mean.a + weight;
    mean = selectPixel(weight > 0.0f, mixed(mean, readNear(g, 2, 0, 0), weight / frames), mean);
    return rgba(mean.r, mean.g, mean.b, frames);
}

/* Patches of 3x3 are compared over 5x5 places. */
PR_INLINE Rgba meanOfLikePixels(Gather g, PrDenoiseParams p) {
    Rgba patch[9], light = allChannels(real(0.0f)), sum = light;
    PR_UNROLL
    for (int i = 0; i < 9; i++) {
        patch[i] = readNear(g, 0, i % 3 - 1, i / 3 - 1);
        light = addScaled(light, patch[i], real(1.0f / 9.0f));
    }
    Rgba scales = scalesAt(light, max(patch[4].a, 1.0f), p);
    Real total = real(0.0f);
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            Rgba squares = allChannels(real(0.0f));
            PR_UNROLL
            for (int i = 0; i < 9; i++)
                squares =
                    addSquaredDifference(squares, patch[i], readNear(g, 0, dx + i % 3 - 1, dy + i / 3 - 1));
            Real weight = likeness(squares, scales, 9.0f, 2.5f);
            sum = addScaled(sum, readNear(g, 0, dx, dy), weight);
            total += weight;
        }
    }
    sum = scaled(sum, 1.0f / total);
    return rgba(sum.r, sum.g, sum.b, patch[4].a);
}
#endif
