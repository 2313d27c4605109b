/* The registry of node types. */
#include "nodes/pr_registry.h"

#include "graph/pr_graph.h"

/* clang-format off */
#define NODE_TYPES \
    NODE(BLEND, blend) \
    NODE(BLUR, blur) \
    NODE(CDL, cdl) \
    NODE(CHECKER, checker) \
    NODE(CHROMA_KEY, chroma_key) \
    NODE(CLAMP, clamp) \
    NODE(COLORSPACE, colorspace) \
    NODE(COLOR_MATRIX, color_matrix) \
    NODE(CONSTANT, constant) \
    NODE(CONTACT_SHEET, contact_sheet) \
    NODE(CORNER_PIN, corner_pin) \
    NODE(CROP, crop) \
    NODE(CRYPTOMATTE, cryptomatte) \
    NODE(CURVES, curves) \
    NODE(DEFOCUS, defocus) \
    NODE(DEPTH_MERGE, depth_merge) \
    NODE(DESPILL, despill) \
    NODE(DILATE, dilate) \
    NODE(DISPLAY, display) \
    NODE(DISSOLVE, dissolve) \
    NODE(ERODE, erode) \
    NODE(EXPOSURE, exposure) \
    NODE(EXPRESSION, expression) \
    NODE(FLIP, flip) \
    NODE(FRAME_BLEND, frame_blend) \
    NODE(FRAME_HOLD, frame_hold) \
    NODE(GLOW, glow) \
    NODE(GRADE, grade) \
    NODE(GRAIN, grain) \
    NODE(HUE, hue) \
    NODE(INCLUDE, include) \
    NODE(INPUT, input) \
    NODE(INVERT, invert) \
    NODE(KERNEL, kernel) \
    NODE(LIGHT_WRAP, light_wrap) \
    NODE(LUMA_KEY, luma_key) \
    NODE(LUT, lut) \
    NODE(NOISE, noise) \
    NODE(PREMULT, premult) \
    NODE(RADIAL, radial) \
    NODE(RAMP, ramp) \
    NODE(READ, read) \
    NODE(REFORMAT, reformat) \
    NODE(SATURATION, saturation) \
    NODE(SHAPE, shape) \
    NODE(SHARPEN, sharpen) \
    NODE(SHUFFLE, shuffle) \
    NODE(STMAP, stmap) \
    NODE(SWITCH, switch) \
    NODE(TEXT, text) \
    NODE(TIME_OFFSET, time_offset) \
    NODE(TRANSFORM, transform) \
    NODE(UNPREMULT, unpremult) \
    NODE(WRITE, write) \
    /* end */
/* clang-format on */

#define NODE(TYPE, name) extern const PrNodeTypeEntry pr_node_##name;
NODE_TYPES
#undef NODE

static const PrNodeTypeEntry *const registry[] = {
#define NODE(TYPE, name) [PR_NODE_TYPE_##TYPE] = &pr_node_##name,
    NODE_TYPES
#undef NODE
};

size_t prNodeTypeCount(void) {
    return PR_COUNT(registry);
}

const PrNodeTypeEntry *prNodeTypeEntry(PrNodeType type) {
    return (size_t)type < PR_COUNT(registry) ? registry[type] : NULL;
}

PrStatus prGraphAddNode(PrGraph *graph, PrNodeType type, const char *name, PrNode **node, PrError *error) {
    const PrNodeTypeEntry *entry = prNodeTypeEntry(type);
    if (!entry)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%d is not a node type", (int)type);
    return prGraphAddEntry(graph, type, entry, name, node, error);
}
