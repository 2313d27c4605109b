/* Writes a movie: gathers the Y'CbCr that the graph has made into planar frames, and hands them to an
 * encoder. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "image/movie/pr_movie_encoder.h"
#include "image/movie/pr_movie_sound.h"
#include "image/pr_samples.h"

/* One channel of the frame that is being gathered. */
typedef struct Channel {
    size_t strip; /* that it comes in */
    size_t start; /* in the frame, in bytes */
    int32_t width, height, padded_width, padded_height;
    int32_t rows; /* that have come */
} Channel;

typedef struct Writer {
    PrFfmpeg ffmpeg;
    const PrOutputFile *file;
    PrOutputFile sound; /* a temporary file that never gets a name; zero for a silent movie */
    Channel channels[4];
    size_t channel_count, sample_size, frame_bytes;
    uint8_t *frame;
    double mxf_aspect; /* of the pixels; 1 for any other container */
} Writer;

static void layOut(Writer *writer, const PrImageSpec *spec) {
    Channel luma = {
        0, 0, spec->data.x1, spec->data.y1, prMoviePaddedSide(spec, 0), prMoviePaddedSide(spec, 1)};
    Channel chroma = luma;
    if (spec->chroma.step[0]) {
        int32_t width = luma.padded_width / (int)spec->chroma.step[0];
        int32_t height = luma.padded_height / (int)spec->chroma.step[1];
        chroma = (Channel){1, 0, width, height, width, height};
    }
    writer->channel_count = spec->alpha == PR_ALPHA_NONE ? 3 : 4;
    writer->sample_size = prSampleSize(spec->type);
    for (size_t i = 0; i < writer->channel_count; i++) {
        Channel *channel = &writer->channels[i];
        *channel = i == 1 || i == 2 ? chroma : luma;
        channel->start = writer->frame_bytes;
        writer->frame_bytes += (size_t)channel->padded_width * channel->padded_height * writer->sample_size;
    }
}

static PrStatus start(Writer *writer, PrContainer container, const PrWriteDesc *desc, PrError *error) {
    layOut(writer, &desc->spec);
    if (!(writer->frame = malloc(writer->frame_bytes)))
        return prOutOfMemory(error);
    int channels = 0;
    if (desc->clip_count && !prMovieIsMuted(&desc->options)) {
        PrOutputFile sound;
        PR_TRY(prOutputFileOpen(&sound, desc->path, error));
        writer->sound = sound;
        PR_TRY(prMovieWriteSound(desc, container == PR_CONTAINER_MP4, &writer->sound, &channels, error));
    }
    return prMovieStartEncoder(container, desc, writer->file->temporary, writer->sound.temporary, channels,
                               &writer->ffmpeg, error);
}

PrStatus prMovieBegin(PrContainer container, const PrWriteDesc *desc, const PrOutputFile *file, void **writer,
                      PrError *error) {
    Writer *made = malloc(sizeof *made);
    if (!made)
        return prOutOfMemory(error);
    *made = (Writer){.file = file, .mxf_aspect = container == PR_CONTAINER_MXF ? desc->spec.pixel_aspect : 1};
    PrStatus status = start(made, container, desc, error);
    if (status != PR_OK)
        return prMovieEnd(made, status, error);
    *writer = made;
    return PR_OK;
}

#define PICK(Sample)                                                                                         \
    for (size_t x = 0; x < count; x++)                                                                       \
    ((Sample *)to)[x] = ((const Sample *)from)[4 * x]

static void pick(uint8_t *restrict to, const uint8_t *restrict from, size_t count, size_t sample_size) {
    if (sample_size == 1)
        PICK(uint8_t);
    else
        PICK(uint16_t);
}

/* Padding repeats the edge: black would bleed into the picture's own colour. */
static void takeRows(Writer *writer, size_t index, const PrPixels *strip) {
    Channel *channel = &writer->channels[index];
    size_t size = writer->sample_size, row_bytes = channel->padded_width * size;
    int32_t end = strip->rect.y1 == channel->height ? channel->padded_height : strip->rect.y1;
    for (int32_t y = strip->rect.y0; y < end; y++) {
        uint8_t *row = writer->frame + channel->start + y * row_bytes;
        pick(row, (const uint8_t *)prPixelAt(strip, 0, PR_MIN(y, channel->height - 1)) + index * size,
             channel->width, size);
        for (int32_t x = channel->width; x < channel->padded_width; x++)
            memcpy(row + x * size, row + (x - 1) * size, size);
    }
    channel->rows += prRectHeight(strip->rect);
}

PrStatus prMovieRows(void *writer, const PrPixels *strips, PrError *error) {
    Writer *movie = writer;
    bool complete = true;
    for (size_t i = 0; i < movie->channel_count; i++) {
        Channel *channel = &movie->channels[i];
        if (!prRectEmpty(strips[channel->strip].rect))
            takeRows(movie, i, &strips[channel->strip]);
        complete &= channel->rows == channel->height;
    }
    if (!complete)
        return PR_OK;
    for (size_t i = 0; i < movie->channel_count; i++)
        movie->channels[i].rows = 0;
    return prFfmpegSend(&movie->ffmpeg, movie->frame, movie->frame_bytes, error);
}

PrStatus prMovieEnd(void *writer, PrStatus status, PrError *error) {
    Writer *movie = writer;
    if (status == PR_OK)
        status = prFfmpegFinish(&movie->ffmpeg, error);
    if (status == PR_OK && lseek(movie->file->descriptor, 0, SEEK_END) == 0)
        status = prFail(error, PR_ERROR_IO, "ffmpeg wrote nothing");
    if (status == PR_OK && movie->mxf_aspect != 1)
        status = prMovieSetMxfAspect(movie->file->temporary, movie->channels->padded_width,
                                     movie->channels->padded_height, movie->mxf_aspect, error);
    prFfmpegStop(&movie->ffmpeg);
    if (movie->sound.temporary)
        prOutputFileClose(&movie->sound, PR_ERROR_CANCELED, NULL);
    free(movie->frame);
    free(movie);
    return status;
}
