/* Works out the constants of the ACES 2.0 output transform for one display. */
#include "color/pr_aces_output.h"

#include <math.h>

static const PrPrimaries cones = {{0.8336, 0.1735}, {2.3854, -1.4659}, {0.087, -0.125}, {0.333, 0.333}};

/* What the eye makes of white, when it is adapted to 100 cd/m2. */
static const double white_level = 0.793700572;

static double responseTo(double light) {
    double power = pow(white_level * light, PR_ACES_CONE_POWER);
    return power / (power + PR_ACES_CONE_KNEE);
}

/* A light of 1 is 100 cd/m2, here and below. */
static double lightnessOf(double light) {
    return 100 * pow(responseTo(light) / responseTo(1), PR_ACES_LIGHTNESS_POWER);
}

static void setMatrix(const PrPrimaries *primaries, bool back, PrColor rows[3]) {
    double m[9], gain = back ? 1 / white_level : white_level;
    prPrimariesToCones(primaries, &cones, back, m);
    for (size_t i = 0; i < 3; i++)
        rows[i] =
            (PrColor){(float)(m[3 * i] * gain), (float)(m[3 * i + 1] * gain), (float)(m[3 * i + 2] * gain)};
}

/* The value that the tone scale's last step, which takes flare away, turns into `light`. */
static double withFlare(double light) {
    return (light + sqrt(light * (light + 4 * PR_ACES_FLARE))) / 2;
}

/* The tone scale takes 0.18 to a grey that rises with the peak, and a scene value of 128 or more to the peak.
 */
static void setToneScale(double peak, PrAcesParams *p) {
    double top = withFlare(peak), gray = 0.10013 * (1 + 0.14 * log2(peak));
    double brightest = (128 + 768 * log10(peak) / 2) / top;
    double share = pow(withFlare(gray) / top, 1 / PR_ACES_TONE_POWER) * brightest / (brightest + 1);
    double knee = 0.18 * (1 - share) / (top * share);
    p->tone_knee = (float)(white_level * knee * top);
    p->tone_gain = (float)(top / pow(brightest / (brightest + knee), PR_ACES_TONE_POWER));
    p->middle_j = (float)lightnessOf(gray);
    p->peak_j = (float)lightnessOf(peak);
}

/* The function looks for a hue in at most two rows after that of its whole degree. */
static bool indexHues(const float *hues, PrAcesOutput *output) {
    size_t row = 0;
    for (size_t degree = 0; degree < 360; degree++) {
        while (row + 2 < PR_ACES_ROWS && hues[row + 1] <= (float)degree)
            row++;
        output->table[degree][PR_ACES_FIRST_ROW] = (float)row;
        if (hues[row + 3 < PR_ACES_ROWS ? row + 3 : PR_ACES_ROWS - 1] < (float)degree + 1)
            return false;
    }
    return true;
}

bool prAcesOutputMake(double peak, const PrPrimaries *display, const float *reach, const float *cusps,
                      const float *hues, PrAcesOutput *output) {
    double decades = log10(peak / 100);
    *output = (PrAcesOutput){{
        .white_response = (float)responseTo(1),
        .chroma_unit = (float)(pow(0.03379 * peak, 0.30596) - 0.45135),
        .expansion = (float)fmax(1.3 * (1 - 0.69 * decades), 0.2),
        .expansion_floor = (float)(0.5 / peak),
        .compression = (float)(2.4 * (1 + 3.3 * decades)),
        .focus_distance = (float)(1.35 * (1 + 1.75 * decades)),
        .lower_power = (float)(1 / (1.14 + 0.07 * decades)),
    }};
    setMatrix(&pr_primaries_ap0, false, output->params.to_cones);
    setMatrix(display, true, output->params.from_cones);
    setToneScale(peak / 100, &output->params);
    for (size_t i = 0; i < PR_ACES_ROWS; i++) {
        float *row = output->table[i];
        row[PR_ACES_HUE] = hues[i];
        row[PR_ACES_CUSP_J] = cusps[3 * i];
        row[PR_ACES_CUSP_M] = cusps[3 * i + 1];
        row[PR_ACES_UPPER_POWER] = cusps[3 * i + 2];
        row[PR_ACES_REACH] = reach[i];
    }
    return indexHues(hues, output);
}
