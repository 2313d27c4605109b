/* Describes a picture that is put in as a layer, by a layer node's `add` or a write node's `layers`. */
#pragma once

#include "compile/pr_lower.h"

/* The entry for an input, in the map parameter that belongs to its port: {channels: [Z], depth: float, kind:
 * data}, or NULL. */
const PrValue *prAddedLayerEntry(const PrValue *map, const PrInput *input);

/* What the entry does not say comes from `replaced`, the layer that had the name, which may be NULL; else
 * from the input's main layer if that is data; else from the name. */
PrStatus prDescribeAddedLayer(const PrInput *input, const PrValue *entry, const PrLayerDesc *replaced,
                              PrArena *arena, PrLayerDesc *layer, PrError *error);
