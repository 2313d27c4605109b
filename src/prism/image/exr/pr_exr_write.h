/* Writing OpenEXR files: laying out parts and channels, then streaming their chunks. */
#pragma once

#include <stdio.h>

#include "image/exr/pr_exr.h"

/* A layer that comes from one plane of RGBA pixels. */
typedef struct PrExrPlane {
    const char *name;            /* NULL for the channels without a prefix */
    const char *const *channels; /* R, G, B and A if there are none */
    size_t channel_count;
    PrSampleType type;     /* half or float */
    PrRect rect;           /* its data window; laying out widens it to its part's */
    const PrImage *source; /* if it is this image of the kept file, it goes back into the same channels */
} PrExrPlane;

/* The plane of a whole picture. */
PrExrPlane prExrPlaneOf(const PrImageSpec *spec);

typedef struct PrExrContents {
    PrExrPlane *planes;
    size_t plane_count;
    const PrExrFile *kept;   /* the file whose other parts and channels are copied, or NULL */
    bool keeps_color;        /* no colour was converted, so the kept file's chromaticities hold */
    bool drops_alpha;        /* the first plane has none, and the layer that it replaces is to lose its own */
    const PrMetadata *added; /* attributes that go into every part */
} PrExrContents;

/* Where a channel's samples come from: a kept channel, or else a component of a plane. */
typedef struct PrExrFeed {
    const PrExrChannel *kept;
    size_t plane, component;
} PrExrFeed;

typedef struct PrExrPartPlan {
    PrExrFeed *feeds;      /* one for each channel */
    const PrExrPart *kept; /* the part that its kept channels are in, or NULL */
    bool has_planes;
    enum {
        PR_EXR_ASSEMBLE,   /* lines are put together from the feeds */
        PR_EXR_RECOMPRESS, /* chunks are the kept part's, compressed anew */
        PR_EXR_COPY,       /* chunks are the kept part's, byte for byte */
    } method;
} PrExrPartPlan;

typedef struct PrExrLayout {
    PrExrFile file;
    PrExrPartPlan *plans; /* one for each part */
    PrExrContents contents;
    int32_t origin_x, origin_y; /* from the planes' coordinates to the file's */
    const char *spared; /* a channel of IDs or depth whose part got zip, not the compression asked for */
} PrExrLayout;

/* Makes every check that needs no pixels. The layout lives in `arena`, and points into `contents`. */
PrStatus prExrLayOut(const PrWriteDesc *desc, const PrExrContents *contents, PrArena *arena,
                     const PrExrLayout **layout, PrError *error);

/* Gives a part of the layout its attributes: the kept part's and the picture's that still hold, and those
 * added. False when memory runs out. */
bool prExrChooseAttributes(const PrWriteDesc *desc, PrExrLayout *layout, size_t part, PrArena *arena);

/* Prints all that comes before the offset tables. */
void prExrPrintHeaders(const PrExrLayout *layout, double quality, FILE *out);

/* The format's functions. With a layout, `strips` has one for each plane, and some may be empty. */
PrStatus prExrPlan(const PrWriteOptions *options, PrImageSpec *spec, PrError *error);
PrStatus prExrBegin(const PrWriteDesc *desc, const PrOutputFile *file, PrWorkers *workers, void **writer,
                    PrError *error);
PrStatus prExrRows(void *writer, const PrPixels *strips, PrError *error);
PrStatus prExrEncoded(void *writer, const PrEncodedPart *parts, PrError *error);
PrStatus prExrEnd(void *writer, PrStatus status, PrError *error);
