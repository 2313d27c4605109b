/* Reads the frames of a movie, in any order, from a few ffmpeg processes that each decode forwards. */
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "image/movie/pr_ffmpeg.h"
#include "image/movie/pr_movie.h"
#include "image/pr_samples.h"
#include "image/pr_sequence.h"

/* Frames in flight are asked for a little out of order, and a comp may read one movie at several times. */
enum { DECODERS = 4, FEWEST_SLOTS = 3, MOST_SLOTS = 32, SLOT_BYTES = 1 << 29 };

/* The most frames that a decoder is run on to reach the wanted one. Each passes through the socket, which
 * costs as much as decoding several, so past this a new process that seeks is quicker. */
enum { LONGEST_SKIP = 64 };

typedef struct Decoder {
    PrFfmpeg ffmpeg;
    int32_t next;
    uint64_t used;
} Decoder;

/* A decoded frame, as planes of G, B, R and perhaps A. */
typedef struct Slot {
    uint8_t *planes;
    int32_t frame; /* -1 for none */
    bool awaited;  /* decoded on the way to another, and not asked for yet */
    uint64_t used;
} Slot;

typedef struct Movie {
    PrArena arena;
    const char *path;
    PrMovieFacts facts;
    size_t plane_bytes, frame_bytes;
    int32_t slot_limit;

    pthread_mutex_t lock; /* of the rest */
    Decoder decoders[DECODERS];
    Slot slots[MOST_SLOTS];
    int32_t slot_count;
    uint64_t clock;
} Movie;

static PrStatus checkWhole(const char *path, PrError *error) {
    PrInputFile file;
    uint64_t stamp;
    PR_TRY(prFileStamp(path, &stamp, error));
    PR_TRY(prInputFileOpen(&file, path, stamp, error));
    return prInputFileClose(&file, stamp, prMovieCheckWhole(&file, error), error);
}

PrStatus prMovieOpen(const char *path, void **movie, int32_t *frame_count, PrError *error) {
    PR_TRY(checkWhole(path, error));
    Movie *opened = malloc(sizeof *opened);
    if (!opened)
        return prOutOfMemory(error);
    *opened = (Movie){.lock = PTHREAD_MUTEX_INITIALIZER};
    opened->path = prArenaText(&opened->arena, path);
    PrStatus status =
        opened->path ? prMovieProbe(path, &opened->arena, &opened->facts, error) : prOutOfMemory(error);
    if (status != PR_OK) {
        prMovieClose(opened);
        return status;
    }
    const PrImageSpec *spec = &opened->facts.spec;
    opened->plane_bytes = prRectArea(spec->data) * prSampleSize(spec->type);
    opened->frame_bytes = opened->plane_bytes * (spec->alpha == PR_ALPHA_NONE ? 3 : 4);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the probe refuses an empty picture */
    opened->slot_limit = (int32_t)PR_CLAMP(SLOT_BYTES / opened->frame_bytes, FEWEST_SLOTS, MOST_SLOTS);
    *frame_count = opened->facts.frame_count;
    *movie = opened;
    return PR_OK;
}

void prMovieClose(void *movie) {
    Movie *closed = movie;
    for (size_t i = 0; i < DECODERS; i++)
        prFfmpegStop(&closed->decoders[i].ffmpeg);
    for (int32_t i = 0; i < closed->slot_count; i++)
        free(closed->slots[i].planes);
    pthread_mutex_destroy(&closed->lock);
    prArenaDestroy(&closed->arena);
    free(closed);
}

/* A movie whose rate is too high for the attribute's frame count gets no timecode. */
static bool addTimecode(const PrMovieFacts *facts, int32_t frame, PrArena *arena,
                        const PrMetadata **metadata) {
    enum { FASTEST = 40 };
    unsigned rate = (unsigned)lround((double)facts->rate[0] / facts->rate[1]);
    PrTimecode at;
    if (rate > FASTEST || !prTimecodeParse(facts->timecode, &at) ||
        !prTimecodeFits(at, facts->rate[0], facts->rate[1]))
        return true;
    at = prTimecodeAfter(at, rate, frame);
    const char *text = prArenaPrint(arena, "%02u:%02u:%02u%c%02u", at.hours, at.minutes, at.seconds,
                                    at.drops ? ';' : ':', at.frames);
    uint32_t packed;
    return text && prTimecodePack(text, &packed) &&
           prMetadataSetTimecode(arena, metadata, "timeCode", packed);
}

PrStatus prMovieOpenFrame(PrImage *image, const PrInputFile *file, PrArena *arena, PrError *error) {
    (void)file;
    const PrMovieFacts *facts = &((const Movie *)image->choice.movie)->facts;
    int32_t frame = image->choice.frame;
    if (frame < 0 || frame >= facts->frame_count)
        return prFail(error, PR_ERROR_NOT_FOUND, "the movie has only %d frames", facts->frame_count);
    image->spec = facts->spec;
    image->compression = facts->codec;
    const PrMetadata **metadata = &image->spec.metadata;
    if (facts->rate[0] && !(prMetadataSetRational(arena, metadata, "framesPerSecond", facts->rate[0],
                                                  (uint32_t)facts->rate[1]) &&
                            addTimecode(facts, frame, arena, metadata)))
        return prOutOfMemory(error);
    return PR_OK;
}

/* The conversion is left to zscale, which is exact where ffmpeg's own scaler is not. But zscale takes only
 * planar formats whose chroma samples are whole, so a first filter makes them so. Packed 8-bit RGBA is split
 * by extractplanes, since ffmpeg's own scaler would raise its alpha. */
static const char *filtersOf(const PrMovieFacts *facts, int32_t frame, PrArena *arena) {
    bool packed = facts->rgb && facts->spec.alpha != PR_ALPHA_NONE && facts->spec.type == PR_SAMPLE_UINT8;
    const char *first =
        packed       ? "format=rgba,extractplanes=r+g+b+a,mergeplanes=0x10200030:gbrap,setparams=range=pc:"
                       "colorspace=gbr"
        : facts->rgb ? "format=gbrp|gbrap|gbrp10le|gbrap10le|gbrp12le|gbrap12le|gbrp16le|gbrap16le,"
                       "setparams=range=pc:colorspace=gbr"
        : facts->odd_chroma ? "format=yuv444p|yuvj444p|yuva444p|yuv444p10le|yuv444p16le|yuva444p16le"
                            : "null";
    return prArenaPrint(arena, "trim=start_pts=%" PRId64 ",%s%s%s,zscale=w=%d:h=%d:r=full,format=gbr%sp%s",
                        facts->frames[frame].shown, first, facts->matrix ? ",setparams=colorspace=" : "",
                        facts->matrix ? facts->matrix : "", facts->spec.data.x1, facts->spec.data.y1,
                        facts->spec.alpha == PR_ALPHA_NONE ? "" : "a",
                        facts->spec.type == PR_SAMPLE_UINT16 ? "16le" : "");
}

/* The seek only saves time. The frame is picked by its own timestamp, and from there none is dropped or
 * repeated. */
static PrStatus startDecoder(const Movie *movie, Decoder *decoder, int32_t frame, PrError *error) {
    const PrMovieFacts *facts = &movie->facts;
    PrCommand command = {0};
    prCommandAdd(&command, "ffmpeg", "-nostdin", "-v", "error", "-xerror", "-copyts", PR_MOVIE_DEMUXERS);
    int64_t seek = facts->frames[frame].seek;
    const char *time = prArenaPrint(&command.arena, "%.0fus", (double)seek * facts->tick * 1e6);
    if (seek > facts->frames[0].shown)
        prCommandAdd(&command, "-noaccurate_seek", "-seek_timestamp", "1", "-ss", time);
    prCommandAdd(&command, "-i");
    prCommandAddPath(&command, movie->path);
    prCommandAdd(&command, "-map", "0:V:0", "-vf", filtersOf(facts, frame, &command.arena), "-fps_mode",
                 "passthrough", "-enc_time_base", "1/1000000", "-f", "rawvideo", "pipe:1");
    prFfmpegStop(&decoder->ffmpeg);
    decoder->next = frame;
    return prFfmpegStart(&decoder->ffmpeg, &command, error);
}

/* The nearest one that is on its way to the frame, or else a new one in place of the one that has been idle
 * longest. */
static PrStatus findDecoder(Movie *movie, int32_t frame, Decoder **found, PrError *error) {
    const PrMovieFrame *frames = movie->facts.frames;
    Decoder *near = NULL, *idle = movie->decoders;
    for (Decoder *decoder = movie->decoders; decoder < movie->decoders + DECODERS; decoder++) {
        int32_t gap = frame - decoder->next;
        if (decoder->ffmpeg.process && gap >= 0 && (!near || decoder->next > near->next) &&
            (gap < movie->slot_limit ||
             (gap < LONGEST_SKIP && frames[frame].seek <= frames[decoder->next].shown)))
            near = decoder;
        if (decoder->used < idle->used)
            idle = decoder;
    }
    *found = near ? near : idle;
    (*found)->used = ++movie->clock;
    return near ? PR_OK : startDecoder(movie, idle, frame, error);
}

/* Reuses the slot that was used longest ago. If its frame has not been asked for yet, it adds a slot instead,
 * up to the limit. NULL when memory runs out. */
static Slot *freeSlot(Movie *movie) {
    Slot *oldest = movie->slots;
    for (int32_t i = 1; i < movie->slot_count; i++)
        if (movie->slots[i].used < oldest->used)
            oldest = &movie->slots[i];
    if (movie->slot_count == movie->slot_limit || (movie->slot_count >= FEWEST_SLOTS && !oldest->awaited))
        return oldest;
    Slot *slot = &movie->slots[movie->slot_count];
    if (!(slot->planes = malloc(movie->frame_bytes)))
        return NULL;
    movie->slot_count++;
    return slot;
}

static PrStatus findFrame(Movie *movie, int32_t frame, Slot **found, PrError *error) {
    for (*found = movie->slots; *found < movie->slots + movie->slot_count; ++*found)
        if ((*found)->frame == frame)
            return PR_OK;
    Decoder *decoder;
    PR_TRY(findDecoder(movie, frame, &decoder, error));
    do {
        Slot *slot = *found = freeSlot(movie);
        if (!slot)
            return prOutOfMemory(error);
        slot->frame = -1;
        PR_TRY(prFfmpegReceive(&decoder->ffmpeg, slot->planes, movie->frame_bytes, error));
        *slot = (Slot){slot->planes, decoder->next++, true, ++movie->clock};
    } while (decoder->next <= frame);
    return PR_OK;
}

#define INTERLEAVE(Sample, opaque)                                                                           \
    for (int32_t x = 0; x < width; x++) {                                                                    \
        const Sample *green = (const Sample *)from + x;                                                      \
        Sample pixel[] = {green[2 * pitch], green[0], green[pitch], alpha ? green[3 * pitch] : (opaque)};    \
        memcpy(to + x * sizeof pixel, pixel, sizeof pixel);                                                  \
    }

static void copyOut(const Movie *movie, const Slot *slot, const PrPixels *into) {
    const PrImageSpec *spec = &movie->facts.spec;
    size_t size = prSampleSize(spec->type), pitch = movie->plane_bytes / size;
    int32_t width = prRectWidth(into->rect);
    bool alpha = spec->alpha != PR_ALPHA_NONE;
    for (int32_t y = into->rect.y0; y < into->rect.y1; y++) {
        const uint8_t *from = slot->planes + ((size_t)y * spec->data.x1 + into->rect.x0) * size;
        uint8_t *to = prPixelAt(into, into->rect.x0, y);
        if (size == 1)
            INTERLEAVE(uint8_t, UINT8_MAX)
        else
            INTERLEAVE(uint16_t, UINT16_MAX)
    }
}

PrStatus prMovieLoad(const PrImage *image, const PrInputFile *file, const PrPixels *into, PrWorkers *workers,
                     PrError *error) {
    (void)file, (void)workers;
    Movie *movie = image->choice.movie;
    Slot *slot;
    pthread_mutex_lock(&movie->lock);
    PrStatus status = findFrame(movie, image->choice.frame, &slot, error);
    if (status == PR_OK) {
        slot->awaited = false;
        slot->used = ++movie->clock;
        copyOut(movie, slot, into);
    }
    pthread_mutex_unlock(&movie->lock);
    return status;
}
