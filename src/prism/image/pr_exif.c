/* Reads the orientation and the camera's notes from EXIF. */
#include "image/pr_exif.h"

#include "base/pr_bytes.h"

enum { TAG_ORIENTATION = 0x0112, TAG_CAMERA_DIRECTORY = 0x8769 };
enum { TYPE_TEXT = 2, TYPE_SHORT = 3, TYPE_RATIONAL = 5, ENTRY_SIZE = 12 };

static const struct {
    uint16_t tag;
    const char *name;
} notes[] = {
    {0x010E, "comments"},  {0x010F, "cameraMake"}, {0x0110, "cameraModel"},
    {0x8298, "owner"},     {0x829A, "expTime"},    {0x829D, "aperture"},
    {0x8827, "isoSpeed"},  {0x9003, "capDate"},    {0x920A, "nominalFocalLength"},
    {0xA434, "lensModel"},
};

typedef struct Exif {
    const uint8_t *bytes;
    size_t size;
    PrByteOrder order;
    PrOrientation *orientation;
    PrArena *arena;
    const PrMetadata **metadata;
    size_t camera_directory;
} Exif;

/* A value of up to four bytes stands in its entry. NULL if it lies outside. */
static const uint8_t *valueOf(const Exif *exif, const uint8_t *entry, size_t size) {
    size_t offset = prLoad32(entry + 8, exif->order);
    return size <= 4 ? entry + 8 : offset + size <= exif->size ? exif->bytes + offset : NULL;
}

static uint32_t integerOf(const Exif *exif, const uint8_t *entry) {
    return prLoad16(entry + 2, exif->order) == TYPE_SHORT ? prLoad16(entry + 8, exif->order)
                                                          : prLoad32(entry + 8, exif->order);
}

static bool addNote(const Exif *exif, const uint8_t *entry, const char *name) {
    uint32_t type = prLoad16(entry + 2, exif->order), count = prLoad32(entry + 4, exif->order);
    const uint8_t *value = valueOf(exif, entry, type == TYPE_TEXT ? count : type == TYPE_RATIONAL ? 8 : 2);
    if (!value || prMetadataFind(*exif->metadata, name))
        return true;
    if (type == TYPE_TEXT)
        return prMetadataSetStoredText(exif->arena, exif->metadata, name, (const char *)value, count, false);
    if (type == TYPE_SHORT)
        return prMetadataSetFloat(exif->arena, exif->metadata, name, prLoad16(value, exif->order));
    if (type != TYPE_RATIONAL || prLoad32(value + 4, exif->order) == 0)
        return true;
    return prMetadataSetFloat(exif->arena, exif->metadata, name,
                              (double)prLoad32(value, exif->order) / prLoad32(value + 4, exif->order));
}

static bool parseDirectory(Exif *exif, size_t at) {
    size_t count = at + 2 <= exif->size ? prLoad16(exif->bytes + at, exif->order) : 0;
    for (at += 2; count > 0 && at + ENTRY_SIZE <= exif->size; count--, at += ENTRY_SIZE) {
        const uint8_t *entry = exif->bytes + at;
        uint16_t tag = prLoad16(entry, exif->order);
        if (tag == TAG_ORIENTATION)
            *exif->orientation = prOrientationOfExif(integerOf(exif, entry));
        if (tag == TAG_CAMERA_DIRECTORY)
            exif->camera_directory = integerOf(exif, entry);
        for (size_t i = 0; i < PR_COUNT(notes); i++)
            if (notes[i].tag == tag && !addNote(exif, entry, notes[i].name))
                return false;
    }
    return true;
}

bool prExifParse(const uint8_t *bytes, size_t size, PrOrientation *orientation, PrArena *arena,
                 const PrMetadata **metadata) {
    if (size < 8 || (memcmp(bytes, "II*\0", 4) != 0 && memcmp(bytes, "MM\0*", 4) != 0))
        return true;
    Exif exif = {bytes,       size,  bytes[0] == 'M' ? PR_BIG_ENDIAN : PR_LITTLE_ENDIAN,
                 orientation, arena, metadata};
    return parseDirectory(&exif, prLoad32(bytes + 4, exif.order)) &&
           (exif.camera_directory == 0 || parseDirectory(&exif, exif.camera_directory));
}
