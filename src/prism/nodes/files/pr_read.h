/* The read node's settings, and the file that they name at a frame. */
#pragma once

#include "compile/pr_lower.h"
#include "image/pr_format.h"

typedef struct PrReadSettings {
    const char *file, *layer, *view;
    PrTexts channels;
    const char *colorspace;
    enum { PR_MISSING_ERROR, PR_MISSING_HOLD, PR_MISSING_NEAREST, PR_MISSING_BLACK } missing;
    bool fix_nan;
    int mip, face;
    PrTexts color, data;
} PrReadSettings;

/* What a read node reads at one frame. */
typedef struct PrReadFile {
    PrReadSettings settings;
    const char *path; /* NULL if it is black and has no file at any frame */
    const PrFileFormat *format;
    bool black;  /* the frame is missing, and `path` is a neighbour that gives the windows */
    bool varies; /* from frame to frame */
    void *movie;
    int32_t movie_frame;
} PrReadFile;

PrStatus prReadFindFile(PrLowering *lowering, const PrReadSettings *settings, PrReadFile *file,
                        PrError *error);

/* The read node's `range`. */
PrStatus prReadRange(PrLowering *lowering, const void *settings, int32_t *first, int32_t *last,
                     PrError *error);
