/* The display node. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "nodes/color/pr_color_convert.h"

typedef struct Display {
    const char *display, *view, *look, *from;
} Display;

static const PrParam params[] = {
    {PR_FIELD(Display, display), PR_PARAM_TEXT, NULL, "Default: the config's first display, or `srgb`.",
     .blank_unsets = true},
    {PR_FIELD(Display, view), PR_PARAM_TEXT, NULL, "Default: the display's first view.",
     .blank_unsets = true},
    {PR_FIELD(Display, look), PR_PARAM_TEXT, NULL, "Looks of the config, in place of the view's own."},
    {PR_FIELD(Display, from), PR_PARAM_TEXT, NULL, "The space of the input. Default: the working space."},
    {0},
};

static const char *nameAt(const PrOcioConfig *config, PrOcioList list, const char *display, size_t index) {
    static const char *const displays[] = {"srgb", "rec709", "display_p3", NULL};
    static const char *const views[] = {"standard", "raw", NULL};
    if (config)
        return prOcioNameAt(config, list, display, index);
    return list == PR_OCIO_DISPLAYS ? displays[index] : views[index];
}

/* Turns `*name` into the list's own spelling, or into its first entry if it is NULL. */
static PrStatus choose(const PrOcioConfig *config, PrOcioList list, const char *display, const char **name,
                       PrError *error) {
    char names[sizeof error->message] = "";
    const char *valid = NULL;
    for (size_t i = 0; (valid = nameAt(config, list, display, i)); i++) {
        if (!*name || strcasecmp(*name, valid) == 0) {
            *name = valid;
            return PR_OK;
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s'%s'", i ? ", " : "", valid);
    }
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "no %s '%s'; %s has %s", display ? "view" : "display",
                  *name ? *name : "",
                  display  ? display
                  : config ? "the config"
                           : "without an OpenColorIO config, Prism",
                  *names ? names : "none");
}

static PrStatus describe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    (void)settings, (void)error;
    picture->encoded_by = lowering->node;
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Display *wanted = settings;
    PrColorConfig config;
    PR_TRY(prLowerColorConfig(lowering, &config, error));
    PrOcioRecipe recipe = {
        .config = config.ocio, .display = wanted->display, .view = wanted->view, .look = wanted->look};
    PR_TRY(choose(config.ocio, PR_OCIO_DISPLAYS, NULL, &recipe.display, error));
    PR_TRY(choose(config.ocio, PR_OCIO_VIEWS, recipe.display, &recipe.view, error));
    if (!config.ocio) {
        if (recipe.look && *recipe.look)
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a look needs an OpenColorIO config");
        bool raw = strcmp(recipe.view, "raw") == 0;
        return prLowerConvert(lowering, wanted->from, raw ? "raw" : recipe.display, layer, error);
    }

    PrSpace from;
    PR_TRY(prLowerFindSpace(lowering, wanted->from, &from, error));
    PR_TRY(prLowerIntoConfig(lowering, &from, layer, error));
    if (from.kind == PR_SPACE_RAW)
        return PR_OK;
    recipe.from = from.name;
    const PrOcioTransform *transform = NULL;
    PR_TRY(prLowerFindTransform(lowering, &recipe, config.key, &transform, error));
    return prLowerTransform(lowering, transform, prOpWindow(layer->op), &layer->op, error);
}

const PrNodeTypeEntry pr_node_display = {
    .name = "display",
    .group = "Colour",
    .help = "Encodes the picture for a display, through a view.",
    .notes = "The result is no longer linear light: write it with `convert: false`. Without an OpenColorIO "
             "config the displays are `srgb`, `rec709` and `display_p3`, and the views `standard` (no tone "
             "mapping) and `raw`. See [Colour](color.md).",
    .ports = {{"in", "The picture to show."}},
    .params = params,
    .settings_size = sizeof(Display),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .converts_color = true,
    .describe = describe,
    .lower = lower,
};
