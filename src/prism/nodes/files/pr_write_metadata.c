/* Turns the write node's `metadata` into typed attributes. */
#include <string.h>

#include "image/exr/pr_exr.h"
#include "image/pr_standard_attributes.h"
#include "nodes/files/pr_write.h"

/* A list's type goes by its length. */
static const char *const number_types[PR_MOST_ATTRIBUTE_NUMBERS + 1] = {
    [1] = "float", [2] = "v2f", [3] = "v3f", [4] = "box2f", [9] = "m33f", [16] = "m44f"};

static PrStatus readNumbers(const PrValue *entry, const PrStandardAttribute *wanted, PrAttributeWords *value,
                            PrError *error) {
    bool list = entry->kind == PR_VALUE_LIST;
    if (wanted->count != (list ? entry->count : 1))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "expected %zu number%s", wanted->count,
                      wanted->count > 1 ? "s" : "");
    for (size_t i = 0; i < wanted->count; i++) {
        double number;
        PR_TRY(prValueNumber(list ? &entry->items[i] : entry, &number, error));
        if (!prStandardStore(wanted, i, number, value))
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "OpenEXR does not allow %g here", number);
    }
    return PR_OK;
}

static PrStatus readStandard(const PrValue *entry, const PrStandardAttribute *standard,
                             PrAttributeWords *value, PrError *error) {
    if (standard->holds == PR_HOLDS_FLOATS || standard->holds == PR_HOLDS_INTEGERS)
        return readNumbers(entry, standard, value, error);
    if (entry->kind == PR_VALUE_SCALAR && !entry->null && prStandardParse(standard, entry->text, value))
        return PR_OK;
    bool is_rate = standard->holds == PR_HOLDS_RATE;
    return prValueMismatch(
        entry, is_rate ? "a rate such as 24 or 24000/1001" : "a timecode such as 01:00:00:00", error);
}

static PrStatus readAttribute(const PrValue *entry, PrAttributeWords *value, PrAttribute *attribute,
                              PrError *error) {
    const char *name = entry->key;
    if (!*name || strlen(name) > PR_EXR_NAME_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a name must have 1 to %d bytes",
                      PR_EXR_NAME_LIMIT);
    if (prExrIsStructural(name) || strcmp(name, "version") == 0)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "this says how a file is stored, and cannot be set");
    const PrStandardAttribute *standard = prStandardAttribute(name);
    if (standard) {
        *attribute = prStandardWith(standard, value);
        PrStatus status = readStandard(entry, standard, value, error);
        if (status == PR_OK || !standard->tolerant)
            return status;
    }
    if (entry->kind == PR_VALUE_LIST && entry->count < PR_COUNT(number_types) && number_types[entry->count]) {
        PrStandardAttribute list = {name, number_types[entry->count], PR_HOLDS_FLOATS, entry->count};
        *attribute = prStandardWith(&list, value);
        return readNumbers(entry, &list, value, error);
    }
    if (entry->kind != PR_VALUE_SCALAR || entry->null)
        return prValueMismatch(entry, "text, or a list of 1, 2, 3, 4, 9 or 16 numbers", error);
    *attribute = (PrAttribute){name, "string", entry->text, strlen(entry->text)};
    return PR_OK;
}

PrStatus prWriteAddMetadata(PrLowering *lowering, PrWriteJob *job, PrError *error) {
    const PrValue *map = job->settings->metadata;
    if (map && map->count > PR_WRITE_METADATA_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "metadata: %zu attributes are past the limit of %d", map->count,
                      PR_WRITE_METADATA_LIMIT);
    for (size_t i = 0; map && i < map->count; i++) {
        PrAttributeWords value = {0};
        PrAttribute attribute;
        PrStatus status = readAttribute(&map->items[i], &value, &attribute, error);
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
