/* Asks ffprobe what a movie holds. */
#include <stdlib.h>
#include <string.h>

#include "image/movie/pr_ffprobe.h"
#include "image/movie/pr_movie_facts.h"

static const char frame_entries[] = "frame=width,height,pix_fmt,interlaced_frame,color_range,color_space,"
                                    "color_primaries,color_transfer,chroma_location";

/* Without -nofind_stream_info, ffprobe decodes a frame and lets what it finds replace the container's tags.
 * So one ffprobe reads only the container, and a second one beside it decodes. */
static PrStatus askTwice(const char *path, PrArena *arena, const json_t **container, const json_t **decoded,
                         PrError *error) {
    PrFfmpeg first = {0}, second = {0};
    PrStatus status = prFfprobeAsk(&first, path, error, PR_MOVIE_DEMUXERS, "-select_streams", "V:0",
                                   "-nofind_stream_info", "-show_streams", "-show_entries",
                                   "packet=pts,dts,flags:format=nb_streams:format_tags=timecode");
    if (status == PR_OK)
        status =
            prFfprobeAsk(&second, path, error, PR_MOVIE_DEMUXERS, "-select_streams", "V:0", "-read_intervals",
                         "%+#1", "-show_pixel_formats", "-show_streams", "-show_entries", frame_entries);
    if (status == PR_OK)
        status = prFfprobeAnswer(&first, arena, container, error);
    if (status == PR_OK)
        status = prFfprobeAnswer(&second, arena, decoded, error);
    prFfmpegStop(&first);
    prFfmpegStop(&second);
    return status;
}

/* The text has three rows of "LABEL: A B C". The picture's (x, y) is shown at (x a0 + y a1, x b0 + y b1). */
static PrOrientation orientationOf(const char *matrix) {
    long a[2] = {1, 0}, b[2] = {0, 1};
    for (size_t row = 0; row < 2 && (matrix = strchr(matrix, ':')); row++) {
        char *end;
        a[row] = strtol(matrix + 1, &end, 10);
        b[row] = strtol(end, &end, 10);
        matrix = end;
    }
    bool turned = labs(b[0]) > labs(a[0]);
    return (PrOrientation){(turned ? b[0] : a[0]) < 0, (turned ? a[1] : b[1]) < 0, turned};
}

static void readNotes(const json_t *stream, PrMovieFacts *facts) {
    const json_t *notes = json_object_get(stream, "side_data_list");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        facts->cropped |= strcmp(prProbedText(note, "side_data_type"), "Frame Cropping") == 0;
        if (json_object_get(note, "displaymatrix"))
            facts->orientation = orientationOf(prProbedText(note, "displaymatrix"));
    }
    /* WebM keeps alpha beside the frames, where only libvpx looks for it. */
    if (strcmp(prProbedTag(stream, "alpha_mode"), "1") == 0 && strncmp(facts->codec, "vp", 2) == 0)
        facts->decoder = strcmp(facts->codec, "vp8") == 0 ? "libvpx" : "libvpx-vp9";
}

/* Some cameras give the timecode only to a stream of its own. */
static PrStatus readOtherStreams(PrArena *scratch, PrMovieFacts *facts, PrError *error) {
    PrFfmpeg ffprobe;
    const json_t *answer;
    PR_TRY(prFfprobeAsk(&ffprobe, facts->path, error, PR_MOVIE_DEMUXERS, "-nofind_stream_info",
                        "-show_entries", "stream=codec_type:stream_tags"));
    PR_TRY(prFfprobeAnswer(&ffprobe, scratch, &answer, error));
    const json_t *streams = json_object_get(answer, "streams");
    for (size_t i = 0; i < json_array_size(streams); i++) {
        const json_t *stream = json_array_get(streams, i);
        facts->has_sound |= strcmp(prProbedText(stream, "codec_type"), "audio") == 0;
        facts->timecode = *facts->timecode ? facts->timecode : prProbedTag(stream, "timecode");
    }
    return PR_OK;
}

static PrStatus probe(PrArena *scratch, PrArena *arena, PrMovieFacts *facts, PrError *error) {
    const json_t *container, *decoded;
    PR_TRY(askTwice(facts->path, scratch, &container, &decoded, error));
    const json_t *stored = prProbedFirst(container, "streams"), *stream = prProbedFirst(decoded, "streams");
    const json_t *frame = prProbedFirst(decoded, "frames"), *file = json_object_get(container, "format");
    PrMovieIndex *index = &facts->index;
    if (!stream || !prProbedFraction(stored, "time_base", &index->tick[0], &index->tick[1]))
        return prFail(error, PR_ERROR_UNSUPPORTED, "the file holds no moving pictures");
    if (!(facts->codec = prArenaText(arena, prProbedText(stream, "codec_name"))))
        return prOutOfMemory(error);
    readNotes(stored, facts);
    int32_t wide, high;
    if (prProbedFraction(stream, "sample_aspect_ratio", &wide, &high))
        facts->spec.pixel_aspect = (double)wide / high;
    /* An edit may hide the first frame. What ffprobe found of the stream then stands in for it. */
    PR_TRY(prMovieReadLayout(json_object_get(decoded, "pixel_formats"), stored, frame ? frame : stream, arena,
                             facts, error));
    PR_TRY(prMovieReadIndex(json_object_get(container, "packets"), prProbedNumber(stream, "has_b_frames"),
                            arena, index, error));
    prProbedFraction(stream, "r_frame_rate", &facts->rate.frames, &facts->rate.seconds);
    facts->rate = prMovieRate(index, facts->rate);
    facts->drift = prMovieDrift(index, facts->rate);

    facts->timecode = prProbedTag(*prProbedTag(stored, "timecode") ? stored : file, "timecode");
    if (prProbedNumber(file, "nb_streams") > 1)
        PR_TRY(readOtherStreams(scratch, facts, error));
    return (facts->timecode = prArenaText(arena, facts->timecode)) ? PR_OK : prOutOfMemory(error);
}

PrStatus prMovieProbe(const char *path, PrArena *arena, PrMovieFacts *facts, PrError *error) {
    *facts = (PrMovieFacts){prArenaText(arena, path)};
    PrArena scratch = {0};
    PrStatus status = facts->path ? probe(&scratch, arena, facts, error) : prOutOfMemory(error);
    prArenaDestroy(&scratch);
    return status;
}
