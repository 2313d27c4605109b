/* Writes a movie by passing 16-bit RGB to ffmpeg, which converts it to Y'CbCr, encodes it and tags it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "image/movie/pr_ffmpeg.h"
#include "image/movie/pr_movie.h"
#include "image/pr_raster.h"
#include "image/pr_sequence.h"

enum { MOV = 1 << PR_CONTAINER_MOV, MP4 = 1 << PR_CONTAINER_MP4, MXF = 1 << PR_CONTAINER_MXF };
enum { EIGHT = 1 << PR_DEPTH_8, TEN = 1 << PR_DEPTH_10 };
enum { CICP_REC709 = 1, CICP_UNSPECIFIED = 2, CICP_REC2020 = 9, CICP_SRGB = 13 };
enum { BATCH_BYTES = 1 << 18, USUAL_RATE_FACTOR = 18, WORST_RATE_FACTOR = 51 };

typedef struct Codec {
    const char *name, *encoder, *profile;
    int chroma;
    unsigned depths, containers; /* sets; the lowest depth is the default */
    bool alpha;
} Codec;

static const Codec codecs[] = {
    {"prores_proxy", "prores_ks", "proxy", 422, TEN, MOV},
    {"prores_lt", "prores_ks", "lt", 422, TEN, MOV},
    {"prores_422", "prores_ks", "standard", 422, TEN, MOV},
    {"prores_hq", "prores_ks", "hq", 422, TEN, MOV},
    {"prores_4444", "prores_ks", "4444", 444, TEN, MOV, true},
    {"prores_4444xq", "prores_ks", "4444xq", 444, TEN, MOV, true},
    {"dnxhr_lb", "dnxhd", "dnxhr_lb", 422, EIGHT, MOV | MXF},
    {"dnxhr_sq", "dnxhd", "dnxhr_sq", 422, EIGHT, MOV | MXF},
    {"dnxhr_hq", "dnxhd", "dnxhr_hq", 422, EIGHT, MOV | MXF},
    {"dnxhr_hqx", "dnxhd", "dnxhr_hqx", 422, TEN, MOV | MXF},
    {"dnxhr_444", "dnxhd", "dnxhr_444", 444, TEN, MOV | MXF},
    {"h264", "libx264", NULL, 420, EIGHT | TEN, MOV | MP4},
};

/* In the order of PrContainer. */
static const struct {
    const char *muxer, *codec, *sound;
} containers[] = {
    {"mov", "prores_hq", "pcm_s24le"}, {"mp4", "h264", "aac"}, {"mxf", "dnxhr_hq", "pcm_s24le"}};

typedef struct Writer {
    PrFfmpeg ffmpeg;
    const PrOutputFile *file;
    int32_t width, height; /* with padding */
    int32_t last_row;      /* of the picture */
    int channels;
    size_t row_bytes, batch_rows, waiting; /* `waiting` counts the rows in `batch` */
    uint8_t batch[];
} Writer;

static PrStatus findCodec(PrContainer container, const char *name, const Codec **codec, PrError *error) {
    char known[200] = "";
    name = name ? name : containers[container].codec;
    for (*codec = codecs; *codec < codecs + PR_COUNT(codecs); ++*codec) {
        if (!((*codec)->containers & 1u << container))
            continue;
        if (strcasecmp(name, (*codec)->name) == 0)
            return PR_OK;
        prListName(known, sizeof known, (*codec)->name);
    }
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a .%s file has no codec '%s'; it has %s",
                  containers[container].muxer, name, known);
}

PrStatus prMoviePlan(PrContainer container, const PrWriteOptions *options, PrImageSpec *spec,
                     PrError *error) {
    const Codec *codec;
    PR_TRY(findCodec(container, options->codec, &codec, error));
    PR_TRY(prPlanDepth(codec->name, options, codec->depths, PR_DEPTH_16, spec, error));
    if (options->compression)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a movie takes `codec`, not `compression`");
    if (codec->profile && !isnan(options->quality))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%s takes no `quality`: the codec's name sets it",
                      codec->name);
    if (options->timecode && !prTimecodeParse(options->timecode, &(PrTimecode){0}))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "timecode: expected one such as 01:00:00:00, found '%s'", options->timecode);
    spec->type = PR_SAMPLE_UINT16;
    spec->bits = 16;
    spec->gray = false;
    if (container == PR_CONTAINER_MXF && spec->color.kind != PR_COLOR_TAGGED)
        spec->color = prColorTagNamed("rec709"); /* it has no tag for the sRGB curve */
    spec->alpha = codec->alpha && spec->alpha != PR_ALPHA_NONE ? PR_ALPHA_STRAIGHT : PR_ALPHA_NONE;
    return PR_OK;
}

/* The write's own, or else the first frame's if it suits the rate. NULL for none. */
static PrStatus findTimecode(const PrWriteDesc *desc, char room[PR_TIMECODE_SIZE], const char **text,
                             PrError *error) {
    uint32_t packed;
    PrTimecode timecode;
    *text = desc->options.timecode;
    if (!*text && prMetadataTimecode(desc->spec.metadata, &packed))
        *text = prTimecodeUnpack(packed, room);
    if (*text && prTimecodeParse(*text, &timecode) &&
        prTimecodeFits(timecode, desc->fps_numerator, desc->fps_denominator))
        return PR_OK;
    *text = NULL;
    if (!desc->options.timecode)
        return PR_OK;
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "there is no timecode %s at %d/%d frames a second",
                  desc->options.timecode, desc->fps_numerator, desc->fps_denominator);
}

/* The sound is cut to the pictures, or filled up with silence. */
static void addSound(PrCommand *command, PrContainer container, const PrWriteDesc *desc) {
    double microseconds = 1e6 * (double)desc->frame_count * desc->fps_denominator / desc->fps_numerator;
    const char *length = prArenaPrint(&command->arena, "apad,atrim=end=%.0fus", microseconds);
    prCommandAdd(command, "-i");
    prCommandAddPath(command, desc->options.audio);
    prCommandAdd(command, "-map", "0:v", "-map", "1:a:0", "-map_metadata", "-1", "-map_chapters", "-1",
                 "-c:a", containers[container].sound, "-ar", "48000");
    if (desc->frame_count)
        prCommandAdd(command, "-af", length);
    else
        prCommandAdd(command, "-af", "apad", "-shortest");
}

static bool isFilterOption(const PrWriteOptions *options, size_t index) {
    const char *word = options->ffmpeg_args[index];
    return index + 1 < options->ffmpeg_arg_count &&
           (strcmp(word, "-vf") == 0 || strcmp(word, "-filter:v") == 0);
}

/* Tags alone would leave ffmpeg's own matrix, BT.601. The user's filters go before the conversion, which they
 * would otherwise replace. */
static void addColor(PrCommand *command, const PrWriteDesc *desc) {
    int primaries, transfer;
    prColorTagToCicp(&desc->spec.color, &primaries, &transfer);
    primaries = primaries == CICP_UNSPECIFIED ? CICP_REC709 : primaries;
    transfer = transfer == CICP_UNSPECIFIED ? CICP_REC709 : transfer;
    const char *matrix = primaries == CICP_REC2020 ? "bt2020nc" : "bt709", *theirs = "null";
    for (size_t i = 0; i < desc->options.ffmpeg_arg_count; i++)
        if (isFilterOption(&desc->options, i))
            theirs = desc->options.ffmpeg_args[++i];
    PrArena *arena = &command->arena;
    const char *filters =
        prArenaPrint(arena,
                     "setsar=%ld/10000:max=10000,%s,format=gbrp16le|gbrap16le,"
                     "setparams=range=pc:colorspace=gbr,zscale=m=%s:r=limited:c=left,"
                     "setparams=range=tv:colorspace=%s:color_primaries=%d:color_trc=%d",
                     lround(desc->spec.pixel_aspect * 10000), theirs, matrix, matrix, primaries, transfer);
    const char *codes[] = {prArenaPrint(arena, "%d", primaries), prArenaPrint(arena, "%d", transfer)};
    prCommandAdd(command, "-vf", filters, "-color_range", "tv", "-colorspace", matrix, "-color_primaries",
                 codes[0], "-color_trc", codes[1]);
}

static void addCodec(PrCommand *command, const Codec *codec, const PrWriteDesc *desc) {
    bool deep = codec->depths == TEN || desc->options.depth == PR_DEPTH_10;
    const char *layout = prArenaPrint(&command->arena, "yuv%s%dp%s", desc->spec.alpha ? "a" : "",
                                      codec->chroma, deep ? "10le" : "");
    prCommandAdd(command, "-c:v", codec->encoder, "-pix_fmt", layout);
    double quality = desc->options.quality;
    /* A factor of 0 is lossless, which few players take. */
    long factor = isnan(quality) ? USUAL_RATE_FACTOR : WORST_RATE_FACTOR - lround(quality / 2);
    if (codec->profile)
        prCommandAdd(command, "-profile:v", codec->profile);
    else
        prCommandAdd(command, "-crf", prArenaPrint(&command->arena, "%ld", factor));
}

static PrStatus startEncoder(Writer *writer, PrContainer container, const Codec *codec,
                             const PrWriteDesc *desc, PrError *error) {
    const PrWriteOptions *options = &desc->options;
    char room[PR_TIMECODE_SIZE];
    const char *timecode;
    PR_TRY(findTimecode(desc, room, &timecode, error));
    if (options->audio && access(options->audio, R_OK) != 0)
        return prFailErrno(error, "cannot read %s", options->audio);

    int primaries, transfer;
    prColorTagToCicp(&desc->spec.color, &primaries, &transfer);
    if (container == PR_CONTAINER_MXF && transfer == CICP_SRGB)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "an MXF file has no tag for the sRGB curve; use colorspace: rec709, or a .mov file");

    PrCommand command = {0};
    const char *size = prArenaPrint(&command.arena, "%dx%d", writer->width, writer->height);
    const char *rate = prArenaPrint(&command.arena, "%d/%d", desc->fps_numerator, desc->fps_denominator);
    prCommandAdd(&command, "ffmpeg", "-nostdin", "-v", "error", "-xerror", "-y", "-f", "rawvideo", "-pix_fmt",
                 writer->channels == 4 ? "rgba64le" : "rgb48le", "-s", size, "-framerate", rate, "-i",
                 "pipe:0");
    if (options->audio)
        addSound(&command, container, desc);
    addColor(&command, desc);
    addCodec(&command, codec, desc);
    if (timecode)
        prCommandAdd(&command, "-timecode", timecode);
    if (container != PR_CONTAINER_MXF)
        prCommandAdd(&command, "-movflags", codec->profile ? "+write_colr" : "+write_colr+faststart");
    prCommandAdd(&command, "-f", containers[container].muxer);
    for (size_t i = 0; i < options->ffmpeg_arg_count; i++) {
        if (isFilterOption(options, i))
            i++;
        else
            prCommandAdd(&command, options->ffmpeg_args[i]);
    }
    prCommandAddPath(&command, writer->file->temporary);
    return prFfmpegStart(&writer->ffmpeg, &command, error);
}

PrStatus prMovieBegin(PrContainer container, const PrWriteDesc *desc, const PrOutputFile *file, void **writer,
                      PrError *error) {
    const Codec *codec;
    PR_TRY(findCodec(container, desc->options.codec, &codec, error));
    PrRect rect = desc->spec.data;
    Writer shape = {.file = file,
                    .width = (int32_t)prRoundUp(rect.x1, codec->chroma == 444 ? 1 : 2),
                    .height = (int32_t)prRoundUp(rect.y1, codec->chroma == 420 ? 2 : 1),
                    .last_row = rect.y1 - 1,
                    .channels = prStoredChannels(&desc->spec)};
    shape.row_bytes = (size_t)shape.width * shape.channels * sizeof(uint16_t);
    shape.batch_rows = prCeilDiv(BATCH_BYTES, shape.row_bytes);
    Writer *made = malloc(sizeof *made + shape.batch_rows * shape.row_bytes);
    if (!made)
        return prOutOfMemory(error);
    *made = shape;
    PrStatus status = startEncoder(made, container, codec, desc, error);
    if (status == PR_OK)
        *writer = made;
    else
        free(made);
    return status;
}

static PrStatus sendBatch(Writer *writer, PrError *error) {
    size_t size = writer->waiting * writer->row_bytes;
    writer->waiting = 0;
    return prFfmpegSend(&writer->ffmpeg, writer->batch, size, error);
}

/* Padding repeats the edge: black would bleed into the picture's own colour. */
PrStatus prMovieRows(void *writer, const PrPixels *strip, PrError *error) {
    Writer *movie = writer;
    size_t pixel = movie->channels * sizeof(uint16_t);
    int32_t end = strip->rect.y1 > movie->last_row ? movie->height : strip->rect.y1;
    for (int32_t y = strip->rect.y0; y < end; y++) {
        uint8_t *row = movie->batch + movie->waiting++ * movie->row_bytes, *row_end = row + movie->row_bytes;
        prPackRow(row, strip, PR_MIN(y, movie->last_row), movie->channels);
        if (movie->width > prRectWidth(strip->rect))
            memcpy(row_end - pixel, row_end - 2 * pixel, pixel);
        if (movie->waiting == movie->batch_rows || y + 1 == movie->height)
            PR_TRY(sendBatch(movie, error));
    }
    return PR_OK;
}

PrStatus prMovieEnd(void *writer, PrStatus status, PrError *error) {
    Writer *movie = writer;
    if (status == PR_OK)
        status = prFfmpegFinish(&movie->ffmpeg, error);
    if (status == PR_OK && lseek(movie->file->descriptor, 0, SEEK_END) == 0)
        status = prFail(error, PR_ERROR_IO, "ffmpeg wrote nothing");
    prFfmpegStop(&movie->ffmpeg);
    free(movie);
    return status;
}
