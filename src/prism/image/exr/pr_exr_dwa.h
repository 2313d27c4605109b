/* How the DWAA and DWAB compressions divide a part's channels, and lay out a chunk.
 *
 * Colour goes through a cosine transform of 8 x 8 blocks, R, G and B together as luma and chroma. Alpha is
 * run-length coded, and every other channel is only deflated. */
#pragma once

#include "image/exr/pr_exr_scratch.h"

/* Numbered as in files. */
typedef enum PrExrDwaScheme { PR_DWA_PLAIN, PR_DWA_COSINE, PR_DWA_RUNS } PrExrDwaScheme;

/* A chunk starts with this and the rules. Four streams follow: plain, AC, DC and runs. */
typedef struct PrExrDwaHeader {
    uint64_t version;
    uint64_t plain_size, plain_packed_size;
    uint64_t ac_packed_size, dc_packed_size;
    uint64_t runs_packed_size, runs_size, runs_expanded_size;
    uint64_t ac_count, dc_count; /* a block's first coefficient is its DC; AC tokens stand for the others */
    uint64_t ac_is_deflated;     /* rather than Huffman-coded */
} PrExrDwaHeader;

enum {
    PR_DWA_VERSION = 2,
    PR_DWA_RULES_LIMIT = 72,

    /* An AC token is a coefficient as a half, or this plus a number of zeros. Alone, it ends the block. */
    PR_DWA_ZEROS = 0xff00,
};

/* Channels that are transformed together: R, G and B, or any one. */
typedef struct PrExrDwaGroup {
    uint16_t channels[3], count;
} PrExrDwaGroup;

typedef struct PrExrDwaPlan {
    const PrExrPart *part;
    uint8_t schemes[PR_EXR_CHANNEL_LIMIT];
    PrExrDwaGroup groups[PR_EXR_CHANNEL_LIMIT]; /* in the order of the streams */
    size_t group_count, cosine_count;           /* the second counts their channels */

    bool deflates_ac; /* as OpenEXR does in DWAA tiles, which are small for a table of codes */

    /* What a chunk says about which names get which scheme, if it follows OpenEXR's defaults. */
    uint8_t rules[PR_DWA_RULES_LIMIT];
    size_t rules_size;
} PrExrDwaPlan;

/* False if the part is not DWA, or is better left to OpenEXR: it is subsampled, or has layers that OpenEXR's
 * releases do not all put in the same order. */
bool prExrDwaPlan(const PrExrPart *part, PrExrDwaPlan *plan);

/* Whether a group's samples are put through a curve before the transform. */
static inline bool prExrDwaIsCurved(const PrExrPart *part, const PrExrDwaGroup *group) {
    return group->count == 3 || !part->channels[group->channels[0]].perceptual;
}

/* The bytes of all channels of one scheme in a chunk. */
size_t prExrDwaSchemeSize(const PrExrDwaPlan *plan, PrExrDwaScheme scheme, PrRect rect);

static inline size_t prExrDwaBlockCount(PrRect rect) {
    return prCeilDiv(prRectWidth(rect), 8) * prCeilDiv(prRectHeight(rect), 8);
}
