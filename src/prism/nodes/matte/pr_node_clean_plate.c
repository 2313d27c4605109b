/* The clean_plate node. */
#include "nodes/color/pr_channels.h"
#include "nodes/filter/pr_gaussian.h"
#include "nodes/matte/pr_fill.h"
#include "nodes/matte/pr_screen.h"

typedef struct CleanPlate {
    double screen[4], tolerance, detail, erode, radius;
    int matte_channel;
} CleanPlate;

enum { PORT_IN, PORT_HOLDOUT };

/* The purity over which a pixel fades from screen to subject, as a share of the screen's, so that grain does
 * not make the plate flicker. */
static const double FADE = 0.05;

/* Radii of the blurs that calm the grain before a pixel is judged, and that give its surroundings. */
static const double CALM = 2, SURROUNDINGS = 10;

static const PrParam params[] = {
    {PR_FIELD(CleanPlate, screen), PR_PARAM_COLOR, NULL, "A typical colour of the screen, in linear light.",
     .required = true},
    {PR_FIELD(CleanPlate, tolerance), PR_PARAM_NUMBER, "0.25",
     "How much greyer than `screen` a pixel may be, and count as screen. Brightness does not matter.", 0, 1},
    {PR_FIELD(CleanPlate, detail), PR_PARAM_NUMBER, "0.08",
     "How much darker than its surroundings a fine detail may be, and count as screen. Lower keeps fainter "
     "hair.",
     0.001, 1},
    {PR_FIELD(CleanPlate, erode), PR_PARAM_NUMBER, "8",
     "How far to stay away from the subject, for its hair and blur; in pixel heights.", 0, 1000},
    {PR_FIELD(CleanPlate, radius), PR_PARAM_NUMBER, "64",
     "How far to fill in from the screen, in pixel heights. Beyond, the plate fades to `screen`.", 0, 2000},
    {PR_FIELD(CleanPlate, matte_channel), PR_PARAM_CHOICE, "a", "The channel of `holdout` to use.",
     .choices = pr_channel_names},
    {0},
};

static PrStatus findScreen(PrLowering *lowering, const CleanPlate *plate, PrLayer layer, const PrOp **matte,
                           PrError *error) {
    PrScreen screen;
    PR_TRY(prScreenOf(plate->screen, 0.5, &screen, error));
    const PrLayer *holdout = prLowerInput(lowering, PORT_HOLDOUT);
    double purity = screen.excess / plate->screen[screen.primary], solid = purity * (1 - plate->tolerance);
    PrScreenParams choice = {screen.primary, (float)(solid - purity * FADE), (float)solid,
                             (float)plate->detail, plate->matte_channel};
    PrOp op = {PR_OP_PIXEL,
               {[2] = holdout ? holdout->op : NULL},
               prOpWindow(layer.op),
               PR_PARAMS(choice),
               .function = PR_FUNCTION_SCREEN_MATTE};
    layer.display = op.window; /* so that the end of the data does not look like a dark detail */
    PR_TRY(prLowerGaussian(lowering, &layer, (double[]){CALM, CALM}, true, error));
    op.inputs[0] = layer.op;
    PR_TRY(prLowerGaussian(lowering, &layer, (double[]){prAlongAxis(&layer, 0, SURROUNDINGS), SURROUNDINGS},
                           true, error));
    op.inputs[1] = layer.op;
    return prLowerOp(lowering, &op, matte, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const CleanPlate *plate = settings;
    PrRect window = prOpWindow(layer->op);
    PrFill fill = {NULL, plate->erode, plate->radius, .window = window};
    PR_TRY(findScreen(lowering, plate, *layer, &fill.matte, error));

    PrColor typical = prColor(plate->screen);
    typical.a = 1;
    PrOp beyond = {PR_OP_PIXEL, {NULL}, window, PR_PARAMS(typical), .function = PR_FUNCTION_CONSTANT};
    PrOp over = {PR_OP_PIXEL, {NULL}, window, .function = PR_FUNCTION_BLEND, .variant = PR_BLEND_OVER};
    PR_TRY(prLowerFill(lowering, layer, fill, &over.inputs[0], error));
    PR_TRY(prLowerOp(lowering, &beyond, &over.inputs[1], error));
    return prLowerOp(lowering, &over, &layer->op, error);
}

const PrNodeTypeEntry pr_node_clean_plate = {
    .name = "clean_plate",
    .group = "Mattes",
    .help = "The screen alone, with the subject painted out: for a `chroma_key` to key against.",
    .notes =
        "The screen's own pixels stay, with their folds, shadows and grain, so that they key out "
        "entirely. The others get a mean of the nearest screen, against which grain shows as a band around "
        "the subject, or as squares in the screen: `denoise` first, or use the key's `clip_black`. Look at "
        "the result: raise `tolerance` "
        "and `detail` until all the screen stays, and `erode` until no trace of the subject does. Alpha "
        "is 1, and the data window stays.",
    .ports = {[PORT_IN] = {"in", "The picture with the screen."},
              [PORT_HOLDOUT] = {"holdout",
                                "A matte of what is never screen, such as glass or a shadow to keep.",
                                .optional = true}},
    .params = params,
    .settings_size = sizeof(CleanPlate),
    .maskable = true,
    .lower = lower,
};
