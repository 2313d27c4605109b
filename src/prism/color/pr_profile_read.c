/* Finds what an ICC profile means: a space that Prism has formulas for, or else tables. */
#include "color/pr_lcms.h"

#include <math.h>
#include <stdlib.h>

#include "base/pr_util.h"

/* A curve's table has an entry at every 8-bit code. A cube of 65 has one at each point of the usual grids of
 * profiles, which have 9, 17 or 33. */
enum { PROBE_ENTRIES = 52, CURVE_ENTRIES = 16 * 255 + 1, CUBE_ENTRIES = 65 };

/* In light. The first is a tenth of the step between 8-bit codes at middle grey. */
static const double curve_tolerance = 4e-4, primaries_tolerance = 2e-3;

static const cmsTagSignature curve_tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
static const cmsTagSignature primary_tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                               cmsSigBlueColorantTag};

/* To a built-in space. NULL if Little CMS cannot use the profile. */
static cmsHTRANSFORM transformTo(const char *space, cmsHPROFILE profile, cmsUInt32Number from,
                                 cmsUInt32Number to) {
    PrColorTag tag = prColorTagNamed(space);
    cmsHPROFILE target = profile ? prLcmsProfileOfSpace(&tag.space, false) : NULL;
    cmsHTRANSFORM transform = NULL;
    if (target)
        transform = cmsCreateTransform(profile, from, target, to, INTENT_RELATIVE_COLORIMETRIC,
                                       cmsFLAGS_NOOPTIMIZE | cmsFLAGS_NOCACHE);
    prLcmsClose(target);
    return transform;
}

static bool isGray(cmsHPROFILE profile) {
    return cmsGetColorSpace(profile) == cmsSigGrayData;
}

/* Little CMS prefers a profile's tables to its matrix. */
static bool isCurvesAndMatrix(cmsHPROFILE profile) {
    return !isGray(profile) && cmsIsMatrixShaper(profile) && !cmsIsTag(profile, cmsSigAToB0Tag) &&
           !cmsIsTag(profile, cmsSigAToB1Tag) && !cmsIsTag(profile, cmsSigDToB1Tag);
}

/* Takes `count` colours to lin_rec709, in place. A grey profile looks at the first of each three floats. */
static bool toLight(cmsHPROFILE profile, float *colors, size_t count) {
    cmsUInt32Number from = isGray(profile) ? TYPE_GRAY_FLT | EXTRA_SH(2) : TYPE_RGB_FLT;
    cmsHTRANSFORM transform = transformTo("lin_rec709", profile, from, TYPE_RGB_FLT);
    if (!transform)
        return false;
    cmsDoTransform(transform, colors, colors, (cmsUInt32Number)count);
    cmsDeleteTransform(transform);
    return true;
}

/* The curves of a grey profile, or of one that is curves and a matrix. */
static bool sampleCurves(cmsHPROFILE profile, float (*values)[3], size_t count) {
    bool gray = isGray(profile);
    for (size_t c = 0; c < 3; c++) {
        const cmsToneCurve *curve = gray ? NULL : cmsReadTag(profile, curve_tags[c]);
        if (!gray && !curve)
            return false;
        for (size_t i = 0; i < count; i++) {
            float code = (float)i / (float)(count - 1);
            values[i][c] = gray ? code : cmsEvalToneCurveFloat(curve, code);
        }
    }
    return !gray || toLight(profile, *values, count);
}

static bool sampleCube(cmsHPROFILE profile, float (*values)[3], size_t side) {
    size_t count = side * side * side;
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0, rest = i; c < 3; c++, rest /= side)
            values[i][c] = (float)(rest % side) / (float)(side - 1);
    return toLight(profile, *values, count);
}

static bool curvesAre(const float probed[PROBE_ENTRIES][3], const PrColorSpace *space) {
    cmsToneCurve *curve = prLcmsCurve(space);
    bool same = curve != NULL;
    for (size_t i = 0; same && i < PROBE_ENTRIES; i++) {
        float light = cmsEvalToneCurveFloat(curve, (float)i / (PROBE_ENTRIES - 1));
        for (size_t c = 0; c < 3; c++)
            same &= fabsf(probed[i][c] - light) < curve_tolerance;
    }
    cmsFreeToneCurve(curve);
    return same;
}

static bool findTransfer(cmsHPROFILE profile, PrColorSpace *space) {
    static const PrTransfer candidates[] = {PR_TRANSFER_SRGB, PR_TRANSFER_LINEAR, PR_TRANSFER_POWER};
    enum { MIDDLE = PROBE_ENTRIES / 2 };
    float probed[PROBE_ENTRIES][3];
    if (!sampleCurves(profile, probed, PROBE_ENTRIES))
        return false;
    double gamma = log((double)probed[MIDDLE][1]) / log((double)MIDDLE / (PROBE_ENTRIES - 1));
    for (size_t i = 0; i < PR_COUNT(candidates) && gamma > 0.1 && gamma < 10; i++) {
        space->transfer = candidates[i];
        space->gamma = candidates[i] == PR_TRANSFER_POWER ? gamma : 0;
        if (curvesAre(probed, space))
            return true;
    }
    return false;
}

static void setChromaticity(double xy[2], const cmsCIEXYZ *xyz) {
    cmsCIExyY point;
    cmsXYZ2xyY(&point, xyz);
    xy[0] = point.x;
    xy[1] = point.y;
}

static bool sameSpace(const PrPrimaries *a, const PrPrimaries *b) {
    double matrix[9];
    bool same = prPrimariesMatrix(a, b, matrix);
    for (int i = 0; same && i < 9; i++)
        same = fabs(matrix[i] - (i % 4 == 0)) < primaries_tolerance;
    return same;
}

/* A profile states its primaries as adapted to D50. Those that do not add up to it tint the picture, which
 * primaries alone cannot say. */
static bool findPrimaries(cmsHPROFILE profile, PrPrimaries *primaries) {
    double *corners[] = {primaries->red, primaries->green, primaries->blue}, matrix[9];
    cmsCIEXYZ white = {0};
    for (size_t c = 0; c < 3; c++) {
        const cmsCIEXYZ *xyz = cmsReadTag(profile, primary_tags[c]);
        if (!xyz)
            return false;
        setChromaticity(corners[c], xyz);
        white = (cmsCIEXYZ){white.X + xyz->X, white.Y + xyz->Y, white.Z + xyz->Z};
    }
    setChromaticity(primaries->white, &white);
    PrColorSpace known;
    for (size_t i = 0; prColorSpaceNameAt(i); i++)
        if (prColorSpaceFind(prColorSpaceNameAt(i), &known) && sameSpace(primaries, &known.primaries))
            *primaries = known.primaries;
    return fabs(white.X - cmsD50X) + fabs(white.Y - cmsD50Y) + fabs(white.Z - cmsD50Z) <
               primaries_tolerance &&
           prPrimariesMatrix(primaries, &pr_primaries_rec709, matrix);
}

static PrColorTag tagOf(cmsHPROFILE profile) {
    if (profile && !isGray(profile) && cmsGetColorSpace(profile) != cmsSigRgbData)
        return (PrColorTag){PR_COLOR_FOREIGN, .foreign = "an ICC profile for another kind of colour"};
    PrColorTag tag = {PR_COLOR_TAGGED, .space.primaries = pr_primaries_rec709};
    if (profile &&
        (isGray(profile) || (isCurvesAndMatrix(profile) && findPrimaries(profile, &tag.space.primaries))) &&
        findTransfer(profile, &tag.space))
        return tag;
    if (profile && toLight(profile, (float[3]){0}, 1))
        return (PrColorTag){PR_COLOR_PROFILE};
    return (PrColorTag){PR_COLOR_FOREIGN, .foreign = "a damaged ICC profile"};
}

bool prProfileTag(const void *profile, size_t size, PrArena *arena, PrColorTag *tag) {
    cmsHPROFILE opened = cmsOpenProfileFromMem(profile, (cmsUInt32Number)size);
    *tag = tagOf(opened);
    prLcmsClose(opened);
    if (tag->kind != PR_COLOR_PROFILE)
        return true;
    tag->profile_size = size;
    return (tag->profile = prArenaCopy(arena, profile, size)) != NULL;
}

bool prProfileTagOfCurves(const PrPrimaries *primaries, const uint16_t *const curves[3], size_t count,
                          PrArena *arena, PrColorTag *tag) {
    enum { ENTRY_LIMIT = 4096 }; /* Little CMS refuses very long curves */
    uint16_t entries[ENTRY_LIMIT];
    size_t kept = PR_MIN(count, ENTRY_LIMIT);
    cmsToneCurve *made[3];
    for (size_t c = 0; c < 3; c++) {
        for (size_t i = 0; i < kept; i++)
            entries[i] = curves[c][(i * (count - 1) + kept / 2 - 1) / (kept - 1)];
        made[c] = cmsBuildTabulatedToneCurve16(NULL, (cmsUInt32Number)kept, entries);
    }
    PrBytes profile = {0};
    prLcmsSave(prLcmsRgbProfile(primaries, made), &profile, NULL);
    cmsFreeToneCurveTriple(made);
    bool done = profile.data && prProfileTag(profile.data, profile.size, arena, tag);
    free(profile.data);
    return done;
}

/* Leaves only the matrix. */
static bool straightenCurves(cmsHPROFILE profile) {
    cmsToneCurve *line = cmsBuildGamma(NULL, 1);
    bool done = line != NULL;
    for (size_t c = 0; done && c < 3; c++)
        done = cmsWriteTag(profile, curve_tags[c], line);
    cmsFreeToneCurve(line);
    return done;
}

/* A matrix becomes a cube of two entries a side, which interpolation follows exactly. */
static PrStatus fillTables(cmsHPROFILE profile, PrCube *cube, PrError *error) {
    bool matrix = isCurvesAndMatrix(profile), gray = isGray(profile);
    uint32_t length = matrix || gray ? CURVE_ENTRIES : 0, side = gray ? 0 : matrix ? 2 : CUBE_ENTRIES;
    size_t volume = (size_t)side * side * side, count = 3 * (length + volume);
    float(*values)[3] = calloc(length + volume, sizeof *values);
    if (!values)
        return prOutOfMemory(error);
    *cube = (PrCube){{{length, .high = {1, 1, 1}, *values, 3 * (size_t)length},
                      {side, .high = {1, 1, 1}, values[length], 3 * volume}},
                     *values};
    bool filled = (!length || sampleCurves(profile, values, length)) &&
                  (!matrix || straightenCurves(profile)) &&
                  (!side || sampleCube(profile, values + length, side));
    for (size_t i = 0; i < count; i++)
        filled &= isfinite(cube->storage[i]) != 0;
    if (filled)
        return PR_OK;
    free(values);
    return prFail(error, PR_ERROR_BAD_FILE, "the file's ICC profile is damaged; set colorspace");
}

PrStatus prProfileTables(const PrColorTag *tag, PrCube *cube, PrError *error) {
    cmsHPROFILE profile = cmsOpenProfileFromMem(tag->profile, (cmsUInt32Number)tag->profile_size);
    PrStatus status = profile ? fillTables(profile, cube, error) : prOutOfMemory(error);
    prLcmsClose(profile);
    return status;
}

struct PrToSrgb {
    cmsHTRANSFORM transform;
    float scale; /* Little CMS counts inks in percent */
};

/* Closes the profile. */
static const PrToSrgb *toSrgb(cmsHPROFILE profile, cmsUInt32Number from, float scale, PrArena *arena) {
    PrToSrgb conversion = {transformTo("srgb", profile, from, TYPE_RGBA_FLT), scale};
    prLcmsClose(profile);
    if (!conversion.transform || !prArenaAdopt(arena, cmsDeleteTransform, conversion.transform))
        return NULL;
    return prArenaCopy(arena, &conversion, sizeof conversion);
}

const PrToSrgb *prInksToSrgb(const void *profile, size_t size, PrArena *arena) {
    return toSrgb(cmsOpenProfileFromMem(profile, (cmsUInt32Number)size), TYPE_CMYK_FLT, 100, arena);
}

const PrToSrgb *prLabToSrgb(PrArena *arena) {
    return toSrgb(cmsCreateLab4Profile(NULL), TYPE_LabA_FLT, 1, arena);
}

void prToSrgbApply(const PrToSrgb *conversion, float (*pixels)[4], size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < 4; c++)
            pixels[i][c] *= conversion->scale;
    cmsDoTransform(conversion->transform, pixels, pixels, (cmsUInt32Number)count);
}
