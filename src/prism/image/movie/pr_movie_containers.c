/* Recognizes the container of a movie, and checks that none of the file is missing. */
#include "image/movie/pr_movie.h"

#include <string.h>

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

/* The length of the element that `head` starts, with its header; 0 if the rest of the file is not known. */
typedef uint64_t (*ElementLength)(const uint8_t *head);

static uint64_t bigNumber(const uint8_t *bytes, size_t count) {
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* A box of MP4 or QuickTime has a length of 4 bytes and a name of 4 letters; a length of 1 says that one of 8
 * bytes follows. What has no such name is data that some cameras add after the last box. */
static uint64_t boxLength(const uint8_t *head) {
    uint64_t length = bigNumber(head, 4);
    for (size_t i = 4; i < 8; i++)
        if (head[i] != ' ' && (head[i] < 'a' || head[i] > 'z'))
            return 0;
    return length == 1 ? bigNumber(head + 8, 8) : length;
}

enum {
    KLV_KEY_BYTES = 16,
    MXF_FOOTER_FIELD = 24, /* where in the first element's contents the offset of the footer is */
};

/* An element of MXF has a key, and then a length of one byte. If that byte's top bit is set, its other bits
 * say how many bytes of length follow it; this gives that count. */
static size_t klvLengthBytes(const uint8_t *head) {
    return head[KLV_KEY_BYTES] & 0x80 ? head[KLV_KEY_BYTES] & 0x7F : 0;
}

static uint64_t klvLength(const uint8_t *head) {
    size_t bytes = klvLengthBytes(head);
    if (head[0] != 0x06 || bytes > 8)
        return 0;
    const uint8_t *length = head + KLV_KEY_BYTES;
    return KLV_KEY_BYTES + 1 + bytes + (bytes ? bigNumber(length + 1, bytes) : *length);
}

/* An element of Matroska has a name of 4 bytes, and a length whose first set bit says how wide it is. A
 * length of all ones means that it is not known, as in a live stream. */
static uint64_t ebmlLength(const uint8_t *head) {
    if (head[0] >> 4 != 1 || head[4] == 0)
        return 0;
    size_t bytes = (size_t)__builtin_clz((unsigned)head[4] << 24) + 1;
    uint64_t ones = (UINT64_C(1) << 7 * bytes) - 1, length = bigNumber(head + 4, bytes) & ones;
    return length == ones ? 0 : 4 + bytes + length;
}

PrStatus prMovieCheckWhole(const PrInputFile *file, PrError *error) {
    ElementLength lengthOf = NULL;
    for (uint64_t at = 0, length = 1; length && at < file->size; at += length) {
        uint8_t head[HEAD_SIZE] = {0};
        PR_TRY(prInputFileRead(file, at, head, PR_MIN(sizeof head, file->size - at), error));
        if (!lengthOf)
            lengthOf = prMovieIsMxf(head) ? klvLength : prMovieIsMatroska(head) ? ebmlLength : boxLength;
        length = lengthOf(head);
        /* An MXF file that is cut between two elements looks whole, so its footer is looked for too. */
        uint8_t footer[8] = {0};
        if (at == 0 && length && lengthOf == klvLength)
            PR_TRY(prInputFileRead(file, KLV_KEY_BYTES + 1 + klvLengthBytes(head) + MXF_FOOTER_FIELD, footer,
                                   sizeof footer, error));
        if (length > file->size - at || bigNumber(footer, sizeof footer) >= file->size)
            return prFail(error, PR_ERROR_BAD_FILE, "the file is cut short");
    }
    return PR_OK;
}
