/* OpenColorIO for C: configs, and transforms that run on the host or as GLSL. All of it is thread-safe. */
#pragma once

#include "allocators/pr_arena.h"
#include "color/pr_cube.h"

PR_BEGIN_DECLS

typedef struct PrOcioConfig PrOcioConfig;

/* The release of OpenColorIO that is loaded, such as "2.5.2". */
const char *prOcioVersion(void);

/* Whether the path is an ocio:// name, and so no file. */
bool prOcioIsBuiltIn(const char *path);

/* Each of `context` is "NAME=TEXT", and takes the place of that environment variable. */
PrStatus prOcioConfigOpen(const char *path, const char *const *context, size_t context_count,
                          PrOcioConfig **config, PrError *error);
void prOcioConfigClose(PrOcioConfig *config);

/* The colour space that has this name, alias or role, in any letter case; or NULL. Names last as long as
 * their config. */
const char *prOcioSpace(const PrOcioConfig *config, const char *name);

/* The same for a named transform: a curve or the like, which is tied to no colour space. */
const char *prOcioNamedTransform(const PrOcioConfig *config, const char *name);

/* Whether a space holds something other than colour, and is never converted. */
bool prOcioIsData(const PrOcioConfig *config, const char *space);

/* The name of a space among programs, such as "lin_ap1_scene"; NULL if the config gives none. */
const char *prOcioInteropId(const PrOcioConfig *config, const char *space);

/* NULL past the last. The first display, and a display's first view, are the defaults. Inactive displays and
 * views are listed too. */
typedef enum PrOcioList {
    PR_OCIO_SPACES,
    PR_OCIO_NAMED_TRANSFORMS,
    PR_OCIO_DISPLAYS,
    PR_OCIO_VIEWS
} PrOcioList;
const char *prOcioNameAt(const PrOcioConfig *config, PrOcioList list, const char *display, size_t index);

typedef struct PrOcioRule {
    const char *name, *space;
} PrOcioRule;

/* The first file rule that matches the absolute form of `path`. The default rule does not count: without
 * another, `rule` is zeroed. */
PrStatus prOcioFindRule(const PrOcioConfig *config, const char *path, PrArena *arena, PrOcioRule *rule,
                        PrError *error);

/* Gives `sink` the name of each environment variable that can change what the config does. */
typedef PrStatus (*PrOcioVariableSink)(void *user, const char *name, PrError *error);
PrStatus prOcioListVariables(const PrOcioConfig *config, PrOcioVariableSink sink, void *user, PrError *error);

/* Give a `file`; or a `cube`; or a `config` with a `named` transform; or a `config` and `from`, with either
 * `to` or a `display` and a `view`. */
typedef struct PrOcioRecipe {
    const char *file;
    const PrCube *cube;
    const PrOcioConfig *config;
    const char *named, *from, *to;
    const char *display, *view;
    const char *look; /* in place of the view's own looks, or NULL */
    bool inverse;
} PrOcioRecipe;

typedef struct PrOcioTransform {
    uint64_t key; /* equal keys mean equal results */
    bool identity;
    bool affine;        /* `matrix` is all that it does */
    float matrix[3][4]; /* the weights of R, G and B, then an offset */

    /* Defines `vec4 OCIOMain(vec4)`. Each of its textures is a run of `values`, declared as
     *     const Texture NAME = Texture(first value, ivec3(size), channels, is it interpolated);
     * so what comes before it must define that struct, `texture` for 1, 2 and 3 coordinates, and
     * `float element(Texture, int)`. */
    const char *glsl;
    const float *values;
    size_t value_count;

    /* If not NULL, the transform is these three in turn, and has no code of its own. */
    const struct PrOcioTransform *before;
    const struct PrAcesOutput *aces;
    const struct PrOcioTransform *after;

    const char *const *files; /* the LUTs that it was made from */
    size_t file_count;
} PrOcioTransform;

PrStatus prOcioTransformCreate(const PrOcioRecipe *recipe, PrOcioTransform **transform, PrError *error);
void prOcioTransformDestroy(PrOcioTransform *transform);

/* In place, on `count` pixels of R, G, B and A. The transform must have no `aces`. */
PrStatus prOcioApply(const PrOcioTransform *transform, float *pixels, size_t count, PrError *error);

typedef struct PrCdl {
    double slope[4], offset[4], power[4]; /* as colour parameters are; the fourth is not used */
    double saturation;
} PrCdl;

/* From a .cc, .ccc or .cdl file. `id` may also be an index; it may be NULL if the file holds just one. */
PrStatus prOcioReadCdl(const char *path, const char *id, PrCdl *cdl, PrError *error);

PR_END_DECLS
