/* The containers of movies: how each is told, and whether a file of it is whole. */
#include "image/movie/pr_movie.h"

#include <string.h>

#include "base/pr_util.h"

static bool isMp4(const uint8_t *start) {
    return memcmp(start + 4, "ftyp", 4) == 0 && memcmp(start + 8, "qt  ", 4) != 0;
}

static bool isQuickTime(const uint8_t *start) {
    static const char *const first_boxes[] = {"ftypqt  ", "moov", "mdat", "wide", "free", "skip"};
    for (size_t i = 0; i < PR_COUNT(first_boxes); i++)
        if (memcmp(start + 4, first_boxes[i], strlen(first_boxes[i])) == 0)
            return true;
    return false;
}

static bool isMxf(const uint8_t *start) {
    return memcmp(start, "\x06\x0E\x2B\x34\x02\x05\x01\x01\x0D\x01\x02", 11) == 0;
}

static bool isMatroska(const uint8_t *start) {
    return memcmp(start, "\x1A\x45\xDF\xA3", 4) == 0;
}

enum { HEAD_SIZE = 32 };

/* The length of the element that `head` starts, with its header; 0 if the rest of the file is not known. */
typedef uint64_t (*ElementLength)(const uint8_t *head);

static uint64_t bigNumber(const uint8_t *bytes, size_t count) {
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* Some cameras add data of their own after the last box. */
static uint64_t boxLength(const uint8_t *head) {
    uint64_t length = bigNumber(head, 4);
    for (size_t i = 4; i < 8; i++)
        if (head[i] != ' ' && (head[i] < 'a' || head[i] > 'z'))
            return 0;
    return length == 1 ? bigNumber(head + 8, 8) : length;
}

/* A key of 16 bytes, and a length in ASN.1's form. */
static uint64_t klvLength(const uint8_t *head) {
    size_t bytes = head[16] & 0x80 ? head[16] & 0x7F : 0;
    if (head[0] != 0x06 || bytes > 8)
        return 0;
    return 17 + bytes + (bytes ? bigNumber(head + 17, bytes) : head[16]);
}

/* A name of 4 bytes, and a length whose first set bit says how wide it is. All ones is that of a stream. */
static uint64_t ebmlLength(const uint8_t *head) {
    if (head[0] >> 4 != 1 || head[4] == 0)
        return 0;
    size_t bytes = (size_t)__builtin_clz(head[4]) - 23;
    uint64_t ones = (UINT64_C(1) << 7 * bytes) - 1, length = bigNumber(head + 4, bytes) & ones;
    return length == ones ? 0 : 4 + bytes + length;
}

PrStatus prMovieCheckWhole(const PrInputFile *file, PrError *error) {
    ElementLength lengthOf = NULL;
    for (uint64_t at = 0, length = 1; length && at < file->size; at += length) {
        uint8_t head[HEAD_SIZE] = {0};
        PR_TRY(prInputFileRead(file, at, head, PR_MIN(sizeof head, file->size - at), error));
        if (!lengthOf)
            lengthOf = isMxf(head) ? klvLength : isMatroska(head) ? ebmlLength : boxLength;
        length = lengthOf(head);
        /* MXF is cut between two elements as easily as inside one, but its first says where its footer is. */
        uint8_t footer[8] = {0};
        if (at == 0 && length && lengthOf == klvLength)
            PR_TRY(prInputFileRead(file, 17 + (head[16] & 0x80 ? head[16] & 0x7F : 0) + 24, footer,
                                   sizeof footer, error));
        if (length > file->size - at || bigNumber(footer, sizeof footer) >= file->size)
            return prFail(error, PR_ERROR_BAD_FILE, "the file is cut short");
    }
    return PR_OK;
}

#define WRITER(Name, container)                                                                              \
    static PrStatus plan##Name(const PrWriteOptions *options, PrImageSpec *spec, PrError *error) {           \
        return prMoviePlan(container, options, spec, error);                                                 \
    }                                                                                                        \
    static PrStatus begin##Name(const PrWriteDesc *desc, const PrOutputFile *file, PrWorkers *workers,       \
                                void **writer, PrError *error) {                                             \
        (void)workers;                                                                                       \
        return prMovieBegin(container, desc, file, writer, error);                                           \
    }

WRITER(Mov, PR_CONTAINER_MOV)
WRITER(Mp4, PR_CONTAINER_MP4)
WRITER(Mxf, PR_CONTAINER_MXF)

#define READ                                                                                                 \
    .open = prMovieOpenFrame, .load = prMovieLoad, .open_movie = prMovieOpen, .close_movie = prMovieClose
#define WRITE(Name) .plan = plan##Name, .begin = begin##Name, .rows = prMovieRows, .end = prMovieEnd

const PrFileFormat pr_format_mov = {"QuickTime", {"mov"}, .recognizes = isQuickTime, READ, WRITE(Mov)};
const PrFileFormat pr_format_mp4 = {"MP4", {"mp4"}, .recognizes = isMp4, READ, WRITE(Mp4)};
const PrFileFormat pr_format_mxf = {"MXF", {"mxf"}, .recognizes = isMxf, READ, WRITE(Mxf)};
const PrFileFormat pr_format_matroska = {"Matroska", .recognizes = isMatroska, READ};
