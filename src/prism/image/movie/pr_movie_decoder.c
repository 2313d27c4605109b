/* Starts ffmpeg at a frame of a movie, and checks each frame that arrives. A seek only saves time: frames are
 * picked by their own timestamps. */
#include "image/movie/pr_movie_decoder.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "image/movie/pr_ffprobe.h"

/* The furthest that H.264 and HEVC move a frame from its place in the file. */
enum { LONGEST_REORDER = 16 };

/* Rounded up, so that it does not fall before the key frame. */
static const char *seekTime(const PrMovieIndex *index, int32_t key, PrArena *arena) {
    return prArenaPrint(arena, "%.0fus", ceil(prMovieSeconds(index, index->keys[key].seek) * 1e6));
}

/* In an open group of pictures, some frames lie after the key frame in the file but are shown before it. A
 * decoder that starts there drops them, so they are the packets that give no frame. */
static PrStatus countLeading(const PrMovieFacts *facts, int32_t key, PrArena *arena, long *count,
                             PrError *error) {
    const char *time = seekTime(&facts->index, key, arena);
    const char *interval = time ? prArenaPrint(arena, "%s%%+#%d", time, LONGEST_REORDER + 8) : NULL;
    PrFfmpeg ffprobe;
    const json_t *answer;
    PR_TRY(prFfprobeAsk(&ffprobe, facts->path, error, PR_MOVIE_DEMUXERS, "-select_streams", "V:0",
                        "-read_intervals", interval, "-count_frames", "-count_packets", "-show_entries",
                        "stream=nb_read_frames,nb_read_packets"));
    PR_TRY(prFfprobeAnswer(&ffprobe, arena, &answer, error));
    const json_t *stream = prProbedFirst(answer, "streams");
    *count = strtol(prProbedText(stream, "nb_read_packets"), NULL, 10) -
             strtol(prProbedText(stream, "nb_read_frames"), NULL, 10);
    return PR_OK;
}

/* The timestamp that a frame has when it leaves ffmpeg. */
static int64_t stampOf(const PrMovieIndex *index, int32_t frame) {
    return index->counted ? frame : index->frames[frame].shown - index->frames[0].shown;
}

/* Counted frames are stamped with their numbers. If the seek has landed on another key frame than was meant,
 * the stamps are thrown far off, and the first fails its check. */
static PrStatus addFilters(PrCommand *command, const PrDecoder *decoder, const PrMovieFacts *facts,
                           PrError *error) {
    const PrMovieIndex *index = &facts->index;
    const PrMovieKey *key = &index->keys[decoder->key];
    PrArena *arena = &command->arena;
    const char *stamp =
        index->counted ? "N" : prArenaPrint(arena, "PTS-(%" PRId64 ")", index->frames[0].shown);
    if (index->counted && decoder->key > 0) {
        long leading;
        PR_TRY(countLeading(facts, decoder->key, arena, &leading, error));
        stamp = prArenaPrint(arena, "N+%ld+abs(STARTPTS-(%" PRId64 "))*%d", key->packet + leading, key->shown,
                             index->frame_count);
    }
    const char *filters =
        stamp ? prArenaPrint(arena, "setpts=%s,trim=start_pts=%" PRId64, stamp, stampOf(index, decoder->next))
              : NULL;
    prCommandAdd(command, "-vf", filters);
    return PR_OK;
}

static PrStatus launch(PrDecoder *decoder, const PrMovieFacts *facts, PrError *error) {
    const PrMovieIndex *index = &facts->index;
    prFfmpegStop(&decoder->ffmpeg);
    decoder->nut = (PrNut){0};
    decoder->attempts++;
    PrCommand command = {0};
    const char *time = seekTime(index, decoder->key, &command.arena);
    const char *tick = prArenaPrint(&command.arena, "%d/%d", index->tick[0], index->tick[1]);
    prCommandAdd(&command, "ffmpeg", "-nostdin", "-v", "error", "-xerror", "-copyts", "-noautorotate",
                 PR_MOVIE_DEMUXERS);
    if (facts->decoder)
        prCommandAdd(&command, "-c:v", facts->decoder);
    if (facts->cropped)
        prCommandAdd(&command, "-apply_cropping", "codec");
    if (decoder->key > 0 && (index->counted || index->keys[decoder->key].seek > index->frames[0].shown))
        prCommandAdd(&command, "-noaccurate_seek", "-seek_timestamp", "1", "-ss", time);
    prCommandAdd(&command, "-i");
    prCommandAddPath(&command, facts->path);
    PrStatus status = addFilters(&command, decoder, facts, error);
    if (status != PR_OK) {
        prCommandDestroy(&command);
        return status;
    }
    /* Into NUT, every version of ffmpeg passes frames on without dropping or repeating any. */
    prCommandAdd(&command, "-map", "0:V:0", "-map_metadata", "-1", "-map_chapters", "-1", "-c:v", "rawvideo",
                 "-pix_fmt", facts->layout.name, "-enc_time_base", tick, "-f", "nut", "-write_index", "0",
                 "pipe:1");
    return prFfmpegStart(&decoder->ffmpeg, &command, error);
}

PrStatus prDecoderStart(PrDecoder *decoder, const PrMovieFacts *facts, int32_t frame, PrError *error) {
    const PrMovieIndex *index = &facts->index;
    decoder->next = frame;
    decoder->key = index->frames[index->counted ? PR_MAX(frame - LONGEST_REORDER, 0) : frame].key;
    decoder->attempts = 0;
    return launch(decoder, facts, error);
}

/* A frame that the index does not list, such as one that an edit hides, is passed over. */
static PrStatus receive(PrDecoder *decoder, const PrMovieFacts *facts, uint8_t *samples, PrError *error) {
    const PrMovieIndex *index = &facts->index;
    double tick = prMovieSeconds(index, 1), wanted = prMovieSeconds(index, stampOf(index, decoder->next)),
           time;
    do
        PR_TRY(prNutReceive(&decoder->nut, &decoder->ffmpeg, samples, facts->layout.bytes, &time, error));
    while (time < wanted - tick / 2);
    if (time > wanted + tick / 2)
        return prFail(error, PR_ERROR_BAD_FILE, "the decoder skipped it, so the file is damaged there");
    return PR_OK;
}

/* A container may call a frame a key frame that is none, or seek past it. Then the decoder starts again from
 * further back, and at last from the start. */
PrStatus prDecoderNext(PrDecoder *decoder, const PrMovieFacts *facts, uint8_t *samples, PrError *error) {
    PrStatus status;
    while ((status = receive(decoder, facts, samples, error)) != PR_OK && decoder->attempts &&
           decoder->key > 0) {
        decoder->key = decoder->attempts == 1 ? PR_MAX(decoder->key - 2, 0) : 0;
        PR_TRY(launch(decoder, facts, error));
    }
    decoder->attempts = 0;
    if (status != PR_OK)
        prErrorPrefix(error, "cannot decode frame %d", decoder->next + 1);
    if (status != PR_OK || ++decoder->next == facts->index.frame_count)
        prFfmpegStop(&decoder->ffmpeg);
    return status;
}
