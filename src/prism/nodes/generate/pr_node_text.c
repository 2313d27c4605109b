/* The text node. */
#include "nodes/generate/pr_generator.h"
#include "nodes/generate/pr_lettering.h"

typedef struct Text {
    const char *text, *font, *font_file;
    bool bold, italic;
    int align, valign;
    double font_size, line_spacing, position[2], margin, color[4], background[4], padding;
    PrCanvas canvas;
} Text;

static const char *const aligns[] = {"left", "center", "right", NULL};
static const char *const valigns[] = {"top", "center", "bottom", NULL};

static const PrParam params[] = {
    {PR_FIELD(Text, text), PR_PARAM_TEXT, NULL,
     "What to write; it may hold `${frame}`, `${timecode:source}` and `${meta:KEY}`.", .required = true},
    {PR_FIELD(Text, font), PR_PARAM_TEXT, "sans-serif",
     "An installed family, or `sans-serif`, `serif` or `monospace`."},
    {PR_FIELD(Text, font_file), PR_PARAM_PATH, NULL,
     "A TrueType or OpenType file to use instead, the same on every machine."},
    {PR_FIELD(Text, bold), PR_PARAM_BOOL, "false", "Use the family's bold face."},
    {PR_FIELD(Text, italic), PR_PARAM_BOOL, "false", "Use its italic face."},
    {PR_FIELD(Text, font_size), PR_PARAM_NUMBER, "48", "The height of an em, in pixels.", 0, 8192},
    {PR_FIELD(Text, line_spacing), PR_PARAM_NUMBER, "1", "Times the font's own.", 0, 100},
    {PR_FIELD(Text, align), PR_PARAM_CHOICE, "left", "The side of each line that is at `position`.",
     .choices = aligns},
    {PR_FIELD(Text, valign), PR_PARAM_CHOICE, "top", "The side of all the lines that is at `position`.",
     .choices = valigns},
    {PR_FIELD(Text, position), PR_PARAM_PAIR, NULL,
     "By default that side or corner of the display window, within `margin`.", -1e6, 1e6},
    {PR_FIELD(Text, margin), PR_PARAM_NUMBER, NULL, "In pixel heights. By default half the font size.", -1e6,
     1e6},
    {PR_FIELD(Text, color), PR_PARAM_COLOR, "1", "Of the letters, premultiplied."},
    {PR_FIELD(Text, background), PR_PARAM_COLOR, NULL,
     "The colour of a box behind them, such as [0, 0, 0, 0.5]. By default there is none."},
    {PR_FIELD(Text, padding), PR_PARAM_NUMBER, NULL,
     "Around the lines, in the box, in pixel heights. By default a quarter of the font size.", 0, 1e5},
    PR_CANVAS_PARAMS(Text),
    {0},
};

static PrTypesetting typesettingOf(const Text *text, const PrLayer *layer) {
    PrTypesetting setting = {text->text,          {text->font, text->font_file, text->bold, text->italic},
                             text->font_size,     text->line_spacing,
                             layer->pixel_aspect, .anchor = {text->align / 2.0, text->valign / 2.0}};
    double margin = prUnlessUnset(text->margin, text->font_size / 2);
    const double margins[2] = {margin / layer->pixel_aspect, margin},
                 size[2] = {layer->display.x1, layer->display.y1};
    for (int i = 0; i < 2; i++)
        setting.position[i] = prUnlessUnset(
            text->position[i], round(margins[i] + (size[i] - 2 * margins[i]) * setting.anchor[i]));
    return setting;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Text *text = settings;
    PrTypesetting setting = typesettingOf(text, layer);
    PrLettering lettering = {text->color, isnan(text->background[0]) ? NULL : text->background,
                             prUnlessUnset(text->padding, text->font_size / 4)};
    return prLowerText(lowering, &setting, lettering, layer, error);
}

const PrNodeTypeEntry pr_node_text = {
    .name = "text",
    .group = "Generators",
    .help = "Writes text, such as a burn-in.",
    .notes =
        "Text is UTF-8, of at most 16384 bytes, and is shaped, so ligatures, accents and right-to-left "
        "scripts come out right. Lines break only at line ends. Characters that the font lacks come from "
        "other installed fonts; a missing family or character gives a warning. Colour and bitmap fonts are "
        "not supported. Letters keep their shape at any pixel aspect, and move by fractions of a pixel.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(Text),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = lower,
};
