/* Finding a file's Cryptomattes, choosing from a manifest and adding up coverage. */
#include "image/exr/pr_cryptomatte.h"

#include <fnmatch.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/pr_suggest.h"

enum { RANK_LIMIT = 100, BAND_LINES = 64 };

bool prCryptomatteIsName(const PrAttribute *attribute) {
    return strncmp(attribute->name, "cryptomatte/", 12) == 0 &&
           strcmp(strrchr(attribute->name, '/'), "/name") == 0;
}

const PrAttribute *prCryptomatteField(const PrMetadata *metadata, const char *sibling, const char *field) {
    char key[2 * PR_EXR_NAME_LIMIT];
    snprintf(key, sizeof key, "%.*s/%s", (int)(strrchr(sibling, '/') - sibling), sibling, field);
    const PrAttribute *found = prMetadataFind(metadata, key);
    return found && found->size ? found : NULL;
}

static bool takeManifest(const PrExrFile *file, const PrMetadata *metadata, const PrAttribute *name,
                         PrArena *arena, PrCryptomatte *matte) {
    const PrAttribute *manifest = prCryptomatteField(metadata, name->name, "manifest");
    const PrAttribute *sidecar = prCryptomatteField(metadata, name->name, "manif_file");
    matte->name = name->value;
    if (manifest)
        matte->manifest = manifest->value;
    if (!sidecar)
        return true;
    int folder = *(const char *)sidecar->value == '/' ? 0 : (int)(basename(file->path) - file->path);
    matte->sidecar = prArenaPrint(arena, "%.*s%s", folder, file->path, (const char *)sidecar->value);
    return matte->sidecar != NULL;
}

/* The attributes may be in any part, or in all of them. */
static PrStatus findMatte(const PrExrFile *file, const char *wanted, PrArena *arena, PrCryptomatte *matte,
                          PrError *error) {
    PrNameList names = {.suggestion.typed = wanted};
    bool several = false;
    for (const PrExrPart *part = file->parts; part < file->parts + file->part_count; part++) {
        for (size_t i = 0; i < part->attributes.count; i++) {
            const PrAttribute *name = &part->attributes.attributes[i];
            if (!prCryptomatteIsName(name))
                continue;
            prNameListAdd(&names, name->value);
            if (wanted && strcmp(name->value, wanted) != 0)
                continue;
            several |= matte->name && strcmp(matte->name, name->value) != 0;
            if (!takeManifest(file, &part->attributes, name, arena, matte))
                return prOutOfMemory(error);
        }
    }
    if (!*names.text)
        return prFail(error, PR_ERROR_NOT_FOUND, "there is no Cryptomatte in it");
    if (several)
        return prFail(error, PR_ERROR_NOT_FOUND, "it has several Cryptomattes; set `layer` to one of %s",
                      names.text);
    if (!matte->name)
        return prFail(error, PR_ERROR_NOT_FOUND, "there is no Cryptomatte '%s' among %s%s", wanted,
                      names.text, names.suggestion.hint);
    return PR_OK;
}

static PrStatus openRanks(const PrExrFile *file, const char *view, PrArena *arena, PrCryptomatte *matte,
                          PrError *error) {
    PrExrLayers layers;
    PR_TRY(prExrListLayers(file, arena, &layers, error));
    if (!(matte->ranks = prArenaNew(arena, const PrImage *, RANK_LIMIT)))
        return prOutOfMemory(error);
    for (; matte->rank_count < RANK_LIMIT; matte->rank_count++) {
        PrImageChoice choice = {prArenaPrint(arena, "%s%02zu", matte->name, matte->rank_count), view};
        const PrImage **rank = &matte->ranks[matte->rank_count];
        const PrExrLayer *layer;
        if (!choice.layer)
            return prOutOfMemory(error);
        if (matte->rank_count && prExrFindLayer(&layers, choice.layer, view, &layer, NULL) != PR_OK)
            break;
        PR_TRY(prImageOpen(file->path, &choice, arena, rank, error));
        if ((*rank)->spec.type != PR_SAMPLE_FLOAT)
            return prFail(error, PR_ERROR_BAD_FILE, "layer '%s' is half, which has destroyed its IDs",
                          choice.layer);
        matte->window = prRectUnion(matte->window, (*rank)->spec.data);
    }
    return PR_OK;
}

PrStatus prCryptomatteOpen(const char *path, const char *name, const char *view, PrArena *arena,
                           PrCryptomatte *matte, PrError *error) {
    PrExrFile file;
    *matte = (PrCryptomatte){0};
    PR_TRY(prExrOpen(path, arena, &file, error));
    PR_TRY(prBlameFile(path, findMatte(&file, name, arena, matte, error), error));
    return prBlameFile(path, openRanks(&file, view, arena, matte, error), error);
}

static PrStatus parseManifest(const PrCryptomatte *matte, json_t **manifest, PrError *error) {
    PrBytes sidecar = {0};
    if (!matte->manifest && !matte->sidecar)
        return prFail(error, PR_ERROR_NOT_FOUND, "%s: Cryptomatte '%s' has no manifest",
                      matte->ranks[0]->path, matte->name);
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
                  matte->manifest ? matte->ranks[0]->path : matte->sidecar, matte->name, why.text);
}

typedef PR_ARRAY(uint32_t) Ids;

/* A manifest may hold the plain hash. In pixels it is a float, whose exponent is kept off both ends. */
static PrStatus addId(Ids *ids, const char *name, const json_t *value, PrError *error) {
    const char *text = json_string_value(value);
    size_t digits = text ? strspn(text, "0123456789abcdefABCDEF") : 0;
    if (digits < 1 || digits > 8 || text[digits])
        return prFail(error, PR_ERROR_BAD_FILE, "the manifest's ID of '%s' is not 8 hexadecimal digits",
                      name);
    uint32_t id = (uint32_t)strtoul(text, NULL, 16), exponent = id >> 23 & 255;
    id ^= exponent == 0 || exponent == 255 ? 1u << 23 : 0;
    return prArrayPush(ids, id) ? PR_OK : prOutOfMemory(error);
}

static PrStatus addMatches(const PrCryptomatte *matte, json_t *manifest, const char *wanted, bool strict,
                           Ids *ids, PrError *error) {
    const char *name;
    json_t *value = json_object_get(manifest, wanted);
    if (value)
        return addId(ids, wanted, value, error);
    size_t before = ids->count;
    json_object_foreach(manifest, name, value) {
        if (fnmatch(wanted, name, 0) == 0)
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
                  matte->ranks[0]->path, *names.text ? names.text : "no names", names.suggestion.hint);
}

static int compareIds(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

PrStatus prCryptomatteChoose(PrCryptomatte *matte, const char *const *names, size_t count, bool strict,
                             PrArena *arena, PrError *error) {
    json_t *manifest;
    PR_TRY(parseManifest(matte, &manifest, error));
    Ids ids = {0};
    PrStatus status = PR_OK;
    for (size_t i = 0; i < count && status == PR_OK; i++)
        status = addMatches(matte, manifest, names[i], strict, &ids, error);
    if (status == PR_OK && ids.count) {
        qsort(ids.items, ids.count, sizeof *ids.items, compareIds);
        matte->ids = prArenaCopy(arena, ids.items, ids.count * sizeof *ids.items);
        matte->id_count = ids.count;
        status = matte->ids ? PR_OK : prOutOfMemory(error);
    }
    free(ids.items);
    json_decref(manifest);
    return status;
}

typedef struct Load {
    const PrCryptomatte *matte;
    const PrPixels *into;
    int32_t top; /* of the first band; bands follow the file's chunks */
} Load;

typedef struct Pair {
    uint32_t id;
    float coverage;
} Pair;

/* Neighbours mostly share their ID, so a search is rare. */
static void addCoverage(const PrCryptomatte *matte, const Pair *pairs, float *sums, size_t count) {
    uint32_t last[2] = {0};
    bool chosen[2] = {false};
    for (size_t i = 0; i < 2 * count; i++) {
        if (pairs[i].id != last[i % 2]) {
            last[i % 2] = pairs[i].id;
            chosen[i % 2] =
                bsearch(&pairs[i].id, matte->ids, matte->id_count, sizeof *matte->ids, compareIds);
        }
        sums[i / 2] += chosen[i % 2] ? pairs[i].coverage : 0;
    }
}

static PrStatus sumRanks(const Load *load, PrRect band, Pair *pairs, float *sums, PrError *error) {
    size_t width = (size_t)prRectWidth(band);
    for (size_t i = 0; i < load->matte->rank_count; i++) {
        const PrImage *image = load->matte->ranks[i];
        PrPixels rank = prPixelsPacked(pairs, PR_SAMPLE_FLOAT, prRectIntersect(band, image->spec.data));
        PR_TRY(prImageLoad(image, &rank, NULL, error));
        for (int32_t y = rank.rect.y0; y < rank.rect.y1; y++)
            addCoverage(load->matte, prPixelAt(&rank, rank.rect.x0, y),
                        sums + (size_t)(y - band.y0) * width + (rank.rect.x0 - band.x0),
                        (size_t)prRectWidth(rank.rect));
    }
    for (int32_t y = band.y0; y < band.y1; y++, sums += width) {
        float *row = prPixelAt(load->into, band.x0, y);
        for (size_t i = 0; i < 4 * width; i++)
            row[i] = sums[i / 4];
    }
    return PR_OK;
}

static PrStatus loadBand(void *user, size_t turn, uint32_t seat, PrError *error) {
    (void)seat;
    const Load *load = user;
    PrRect rect = load->into->rect;
    int32_t top = load->top + (int32_t)turn * BAND_LINES;
    PrRect band = prRectIntersect(rect, prRect(rect.x0, top, rect.x1, top + BAND_LINES));
    Pair *pairs = malloc(2 * prRectArea(band) * sizeof *pairs);
    float *sums = calloc(prRectArea(band), sizeof *sums);
    PrStatus status = pairs && sums ? sumRanks(load, band, pairs, sums, error) : prOutOfMemory(error);
    free(pairs);
    free(sums);
    return status;
}

PrStatus prCryptomatteLoad(const PrCryptomatte *matte, const PrPixels *into, PrWorkers *workers,
                           PrError *error) {
    Load load = {matte, into, into->rect.y0 - (into->rect.y0 - matte->window.y0) % BAND_LINES};
    size_t count = prRectEmpty(into->rect) ? 0 : prCeilDiv(into->rect.y1 - load.top, BAND_LINES);
    return prParallelFor(workers, count, loadBand, &load, error);
}
