/* Regroups a writer's strips into bands of one height, which are encoded side by side and stored in order.
 * A file so comes out the same whatever the strips and the number of threads. */
#pragma once

#include "image/pr_format.h"

typedef struct PrBand {
    size_t index;
    PrPixels pixels;
    uint8_t *bytes; /* from malloc, set by `encode`; freed for it even if it fails */
    size_t size;
    uint32_t checksum; /* for the format's own use */
} PrBand;

/* Fill in all but `partial`. */
typedef struct PrBands {
    PrWorkers *workers;
    PrRect window;
    int32_t rows; /* of every band but the last */
    PrStatus (*encode)(const void *user, PrBand *band, PrError *error);
    PrStatus (*store)(void *user, const PrBand *band, PrError *error);
    void *user;
    void *partial; /* the start of a band that the last strip did not complete */
} PrBands;

/* A band height that is worth a thread's while, for rows of that many bytes. */
int32_t prBandRows(size_t row_bytes);

/* A PrFileFormat's `rows` and `end`, for a writer from malloc whose first member is a PrBands. */
PrStatus prBandsAdd(void *writer, const PrPixels *strip, PrError *error);
PrStatus prBandsEnd(void *writer, PrStatus status, PrError *error);
