/* What is known of a layer without its pixels: its name, what it holds, and how a file stores it. */
#pragma once

#include "allocators/pr_arena.h"

PR_BEGIN_DECLS

/* Users see two kinds, colour and data. A matte is data that may be filtered. */
typedef enum PrLayerKind {
    PR_LAYER_COLOR, /* premultiplied light in the working space */
    PR_LAYER_MATTE, /* never colour-converted, but resampled as colour is */
    PR_LAYER_DATA,  /* depth, normals, IDs: never colour-converted, and never mixed with its neighbours */
} PrLayerKind;

typedef enum PrChannelType {
    PR_CHANNEL_ANY, /* it came from no file, and is written as precisely as it is computed */
    PR_CHANNEL_HALF,
    PR_CHANNEL_FLOAT,
    PR_CHANNEL_UINT, /* alone in its layer, whose R and G add up to it, so that all 32 bits survive */
} PrChannelType;

typedef struct PrChannel {
    const char *name; /* whole, as in "diffuse.R"; NULL where the layer has no channel */
    PrChannelType type;
} PrChannel;

/* The pixels of every layer are four wide, so that operations and shaders know only one shape. `channels`
 * says which of R, G, B and A are the layer's own and go into a file. Where a layer has no fourth channel,
 * A still holds the alpha of the beauty that it came with, so that each layer can be unpremultiplied and
 * merged alone. */
typedef struct PrLayerDesc {
    const char *name;
    PrLayerKind kind;
    bool exact; /* its floats are never rounded to half, whatever the comp's precision */
    PrChannel channels[4];

    /* Where it was stored, for the names and attributes of parts. NULL unless it came from an EXR file. */
    const struct PrExrFile *file;
    const struct PrExrPart *part;
    bool other_view; /* it belongs to another eye than the main layer does */
} PrLayerDesc;

/* A colour layer "rgba" with the channels R, G, B and A. */
extern const PrLayerDesc pr_plain_layer;

/* What follows the last dot of a name. */
const char *prShortName(const char *name);

/* What the short name of a channel stands for: 'R', 'G', 'B' or 'A' in any of their spellings, 'Y', 'C' for
 * chroma, or 0. */
char prChannelRole(const char *channel);

size_t prLayerChannelCount(const PrLayerDesc *layer);

/* Whether it has a channel for red, green or blue. */
bool prLayerHasRgb(const PrLayerDesc *layer);

/* Whether it is data that no node and no write converts. A read's `layer` and `channels` can give a main
 * layer that is data but not exact, and that is treated as release 1.0 treated it: as any other picture. */
static inline bool prLayerIsExactData(const PrLayerDesc *layer) {
    return layer->kind != PR_LAYER_COLOR && layer->exact;
}

static inline bool prLayerHoldsIntegers(const PrLayerDesc *layer) {
    return layer->channels[0].type == PR_CHANNEL_UINT;
}

/* Sets the kind, and with it whether the layer is exact. */
static inline void prLayerSetKind(PrLayerDesc *layer, PrLayerKind kind) {
    layer->kind = kind;
    layer->exact = kind != PR_LAYER_COLOR;
}

/* Goes by the names that common renderers give their layers and channels. */
PrLayerKind prLayerGuessKind(const PrLayerDesc *layer);

/* Whether common renderers call their finished picture so. */
bool prIsBeautyName(const char *name);

/* Gives the layer a new name, which becomes the prefix of its channels. False when memory runs out. */
bool prLayerRename(PrLayerDesc *layer, const char *name, PrArena *arena);

PR_END_DECLS
