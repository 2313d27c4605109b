/* What one draw of the window is told. C and Slang share the file. Lengths are in pixels. */
#pragma once

/* A picture's flags: one channel alone, as 1 to 4, and this. */
#define DRAW_CHANNEL_BITS 7
#define DRAW_MARK_NON_FINITE 8

#define DRAW_BINDING_VERTICES 0
#define DRAW_BINDING_INDICES 1
#define DRAW_BINDING_TEXTURES 2 /* the font, or a picture's encoded and linear pixels */
#define DRAW_VERTEX_WORDS 5     /* x, y, u, v and a colour, as Dear ImGui lays them out */

#ifdef __SLANG__
#define DRAW_VECTOR(name) float4 name
#else
#define DRAW_VECTOR(name) float name[4]
#endif

struct DrawConstants {
    DRAW_VECTOR(clip);     /* nothing is drawn outside these corners */
    DRAW_VECTOR(place);    /* where a picture's first texel starts, and how many texels a pixel spans */
    DRAW_VECTOR(backdrop); /* the corners of what is black or checkered behind it */
    DRAW_VECTOR(sizes);    /* of the window, and of the picture in texels */
    float power;           /* to raise the picture to */
    float square;          /* the side of the checkerboard's squares; 0 for black */
    int flags;
    int first_index;
};
