/* What the two halves of the KTX format share. */
#pragma once

#include "image/ktx/pr_ktx_container.h"
#include "image/pr_raster.h"

/* From and to the primaries and transfer function of a data format descriptor. */
PrColorTag prKtxColorTag(uint8_t primaries, uint8_t transfer);
void prKtxColorCodes(const PrColorTag *tag, uint8_t *primaries, uint8_t *transfer);

PrStatus prKtxPlan(const PrWriteOptions *options, PrImageSpec *spec, PrError *error);
PrStatus prKtxBegin(const PrWriteDesc *desc, const PrOutputFile *file, PrWorkers *workers, void **writer,
                    PrError *error);
PrStatus prKtxRows(void *user, const PrPixels *strip, PrError *error);
PrStatus prKtxEnd(void *user, PrStatus status, PrError *error);
