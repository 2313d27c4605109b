/* The cryptomatte node. */
#include "image/exr/pr_cryptomatte.h"
#include "nodes/files/pr_read.h"

typedef struct Cryptomatte {
    PrTexts names;
    const char *layer;
    int unmatched;
} Cryptomatte;

enum { UNMATCHED_ERROR, UNMATCHED_IGNORE };

static const char *const policies[] = {"error", "ignore", NULL};

static const PrParam params[] = {
    {PR_FIELD(Cryptomatte, names), PR_PARAM_TEXTS, NULL,
     "Names from the manifest, or wildcards such as `tree*`.", .min_count = 1, .required = true},
    {PR_FIELD(Cryptomatte, layer), PR_PARAM_TEXT, NULL,
     "Which Cryptomatte, such as CryptoObject, if the file has several."},
    {PR_FIELD(Cryptomatte, unmatched), PR_PARAM_CHOICE, "error",
     "What to do about a name that matches nothing at a frame.", .choices = policies},
    {0},
};

/* The file may have no picture of its own, so the read is asked for one only to tell why it has no file. */
static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    (void)settings;
    const PrNode *read;
    PrReadFile file;
    PR_TRY(prReadNodeOn(lowering->node->inputs, &read, error));
    if (prReadFindFile(lowering, read, &file, NULL) == PR_OK)
        return PR_OK;
    return prLowerWant(lowering, lowering->node->inputs, lowering->moment.frame, error);
}

static PrStatus loadMatte(void *matte, const PrPixels *into, PrWorkers *workers, PrError *error) {
    return prCryptomatteLoad(matte, into, workers, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Cryptomatte *wanted = settings;
    const PrNode *read;
    PrReadFile file;
    PR_TRY(prReadNodeOn(lowering->node->inputs, &read, error));
    PR_TRY(prReadFindFile(lowering, read, &file, error));
    if (!file.path)
        return PR_OK;
    if (file.format != &pr_format_exr)
        return prFail(error, PR_ERROR_NOT_FOUND, "%s is not an EXR file, so it has no Cryptomatte",
                      file.path);
    PrCryptomatte *matte = prArenaNew(lowering->arena, PrCryptomatte, 1);
    if (!matte)
        return prOutOfMemory(error);
    PR_TRY(prCryptomatteOpen(file.path, wanted->layer, file.settings.view, lowering->arena, matte, error));
    const PrImage *first = matte->ranks[0];
    *layer = (PrLayer){NULL, first->spec.display, first->spec.pixel_aspect, first->spec.metadata};
    if (file.black)
        return PR_OK;
    if (!matte->manifest && matte->sidecar)
        PR_TRY(prLowerReads(lowering, matte->sidecar, error));
    PR_TRY(prCryptomatteChoose(matte, wanted->names.items, wanted->names.count,
                               wanted->unmatched == UNMATCHED_ERROR, lowering->arena, error));
    if (matte->id_count == 0)
        return PR_OK;
    uint64_t key = prHash(first->stamp, matte->ids, matte->id_count * sizeof *matte->ids);
    key = prHashText(prHashText(key, matte->name), file.settings.view);
    PrOp source = {PR_OP_SOURCE, .window = matte->window, .source = {key, PR_SAMPLE_FLOAT, loadMatte, matte},
                   .varying = file.varies};
    return prLowerOp(lowering, &source, &layer->op, error);
}

const PrNodeTypeEntry pr_node_cryptomatte = {
    .name = "cryptomatte",
    .group = "Mattes",
    .help = "The matte of named things in a render, in all four channels.",
    .notes =
        "The input is a read node, whose `layer` does not matter; move or retime the matte afterwards. The "
        "manifest is the file's own, or its sidecar. A name that the manifest has stands for itself; any "
        "other "
        "is a wildcard, with `*`, `?` and `[a-z]` as in the shell.",
    .ports = {{"in", "The read node of the render."}},
    .params = params,
    .settings_size = sizeof(Cryptomatte),
    .want = want,
    .lower = lower,
};
