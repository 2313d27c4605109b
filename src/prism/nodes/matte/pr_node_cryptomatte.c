/* The cryptomatte node. */
#include "compile/pr_lower.h"
#include "image/exr/pr_cryptomatte.h"

typedef struct Cryptomatte {
    PrTexts names;
    const char *layer;
    int unmatched;
} Cryptomatte;

enum { UNMATCHED_ERROR, UNMATCHED_IGNORE };
enum { RANK_LIMIT = 100 }; /* their numbers have two digits */

static const char *const policies[] = {"error", "ignore", NULL};

static const PrParam params[] = {
    {PR_FIELD(Cryptomatte, names), PR_PARAM_TEXTS, NULL, "Names of things, or wildcards such as `tree*`.",
     .min_count = 1, .required = true},
    {PR_FIELD(Cryptomatte, layer), PR_PARAM_TEXT, NULL,
     "Which Cryptomatte, such as CryptoObject, if the file has several."},
    {PR_FIELD(Cryptomatte, unmatched), PR_PARAM_CHOICE, "error",
     "What to do about a name that matches nothing at a frame.", .choices = policies},
    {0},
};

/* Asks for the layers NAME00, NAME01..., and leaves the Cryptomatte in `state`. */
static PrStatus need(PrLowering *lowering, const void *settings, PrError *error) {
    const Cryptomatte *wanted = settings;
    const PrInput *input = lowering->main_input;
    const PrPicture *picture = input->picture;
    PrCryptomatte *matte = lowering->state = prArenaNew(lowering->arena, PrCryptomatte, 1);
    if (!matte)
        return prOutOfMemory(error);
    if (picture->unknown && !picture->other_count)
        return PR_OK;
    PR_TRY(prCryptomatteFind(picture->others, picture->other_count, wanted->layer, lowering->arena, matte,
                             error));
    for (int rank = 0; rank < RANK_LIMIT; rank++) {
        const char *name = prArenaPrint(lowering->arena, "%s%02d", matte->name, rank);
        size_t index;
        if (!name)
            return prOutOfMemory(error);
        PrStatus status = prPictureFind(picture, name, &index, error);
        if (status != PR_OK || index == 0)
            return rank == 0 ? status : PR_OK;
        const PrLayerDesc *layer = prPictureLayerAt(picture, index);
        if (layer->channels[0].type == PR_CHANNEL_HALF)
            return prFail(error, PR_ERROR_BAD_FILE, "%s: layer '%s' is half, which has destroyed its IDs",
                          matte->path, name);
        PR_TRY(prLowerNeed(lowering, input, layer, error));
    }
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Cryptomatte *wanted = settings;
    const PrCryptomatte *matte = lowering->state;
    bool black = !layer->op; /* as at a missing frame, whose names may be another frame's */
    *layer = (PrLayer){0};
    if (black)
        return PR_OK;
    if (!matte->manifest && matte->sidecar)
        PR_TRY(prLowerReads(lowering, matte->sidecar, error));
    PrCryptomatteIds ids;
    PR_TRY(prCryptomatteChoose(matte, wanted->names.items, wanted->names.count,
                               wanted->unmatched == UNMATCHED_ERROR, lowering->arena, &ids, error));
    PrCoverageParams search = {(int)ids.count};
    for (int stride = 1; stride < search.id_count; stride *= 2)
        search.first_stride = stride;
    for (size_t i = 0; i < lowering->need_count && ids.count; i++) {
        const PrOp *pairs = lowering->needs[i].layer.op;
        PrOp sum = {
            PR_OP_PIXEL,       {pairs, layer->op},     prRectUnion(prOpWindow(pairs), prOpWindow(layer->op)),
            PR_PARAMS(search), {ids.items, ids.count}, .function = PR_FUNCTION_ADD_COVERAGE,
            .coarse = true,    .full_float = true};
        PR_TRY(prLowerOp(lowering, &sum, &layer->op, error));
    }
    return PR_OK;
}

const PrNodeTypeEntry pr_node_cryptomatte = {
    .name = "cryptomatte",
    .group = "Mattes",
    .help = "The matte of named things in a render, in all four channels.",
    .notes =
        "The input is any picture that carries the render's Cryptomatte layers, also after it has been moved "
        "or "
        "retimed. IDs cannot be filtered, so a matte that is picked before a move has the smoother edge. The "
        "manifest is the file's own, or its sidecar. A name that the manifest has stands for itself; any "
        "other "
        "is a wildcard, with `*`, `?` and `[a-z]` as in the shell. Without a manifest, give whole names. "
        "A number in angle brackets is an ID, as Nuke and Blender list those without a name.",
    .ports = {{"in", "The render."}},
    .params = params,
    .settings_size = sizeof(Cryptomatte),
    .need = need,
    .lower = lower,
};
