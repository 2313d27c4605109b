/* Makes ICC profiles of primaries and curves. */
#include "color/pr_lcms.h"

#include <stdlib.h>
#include <string.h>

cmsToneCurve *prLcmsCurve(const PrColorSpace *space) {
    enum { POWER_WITH_A_TOE = 4 };
    static const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    if (space->transfer == PR_TRANSFER_SRGB)
        return cmsBuildParametricToneCurve(NULL, POWER_WITH_A_TOE, srgb);
    return cmsBuildGamma(NULL, space->transfer == PR_TRANSFER_POWER ? space->gamma : 1);
}

static cmsCIExyY pointOf(const double xy[2]) {
    return (cmsCIExyY){xy[0], xy[1], 1};
}

cmsHPROFILE prLcmsRgbProfile(const PrPrimaries *primaries, cmsToneCurve *const curves[3]) {
    cmsCIExyY white = pointOf(primaries->white);
    cmsCIExyYTRIPLE corners = {pointOf(primaries->red), pointOf(primaries->green), pointOf(primaries->blue)};
    return curves[0] && curves[1] && curves[2] ? cmsCreateRGBProfile(&white, &corners, curves) : NULL;
}

cmsHPROFILE prLcmsProfileOfSpace(const PrColorSpace *space, bool gray) {
    cmsToneCurve *curve = prLcmsCurve(space);
    if (!curve)
        return NULL;
    cmsHPROFILE profile = gray ? cmsCreateGrayProfile(cmsD50_xyY(), curve)
                               : prLcmsRgbProfile(&space->primaries, (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

void prLcmsClose(cmsHPROFILE profile) {
    if (profile)
        cmsCloseProfile(profile);
}

/* Little CMS stores the time of day, but the same render must give the same bytes. */
static void fixDate(uint8_t *profile) {
    static const uint8_t start_of_2000[sizeof(cmsDateTimeNumber)] = {2000 >> 8, 2000 & 255, 0, 1, 0, 1};
    memcpy(profile + offsetof(cmsICCHeader, date), start_of_2000, sizeof start_of_2000);
}

PrStatus prLcmsSave(cmsHPROFILE profile, PrBytes *bytes, PrError *error) {
    cmsUInt32Number size = 0;
    uint8_t *data = profile && cmsSaveProfileToMem(profile, NULL, &size) ? calloc(size + 1, 1) : NULL;
    bool saved = data && cmsSaveProfileToMem(profile, data, &size);
    prLcmsClose(profile);
    if (!saved) {
        free(data);
        return prOutOfMemory(error);
    }
    fixDate(data);
    *bytes = (PrBytes){data, size};
    return PR_OK;
}

bool prProfileCanState(const PrColorTag *tag) {
    double matrix[9];
    return tag->kind == PR_COLOR_PROFILE ||
           (tag->kind == PR_COLOR_TAGGED && tag->space.transfer <= PR_TRANSFER_POWER &&
            prPrimariesMatrix(&tag->space.primaries, &pr_primaries_rec709, matrix));
}

/* Other programs show a profile's description to their users. */
static void describe(cmsHPROFILE profile, const char *name) {
    cmsMLU *text = cmsMLUalloc(NULL, 1);
    if (profile && text && cmsMLUsetASCII(text, "en", "US", name))
        cmsWriteTag(profile, cmsSigProfileDescriptionTag, text);
    cmsMLUfree(text);
}

PrStatus prProfileMake(const PrColorTag *tag, bool gray, PrBytes *profile, PrError *error) {
    *profile = (PrBytes){0};
    if (tag->kind == PR_COLOR_PROFILE) {
        if (!(profile->data = calloc(tag->profile_size + 1, 1)))
            return prOutOfMemory(error);
        memcpy(profile->data, tag->profile, profile->size = tag->profile_size);
        return PR_OK;
    }
    const char *name = prColorSpaceName(&tag->space);
    if (!prProfileCanState(tag) || (name && strcmp(name, "srgb") == 0))
        return PR_OK;
    cmsHPROFILE made = prLcmsProfileOfSpace(&tag->space, gray);
    describe(made, name ? name : gray ? "Gray" : "RGB");
    return prLcmsSave(made, profile, error);
}
