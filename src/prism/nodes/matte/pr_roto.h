/* The roto node's settings, and how they are drawn. */
#pragma once

#include "nodes/generate/pr_generator.h"
#include "nodes/geometry/pr_placement.h"
#include "nodes/geometry/pr_tracked.h"
#include "nodes/geometry/pr_warp.h"
#include "nodes/matte/pr_roto_table.h"

/* A group of shapes, or the part of a shape that moves it. */
typedef struct PrRotoMover {
    const char *name, *group;
    PrPlacement placement;
    PrTrackSettings track;
} PrRotoMover;

typedef struct PrRotoShape {
    PrRotoMover mover; /* first, so that its rows serve both tables */
    PrRecords points;  /* of PrBezierPoint; the first row of its table */
    bool open;
    double width, feather;
    PrPaint paint;
} PrRotoShape;

typedef struct PrRoto {
    PrRecords shapes, groups;
    PrCanvas canvas;
    PrTrackSettings track;
    PrShutter shutter;
} PrRoto;

PrStatus prLowerRoto(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error);
