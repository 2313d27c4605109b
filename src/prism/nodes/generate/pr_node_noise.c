/* The noise node. */
#include "nodes/generate/pr_generator.h"

typedef struct Noise {
    int mode, octaves, seed;
    double scale[2], offset[2], z, lacunarity, gain, color0[4], color1[4];
    PrCanvas canvas;
} Noise;

/* In the order of PR_NOISE_. */
static const char *const modes[] = {"fbm", "turbulence", NULL};

static const PrParam params[] = {
    {PR_FIELD(Noise, mode), PR_PARAM_CHOICE, "fbm", "Soft clouds, or billows with creases.",
     .choices = modes},
    {PR_FIELD(Noise, scale), PR_PARAM_PAIR, "350", "The size of the largest features, in pixel heights.", 1,
     1e7},
    {PR_FIELD(Noise, offset), PR_PARAM_PAIR, "0", "Moves the pattern, in pixels.", -1e6, 1e6},
    {PR_FIELD(Noise, z), PR_PARAM_NUMBER, "0",
     "Animate it to make the pattern evolve; a change of 1 renews it.", -1e5, 1e5},
    {PR_FIELD(Noise, octaves), PR_PARAM_INTEGER, "10", "The most layers of finer and finer detail.", 1, 16},
    {PR_FIELD(Noise, lacunarity), PR_PARAM_NUMBER, "2", "How much finer each layer is than the last.", 1, 10},
    {PR_FIELD(Noise, gain), PR_PARAM_NUMBER, "0.5", "How strong each layer is beside the last.", 0, 2},
    {PR_FIELD(Noise, seed), PR_PARAM_INTEGER, "0", "Each number gives another pattern.", 0, 1 << 24},
    {PR_FIELD(Noise, color0), PR_PARAM_COLOR, NULL, "The colour of the lows. By default transparent."},
    {PR_FIELD(Noise, color1), PR_PARAM_COLOR, "1", "The colour of the highs."},
    PR_CANVAS_PARAMS(Noise),
    {0},
};

enum { HIGHEST_FREQUENCY = 16384 }; /* past it, places on the noise's lattice would not fit 32 bits */

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Noise *noise = settings;
    double across = layer->pixel_aspect / noise->scale[0], down = 1 / noise->scale[1];
    double total = 1;
    int octaves = 1;

    /* Octaves finer than a pixel would only alias, and are left out. */
    for (; octaves < noise->octaves; octaves++) {
        double frequency = pow(noise->lacunarity, octaves);
        if (frequency * fmin(across, down) > 1 || frequency > HIGHEST_FREQUENCY)
            break;
        total += pow(noise->gain, octaves);
    }
    PrNoiseParams clouds = {prColorOrClear(noise->color0),
                            prColor(noise->color1),
                            (float)noise->offset[0],
                            (float)noise->offset[1],
                            (float)across,
                            (float)down,
                            (float)noise->z,
                            (float)noise->lacunarity,
                            (float)noise->gain,
                            .weight = (float)(1 / total),
                            .octaves = octaves,
                            .seed = (float)noise->seed};
    PrOp op = {
        PR_OP_PIXEL,           {NULL}, layer->display, PR_PARAMS(clouds), .function = PR_FUNCTION_CLOUDS,
        .variant = noise->mode};
    return prCanvasDraw(lowering, &op, layer, error);
}

const PrNodeTypeEntry pr_node_noise = {
    .name = "noise",
    .group = "Generators",
    .help = "Fractal clouds.",
    .notes = "Layers of Perlin's gradient noise fill the display window, and stay between the two colours. "
             "Layers finer than a pixel are left out. Every back end gives the same pattern, but not Nuke's.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(Noise),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = lower,
};
