/* Counts pixels into a plot, and then turns the counts into light. */
#include "scopes.h"

#include <math.h>

enum { TOP = SCOPE_SIZE - 1 };

void scopeChroma(float r, float g, float b, float *cb, float *cr) {
    float luma = 0.2126f * r + 0.7152f * g + 0.0722f * b;
    *cb = (b - luma) / 1.8556f;
    *cr = (r - luma) / 1.5748f;
}

/* A histogram is counted in the plot's first row. */
static void count(Scope scope, const uint8_t *code, int column, float (*plot)[SCOPE_SIZE][4]) {
    if (scope == SCOPE_VECTORSCOPE) {
        float cb, cr;
        scopeChroma(code[0] / 255.0f, code[1] / 255.0f, code[2] / 255.0f, &cb, &cr);
        float *cell = plot[lroundf((0.5f - cr) * TOP)][lroundf((0.5f + cb) * TOP)];
        for (int channel = 0; channel < 3; channel++)
            cell[channel] += 0.25f + code[channel] / 255.0f;
        return;
    }
    for (int channel = 0; channel < 3; channel++)
        (scope == SCOPE_WAVEFORM ? plot[TOP - code[channel]][column] : plot[0][code[channel]])[channel]++;
}

/* Black and white are left out of the scale, since clipped pixels would dwarf the rest. */
static void raiseBars(float (*plot)[SCOPE_SIZE][4]) {
    float most = 1;
    for (int x = 1; x < TOP; x++)
        most = fmaxf(most, fmaxf(plot[0][x][0], fmaxf(plot[0][x][1], plot[0][x][2])));
    for (int y = TOP; y >= 0; y--)
        for (int x = 0; x < SCOPE_SIZE; x++)
            for (int channel = 0; channel < 3; channel++)
                plot[y][x][channel] = plot[0][x][channel] / most * TOP > (float)(TOP - y) ? 0.7f : 0;
}

void scopePlot(Scope scope, const PrPixels *codes, float (*plot)[SCOPE_SIZE][4]) {
    int64_t width = codes->rect.x1 - codes->rect.x0, height = codes->rect.y1 - codes->rect.y0;
    if (!codes->data)
        return;
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++)
            count(scope, (const uint8_t *)codes->data + y * codes->stride + 4 * x,
                  (int)(x * SCOPE_SIZE / width), plot);
    if (scope == SCOPE_HISTOGRAM) {
        raiseBars(plot);
        return;
    }
    /* A cell is bright with a few times the count that an even spread would give it. */
    float gain = (scope == SCOPE_WAVEFORM ? 0.15f : 0.3f) * SCOPE_SIZE * SCOPE_SIZE / (float)(width * height);
    for (int y = 0; y < SCOPE_SIZE; y++)
        for (int x = 0; x < SCOPE_SIZE; x++)
            for (int channel = 0; channel < 3; channel++)
                plot[y][x][channel] = sqrtf(1 - expf(-gain * plot[y][x][channel]));
}
