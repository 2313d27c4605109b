/* Finds the Cryptomattes that files declare, and turns the names of things into their IDs. */
#include "image/exr/pr_cryptomatte.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_suggest.h"

bool prCryptomatteIsAttribute(const char *name) {
    return strncmp(name, "cryptomatte/", strlen("cryptomatte/")) == 0;
}

static bool isName(const PrAttribute *attribute) {
    return prCryptomatteIsAttribute(attribute->name) && attribute->size &&
           strcmp(strrchr(attribute->name, '/'), "/name") == 0;
}

const PrAttribute *prCryptomatteField(const PrMetadata *metadata, const char *sibling, const char *field) {
    char key[2 * PR_EXR_NAME_LIMIT];
    snprintf(key, sizeof key, "%.*s/%s", (int)(strrchr(sibling, '/') - sibling), sibling, field);
    const PrAttribute *found = prMetadataFind(metadata, key);
    return found && found->size ? found : NULL;
}

static bool startsWith(const char *text, const char *start) {
    return text && strncmp(text, start, strlen(start)) == 0;
}

PrCryptomatteNames prCryptomatteNamesOf(const PrExrFile *file) {
    PrCryptomatteNames names = {0};
    for (const PrExrPart *part = file->parts; part < file->parts + file->part_count; part++) {
        for (size_t i = 0; i < part->attributes.count && names.count < PR_COUNT(names.items); i++) {
            const PrAttribute *attribute = &part->attributes.attributes[i];
            if (isName(attribute) && !prCryptomatteNamesOwn(&names, &(PrExrPart){0}, attribute->value))
                names.items[names.count++] = attribute->value;
        }
    }
    return names;
}

bool prCryptomatteNamesOwn(const PrCryptomatteNames *names, const PrExrPart *part, const char *channel) {
    for (size_t i = 0; i < names->count; i++)
        if (strstr(channel, names->items[i]) || startsWith(part->name, names->items[i]))
            return true;
    return false;
}

const char *prCryptomatteSidecar(const PrExrFile *file, const PrAttribute *manif_file, PrArena *arena) {
    const char *name = manif_file->value;
    int folder = *name == '/' ? 0 : (int)(basename(file->path) - file->path);
    return prArenaPrint(arena, "%.*s%s", folder, file->path, name);
}

typedef struct Search {
    PrNameList names;
    bool several;
    PrCryptomatte *matte;
} Search;

/* The attributes may be in any part, or in all of them. False when memory runs out. */
static bool searchFile(Search *search, const PrExrFile *file, PrArena *arena) {
    const char *wanted = search->names.suggestion.typed;
    PrCryptomatte *matte = search->matte;
    for (const PrExrPart *part = file->parts; part < file->parts + file->part_count; part++) {
        for (size_t i = 0; i < part->attributes.count; i++) {
            const PrAttribute *name = &part->attributes.attributes[i];
            if (!isName(name))
                continue;
            prNameListAdd(&search->names, name->value);
            if (wanted && strcmp(name->value, wanted) != 0 && strcmp(prShortName(name->value), wanted) != 0)
                continue;
            search->several |= matte->name && strcmp(matte->name, name->value) != 0;
            const PrAttribute *manifest = prCryptomatteField(&part->attributes, name->name, "manifest");
            const PrAttribute *sidecar = prCryptomatteField(&part->attributes, name->name, "manif_file");
            matte->name = name->value;
            matte->path = file->path;
            matte->manifest = manifest ? manifest->value : matte->manifest;
            if (sidecar && !(matte->sidecar = prCryptomatteSidecar(file, sidecar, arena)))
                return false;
        }
    }
    return true;
}

PrStatus prCryptomatteFind(const PrLayerDesc *layers, size_t layer_count, const char *name, PrArena *arena,
                           PrCryptomatte *matte, PrError *error) {
    *matte = (PrCryptomatte){0};
    Search search = {.names.suggestion.typed = name, .matte = matte};
    for (size_t i = 0; i < layer_count; i++)
        if (layers[i].file && (i == 0 || layers[i].file != layers[i - 1].file) &&
            !searchFile(&search, layers[i].file, arena))
            return prOutOfMemory(error);
    if (!*search.names.text)
        return prFail(error, PR_ERROR_NOT_FOUND, "there is no Cryptomatte in its input");
    if (search.several)
        return prFail(error, PR_ERROR_NOT_FOUND,
                      "its input has several Cryptomattes; set `layer` to one of %s", search.names.text);
    if (!matte->name)
        return prFail(error, PR_ERROR_NOT_FOUND, "there is no Cryptomatte '%s' among %s%s", name,
                      search.names.text, search.names.suggestion.hint);
    return PR_OK;
}

static PrStatus parseManifest(const PrCryptomatte *matte, json_t **manifest, PrError *error) {
    PrBytes sidecar = {0};
    if (!matte->manifest)
        PR_TRY(prFileRead(matte->sidecar, PR_EXR_HEADER_LIMIT, &sidecar, error));
    const char *text = matte->manifest ? matte->manifest : (const char *)sidecar.data;
    json_error_t why = {.text = "it is not an object"}, found;
    *manifest = json_loads(text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0), 0, &found);
    free(sidecar.data);
    if (json_is_object(*manifest))
        return PR_OK;
    why = *manifest ? why : found;
    json_decref(*manifest);
    return prFail(error, PR_ERROR_BAD_FILE, "%s: the manifest of '%s' is damaged: %s",
                  matte->manifest ? matte->path : matte->sidecar, matte->name, why.text);
}

typedef PR_ARRAY(float) Ids;

/* In pixels a hash is read as a float. One bit is flipped where that would be a NaN, an Inf or subnormal. */
static PrStatus addHash(Ids *ids, uint32_t hash, PrError *error) {
    uint32_t exponent = hash >> 23 & 255;
    hash ^= exponent == 0 || exponent == 255 ? 1u << 23 : 0;
    float id;
    memcpy(&id, &hash, sizeof id);
    return prArrayPush(ids, id) ? PR_OK : prOutOfMemory(error);
}

static uint32_t rotateLeft(uint32_t bits, int count) {
    return bits << count | bits >> (32 - count);
}

/* The 32-bit MurmurHash3 with a seed of 0, which is the hash that Cryptomatte specifies. */
static uint32_t murmurHash(const char *text) {
    size_t length = strlen(text);
    uint32_t hash = 0;
    for (size_t at = 0; at < length; at += 4) {
        uint32_t word = 0;
        memcpy(&word, text + at, PR_MIN(length - at, 4));
        hash ^= rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593;
        if (length - at >= 4)
            hash = rotateLeft(hash, 13) * 5 + 0xe6546b64;
    }
    hash ^= (uint32_t)length;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

static PrStatus addHashOfName(const PrCryptomatte *matte, const char *name, Ids *ids, PrError *error) {
    if (strpbrk(name, "*?"))
        return prFail(error, PR_ERROR_NOT_FOUND,
                      "%s: Cryptomatte '%s' has no manifest, so the wildcard '%s' has no names to match",
                      matte->path, matte->name, name);
    return addHash(ids, murmurHash(name), error);
}

static PrStatus addId(Ids *ids, const char *name, const json_t *value, PrError *error) {
    const char *text = json_string_value(value);
    size_t digits = text ? strspn(text, "0123456789abcdefABCDEF") : 0;
    if (digits < 1 || digits > 8 || text[digits])
        return prFail(error, PR_ERROR_BAD_FILE, "the manifest's ID of '%s' is not 8 hexadecimal digits",
                      name);
    return addHash(ids, (uint32_t)strtoul(text, NULL, 16), error);
}

static PrStatus addMatches(const PrCryptomatte *matte, json_t *manifest, const char *wanted, bool strict,
                           Ids *ids, PrError *error) {
    const char *name;
    json_t *value = json_object_get(manifest, wanted);
    if (value)
        return addId(ids, wanted, value, error);
    size_t before = ids->count;
    json_object_foreach(manifest, name, value) {
        if (prWildcardMatches(wanted, name, false))
            PR_TRY(addId(ids, name, value, error));
    }
    if (ids->count > before || !strict)
        return PR_OK;
    PrNameList names = {.suggestion.typed = wanted};
    json_object_foreach(manifest, name, value) {
        prNameListAdd(&names, name);
    }
    return prFail(error, PR_ERROR_NOT_FOUND,
                  "'%s' matches nothing in Cryptomatte '%s' of %s, which has %.300s%s", wanted, matte->name,
                  matte->path, *names.text ? names.text : "no names", names.suggestion.hint);
}

/* Nuke and Blender list a thing whose name they do not know by the float of its ID: "<-1.5e+30>". */
static bool parseRawId(const char *text, float *id) {
    if (*text != '<')
        return false;
    char *end;
    *id = (float)prTextToDouble(text + 1, &end);
    return end > text + 1 && strcmp(end, ">") == 0 && isfinite(*id);
}

static PrStatus addWanted(const PrCryptomatte *matte, json_t *manifest, const char *wanted, bool strict,
                          Ids *ids, PrError *error) {
    float id;
    if (!json_object_get(manifest, wanted) && parseRawId(wanted, &id))
        return prArrayPush(ids, id) ? PR_OK : prOutOfMemory(error);
    return manifest ? addMatches(matte, manifest, wanted, strict, ids, error)
                    : addHashOfName(matte, wanted, ids, error);
}

static int compareIds(const void *a, const void *b) {
    float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

PrStatus prCryptomatteChoose(const PrCryptomatte *matte, const char *const *names, size_t count, bool strict,
                             PrArena *arena, PrCryptomatteIds *chosen, PrError *error) {
    json_t *manifest = NULL;
    *chosen = (PrCryptomatteIds){0};
    if (matte->manifest || matte->sidecar)
        PR_TRY(parseManifest(matte, &manifest, error));
    Ids ids = {0};
    PrStatus status = PR_OK;
    for (size_t i = 0; i < count && status == PR_OK; i++)
        status = addWanted(matte, manifest, names[i], strict, &ids, error);
    if (status == PR_OK && ids.count) {
        qsort(ids.items, ids.count, sizeof *ids.items, compareIds);
        *chosen = (PrCryptomatteIds){prArenaCopy(arena, ids.items, ids.count * sizeof *ids.items), ids.count};
        status = chosen->items ? PR_OK : prOutOfMemory(error);
    }
    free(ids.items);
    json_decref(manifest);
    return status;
}
