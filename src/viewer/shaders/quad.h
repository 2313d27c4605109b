/* All that the viewer draws is a list of these. C and Slang share the file. Lengths are in pixels. */
#pragma once

#define QUAD_BOX 0     /* `shape` is its corners, rounded by `radius` */
#define QUAD_LINE 1    /* `shape` is its ends, and `radius` half its width */
#define QUAD_GLYPH 2   /* `shape` is its corners; its coverage starts at byte `first` of the glyphs */
#define QUAD_CHECKER 3 /* `radius` is a square's side */

/* `shape` is where its first texel starts, and then how many texels a pixel spans. `color` is its width and
 * height in texels, and the power to raise it to. `first` is its side of the wipe. */
#define QUAD_PICTURE 4

/* A picture's flags: one channel alone, as 1 to 4, and these. */
#define QUAD_CHANNEL_BITS 7
#define QUAD_MARK_NON_FINITE 8

#define QUAD_BINDING_QUADS 0
#define QUAD_BINDING_GLYPHS 1
#define QUAD_BINDING_TEXTURES 2 /* for each side of the wipe, the encoded picture and the linear one */
#define QUAD_TEXTURES 4

struct Quad {
    float covered[4], shape[4], color[4];
    float radius;
    int kind, first, flags;
};
