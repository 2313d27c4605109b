/* The read node's files, for the nodes that use more of a file than its picture. */
#pragma once

#include "compile/pr_lower.h"
#include "image/pr_format.h"
#include "nodes/files/pr_file_color.h"

typedef struct PrReadSettings {
    const char *file, *layer, *view;
    PrTexts channels;
    const char *colorspace;
    enum { PR_MISSING_ERROR, PR_MISSING_HOLD, PR_MISSING_NEAREST, PR_MISSING_BLACK } missing;
    bool fix_nan;
    int mip, face;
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

/* A read node leaves this in its picture's metadata. */
typedef struct PrReadResult {
    const PrImage *image;
    const PrOp *samples; /* as the file has them, before colour and alpha are dealt with */
    bool ruled;          /* a file rule gave it its colour space */
} PrReadResult;

/* `read` is the node being lowered, or a read node that feeds it. */
PrStatus prReadFindFile(PrLowering *lowering, const PrNode *read, PrReadFile *file, PrError *error);

/* The node that feeds a port, also through an include's inputs. Fails unless it is a read node. */
PrStatus prReadNodeOn(const PrGraphEdge *edge, const PrNode **read, PrError *error);

/* The read node's `range`. */
PrStatus prReadRange(PrLowering *lowering, const void *settings, int32_t *first, int32_t *last,
                     PrError *error);

static inline PrFileColor prFileColorOf(const PrImageSpec *spec, const char *colorspace) {
    PrFileAlpha alpha = spec->alpha == PR_ALPHA_NONE       ? PR_FILE_ALPHA_NONE
                        : spec->alpha == PR_ALPHA_STRAIGHT ? PR_FILE_ALPHA_STRAIGHT
                                                           : PR_FILE_ALPHA_PREMULTIPLIED;
    bool floating = spec->type == PR_SAMPLE_HALF || spec->type == PR_SAMPLE_FLOAT;
    return (PrFileColor){colorspace, floating, alpha, spec->color};
}
