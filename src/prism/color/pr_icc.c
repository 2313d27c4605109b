/* Reads and makes ICC profiles that are a curve and three primaries. */
#include "color/pr_icc.h"

#include <math.h>

#include "base/pr_bytes.h"
#include "base/pr_util.h"

enum { HEADER_SIZE = 128, ENTRY_SIZE = 12, CURVE_POINTS = 16 };

/* A profile states its primaries as adapted to D50, by Bradford's method. */
static const double d50[3] = {0.9642, 1.0, 0.8249};
static const char *const primary_tags[3] = {"rXYZ", "gXYZ", "bXYZ"};
static const char *const curve_tags[3] = {"rTRC", "gTRC", "bTRC"};
static const double srgb_parameters[5] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

static double loadFixed(const uint8_t *at) {
    return (int32_t)prLoad32(at, PR_BIG_ENDIAN) / 65536.0;
}

/* Empty if the tag is missing or lies outside. */
static Bytes findTag(Bytes profile, const char *name) {
    size_t count = prLoad32(profile.data + HEADER_SIZE, PR_BIG_ENDIAN);
    for (size_t at = HEADER_SIZE + 4; count > 0 && at + ENTRY_SIZE <= profile.size;
         count--, at += ENTRY_SIZE) {
        size_t offset = prLoad32(profile.data + at + 4, PR_BIG_ENDIAN);
        size_t size = prLoad32(profile.data + at + 8, PR_BIG_ENDIAN);
        if (memcmp(profile.data + at, name, 4) == 0 && offset + size <= profile.size)
            return (Bytes){profile.data + offset, size};
    }
    return (Bytes){0};
}

static double parametricAt(size_t kind, const double p[7], double x) {
    if (kind == 0)
        return pow(x, p[0]);
    double power = pow(fmax(p[1] * x + p[2], 0), p[0]);
    return kind <= 2 ? power + p[3] : x >= p[4] ? power + p[5] : p[3] * x + p[6];
}

/* The light for a code of 0 <= x < 1, or NaN if the curve is damaged. */
static double curveAt(Bytes curve, double x) {
    static const size_t parameter_counts[] = {1, 3, 4, 5, 7};
    if (curve.size < 12)
        return NAN;
    const uint8_t *values = curve.data + 12;
    size_t count = prLoad32(curve.data + 8, PR_BIG_ENDIAN), kind = count >> 16;
    if (memcmp(curve.data, "curv", 4) == 0 && 12 + 2 * count <= curve.size) {
        if (count < 2)
            return count ? pow(x, prLoad16(values, PR_BIG_ENDIAN) / 256.0) : x;
        double place = x * (count - 1);
        size_t below = (size_t)place;
        double low = prLoad16(values + 2 * below, PR_BIG_ENDIAN);
        return (low + (place - below) * (prLoad16(values + 2 * below + 2, PR_BIG_ENDIAN) - low)) / 65535;
    }
    if (memcmp(curve.data, "para", 4) != 0 || kind > 4 || 12 + 4 * parameter_counts[kind] > curve.size)
        return NAN;
    double parameters[7] = {0};
    for (size_t i = 0; i < parameter_counts[kind]; i++)
        parameters[i] = loadFixed(values + 4 * i);
    return parametricAt(kind, parameters, x);
}

static bool curveIs(Bytes curve, const PrColorSpace *space) {
    double srgb[7] = {0};
    memcpy(srgb, srgb_parameters, sizeof srgb_parameters);
    for (int i = 1; i < CURVE_POINTS; i++) {
        double x = (double)i / CURVE_POINTS;
        double light = space->transfer == PR_TRANSFER_SRGB    ? parametricAt(3, srgb, x)
                       : space->transfer == PR_TRANSFER_POWER ? pow(x, space->gamma)
                                                              : x;
        if (!(fabs(curveAt(curve, x) - light) < 1e-3))
            return false;
    }
    return true;
}

static bool findTransfer(const Bytes curves[3], PrColorSpace *space) {
    static const PrTransfer candidates[] = {PR_TRANSFER_SRGB, PR_TRANSFER_LINEAR, PR_TRANSFER_POWER};
    double gamma = -log2(curveAt(curves[0], 0.5));
    for (size_t i = 0; i < PR_COUNT(candidates) && gamma > 0.1 && gamma < 10; i++) {
        space->transfer = candidates[i];
        space->gamma = candidates[i] == PR_TRANSFER_POWER ? gamma : 0;
        if (curveIs(curves[0], space) && curveIs(curves[1], space) && curveIs(curves[2], space))
            return true;
    }
    return false;
}

static void setChromaticity(double xy[2], const double xyz[3]) {
    for (int i = 0; i < 2; i++)
        xy[i] = xyz[i] / (xyz[0] + xyz[1] + xyz[2]);
}

static bool sameSpace(const PrPrimaries *a, const PrPrimaries *b) {
    double matrix[9];
    bool same = prPrimariesMatrix(a, b, matrix);
    for (int i = 0; same && i < 9; i++)
        same = fabs(matrix[i] - (i % 4 == 0)) < 2e-3;
    return same;
}

static bool findPrimaries(Bytes profile, PrPrimaries *primaries) {
    double *corners[3] = {primaries->red, primaries->green, primaries->blue}, white[3] = {0}, matrix[9];
    for (size_t c = 0; c < 3; c++) {
        Bytes tag = findTag(profile, primary_tags[c]);
        if (tag.size < 20)
            return false;
        double xyz[3];
        for (size_t i = 0; i < 3; i++)
            white[i] += xyz[i] = loadFixed(tag.data + 8 + 4 * i);
        setChromaticity(corners[c], xyz);
    }
    setChromaticity(primaries->white, white);
    PrColorSpace known;
    for (size_t i = 0; prColorSpaceNameAt(i); i++)
        if (prColorSpaceFind(prColorSpaceNameAt(i), &known) && sameSpace(primaries, &known.primaries))
            *primaries = known.primaries;
    return prPrimariesMatrix(primaries, &pr_primaries_rec709, matrix);
}

PrColorTag prIccParse(const uint8_t *profile, size_t size) {
    PrColorTag foreign = {PR_COLOR_FOREIGN,
                          .foreign = "an ICC profile that is not a plain curve and primaries"};
    if (size < HEADER_SIZE + 4)
        return foreign;
    Bytes whole = {profile, size}, curves[3];
    bool gray = memcmp(profile + 16, "GRAY", 4) == 0;
    for (size_t c = 0; c < 3; c++)
        curves[c] = findTag(whole, gray ? "kTRC" : curve_tags[c]);
    PrColorTag tag = {PR_COLOR_TAGGED, .space.primaries = pr_primaries_rec709};
    return findTransfer(curves, &tag.space) && (gray || findPrimaries(whole, &tag.space.primaries)) ? tag
                                                                                                    : foreign;
}

typedef struct Maker {
    uint8_t *profile;
    size_t tags, size;
} Maker;

/* Adds a tag of that type with `size` bytes after the type's eight, and returns those. */
static uint8_t *addTag(Maker *maker, const char *name, const char *type, size_t size) {
    uint8_t *entry = maker->profile + HEADER_SIZE + 4 + ENTRY_SIZE * maker->tags++;
    uint8_t *data = maker->profile + maker->size;
    memcpy(entry, name, 4);
    prStore32(entry + 4, maker->size, PR_BIG_ENDIAN);
    prStore32(entry + 8, 8 + size, PR_BIG_ENDIAN);
    memcpy(data, type, 4);
    maker->size += prRoundUp(8 + size, 4);
    return data + 8;
}

static void storeFixed(uint8_t *at, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        prStore32(at + 4 * i, (uint32_t)lround(values[i] * 65536), PR_BIG_ENDIAN);
}

static void addText(Maker *maker, const char *name, const char *text) {
    size_t length = strlen(text);
    uint8_t *data = addTag(maker, name, "mluc", 20 + 2 * length);
    const uint32_t record[] = {1, 12, 0x656E5553 /* enUS */, 2 * length, 28};
    for (size_t i = 0; i < PR_COUNT(record); i++)
        prStore32(data + 4 * i, record[i], PR_BIG_ENDIAN);
    for (size_t i = 0; i < length; i++)
        prStore16(data + 20 + 2 * i, text[i], PR_BIG_ENDIAN);
}

static void addCurve(Maker *maker, const char *name, const PrColorSpace *space) {
    bool srgb = space->transfer == PR_TRANSFER_SRGB;
    double gamma = space->transfer == PR_TRANSFER_POWER ? space->gamma : 1;
    size_t count = srgb ? PR_COUNT(srgb_parameters) : 1;
    uint8_t *data = addTag(maker, name, "para", 4 + 4 * count);
    prStore16(data, srgb ? 3 : 0, PR_BIG_ENDIAN);
    storeFixed(data + 4, srgb ? srgb_parameters : &gamma, count);
}

size_t prIccMake(const PrColorTag *tag, bool gray, uint8_t profile[PR_ICC_SIZE_LIMIT]) {
    const char *name = prColorSpaceName(&tag->space);
    PrPrimaries axes = {{1, 0}, {0, 1}, {0, 0}};
    setChromaticity(axes.white, d50);
    double matrix[9];
    if (tag->kind != PR_COLOR_TAGGED || tag->space.transfer > PR_TRANSFER_POWER ||
        (name && strcmp(name, "srgb") == 0) || !prPrimariesMatrix(&tag->space.primaries, &axes, matrix))
        return 0;

    size_t tags = gray ? 4 : 9;
    Maker maker = {memset(profile, 0, PR_ICC_SIZE_LIMIT), 0, HEADER_SIZE + 4 + ENTRY_SIZE * tags};
    addText(&maker, "desc", name ? name : "RGB");
    addText(&maker, "cprt", "No copyright");
    storeFixed(addTag(&maker, "wtpt", "XYZ ", 12), d50, 3);
    if (gray)
        addCurve(&maker, "kTRC", &tag->space);
    for (size_t c = 0; c < 3 && !gray; c++) {
        double xyz[3] = {matrix[c] * d50[0], matrix[3 + c] * d50[1], matrix[6 + c] * d50[2]};
        storeFixed(addTag(&maker, primary_tags[c], "XYZ ", 12), xyz, 3);
        addCurve(&maker, curve_tags[c], &tag->space);
    }
    prStore32(profile, maker.size, PR_BIG_ENDIAN);
    profile[8] = 4; /* the version */
    /* NOLINTNEXTLINE(bugprone-not-null-terminated-result): three signatures */
    memcpy(profile + 12, gray ? "mntrGRAYXYZ " : "mntrRGB XYZ ", 12);
    prStore32(profile + 36, 0x61637370 /* acsp */, PR_BIG_ENDIAN);
    storeFixed(profile + 68, d50, 3);
    prStore32(profile + HEADER_SIZE, tags, PR_BIG_ENDIAN);
    return maker.size;
}
