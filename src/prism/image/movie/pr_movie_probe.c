/* Asks ffprobe what a movie holds, and when each of its frames is shown. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "image/movie/pr_ffmpeg.h"
#include "image/movie/pr_movie.h"
#include "image/pr_sequence.h"

enum { ANSWER_LIMIT = 1 << 28, CICP_UNSPECIFIED = 2, TALLEST_STANDARD_DEFINITION = 576 };

static const char entries[] =
    "packet=pts,dts,flags:stream=codec_name,width,height,pix_fmt,sample_aspect_ratio,r_frame_rate,time_base,"
    "color_space,color_primaries,color_transfer:stream_tags=timecode:stream_side_data=rotation:"
    "format_tags=timecode";

/* ffprobe's names for the code points of ITU-T H.273. */
static const char *const primaries_names[] = {
    [1] = "bt709",     [2] = "unknown", [5] = "bt470bg",   [6] = "smpte170m",
    [7] = "smpte240m", [9] = "bt2020",  [11] = "smpte431", [12] = "smpte432",
};
static const char *const transfer_names[] = {
    [1] = "bt709",      [2] = "unknown",    [4] = "bt470m",        [5] = "bt470bg",
    [6] = "smpte170m",  [8] = "linear",     [13] = "iec61966-2-1", [14] = "bt2020-10",
    [15] = "bt2020-12", [16] = "smpte2084", [18] = "arib-std-b67",
};

static const char *textOf(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static int64_t numberOf(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* "24000/1001" or "4:3". Leaves `parts` as they are unless both are positive. */
static double fractionOf(const json_t *object, const char *key, int32_t parts[2]) {
    char *end;
    long above = strtol(textOf(object, key), &end, 10), below = *end ? strtol(end + 1, NULL, 10) : 0;
    if (above < 1 || below < 1 || above > INT32_MAX || below > INT32_MAX)
        return 0;
    parts[0] = (int32_t)above;
    parts[1] = (int32_t)below;
    return (double)above / (double)below;
}

static int codePointOf(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (names[i] && strcmp(name, names[i]) == 0)
            return (int)i;
    return *name && strcmp(name, "reserved") != 0 ? -1 : CICP_UNSPECIFIED;
}

static PrStatus ask(const char *path, json_t **answer, PrError *error) {
    PrCommand command = {0};
    PrFfmpeg ffprobe;
    prCommandAdd(&command, "ffprobe", "-v", "error", "-of", "json=compact=1", "-select_streams", "V:0",
                 "-show_entries", entries, "-show_pixel_formats", PR_MOVIE_DEMUXERS);
    prCommandAddPath(&command, path);
    PR_TRY(prFfmpegStart(&ffprobe, &command, error));
    PrBytes text;
    PrStatus status = prFileReadDescriptor(ffprobe.channel, "its list of frames", ANSWER_LIMIT, &text, error);
    if (status == PR_OK)
        status = prFfmpegFinish(&ffprobe, error);
    prFfmpegStop(&ffprobe);
    json_error_t failure;
    if (status == PR_OK && !(*answer = json_loadb((char *)text.data, text.size, 0, &failure)))
        status = prFail(error, PR_ERROR_IO, "cannot read ffprobe's answer: %s", failure.text);
    free(text.data);
    return status;
}

static PrStatus readLayout(const json_t *answer, const json_t *stream, PrMovieFacts *facts, PrError *error) {
    const json_t *layouts = json_object_get(answer, "pixel_formats"), *layout = NULL;
    for (size_t i = 0; i < json_array_size(layouts); i++)
        if (strcmp(textOf(json_array_get(layouts, i), "name"), textOf(stream, "pix_fmt")) == 0)
            layout = json_array_get(layouts, i);
    if (!layout)
        return prFail(error, PR_ERROR_UNSUPPORTED, "ffmpeg cannot decode its pictures (codec '%s')",
                      facts->codec);
    const json_t *flags = json_object_get(layout, "flags");
    int64_t bits = numberOf(json_array_get(json_object_get(layout, "components"), 0), "bit_depth");
    facts->spec.type = bits > 8 ? PR_SAMPLE_UINT16 : PR_SAMPLE_UINT8;
    facts->spec.bits = (int)PR_CLAMP(bits, 8, 16);
    facts->spec.alpha = numberOf(flags, "alpha") ? PR_ALPHA_STRAIGHT : PR_ALPHA_NONE;
    facts->rgb = numberOf(flags, "rgb") || numberOf(layout, "nb_components") < 3;

    int64_t width = numberOf(stream, "width"), height = numberOf(stream, "height");
    PR_TRY(prImageCheckSize(width, height, error));
    facts->spec.data = prRect(0, 0, width, height);
    facts->odd_chroma = width % (1 << (numberOf(layout, "log2_chroma_w") & 3)) ||
                        height % (1 << (numberOf(layout, "log2_chroma_h") & 3));
    const char *matrix = textOf(stream, "color_space");
    if (!facts->rgb && (!*matrix || strcmp(matrix, "reserved") == 0 || strcmp(matrix, "gbr") == 0))
        facts->matrix = height > TALLEST_STANDARD_DEFINITION ? "bt709" : "smpte170m";
    return PR_OK;
}

/* ffmpeg turns the picture as the file asks, such as that of a phone held upright. */
static void readShape(const json_t *stream, PrImageSpec *spec) {
    spec->pixel_aspect = fractionOf(stream, "sample_aspect_ratio", (int32_t[2]){0});
    const json_t *notes = json_object_get(stream, "side_data_list");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        if (llabs(numberOf(json_array_get(notes, i), "rotation") % 180) != 90)
            continue;
        spec->data = prRect(0, 0, spec->data.y1, spec->data.x1);
        spec->pixel_aspect = spec->pixel_aspect > 0 ? 1 / spec->pixel_aspect : 1;
    }
}

static int compareShown(const void *a, const void *b) {
    int64_t first = ((const PrMovieFrame *)a)->shown, second = ((const PrMovieFrame *)b)->shown;
    return (first > second) - (first < second);
}

/* Packets come in the order of decoding. One that is shown before the last key frame needs the key frame
 * before that too, and without one it is never shown. Nor is one that an edit has cut (flag D). */
static PrStatus readFrames(const json_t *packets, PrArena *arena, PrMovieFacts *facts, PrError *error) {
    size_t count = json_array_size(packets), key_count = 0;
    if (count > PR_FRAME_COUNT_LIMIT)
        return prFail(error, PR_ERROR_LIMIT, "%zu frames are past the limit of %d", count,
                      PR_FRAME_COUNT_LIMIT);
    if (!(facts->frames = prArenaNew(arena, PrMovieFrame, count + 1)))
        return prOutOfMemory(error);
    PrMovieFrame key = {0}, earlier_key = {0};
    for (size_t i = 0; i < count; i++) {
        const json_t *packet = json_array_get(packets, i);
        if (!json_object_get(packet, "pts"))
            return prFail(error, PR_ERROR_UNSUPPORTED, "it does not say when its frames are shown");
        int64_t shown = numberOf(packet, "pts");
        if (strchr(textOf(packet, "flags"), 'K')) {
            earlier_key = key;
            key = (PrMovieFrame){shown, PR_MIN(shown, numberOf(packet, "dts"))};
            key_count++;
        }
        bool leads = shown < key.shown;
        if (key_count > leads && !strchr(textOf(packet, "flags"), 'D'))
            facts->frames[facts->frame_count++] = (PrMovieFrame){shown, leads ? earlier_key.seek : key.seek};
    }
    qsort(facts->frames, (size_t)facts->frame_count, sizeof *facts->frames, compareShown);
    return facts->frame_count ? PR_OK : prFail(error, PR_ERROR_BAD_FILE, "the movie has no frames");
}

static PrStatus readFacts(const json_t *answer, PrArena *arena, PrMovieFacts *facts, PrError *error) {
    const json_t *stream = json_array_get(json_object_get(answer, "streams"), 0);
    if (!stream)
        return prFail(error, PR_ERROR_UNSUPPORTED, "the file holds no moving pictures");
    const char *timecode = textOf(json_object_get(stream, "tags"), "timecode");
    if (!*timecode)
        timecode = textOf(json_object_get(json_object_get(answer, "format"), "tags"), "timecode");
    *facts = (PrMovieFacts){.codec = prArenaText(arena, textOf(stream, "codec_name")),
                            .timecode = prArenaText(arena, timecode),
                            .tick = fractionOf(stream, "time_base", (int32_t[2]){0})};
    if (!facts->codec || !facts->timecode)
        return prOutOfMemory(error);
    fractionOf(stream, "r_frame_rate", facts->rate);
    facts->spec.color = prColorTagFromCicp(
        codePointOf(textOf(stream, "color_primaries"), primaries_names, PR_COUNT(primaries_names)),
        codePointOf(textOf(stream, "color_transfer"), transfer_names, PR_COUNT(transfer_names)));
    PR_TRY(readLayout(answer, stream, facts, error));
    readShape(stream, &facts->spec);
    return readFrames(json_object_get(answer, "packets"), arena, facts, error);
}

PrStatus prMovieProbe(const char *path, PrArena *arena, PrMovieFacts *facts, PrError *error) {
    json_t *answer = NULL;
    PR_TRY(ask(path, &answer, error));
    PrStatus status = readFacts(answer, arena, facts, error);
    json_decref(answer);
    return status;
}
