/* The table of conventions for motion vectors. */
#include "nodes/time/pr_vectors.h"

#include <math.h>
#include <strings.h>

#include "nodes/time/pr_flow.h"

const char *const pr_vector_convention_names[] = {"auto", "prism",    "cycles", "nuke", "arnold",
                                                  "vray", "redshift", "unity",  NULL};

/* How much of a layer's first two channels, and of its last two, makes up a vector. */
typedef struct Shares {
    double first, last;
} Shares;

typedef struct PrVectorConvention {
    const char *layers[2]; /* its usual names */
    Shares forward, backward;
    double neutral;
    bool y_down;
    bool in_frames; /* its units are the display window's width and height */
} PrVectorConvention;

/* In the order of their names, after `auto`. */
static const PrVectorConvention conventions[] = {
    {{PR_MOTION_LAYER}, {1, 0}, {0, 1}, .y_down = true},
    {{"Vector"}, {0, -1}, {1, 0}},
    {{"forward"}, {1, 0}, {-1, 0}},
    {{"motionvector"}, {2, 0}, {-2, 0}}, /* it spans the renderer's shutter, half a frame by default */
    {{"velocity", "VRayVelocity"}, {1, 0}, {-1, 0}, .neutral = 0.5},
    {{"MotionVectors"}, {1, 0}, {-1, 0}},
    {{NULL}, {1, 0}, {-1, 0}, .in_frames = true},
};
_Static_assert(PR_COUNT(conventions) + 2 == PR_COUNT(pr_vector_convention_names), "one for each name");

static const PrVectorConvention *conventionOfName(const char *layer) {
    for (const PrVectorConvention *it = conventions; it < conventions + PR_COUNT(conventions); it++)
        for (size_t i = 0; i < PR_COUNT(it->layers); i++)
            if (it->layers[i] && strcasecmp(prShortName(layer), it->layers[i]) == 0)
                return it;
    return NULL;
}

/* The layer with the usual name of the first convention that has one there; `stated` comes before the others.
 */
static const char *usualName(const PrPicture *picture, const PrVectorConvention *stated) {
    for (size_t i = 0; i <= PR_COUNT(conventions); i++) {
        const PrVectorConvention *it = i ? &conventions[i - 1] : stated;
        for (size_t j = 0; it && j < PR_COUNT(it->layers); j++)
            if (it->layers[j] && prPictureAnswersTo(picture, it->layers[j]))
                return it->layers[j];
    }
    return NULL;
}

PrStatus prFindVectors(const PrInput *input, const PrVectorSettings *settings, bool or_main,
                       PrVectorLayer *found, PrError *error) {
    const PrPicture *picture = input->picture;
    const PrVectorConvention *stated = settings->convention ? &conventions[settings->convention - 1] : NULL;
    const char *name = settings->layer ? settings->layer : usualName(picture, stated);
    size_t index = 0;
    if (name || !or_main) {
        PrStatus status = prPictureFind(picture, name ? name : PR_MOTION_LAYER, &index, error);
        PR_TRY(prBlameKey(name ? "layer" : "it needs motion vectors, such as a motion_vectors node adds",
                          status, error));
    }
    *found = (PrVectorLayer){input, prPictureLayerAt(picture, index), stated};
    if (!stated)
        found->convention = conventionOfName(found->desc->name);
    if (!found->convention && !picture->unknown)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "the name of the layer '%s' does not say whose vectors it holds; set `convention`",
                      found->desc->name);
    found->convention = found->convention ? found->convention : conventions;
    return PR_OK;
}

/* A layer with fewer than four channels has the beauty's alpha in the last, and so only one vector. */
static bool hasTwoVectors(const PrLayerDesc *layer) {
    return prLayerChannelCount(layer) == 4 && prChannelRole(layer->channels[3].name) != 'A';
}

PrStatus prLowerVectorsIn(PrLowering *lowering, const PrVectorLayer *layer, const PrVectorSettings *settings,
                          double forward, double backward, double limit, const PrOp **op, PrError *error) {
    const PrVectorConvention *it = layer->convention;
    Shares ahead = it->forward, behind = it->backward;
    if (!hasTwoVectors(layer->desc)) {
        double first = ahead.first != 0 ? ahead.first : -behind.first;
        ahead = (Shares){first, 0};
        behind = (Shares){-first, 0};
    }
    double first = forward * ahead.first + backward * behind.first,
           last = forward * ahead.last + backward * behind.last;
    PrRect display = layer->input->picture->display;
    double x = settings->scale[0] * (it->in_frames ? display.x1 : 1);
    double y = settings->scale[1] * (it->in_frames ? display.y1 : 1) * (it->y_down ? 1 : -1);
    PrVectorParams params = {(float)(isnan(settings->neutral) ? it->neutral : settings->neutral),
                             (float)(first * x),
                             (float)(first * y),
                             (float)(last * x),
                             (float)(last * y),
                             (float)limit};
    PrOp vectors = {
        PR_OP_PIXEL, {*op}, prOpWindow(*op), PR_PARAMS(params), .function = PR_FUNCTION_VECTOR_IN};
    return prLowerCoordinates(lowering, vectors, op, error);
}
