/* The hue node. */
#include <math.h>

#include "compile/pr_lower.h"
#include "nodes/color/pr_channels.h"

typedef struct Hue {
    double rotate;
    int luminance;
} Hue;

static const PrParam params[] = {
    {PR_FIELD(Hue, rotate), PR_PARAM_NUMBER, "0", "Degrees; 120 takes red to green."},
    PR_LUMINANCE_PARAM(Hue),
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Hue *hue = settings;
    const double *weights = prLuminanceWeights(hue->luminance);
    double angle = fmod(hue->rotate, 360) * (M_PI / 180), grey = (1 - cos(angle)) / 3,
           turn = sin(angle) / sqrt(3);
    const double shares[3] = {grey + cos(angle), grey + turn,
                              grey - turn}; /* of a channel and the next two */
    double rows[3][4] = {0};
    for (int c = 0; c < 3; c++) {
        double lost = weights[c];
        for (int i = 0; i < 3; i++)
            lost -= weights[(c + i) % 3] * shares[i];
        for (int i = 0; i < 3; i++)
            rows[(c + i) % 3][c] = shares[i] + lost;
    }
    PrMatrixParams matrix = {prColor(rows[0]), prColor(rows[1]), prColor(rows[2])};
    return prLowerPixel(lowering, layer, PR_FUNCTION_COLOR_MATRIX, matrix, error);
}

const PrNodeTypeEntry pr_node_hue = {
    .name = "hue",
    .group = "Colour",
    .help = "Turns colours around the colour wheel.",
    .notes = "Colours turn about the grey axis, and then get grey added to keep their luminance; with "
             "`luminance: average` it is a plain rotation. Strong colours may go below 0.",
    .ports = {{"in", "The picture to change."}},
    .params = params,
    .settings_size = sizeof(Hue),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .lower = lower,
};
