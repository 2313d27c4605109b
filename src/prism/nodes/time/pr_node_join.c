/* The join node. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "compile/pr_lower.h"

typedef struct Join {
    PrTexts frames;
    double start;
} Join;

static const PrParam params[] = {
    {PR_FIELD(Join, frames), PR_PARAM_TEXTS, NULL,
     "For each input in turn, the frames to take, such as 1009-1056, or `all`."},
    {PR_FIELD(Join, start), PR_PARAM_NUMBER, NULL,
     "The first frame of the result; by default the first input that moves keeps its numbers.",
     -PR_FRAME_LIMIT, PR_FRAME_LIMIT},
    {0},
};

/* One input. */
typedef struct Clip {
    const PrGraphEdge *edge;
    PrFrameRange taken;
    bool still;
} Clip;

typedef struct Cut {
    Clip *clips;
    size_t count;
    int64_t first, last;
} Cut;

static int64_t lengthOf(const Clip *clip) {
    return (int64_t)clip->taken.last - clip->taken.first + 1;
}

static PrStatus readRange(const char *text, PrFrameRange *range, PrError *error) {
    PrFrames frames;
    PR_TRY(prFramesParse(text, &frames, error));
    *range = (PrFrameRange){frames.items[0], frames.items[frames.count - 1]};
    free(frames.items);
    if ((int64_t)range->last - range->first + 1 != (int64_t)frames.count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "'%s' has gaps; name the input once for each part",
                      text);
    return PR_OK;
}

static PrStatus listClips(const PrLowering *lowering, const Join *join, Cut *cut, PrError *error) {
    for (const PrGraphEdge *edge = lowering->node->inputs; edge; edge = edge->next_input, cut->count++) {
        if (!prArenaGrow(lowering->arena, &cut->clips, cut->count))
            return prOutOfMemory(error);
        PrFrameRange on_disk = lowering->input_ranges[cut->count];
        Clip *clip = &cut->clips[cut->count];
        *clip = (Clip){edge, on_disk, on_disk.first > on_disk.last};
        const char *text = cut->count < join->frames.count ? join->frames.items[cut->count] : "";
        if (*text && strcasecmp(text, "all") != 0)
            PR_TRY(prBlameKey("frames", readRange(text, &clip->taken, error), error));
        else if (clip->still)
            clip->taken = (PrFrameRange){1, 1};
    }
    if (join->frames.count > cut->count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "frames: there are %zu ranges for %zu inputs",
                      join->frames.count, cut->count);
    return PR_OK;
}

static PrStatus layOut(const PrLowering *lowering, const Join *join, Cut *cut, PrError *error) {
    *cut = (Cut){0};
    PR_TRY(listClips(lowering, join, cut, error));
    int64_t length = 0;
    bool placed = !isnan(join->start);
    cut->first = placed ? llround(join->start) : 1;
    for (size_t i = 0; i < cut->count; length += lengthOf(&cut->clips[i++])) {
        if (!placed && !cut->clips[i].still) {
            cut->first = cut->clips[i].taken.first - length;
            placed = true;
        }
    }
    cut->last = cut->first + length - 1;
    if (cut->first < -PR_FRAME_LIMIT || cut->last > PR_FRAME_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "frames %lld to %lld are out of range",
                      (long long)cut->first, (long long)cut->last);
    return PR_OK;
}

/* Before the start and after the end, the first and the last input run on. */
static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    Cut cut;
    PR_TRY(layOut(lowering, settings, &cut, error));
    double into = lowering->moment.frame - (double)cut.first;
    const Clip *clip = cut.clips;
    for (; clip + 1 < cut.clips + cut.count && into >= (double)lengthOf(clip) - 0.5; clip++)
        into -= (double)lengthOf(clip);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the port needs an input */
    return prLowerWant(lowering, clip->edge, clip->taken.first + into, error);
}

static PrStatus range(PrLowering *lowering, const void *settings, int32_t *first, int32_t *last,
                      PrError *error) {
    Cut cut;
    PR_TRY(layOut(lowering, settings, &cut, error));
    *first = (int32_t)cut.first;
    *last = (int32_t)cut.last;
    return PR_OK;
}

const PrNodeTypeEntry pr_node_join = {
    .name = "join",
    .group = "Time",
    .help = "Plays its inputs one after another.",
    .notes =
        "Each input gives the frames that it has on disk, with their own numbers, sound and timecode. A "
        "still "
        "gives one frame, or as many as `frames` names. So a slate before a plate that starts at 1001 is "
        "frame 1000. A movie needs inputs of one size: `reformat` the result if they differ.",
    .ports = {{"in", "The clips, in order.", .kind = PR_PORT_LIST}},
    .params = params,
    .settings_size = sizeof(Join),
    .wants_range = true,
    .want = want,
    .range = range,
};
