/* Puts a movie's sound together from its clips. ffmpeg decodes and resamples each, and Prism places it, to
 * the sample. */
#include "image/movie/pr_movie_sound.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "image/movie/pr_ffprobe.h"

enum { SAMPLE_BYTES = 4, MOST_CHANNELS = 64, BLOCK_BYTES = 1 << 16 };

/* A decoder of compressed sound needs a moment to settle after a seek. */
static const double run_up_seconds = 1;

typedef struct Source {
    int channels;
    int streams; /* more than 1 if each channel is a stream of its own, as in MXF */
    double start;
    bool discrete; /* it has several such streams, which do not say what speakers they are for */
} Source;

static PrStatus probe(const char *path, PrArena *arena, Source *source, PrError *error) {
    PrFfmpeg ffprobe;
    const json_t *answer;
    PR_TRY(prFfprobeAsk(&ffprobe, path, error, "-select_streams", "a", "-show_entries",
                        "stream=channels,channel_layout:format=start_time"));
    PR_TRY(prFfprobeAnswer(&ffprobe, arena, &answer, error));
    const json_t *streams = json_object_get(answer, "streams");
    int mono = 0;
    while (mono < MOST_CHANNELS && prProbedNumber(json_array_get(streams, (size_t)mono), "channels") == 1)
        mono++;
    int64_t channels = mono ? mono : prProbedNumber(json_array_get(streams, 0), "channels");
    if (channels < 1)
        return prFail(error, PR_ERROR_UNSUPPORTED, "%s holds no sound", path);
    *source = (Source){(int)PR_MIN(channels, MOST_CHANNELS), PR_MAX(mono, 1),
                       prTextToDouble(prProbedText(json_object_get(answer, "format"), "start_time"), NULL)};
    const char *speaker = prProbedText(json_array_get(streams, 0), "channel_layout");
    source->discrete = mono > 1 && !strchr(speaker, '('); /* as in "1 channels (FL)" */
    return PR_OK;
}

static uint64_t sampleAt(size_t frame, PrRate rate) {
    return (uint64_t)llround((double)frame * PR_SOUND_RATE / prRateValue(rate));
}

/* Pictures that play faster or slower than they were shot take their sound along. It is resampled to another
 * rate than it will be played at, so it stays in step, and its pitch moves. */
static long samplingRate(const PrSoundClip *clip, PrRate rate) {
    double frame = 1 / prRateValue(rate), length = (double)clip->frame_count * frame;
    bool same = fabs(length - clip->sound.length) < frame / 4;
    return same ? PR_SOUND_RATE : lround(PR_SOUND_RATE * length / clip->sound.length);
}

/* The start of the filters. Mono tracks become channels, or as in an editing program go left and right in
 * turn.
 */
static const char *gatherTracks(const Source *source, int channels, PrArena *arena) {
    const char *inputs = "", *sides[] = {"c0", "c1"};
    for (int i = 0; i < source->streams && inputs && sides[0] && sides[1]; i++) {
        inputs = prArenaPrint(arena, "%s[0:a:%d]", inputs, i);
        sides[i % 2] = i < 2 ? sides[i] : prArenaPrint(arena, "%s+c%d", sides[i % 2], i);
    }
    if (!inputs || !sides[0] || !sides[1] || source->streams == 1)
        return source->streams == 1 ? inputs : NULL;
    return source->streams == channels || !source->discrete
               ? prArenaPrint(arena, "%samerge=inputs=%d,", inputs, source->streams)
               : prArenaPrint(arena, "%samerge=inputs=%d,pan=stereo|c0=%s|c1=%s,", inputs, source->streams,
                              sides[0], sides[1]);
}

/* The filters move the clip's start to time 0, cut what is before it, and add silence where there is no
 * sound: at the start, in any gap, and without end. */
static PrStatus startDecoder(const PrSoundClip *clip, const Source *source, PrRate rate, int channels,
                             PrFfmpeg *ffmpeg, PrError *error) {
    PrCommand command = {0};
    PrArena *arena = &command.arena;
    double start = clip->sound.start + (clip->sound.on_file_clock ? 0 : source->start);
    const char *filters = gatherTracks(source, channels, arena);
    if (filters)
        filters = prArenaPrint(arena,
                               "%sasetpts=PTS-round(%.0f/1e9/TB),atrim=start=0,"
                               "aresample=%ld:async=1:min_comp=1e-5:first_pts=0,apad",
                               filters, start * 1e9, samplingRate(clip, rate));
    const char *seek = prArenaPrint(arena, "%.0fus", (start - run_up_seconds) * 1e6);
    const char *count = prArenaPrint(arena, "%d", channels);
    prCommandAdd(&command, "ffmpeg", "-nostdin", "-v", "error", "-copyts");
    if (start - run_up_seconds > source->start)
        prCommandAdd(&command, "-noaccurate_seek", "-seek_timestamp", "1", "-ss", seek);
    prCommandAdd(&command, "-i");
    prCommandAddPath(&command, clip->sound.path);
    prCommandAdd(&command, "-filter_complex", filters);
    if (source->channels != channels) /* even with the same count, ffmpeg would mix for other speakers */
        prCommandAdd(&command, "-ac", count);
    prCommandAdd(&command, "-f", PR_SOUND_FORMAT, "pipe:1");
    return prFfmpegStart(ffmpeg, &command, error);
}

static PrStatus copyClip(const PrSoundClip *clip, const Source *source, PrRate rate, int channels,
                         const PrOutputFile *track, PrError *error) {
    PrFfmpeg ffmpeg;
    PR_TRY(startDecoder(clip, source, rate, channels, &ffmpeg, error));
    uint64_t size = (uint64_t)channels * SAMPLE_BYTES;
    uint64_t end = sampleAt(clip->first_frame + clip->frame_count, rate) * size;
    PrStatus status = PR_OK;
    for (uint64_t at = sampleAt(clip->first_frame, rate) * size; at < end && status == PR_OK;
         at += BLOCK_BYTES) {
        uint8_t block[BLOCK_BYTES];
        status = prFfmpegReceive(&ffmpeg, block, PR_MIN(end - at, sizeof block), error);
        if (status == PR_OK)
            status = prOutputFileWrite(track, at, block, PR_MIN(end - at, sizeof block), error);
    }
    prFfmpegStop(&ffmpeg);
    return status;
}

static PrStatus blameSound(const PrSoundClip *clip, PrStatus status, PrError *error) {
    if (status != PR_OK && error && !strstr(error->message, clip->sound.path))
        prErrorPrefix(error, "the sound of %s", clip->sound.path);
    return status;
}

static PrStatus writeClips(const PrWriteDesc *desc, bool speakers, const PrOutputFile *track, PrArena *arena,
                           int *channels, PrError *error) {
    const PrSoundClip *clips = desc->clips;
    Source *sources = prArenaNew(arena, Source, desc->clip_count);
    if (!sources)
        return prOutOfMemory(error);
    for (size_t i = 0; i < desc->clip_count; i++) {
        if (i > 0 && strcmp(clips[i].sound.path, clips[i - 1].sound.path) == 0)
            sources[i] = sources[i - 1];
        else
            PR_TRY(blameSound(&clips[i], probe(clips[i].sound.path, arena, &sources[i], error), error));
        bool mixed = (i > 0 && sources[i].channels != *channels) || (speakers && sources[i].discrete);
        *channels = mixed ? 2 : sources[i].channels;
    }
    uint64_t bytes = sampleAt(desc->frame_count, desc->rate) * (uint64_t)*channels * SAMPLE_BYTES;
    if (ftruncate(track->descriptor, (off_t)bytes) != 0)
        return prFailErrno(error, "cannot write %s", track->path);
    for (size_t i = 0; i < desc->clip_count; i++)
        PR_TRY(blameSound(&clips[i], copyClip(&clips[i], &sources[i], desc->rate, *channels, track, error),
                          error));
    return PR_OK;
}

PrStatus prMovieWriteSound(const PrWriteDesc *desc, bool speakers, const PrOutputFile *track, int *channels,
                           PrError *error) {
    PrArena arena = {0};
    PrStatus status = writeClips(desc, speakers, track, &arena, channels, error);
    prArenaDestroy(&arena);
    return status;
}
