/* How the pixels of a DPX file that is being read are stored. */
#pragma once

#include "base/pr_bytes.h"
#include "image/dpx/pr_dpx.h"

/* An element holds some of the channels. `order` has a letter for each sample of a pixel: R, G, B or A for
 * where it goes, or '-' for one that is passed over. It is empty for an element that is not used. */
typedef struct PrDpxElement {
    const char *order;
    int bits;
    PrDpxPacking packing;
    uint64_t at;
    size_t samples, stride; /* of a row; the stride is in bytes, and 0 where rows run on within a word */
} PrDpxElement;

/* The `state` of an image. Subsampled chroma has one of its own, whose pixels are pairs of the file's. */
typedef struct PrDpxLayout {
    PrByteOrder order;
    PrOrientation orientation;
    size_t count;
    PrDpxElement elements[PR_DPX_ELEMENT_LIMIT];
} PrDpxLayout;

/* Where the word that holds a row's first sample lies in its element. */
static inline uint64_t prDpxRowStart(const PrDpxElement *element, uint64_t row) {
    return element->stride ? row * element->stride : row * element->samples / 3 * 4;
}

/* The bytes of an element up to the end of that many rows. */
static inline uint64_t prDpxRowsEnd(const PrDpxElement *element, uint64_t rows) {
    return element->stride ? rows * element->stride : prCeilDiv(rows * element->samples, 3) * 4;
}

PrStatus prDpxOpen(PrImage *image, const PrInputFile *file, PrArena *arena, PrError *error);
