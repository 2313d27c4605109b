/* Regroups a writer's strips into bands of one height, which are encoded side by side and stored in order. */
#include "image/pr_bands.h"

#include <stdlib.h>

#include "image/pr_samples.h"

enum { BAND_BYTES = 1 << 19, BANDS_PER_THREAD = 8 };

typedef struct Batch {
    const PrBands *bands;
    PrBand *items;
    size_t count;
} Batch;

int32_t prBandRows(size_t row_bytes) {
    return (int32_t)prCeilDiv(BAND_BYTES, row_bytes);
}

static PrStatus encodeBand(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)seat;
    const Batch *batch = user;
    return batch->bands->encode(batch->bands->user, &batch->items[index], error);
}

static PrStatus flush(Batch *batch, PrError *error) {
    PrStatus status = prParallelFor(batch->bands->workers, batch->count, encodeBand, batch, error);
    for (size_t i = 0; i < batch->count; i++) {
        if (status == PR_OK)
            status = batch->bands->store(batch->bands->user, &batch->items[i], error);
        free(batch->items[i].bytes);
    }
    batch->count = 0;
    return status;
}

static PrRect bandRect(const PrBands *bands, size_t index) {
    PrRect rect = bands->window;
    rect.y0 += (int32_t)index * bands->rows;
    rect.y1 = PR_MIN(rect.y1, rect.y0 + bands->rows);
    return rect;
}

/* Copies the strip's share of an incomplete band, and points `pixels` at all of that band so far. */
static PrStatus gatherPartial(PrBands *bands, const PrPixels *strip, PrPixels *pixels, PrError *error) {
    if (!bands->partial &&
        !(bands->partial = malloc(prRectArea(bandRect(bands, 0)) * prPixelSize(strip->type))))
        return prOutOfMemory(error);
    *pixels = prPixelsPacked(bands->partial, strip->type, pixels->rect);
    prPixelsCopy(pixels, strip);
    return PR_OK;
}

static PrStatus addStrip(PrBands *bands, const PrPixels *strip, Batch *batch, size_t room, PrError *error) {
    for (size_t index = (strip->rect.y0 - bands->window.y0) / bands->rows;; index++) {
        PrRect rect = bandRect(bands, index);
        PrPixels pixels = {NULL, strip->type, rect, strip->stride};
        if (rect.y1 > strip->rect.y1) {
            PR_TRY(flush(batch, error)); /* which may still read the partial band */
            return gatherPartial(bands, strip, &pixels, error);
        }
        if (rect.y0 < strip->rect.y0)
            PR_TRY(gatherPartial(bands, strip, &pixels, error));
        else
            pixels.data = prPixelAt(strip, rect.x0, rect.y0);
        batch->items[batch->count++] = (PrBand){index, pixels};
        if (rect.y1 == strip->rect.y1)
            return flush(batch, error);
        if (batch->count == room)
            PR_TRY(flush(batch, error));
    }
}

PrStatus prBandsAdd(void *writer, const PrPixels *strip, PrError *error) {
    Batch batch = {writer};
    size_t room = (size_t)BANDS_PER_THREAD * prWorkersCount(batch.bands->workers);
    if (!(batch.items = calloc(room, sizeof(PrBand))))
        return prOutOfMemory(error);
    PrStatus status = addStrip(writer, strip, &batch, room, error);
    free(batch.items);
    return status;
}

PrStatus prBandsEnd(void *writer, PrStatus status, PrError *error) {
    (void)error;
    free(((PrBands *)writer)->partial);
    free(writer);
    return status;
}
