/* Keeps a movie's decoders, and the frames that they have given and that may still be asked for. */
#include "image/movie/pr_movie_frames.h"

#include <stdlib.h>
#include <string.h>

typedef struct PrMovieSlot Slot;

enum {
    SLOT_BYTES = 1 << 29, /* for all the slots of a movie */
    FEWEST_SLOTS = 3,
    DISORDER = 32, /* frames in flight are asked for up to this far out of their order */

    /* The most frames that a decoder is run on to reach the wanted one. Each passes through the socket, which
     * costs as much as decoding several, so past this a new process that seeks is quicker. */
    LONGEST_SKIP = 64,
};

static int32_t slotLimit(const PrMovieFacts *facts) {
    return (int32_t)PR_CLAMP(SLOT_BYTES / PR_MAX(facts->layout.bytes, 1), FEWEST_SLOTS, PR_MOVIE_SLOTS);
}

/* Whether a frame shortly after this one has been asked for already. */
static bool goesBack(const PrMovieFrames *frames, int32_t frame) {
    for (const Slot *slot = frames->slots; slot < frames->slots + frames->slot_count; slot++)
        if (slot->used && slot->frame > frame && slot->frame - frame < DISORDER)
            return true;
    return false;
}

/* A reader that goes backwards will want the earlier frames next. Those from the key frame on must be decoded
 * anyway, so they are kept, as far as they fit. */
static int32_t startOfRun(const PrMovieFacts *facts, int32_t frame) {
    const PrMovieFrame *list = facts->index.frames;
    int32_t start = frame, least = PR_MAX(frame - slotLimit(facts) * 3 / 4, 0);
    while (start > least && (frame - start < LONGEST_SKIP || list[start - 1].key == list[start].key))
        start--;
    return start;
}

static bool isOnItsWay(const PrDecoder *decoder, const PrMovieIndex *index, int32_t frame) {
    int32_t gap = frame - decoder->next;
    return decoder->ffmpeg.process && gap >= 0 &&
           (gap < DISORDER ||
            (gap < LONGEST_SKIP && index->frames[frame].key == index->frames[decoder->next].key));
}

/* The nearest one that is on its way to the frame, or else a new one in place of the one that has been idle
 * longest. */
static PrStatus findDecoder(PrMovieFrames *frames, const PrMovieFacts *facts, int32_t frame,
                            PrDecoder **found, PrError *error) {
    int near = -1, idle = 0;
    for (int i = 0; i < PR_MOVIE_DECODERS; i++) {
        if (isOnItsWay(&frames->decoders[i], &facts->index, frame) &&
            (near < 0 || frames->decoders[i].next > frames->decoders[near].next))
            near = i;
        if (frames->decoder_used[i] < frames->decoder_used[idle])
            idle = i;
    }
    frames->decoder_used[near < 0 ? idle : near] = ++frames->clock;
    *found = &frames->decoders[near < 0 ? idle : near];
    if (near >= 0)
        return PR_OK;
    if (!goesBack(frames, frame))
        return prDecoderStart(*found, facts, frame, error);
    /* The reader may also be one that looks back from each frame, as frame_blend does. */
    frames->recent = PR_MIN(frames->recent * 2 + FEWEST_SLOTS * 2, slotLimit(facts));
    return prDecoderStart(*found, facts, startOfRun(facts, frame), error);
}

/* Of the slots that nobody is waiting for, reuses the one that was used longest ago, unless they are few.
 * Then it adds one, or at the limit gives up the frame that is least likely to be wanted. NULL when memory
 * runs out. */
static Slot *freeSlot(PrMovieFrames *frames, const PrMovieFacts *facts) {
    Slot *spare = NULL, *awaited = NULL;
    int32_t spare_count = 0;
    for (Slot *slot = frames->slots; slot < frames->slots + frames->slot_count; slot++) {
        if (!slot->used && slot->awaited_until > frames->arrivals) {
            awaited = !awaited || slot->frame < awaited->frame ? slot : awaited;
        } else {
            spare = !spare || slot->used < spare->used ? slot : spare;
            spare_count++;
        }
    }
    if (spare_count >= FEWEST_SLOTS + frames->recent || frames->slot_count == slotLimit(facts))
        return spare ? spare : awaited;
    Slot *slot = &frames->slots[frames->slot_count];
    if (!(slot->samples = malloc(facts->layout.bytes)))
        return NULL;
    frames->slot_count++;
    return slot;
}

static PrStatus findSlot(PrMovieFrames *frames, const PrMovieFacts *facts, int32_t frame, Slot **found,
                         PrError *error) {
    for (*found = frames->slots; *found < frames->slots + frames->slot_count; ++*found)
        if ((*found)->frame == frame)
            return PR_OK;
    PrDecoder *decoder;
    PR_TRY(findDecoder(frames, facts, frame, &decoder, error));
    do {
        Slot *slot = *found = freeSlot(frames, facts);
        if (!slot)
            return prOutOfMemory(error);
        *slot = (Slot){slot->samples, -1};
        int32_t next = decoder->next;
        PR_TRY(prDecoderNext(decoder, facts, slot->samples, error));
        *slot = (Slot){slot->samples, next, 0, frames->arrivals + (uint64_t)(frame - next) + DISORDER};
    } while (decoder->next <= frame);
    return PR_OK;
}

PrStatus prMovieFramesGet(PrMovieFrames *frames, const PrMovieFacts *facts, int32_t frame,
                          const uint8_t **samples, PrError *error) {
    Slot *slot;
    PR_TRY(findSlot(frames, facts, frame, &slot, error));
    frames->arrivals += !slot->used;
    slot->used = ++frames->clock;
    *samples = slot->samples;
    return PR_OK;
}

void prMovieFramesClear(PrMovieFrames *frames) {
    for (size_t i = 0; i < PR_MOVIE_DECODERS; i++)
        prFfmpegStop(&frames->decoders[i].ffmpeg);
    for (int32_t i = 0; i < frames->slot_count; i++)
        free(frames->slots[i].samples);
    memset(frames, 0, sizeof *frames);
}
