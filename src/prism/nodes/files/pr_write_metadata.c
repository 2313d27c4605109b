/* Turns the write node's `metadata` into typed attributes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/exr/pr_exr.h"
#include "image/pr_sequence.h"
#include "nodes/files/pr_write.h"

enum { MOST_NUMBERS = 16 };

/* Readers expect OpenEXR's standard attributes to have their standard types. */
static const struct {
    const char *name, *type;
    size_t count;
} standard_numbers[] = {
    {"adoptedNeutral", "v2f", 2},     {"altitude", "float", 1},
    {"aperture", "float", 1},         {"chromaticities", "chromaticities", 8},
    {"expTime", "float", 1},          {"focus", "float", 1},
    {"isoSpeed", "float", 1},         {"latitude", "float", 1},
    {"longitude", "float", 1},        {"nominalFocalLength", "float", 1},
    {"screenWindowCenter", "v2f", 2}, {"screenWindowWidth", "float", 1},
    {"shutterAngle", "float", 1},     {"utcOffset", "float", 1},
    {"whiteLuminance", "float", 1},   {"worldToCamera", "m44f", 16},
    {"worldToNDC", "m44f", 16},       {"xDensity", "float", 1},
};

/* A list's type goes by its length. */
static const char *const number_types[MOST_NUMBERS + 1] = {
    [1] = "float", [2] = "v2f", [3] = "v3f", [4] = "box2f", [9] = "m33f", [16] = "m44f"};

typedef union Storage {
    float numbers[MOST_NUMBERS];
    uint32_t words[2];
} Storage;

static PrStatus readNumbers(const PrValue *entry, const char *type, size_t count, Storage *storage,
                            PrAttribute *attribute, PrError *error) {
    bool list = entry->kind == PR_VALUE_LIST;
    if (count != (list ? entry->count : 1))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "expected %zu number%s", count,
                      count > 1 ? "s" : "");
    for (size_t i = 0; i < count; i++) {
        double number;
        PR_TRY(prValueNumber(list ? &entry->items[i] : entry, &number, error));
        storage->numbers[i] = (float)number;
    }
    *attribute = (PrAttribute){entry->key, type, storage, count * sizeof(float)};
    return PR_OK;
}

/* "24", "23.976" or "24000/1001". */
static bool readRate(const char *text, uint32_t words[2]) {
    char *end;
    double numerator = prTextToDouble(text, &end), denominator = 1;
    if (*end == '/') {
        denominator = prTextToDouble(end + 1, &end);
    } else if (numerator != round(numerator)) {
        denominator = fabs(numerator * 1.001 - round(numerator)) < 0.005 ? 1001 : 1000;
        numerator = denominator == 1001 ? round(numerator) * 1000 : round(numerator * 1000);
    }
    if (*end || !(numerator >= 1 && numerator < 1e9 && denominator >= 1 && denominator < 1e9))
        return false;
    words[0] = (uint32_t)numerator;
    words[1] = (uint32_t)denominator;
    return words[0] == numerator && words[1] == denominator;
}

static PrStatus readAttribute(const PrValue *entry, Storage *storage, PrAttribute *attribute,
                              PrError *error) {
    const char *name = entry->key;
    if (!*name || strlen(name) > PR_EXR_NAME_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a name must have 1 to %d bytes",
                      PR_EXR_NAME_LIMIT);
    if (prExrIsStructural(name) || strcmp(name, "version") == 0)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "this says how a file is stored, and cannot be set");
    for (size_t i = 0; i < PR_COUNT(standard_numbers); i++)
        if (strcmp(name, standard_numbers[i].name) == 0)
            return readNumbers(entry, standard_numbers[i].type, standard_numbers[i].count, storage, attribute,
                               error);
    if (entry->kind == PR_VALUE_LIST && entry->count <= MOST_NUMBERS && number_types[entry->count])
        return readNumbers(entry, number_types[entry->count], entry->count, storage, attribute, error);
    if (entry->kind != PR_VALUE_SCALAR || entry->null)
        return prValueMismatch(entry, "text, or a list of 1, 2, 3, 4, 9 or 16 numbers", error);

    *attribute = (PrAttribute){name, "string", entry->text, strlen(entry->text)};
    if (strcmp(name, "timeCode") == 0) {
        *attribute = (PrAttribute){name, "timecode", storage, sizeof storage->words};
        if (!prTimecodePack(entry->text, storage->words))
            return prValueMismatch(entry, "a timecode such as 01:00:00:00", error);
    } else if (strcmp(name, "framesPerSecond") == 0 || strcmp(name, "captureRate") == 0) {
        *attribute = (PrAttribute){name, "rational", storage, sizeof storage->words};
        if (!readRate(entry->text, storage->words))
            return prValueMismatch(entry, "a rate such as 24 or 24000/1001", error);
    }
    return PR_OK;
}

PrStatus prWriteAddMetadata(PrLowering *lowering, PrWriteJob *job, PrError *error) {
    const PrValue *map = job->settings->metadata;
    if (map && map->count > PR_WRITE_METADATA_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "metadata: %zu attributes are past the limit of %d", map->count,
                      PR_WRITE_METADATA_LIMIT);
    for (size_t i = 0; map && i < map->count; i++) {
        Storage storage = {0};
        PrAttribute attribute;
        PrStatus status = readAttribute(&map->items[i], &storage, &attribute, error);
        if (status != PR_OK) {
            prErrorPrefix(error, "metadata: %.80s", map->items[i].key);
            return status;
        }
        if (!prMetadataSet(lowering->arena, &job->added, attribute) ||
            !prMetadataSet(lowering->arena, &job->desc.spec.metadata, attribute))
            return prOutOfMemory(error);
    }
    return PR_OK;
}
