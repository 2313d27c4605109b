/* Decoders for one 4x4 block of each compressed texture format, after the Khronos Data Format Specification.
 */
#pragma once

#include <prism/pr_resource.h>

/* Row by row. Decoders expect it filled with (0, 0, 0, 1), and set the channels that their format has. */
typedef float PrBlockTexels[16][4];

void prDecodeBc(PrFormat format, const uint8_t *block, PrBlockTexels texels); /* BC1 to BC5 */
void prDecodeBc6(bool is_signed, const uint8_t *block, PrBlockTexels texels);
void prDecodeBc7(const uint8_t *block, PrBlockTexels texels);
void prDecodeEtc(PrFormat format, const uint8_t *block, PrBlockTexels texels); /* ETC1, ETC2 and EAC */

/* Widens a value of 4 to 8 bits to 8 by repeating its top bits. */
static inline int prWidenTo8(unsigned value, unsigned bits) {
    return (int)((value << (8 - bits)) | (value >> (2 * bits - 8)));
}
