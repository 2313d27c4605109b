/* How the GPU back end lays out a pass for its shaders. */
#pragma once

/* The bindings of set 0. */
#define PR_BINDING_INPUTS 0    /* sampled images */
#define PR_BINDING_CONSTANTS 1 /* a uniform buffer of rows, each four words */
#define PR_BINDING_TABLES 2    /* a storage buffer of floats */
#define PR_BINDING_OUTPUT 3    /* a storage image */

/* The inputs are those of the pass, and then the operands of its head. Texel (0, 0) of each image is the
 * top-left pixel of its rectangle; the image may be larger. */
#define PR_SLOT_HEAD 12
#define PR_SLOT_COUNT 15

/* The specialization constants. */
#define PR_CONSTANT_VARIANT 0    /* of the head */
#define PR_CONSTANT_MOST_REACH 1 /* of a filter */
#define PR_CONSTANT_STORE 2      /* the output's PR_STORE_ */

/* The rows of the constants. */
#define PR_ROW_OUTPUT 0      /* its rectangle */
#define PR_ROW_INPUTS 1      /* the rectangle of each slot */
#define PR_ROW_HEAD_TABLE 16 /* the start of the head's table, which is quicker to read from here */
#define PR_ROW_HEAD 49       /* the head's record, and after it that of each step */
#define PR_ROW_COUNT 1024

/* The rows of an operation's record. */
#define PR_RECORD_WINDOW 0
#define PR_RECORD_TABLE 1 /* the index of its first float in the tables, and their number */
#define PR_RECORD_PARAMS 2

/* As PrSampleType numbers them. */
#define PR_STORE_FLOAT 0
#define PR_STORE_HALF 1
#define PR_STORE_UINT8 2
#define PR_STORE_UINT16 3

#define PR_PUSH_CONSTANT_BYTES 128 /* all that some devices have */

/* The pixels of one workgroup. */
#define PR_GROUP_WIDTH 16
#define PR_GROUP_HEIGHT 8
#define PR_FILTER_GROUP_LENGTH 128 /* along the filter's axis */
#define PR_FILTER_GROUP_LINES 4
#define PR_FILTER_REACH_UNIT 16   /* a pipeline serves so many reaches, so an animated radius makes few */
#define PR_DISC_GROUP_THREADS 256 /* its width, and the disc's reach on each side */
#define PR_DISC_GROUP_ROWS 3
