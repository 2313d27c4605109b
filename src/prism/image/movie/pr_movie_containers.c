/* The little that Prism itself knows of containers: how to recognize one, whether it is whole, and where MXF
 * keeps the picture's shape. */
#include "image/movie/pr_movie.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/pr_util.h"

bool prMovieIsMp4(const uint8_t *start) {
    return memcmp(start + 4, "ftyp", 4) == 0 && memcmp(start + 8, "qt  ", 4) != 0;
}

bool prMovieIsQuickTime(const uint8_t *start) {
    static const char *const first_boxes[] = {"ftypqt  ", "moov", "mdat", "wide", "free", "skip"};
    for (size_t i = 0; i < PR_COUNT(first_boxes); i++)
        if (memcmp(start + 4, first_boxes[i], strlen(first_boxes[i])) == 0)
            return true;
    return false;
}

bool prMovieIsMxf(const uint8_t *start) {
    return memcmp(start, "\x06\x0E\x2B\x34\x02\x05\x01\x01\x0D\x01\x02", 11) == 0;
}

bool prMovieIsMatroska(const uint8_t *start) {
    return memcmp(start, "\x1A\x45\xDF\xA3", 4) == 0;
}

enum { HEAD_SIZE = 32 }; /* enough for the header of an element in any container */

static uint64_t bigNumber(const uint8_t *bytes, size_t count) {
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | bytes[i];
    return number;
}

static PrStatus readHead(const PrInputFile *file, uint64_t at, uint8_t head[HEAD_SIZE], PrError *error) {
    memset(head, 0, HEAD_SIZE);
    return prInputFileRead(file, at, head, at < file->size ? PR_MIN(HEAD_SIZE, file->size - at) : 1, error);
}

static PrStatus cutShort(PrError *error) {
    return prFail(error, PR_ERROR_BAD_FILE, "the file is cut short");
}

static PrStatus damagedAt(uint64_t at, PrError *error) {
    return prFail(error, PR_ERROR_BAD_FILE, "the file is damaged from byte %llu on", (unsigned long long)at);
}

/* A box of MP4 or QuickTime has a length of 4 bytes and a name of 4 letters. A length of 1 says that one of 8
 * bytes follows, and one of 0 that the box is the last. What has no such name is data that some cameras add
 * at the end, if the table of contents came before it. */
static PrStatus checkBoxes(const PrInputFile *file, PrError *error) {
    bool has_contents = false;
    for (uint64_t at = 0, length; at < file->size; at += length) {
        uint8_t head[HEAD_SIZE];
        PR_TRY(readHead(file, at, head, error));
        for (size_t i = 4; i < 8; i++)
            if (head[i] != ' ' && (head[i] < 'a' || head[i] > 'z'))
                return has_contents ? PR_OK : damagedAt(at, error);
        has_contents |= memcmp(head + 4, "moov", 4) == 0;
        length = bigNumber(head, 4) == 1 ? bigNumber(head + 8, 8) : bigNumber(head, 4);
        length = length ? length : file->size - at;
        if (length > file->size - at)
            return cutShort(error);
    }
    return has_contents ? PR_OK : cutShort(error);
}

enum {
    KLV_KEY_BYTES = 16,
    MXF_FOOTER_FIELD = 24, /* where in the first element's contents the offset of the footer is */
};

/* An element of MXF has a key, and then a length of one byte. If that byte's top bit is set, its other bits
 * say how many bytes of length follow it. The first element says where the footer is, unless the file was
 * written as a stream, and only after the footer may anything else follow. */
static PrStatus checkKlv(const PrInputFile *file, PrError *error) {
    uint64_t footer = 0;
    for (uint64_t at = 0, length; at < file->size; at += length) {
        uint8_t head[HEAD_SIZE];
        PR_TRY(readHead(file, at, head, error));
        const uint8_t *coded = head + KLV_KEY_BYTES;
        size_t bytes = *coded & 0x80 ? *coded & 0x7F : 0, header = KLV_KEY_BYTES + 1 + bytes;
        if (head[0] != 0x06 || bytes > 8)
            return footer && at > footer ? PR_OK : damagedAt(at, error);
        length = bytes ? bigNumber(coded + 1, bytes) : *coded;
        if (length > file->size - at || (length += header) > file->size - at)
            return cutShort(error);
        if (at == 0) {
            PR_TRY(readHead(file, header + MXF_FOOTER_FIELD, head, error));
            footer = bigNumber(head, 8);
        }
    }
    return footer < file->size ? PR_OK : cutShort(error);
}

/* In Matroska's names and lengths, the first set bit says how many bytes they have. */
static size_t ebmlWidth(uint8_t first) {
    return (size_t)__builtin_clz((unsigned)first << 24 | 1) + 1;
}

/* Walks the file's header, and then the elements inside its segment. A length of all ones is not known, as in
 * a live stream, and ends the walk. */
static PrStatus checkEbml(const PrInputFile *file, PrError *error) {
    enum { SEGMENT = 0x18538067 };
    for (uint64_t at = 0, end = file->size; at < end;) {
        uint8_t head[HEAD_SIZE];
        PR_TRY(readHead(file, at, head, error));
        size_t name = ebmlWidth(head[0]), bytes = name <= 4 ? ebmlWidth(head[name]) : SIZE_MAX;
        if (bytes > 8)
            return damagedAt(at, error);
        uint64_t ones = (UINT64_C(1) << 7 * bytes) - 1, length = bigNumber(head + name, bytes) & ones;
        if (length == ones)
            return PR_OK;
        at += name + bytes;
        if (at + length > file->size)
            return cutShort(error);
        if (bigNumber(head, name) == SEGMENT)
            end = at + length;
        else
            at += length;
    }
    return PR_OK;
}

PrStatus prMovieCheckWhole(const PrInputFile *file, PrError *error) {
    uint8_t head[HEAD_SIZE];
    PR_TRY(readHead(file, 0, head, error));
    return (prMovieIsMxf(head) ? checkKlv : prMovieIsMatroska(head) ? checkEbml : checkBoxes)(file, error);
}

static void storeRatio(uint8_t *to, uint64_t above, uint64_t below) {
    uint64_t divisor = above;
    for (uint64_t rest = below, next; rest; divisor = rest, rest = next)
        next = divisor % rest;
    for (size_t i = 0; i < 4; i++) {
        to[i] = (uint8_t)(above / divisor >> (24 - 8 * i));
        to[4 + i] = (uint8_t)(below / divisor >> (24 - 8 * i));
    }
}

/* The picture's shape is a field of the header: a tag, a length, and a fraction. */
PrStatus prMovieSetMxfAspect(const char *path, int32_t width, int32_t height, double pixel_aspect,
                             PrError *error) {
    enum { HEADER_LIMIT = 1 << 15, UNIT = 10000 };
    uint8_t header[HEADER_LIMIT], field[12] = {0x32, 0x0E, 0, 8};
    storeRatio(field + 4, (uint64_t)width, (uint64_t)height);
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    ssize_t size = descriptor < 0 ? -1 : pread(descriptor, header, sizeof header, 0);
    const uint8_t *found = size > 0 ? memmem(header, (size_t)size, field, sizeof field) : NULL;
    storeRatio(field + 4, (uint64_t)llround(width * pixel_aspect * UNIT), (uint64_t)height * UNIT);
    bool done =
        size >= 0 && (!found || pwrite(descriptor, field, sizeof field, found - header) == sizeof field);
    PrStatus status = done ? PR_OK : prFailErrno(error, "cannot write %s", path);
    close(descriptor);
    return status;
}
