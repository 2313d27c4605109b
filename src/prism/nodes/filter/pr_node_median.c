/* The median node. */
#include "nodes/filter/pr_gaussian.h"
#include "shaders/gather/median.h"

typedef struct Median {
    int radius;
} Median;

/* About how often the search of a larger box reads it. */
enum { SEARCH_ROUNDS = 14 };

static const PrParam params[] = {
    {PR_FIELD(Median, radius), PR_PARAM_INTEGER, "1",
     "How far the square reaches to each side, in pixel heights.", 0, PR_MEDIAN_REACH_LIMIT},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Median *median = settings;
    if (!median->radius)
        return PR_OK;
    PrMedianParams box = {(int)fmin(round(prAlongAxis(layer, 0, median->radius)), PR_MEDIAN_REACH_LIMIT),
                          median->radius};
    PrOp op = {PR_OP_GATHER,
               {layer->op},
               prOpWindow(layer->op),
               PR_PARAMS(box),
               .gather = {PR_GATHER_MEDIAN_OF_BOX,
                          {{prLayerBounds(layer), box.reach_x, box.reach_y}},
                          (2 * box.reach_x + 1) * (2 * box.reach_y + 1)}};
    if (box.reach_x == box.reach_y && box.reach_x <= 2)
        op.gather.function =
            box.reach_x == 1 ? PR_GATHER_MEDIAN_OF_THREE_BY_THREE : PR_GATHER_MEDIAN_OF_FIVE_BY_FIVE;
    else
        op.gather.taps *= SEARCH_ROUNDS;
    if (op.gather.taps / SEARCH_ROUNDS * PR_MEDIAN_ROUND_LIMIT > PR_LOOP_TURN_LIMIT * 3 / 4)
        op.loop_turns = PR_LOOP_TURN_LIMIT / 2;
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_median = {
    .name = "median",
    .group = "Filters",
    .help = "Takes the middle value of each channel over a square: specks go, and edges stay.",
    .notes =
        "The square is so as seen, to the nearest pixel, whatever the pixel aspect. The edge is held as for "
        "`blur`, and the data window stays. A NaN counts as infinity, so a few of either vanish. The result "
        "is exact, and radii of 1 and 2 are much the fastest.",
    .ports = {{"in", "The picture to clean."}},
    .params = params,
    .settings_size = sizeof(Median),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
