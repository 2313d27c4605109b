/* A compute shader that is made at run time, and is a pass of its own. Its entry point is "main", and it
 * runs once for each pixel of the output, in whole workgroups: it must skip what lies outside. */
#pragma once

#include "../shared.h"

#define PR_EXTERNAL_GROUP_WIDTH 16
#define PR_EXTERNAL_GROUP_HEIGHT 8

/* The bindings of set 0. A shader need not use them all. */
#define PR_EXTERNAL_OUTPUT 0    /* a storage image, rgba32f */
#define PR_EXTERNAL_TABLE 1     /* a storage buffer of floats: the operation's table */
#define PR_EXTERNAL_PARAMS 2    /* a uniform buffer: the operation's params */
#define PR_EXTERNAL_INPUTS 3    /* and the two after it: images with samplers, to fetch texels from */
#define PR_EXTERNAL_CUT_SHORT 6 /* a storage buffer of one word, for code that `may_run_long` */

/* Texel (0, 0) of an image is the top-left pixel of its rectangle. An input is zero outside its rectangle,
 * whatever its image holds there. */
PR_STRUCT(PrExternalPushConstants) {
    PrRect output;
    PrRect inputs[3];
};
