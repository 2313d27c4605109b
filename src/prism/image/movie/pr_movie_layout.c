/* Works out how a movie's samples lie in memory, and what they mean, from its pixel format and its H.273
 * tags. */
#include <string.h>

#include "image/movie/pr_ffprobe.h"
#include "image/movie/pr_movie_facts.h"
#include "image/pr_samples.h"

/* ffprobe's names for the code points. */
typedef const char *const Names[23];
static Names primaries_names = {
    [1] = "bt709",  [4] = "bt470m",    [5] = "bt470bg",   [6] = "smpte170m", [7] = "smpte240m", [8] = "film",
    [9] = "bt2020", [10] = "smpte428", [11] = "smpte431", [12] = "smpte432", [22] = "ebu3213",
};
static Names transfer_names = {
    [1] = "bt709",         [4] = "bt470m",     [5] = "bt470bg",       [6] = "smpte170m",
    [7] = "smpte240m",     [8] = "linear",     [9] = "log100",        [10] = "log316",
    [11] = "iec61966-2-4", [12] = "bt1361e",   [13] = "iec61966-2-1", [14] = "bt2020-10",
    [15] = "bt2020-12",    [16] = "smpte2084", [17] = "smpte428",     [18] = "arib-std-b67",
};
static Names matrix_names = {
    [1] = "bt709",  [4] = "fcc",      [5] = "bt470bg",  [6] = "smpte170m",  [7] = "smpte240m",
    [8] = "ycgco",  [9] = "bt2020nc", [10] = "bt2020c", [11] = "smpte2085", [12] = "chroma-derived-nc",
    [14] = "ictcp",
};

enum { XYZ_PRIMARIES = 10, XVYCC_CURVE = 11, EXTENDED_GAMUT_CURVE = 12, CINEMA_CURVE = 17, NOT_KNOWN = -1 };

/* A picture without a matrix is taken to have BT.709's from this size up, as players take it. */
enum { LEAST_HD_WIDTH = 1280, LEAST_HD_HEIGHT = 577 };

typedef struct Tags {
    const json_t *container, *frame;
} Tags;

/* The container's word counts first: editing programs rewrite it, and leave the stream as it was. "gbr" says
 * nothing that the pixel format does not. */
static const char *tagOf(Tags tags, const char *key) {
    const json_t *places[] = {tags.container, tags.frame};
    for (size_t i = 0; i < PR_COUNT(places); i++) {
        const char *name = prProbedText(places[i], key);
        if (*name && strcmp(name, "unknown") != 0 && strcmp(name, "unspecified") != 0 &&
            strcmp(name, "reserved") != 0 && strcmp(name, "gbr") != 0)
            return name;
    }
    return NULL;
}

static int codeOf(Tags tags, const char *key, Names names) {
    const char *name = tagOf(tags, key);
    for (int code = 0; name && code < (int)(sizeof(Names) / sizeof *names); code++)
        if (names[code] && strcmp(name, names[code]) == 0)
            return code;
    return name ? NOT_KNOWN : PR_CICP_UNSPECIFIED;
}

/* One of ffmpeg's pixel formats. */
typedef struct Format {
    const char *name;
    enum { YCBCR, GRAY, PLANAR_RGB, PACKED_RGB, PACKED_XYZ } kind;
    int bits, shift[2]; /* chroma has 1 / 2^shift of the samples along x and along y */
    bool alpha;
} Format;

static bool findFormat(const json_t *pixel_formats, const char *name, Format *format) {
    const json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(pixel_formats); i++)
        if (strcmp(prProbedText(json_array_get(pixel_formats, i), "name"), name) == 0)
            found = json_array_get(pixel_formats, i);
    const json_t *flags = json_object_get(found, "flags");
    int64_t channels = prProbedNumber(found, "nb_components");
    int64_t bits = prProbedNumber(prProbedFirst(found, "components"), "bit_depth");
    *format = (Format){
        name,
        YCBCR,
        (int)PR_CLAMP(bits, 8, 16),
        {(int)prProbedNumber(found, "log2_chroma_w") & 3, (int)prProbedNumber(found, "log2_chroma_h") & 3},
        prProbedNumber(flags, "alpha")};
    if (strncmp(name, "xyz", 3) == 0)
        format->kind = PACKED_XYZ;
    else if (prProbedNumber(flags, "rgb"))
        format->kind = prProbedNumber(flags, "planar") ? PLANAR_RGB : PACKED_RGB;
    else if (channels < 3)
        format->kind = format->alpha ? PACKED_RGB : GRAY;
    if (format->kind == PACKED_RGB && format->bits > 8)
        format->bits = 16;
    return found != NULL;
}

/* The format itself, or the nearest that is little-endian and has whole samples. ffmpeg only moves bytes to
 * make it. A full-range "yuvj" keeps its name, or ffmpeg would narrow it. */
static const char *deliveredName(const Format *format, PrArena *arena) {
    static const char *const ratios[4][4] = {{"444", "440"}, {"422", "420"}, {"411", NULL, "410"}};
    const char *ratio = ratios[format->shift[0]][format->shift[1]], *alpha = format->alpha ? "a" : "";
    const char *depth = format->bits > 8 ? prArenaPrint(arena, "%dle", format->bits) : "";
    if (!depth || strncmp(format->name, "yuvj", 4) == 0)
        return depth ? prArenaText(arena, format->name) : NULL;
    switch (format->kind) {
    case PACKED_XYZ: return "xyz12le";
    case PACKED_RGB: return format->bits == 8 ? "rgba" : format->alpha ? "rgba64le" : "rgb48le";
    case PLANAR_RGB: return prArenaPrint(arena, "gbr%sp%s", alpha, depth);
    case GRAY: return prArenaPrint(arena, "gray%s", depth);
    default: return prArenaPrint(arena, "yuv%s%sp%s", alpha, ratio ? ratio : "", depth);
    }
}

static void layOut(const Format *format, PrMovieLayout *layout) {
    layout->chroma_step[0] = 1 << format->shift[0];
    layout->chroma_step[1] = 1 << format->shift[1];
    layout->chroma_width = (int32_t)prCeilDiv(layout->width, layout->chroma_step[0]);
    layout->chroma_height = (int32_t)prCeilDiv(layout->height, layout->chroma_step[1]);
    size_t plane = (size_t)layout->width * layout->height, samples = plane;
    size_t chroma = (size_t)layout->chroma_width * layout->chroma_height;
    layout->pitch = 1;
    if (format->kind == PACKED_RGB || format->kind == PACKED_XYZ) {
        layout->pitch = format->alpha || format->bits == 8 ? 4 : 3;
        memcpy(layout->starts, (size_t[]){0, 1, 2, 3}, sizeof layout->starts);
        samples *= layout->pitch;
    } else if (format->kind != GRAY) {
        const size_t rgb[] = {2 * plane, 0, plane, 3 * plane};
        const size_t ycbcr[] = {0, plane, plane + chroma, plane + 2 * chroma};
        memcpy(layout->starts, format->kind == YCBCR ? ycbcr : rgb, sizeof layout->starts);
        samples = layout->starts[3] + (format->alpha ? plane : 0);
    }
    layout->bytes = samples * (format->bits > 8 ? 2 : 1);
}

static PrStatus readCoding(const Format *format, Tags tags, PrMovieFacts *facts, PrError *error) {
    PrImageSpec *spec = &facts->spec;
    int primaries = codeOf(tags, "color_primaries", primaries_names);
    int transfer = codeOf(tags, "color_transfer", transfer_names);
    bool xyz = format->kind == PACKED_XYZ;
    spec->color = prColorTagFromCicp(xyz ? XYZ_PRIMARIES : primaries, xyz ? CINEMA_CURVE : transfer);

    int matrix = format->kind == YCBCR ? codeOf(tags, "color_space", matrix_names) : PR_MATRIX_RGB;
    if (matrix == NOT_KNOWN)
        return prFail(error, PR_ERROR_UNSUPPORTED, "its colour matrix, %s, is not supported",
                      tagOf(tags, "color_space"));
    if (matrix == PR_CICP_UNSPECIFIED) {
        bool hd = facts->layout.width >= LEAST_HD_WIDTH || facts->layout.height >= LEAST_HD_HEIGHT;
        bool tagged_hd = primaries == PR_MATRIX_BT709 || primaries == PR_MATRIX_BT2020;
        matrix = hd || tagged_hd ? prVideoMatrixFor(&spec->color) : PR_MATRIX_BT601;
    }
    /* A decoder knows the range better than a container, which often has only a default to give. */
    const char *range = prProbedText(tags.frame, "color_range");
    bool full = strcmp(range, "pc") == 0 || strncmp(format->name, "yuvj", 4) == 0 ||
                strcmp(prProbedText(tags.container, "color_range"), "pc") == 0;
    bool narrow =
        !full && (format->kind == YCBCR || (format->kind != PACKED_RGB && !xyz && strcmp(range, "tv") == 0));
    double largest = spec->type == PR_SAMPLE_UINT8 ? UINT8_MAX : UINT16_MAX;
    if (matrix != PR_MATRIX_RGB || narrow || format->bits % 8) /* XYZ has its codes in the top 12 bits */
        spec->video = (PrVideoCoding){format->bits, xyz ? largest / 16 : largest, matrix, narrow,
                                      transfer == XVYCC_CURVE || transfer == EXTENDED_GAMUT_CURVE};
    return PR_OK;
}

/* Unless a tag says otherwise, chroma lies on the left pixel of its pair, and halfway between two rows. */
static void readChroma(Tags tags, PrMovieFacts *facts) {
    const int *step = facts->layout.chroma_step;
    if (step[0] == 1 && step[1] == 1)
        return;
    const char *place = tagOf(tags, "chroma_location");
    place = place ? place : "left";
    double x = strstr(place, "left") ? -1 : 0, y = strstr(place, "top")      ? -1
                                                   : strstr(place, "bottom") ? 1
                                                                             : 0;
    facts->chroma = (PrChromaGrid){{step[0], step[1]}, {x * (step[0] - 1) / 2, y * (step[1] - 1) / 2}};
    const char *order = tagOf(tags, "field_order");
    bool interlaced =
        prProbedNumber(tags.frame, "interlaced_frame") || (order && strcmp(order, "progressive") != 0);
    facts->chroma_by_field = interlaced && step[1] == 2 && facts->layout.chroma_height > 1 &&
                             !facts->orientation.flip_y && !facts->orientation.transpose;
}

PrStatus prMovieReadLayout(const json_t *pixel_formats, const json_t *container, const json_t *frame,
                           PrArena *arena, PrMovieFacts *facts, PrError *error) {
    Format format;
    if (!findFormat(pixel_formats, prProbedText(frame, "pix_fmt"), &format))
        return prFail(error, PR_ERROR_UNSUPPORTED, "ffmpeg cannot decode its pictures (codec '%s')",
                      facts->codec);
    format.alpha |= facts->decoder != NULL; /* which is chosen because it decodes the alpha */
    PrImageSpec *spec = &facts->spec;
    int64_t width = prProbedNumber(frame, "width"), height = prProbedNumber(frame, "height");
    PR_TRY(prRasterSetSize(spec, width, height, facts->orientation, error));
    spec->type = format.bits > 8 ? PR_SAMPLE_UINT16 : PR_SAMPLE_UINT8;
    spec->bits = format.bits;
    spec->alpha = format.alpha ? PR_ALPHA_STRAIGHT : PR_ALPHA_NONE;
    facts->layout = (PrMovieLayout){deliveredName(&format, arena), (int32_t)width, (int32_t)height};
    if (!facts->layout.name)
        return prOutOfMemory(error);
    layOut(&format, &facts->layout);
    Tags tags = {container, frame};
    readChroma(tags, facts);
    return readCoding(&format, tags, facts, error);
}
