/* Opens fonts with FreeType, and finds them with fontconfig, which is started only when it is needed. */
#include "text/pr_fonts.h"

#include <pthread.h>
#include <stdlib.h>

#include <fontconfig/fontconfig.h>

#include "base/pr_file.h"

/* The face that a file or a search gave, remembered for the next time. */
typedef struct Found {
    FT_Face face;
    bool of_the_family;
} Found;

struct PrFonts {
    pthread_mutex_t lock;
    FT_Library library; /* owns the faces */
    FcConfig *config;
    PR_ARRAY(Found) found;
    PrHashMap found_by_key;
};

static void destroy(void *asset) {
    PrFonts *fonts = asset;
    FT_Done_FreeType(fonts->library);
    if (fonts->config)
        FcConfigDestroy(fonts->config);
    free(fonts->found.items);
    prHashMapDestroy(&fonts->found_by_key);
    free(fonts);
}

static PrStatus create(const void *recipe, void **asset, PrError *error) {
    (void)recipe;
    PrFonts made = {PTHREAD_MUTEX_INITIALIZER}, *fonts = *asset = malloc(sizeof made);
    if (!fonts || FT_Init_FreeType(&made.library)) {
        free(fonts);
        return prOutOfMemory(error);
    }
    *fonts = made;
    return PR_OK;
}

PrStatus prFontsLock(const PrLowering *lowering, PrFonts **fonts, PrError *error) {
    static const PrAssetType type = {create, destroy};
    void *asset;
    PR_TRY(prAssetGet(lowering->context->assets, &type, 0, NULL, &asset, error));
    *fonts = asset;
    pthread_mutex_lock(&(*fonts)->lock);
    return PR_OK;
}

void prFontsUnlock(PrFonts *fonts) {
    pthread_mutex_unlock(&fonts->lock);
}

FT_Library prFontsLibrary(const PrFonts *fonts) {
    return fonts->library;
}

static bool recall(const PrFonts *fonts, uint64_t key, Found *found) {
    size_t index;
    if (!prHashMapGet(&fonts->found_by_key, key, &index))
        return false;
    *found = fonts->found.items[index];
    return true;
}

static PrStatus remember(PrFonts *fonts, uint64_t key, Found found, PrError *error) {
    bool stored =
        prArrayPush(&fonts->found, found) && prHashMapPut(&fonts->found_by_key, key, fonts->found.count - 1);
    return stored ? PR_OK : prOutOfMemory(error);
}

/* `face` is NULL if the file holds no outlines. */
static PrStatus openFace(PrFonts *fonts, const char *path, int index, FT_Face *face, PrError *error) {
    uint64_t stamp;
    PR_TRY(prFileStamp(path, &stamp, error));
    uint64_t key = prHashValue(stamp, index);
    Found found = {0};
    if (!recall(fonts, key, &found)) {
        if (FT_New_Face(fonts->library, path, index, &found.face) || !FT_IS_SCALABLE(found.face) ||
            FT_Set_Pixel_Sizes(found.face, 0, PR_FONT_EM))
            found.face = NULL;
        PR_TRY(remember(fonts, key, found, error));
    }
    *face = found.face;
    return PR_OK;
}

/* NULL if there are no fonts. A `character` of 0 asks for none in particular. */
static FcPattern *bestMatch(FcConfig *config, const PrFontChoice *choice, uint32_t character) {
    FcPattern *match = NULL;
    FcCharSet *needed = FcCharSetCreate();
    FcPattern *pattern =
        FcPatternBuild(NULL, FC_FAMILY, FcTypeString, choice->family, FC_WEIGHT, FcTypeInteger,
                       choice->bold ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR, FC_SLANT, FcTypeInteger,
                       choice->italic ? FC_SLANT_ITALIC : FC_SLANT_ROMAN, FC_SCALABLE, FcTypeBool, FcTrue,
                       FC_COLOR, FcTypeBool, FcFalse, NULL);
    if (pattern && needed &&
        (!character ||
         (FcCharSetAddChar(needed, character) && FcPatternAddCharSet(pattern, FC_CHARSET, needed))) &&
        FcConfigSubstitute(config, pattern, FcMatchPattern)) {
        FcDefaultSubstitute(pattern);
        match = FcFontMatch(config, pattern, &(FcResult){0});
    }
    FcPatternDestroy(pattern);
    FcCharSetDestroy(needed);
    return match;
}

static bool isOfFamily(const FcPattern *match, const char *family) {
    static const char *const generic[] = {"sans-serif", "sans", "serif", "monospace", "mono"};
    bool same = false;
    for (size_t i = 0; i < PR_COUNT(generic); i++)
        same |= !FcStrCmpIgnoreCase((const FcChar8 *)generic[i], (const FcChar8 *)family);
    FcChar8 *name;
    for (int i = 0; FcPatternGetString(match, FC_FAMILY, i, &name) == FcResultMatch; i++)
        same |= !FcStrCmpIgnoreCase(name, (const FcChar8 *)family);
    return same;
}

static PrStatus search(PrFonts *fonts, const PrFontChoice *choice, uint32_t character, Found *found,
                       PrError *error) {
    const uint32_t facts[] = {choice->bold, choice->italic, character};
    uint64_t key = prHashValue(prHashText(0, choice->family), facts);
    *found = (Found){0};
    if (recall(fonts, key, found))
        return PR_OK;
    if (!fonts->config && !(fonts->config = FcInitLoadConfigAndFonts()))
        return prOutOfMemory(error);
    FcPattern *match = bestMatch(fonts->config, choice, character);
    PrStatus status = PR_OK;
    FcChar8 *path;
    int index = 0;
    if (match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch) {
        FcPatternGetInteger(match, FC_INDEX, 0, &index);
        found->of_the_family = isOfFamily(match, choice->family);
        status = openFace(fonts, (const char *)path, index, &found->face, error);
    }
    FcPatternDestroy(match);
    return status == PR_OK ? remember(fonts, key, *found, error) : status;
}

PrStatus prFontsFind(PrFonts *fonts, PrLowering *lowering, const PrFontChoice *choice, FT_Face *face,
                     PrError *error) {
    if (choice->file) {
        PR_TRY(prLowerReads(lowering, choice->file, error));
        PR_TRY(openFace(fonts, choice->file, 0, face, error));
        return *face ? PR_OK
                     : prFail(error, PR_ERROR_UNSUPPORTED,
                              "%s is not a font with outlines, such as TrueType or OpenType", choice->file);
    }
    Found found;
    PR_TRY(search(fonts, choice, 0, &found, error));
    if (!found.face)
        return prFail(error, PR_ERROR_UNSUPPORTED,
                      "no fonts are installed: install some, such as fonts-dejavu-core, or set 'font_file'");
    if (!found.of_the_family)
        prLowerWarn(lowering, "the font '%s' is not installed; using '%s'", choice->family,
                    found.face->family_name ? found.face->family_name : "another");
    *face = found.face;
    return PR_OK;
}

PrStatus prFontsCover(PrFonts *fonts, const PrFontChoice *choice, uint32_t character, FT_Face *face,
                      PrError *error) {
    Found found;
    PR_TRY(search(fonts, choice, character, &found, error));
    *face = found.face && FT_Get_Char_Index(found.face, character) ? found.face : NULL;
    return PR_OK;
}
