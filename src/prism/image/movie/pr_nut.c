/* Reads as much of NUT as ffmpeg writes for one track of raw frames. A stream is a series of packets, which
 * start with the letter N, and frames, which start with any other byte. */
#include "image/movie/pr_nut.h"

#include <string.h>

enum {
    HAS_TIME = 8,
    HAS_TRACK = 16,
    HAS_SIZE = 32,
    HAS_CHECKSUM = 64,
    HAS_RESERVED = 128,
    HAS_PREFIX = 1024,
    HAS_MATCH_TIME = 2048,
    HAS_FLAGS = 4096,
};
enum { CHECKSUM_SIZE = 4, LARGEST_SMALL = 4096 };

/* After a failure it reads only zeros, so a header is checked once, at its end. */
typedef struct Reader {
    PrFfmpeg *ffmpeg;
    PrError *error;
    PrStatus status;
    uint64_t position;
} Reader;

static uint8_t byte(Reader *in) {
    uint8_t value = 0;
    if (in->status == PR_OK)
        in->status = prFfmpegReceive(in->ffmpeg, &value, 1, in->error);
    in->position++;
    return value;
}

static void skip(Reader *in, uint64_t count) {
    while (count-- > 0 && in->status == PR_OK)
        byte(in);
}

/* Seven bits a byte, for as long as the top bit is set. */
static uint64_t number(Reader *in) {
    uint64_t value = 0;
    for (uint8_t next = 0x80; next & 0x80;) {
        next = byte(in);
        value = value << 7 | (next & 0x7F);
    }
    return value;
}

static void skipNumbers(Reader *in, uint64_t count) {
    while (count-- > 0 && in->status == PR_OK)
        number(in);
}

/* 0, 1, 2, 3... stand for 0, 1, -1, 2... */
static int64_t signedNumber(Reader *in) {
    uint64_t value = number(in) + 1;
    return value & 1 ? -(int64_t)(value >> 1) : (int64_t)(value >> 1);
}

/* Runs of rows, each of which states only its first few fields. */
static void readCodes(Reader *in, PrNut *nut) {
    struct PrNutCode run = {.size_unit = 1};
    for (size_t code = 0; code < PR_NUT_CODES && in->status == PR_OK;) {
        run.flags = number(in);
        uint64_t fields = number(in);
        run.time_step = fields > 0 ? signedNumber(in) : run.time_step;
        run.size_unit = fields > 1 ? number(in) : run.size_unit;
        skipNumbers(in, fields > 2); /* the track */
        run.size_rest = fields > 3 ? number(in) : 0;
        run.reserved = fields > 4 ? number(in) : 0;
        uint64_t count = fields > 5 ? number(in) : run.size_unit - run.size_rest;
        skipNumbers(in, fields > 6); /* a time for matching */
        run.prefix = fields > 7 ? number(in) : run.prefix;
        skipNumbers(in, fields > 8 ? fields - 8 : 0);
        for (; count > 0 && code < PR_NUT_CODES; code++) {
            if (code == 'N')
                continue;
            nut->codes[code] = run;
            run.size_rest++;
            count--;
        }
    }
}

static void readMainHeader(Reader *in, PrNut *nut) {
    uint64_t version = number(in);
    skipNumbers(in, version > 3 ? 4 : 3); /* a minor version, the counts of tracks and ticks, and a limit */
    nut->tick = (double)number(in);
    nut->tick /= (double)number(in);
    readCodes(in, nut);
    uint64_t count = number(in);
    for (size_t i = 1; i <= count && i < PR_NUT_PREFIXES; i++) {
        uint64_t size = number(in);
        nut->prefixes[i].size = (uint8_t)PR_MIN(size, PR_NUT_PREFIX_SIZE);
        for (size_t at = 0; at < nut->prefixes[i].size; at++)
            nut->prefixes[i].bytes[at] = byte(in);
        skip(in, size - nut->prefixes[i].size);
    }
}

static void readTrackHeader(Reader *in, PrNut *nut) {
    skipNumbers(in, 2);   /* its number and its kind */
    skip(in, number(in)); /* its codec */
    skipNumbers(in, 1);   /* its tick */
    nut->short_time_bits = number(in) % 32;
    skipNumbers(in, 3);   /* a limit, a delay and flags */
    skip(in, number(in)); /* the codec's own data */
    nut->width = (int64_t)number(in);
    nut->height = (int64_t)number(in);
}

/* Its name has eight bytes, and the second tells the kinds apart. */
static void readPacket(Reader *in, PrNut *nut) {
    uint8_t kind = byte(in);
    skip(in, 6);
    uint64_t size = number(in);
    skip(in, size > LARGEST_SMALL ? CHECKSUM_SIZE : 0);
    uint64_t end = in->position + size;
    if (kind == 'M')
        readMainHeader(in, nut);
    else if (kind == 'S')
        readTrackHeader(in, nut);
    else if (kind == 'K')
        nut->last_time = (int64_t)number(in);
    skip(in, end > in->position ? end - in->position : 0);
}

/* A small number is only the low bits of a time near the last one. */
static int64_t wholeTime(const PrNut *nut, uint64_t coded) {
    uint64_t mask = (UINT64_C(1) << nut->short_time_bits) - 1, least = (uint64_t)nut->last_time - mask / 2;
    return (int64_t)(coded > mask ? coded - mask - 1 : ((coded - least) & mask) + least);
}

PrStatus prNutReceive(PrNut *nut, PrFfmpeg *ffmpeg, uint8_t *frame, size_t size, double *seconds,
                      PrError *error) {
    Reader in = {ffmpeg, error};
    skip(&in, nut->begun ? 0 : sizeof "nut/multimedia container");
    nut->begun = true;
    uint8_t first;
    while ((first = byte(&in)) == 'N')
        readPacket(&in, nut);
    const struct PrNutCode *code = &nut->codes[first];
    uint64_t flags = code->flags ^ (code->flags & HAS_FLAGS ? number(&in) : 0);
    skipNumbers(&in, (flags & HAS_TRACK) != 0);
    nut->last_time = flags & HAS_TIME ? wholeTime(nut, number(&in)) : nut->last_time + code->time_step;
    uint64_t stated = code->size_rest + (flags & HAS_SIZE ? number(&in) * code->size_unit : 0);
    skipNumbers(&in, (flags & HAS_MATCH_TIME) != 0);
    uint64_t prefix_index = flags & HAS_PREFIX ? number(&in) : code->prefix;
    skipNumbers(&in, flags & HAS_RESERVED ? number(&in) : code->reserved);
    skip(&in, flags & HAS_CHECKSUM ? CHECKSUM_SIZE : 0);
    PR_TRY(in.status);

    const struct PrNutPrefix *prefix =
        &nut->prefixes[size > LARGEST_SMALL ? 0 : prefix_index % PR_NUT_PREFIXES];
    if (stated != size || prefix->size > size)
        return prFail(error, PR_ERROR_UNSUPPORTED, "its pictures change their size, to %lldx%lld",
                      (long long)nut->width, (long long)nut->height);
    *seconds = (double)nut->last_time * nut->tick;
    memcpy(frame, prefix->bytes, prefix->size);
    return prFfmpegReceive(ffmpeg, frame + prefix->size, size - prefix->size, error);
}
