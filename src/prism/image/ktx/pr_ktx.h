/* What the two halves of the KTX format share. */
#pragma once

#include "image/ktx/pr_ktx_container.h"
#include "image/pr_raster.h"

/* From and to the primaries and transfer function of a data format descriptor. */
PrColorTag prKtxColorTag(uint8_t primaries, uint8_t transfer);
void prKtxColorCodes(const PrColorTag *tag, uint8_t *primaries, uint8_t *transfer);

/* Reads a whole file into `arena`, where `ktx` then points. */
PrStatus prKtxOpen(const PrInputFile *file, PrArena *arena, PrKtx *ktx, PrError *error);

/* The type that holds what these texels decode to. */
PrSampleType prKtxSampleType(const PrKtxTexels *texels);

/* Decodes one of the images that prKtxReadLevel gave, upright and swizzled, into packed RGBA of that type. */
PrStatus prKtxDecode(const PrKtx *ktx, uint32_t mip, const void *texels, void *into, PrError *error);

PrStatus prKtxPlan(const PrWriteOptions *options, PrImageSpec *spec, PrError *error);
PrStatus prKtxBegin(const PrWriteDesc *desc, const PrOutputFile *file, PrWorkers *workers, void **writer,
                    PrError *error);
PrStatus prKtxRows(void *user, const PrPixels *strip, PrError *error);
PrStatus prKtxEnd(void *user, PrStatus status, PrError *error);
