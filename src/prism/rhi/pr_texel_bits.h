/* Lets a shader move texels without converting them, so that even a NaN keeps its bits. */
#pragma once

#include <prism/pr_rhi.h>

/* Updates one binding of a set. The shader sees each texel as one, two or four unsigned words. The texture
 * has an RGBA format of 8, 16 or 32 bits, and was created by Prism with PR_USAGE_STORAGE. A sampled texture
 * needs a sampler that does not filter. */
PrStatus prRhiBindTexelBits(PrRhiDescriptorSet *set, const PrRhiDescriptor *descriptor, PrError *error);
