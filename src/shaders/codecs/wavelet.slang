// A step of PIZ's wavelet, which pr_exr_wavelet.c explains. A sample is a pair of 16-bit values, of which a half
// has only the first.
#pragma once

uint waveletBias(uint rank_count) { return rank_count > 1 << 14 ? 0x8000 : 0; }

uint2 halved(uint2 difference, uint bias) { return difference >> 1 | difference & (0x8000 - bias); }

void stepForward(inout uint2 a, inout uint2 b, uint bias) {
    uint2 difference = (a - b ^ bias) & 0xffff;
    a = b + halved(difference, bias) & 0xffff;
    b = difference;
}

void stepBack(inout uint2 a, inout uint2 b, uint bias) {
    uint2 second = a - halved(b, bias) & 0xffff;
    a = second + (b ^ bias) & 0xffff;
    b = second;
}

// Whether the four samples from `corner` on, `spacing` apart, are paired along the rows and along the columns.
// A sample counts only if it has a whole `spacing` to itself.
bool2 pairings(uint2 corner, uint spacing, uint2 size) {
    return (corner + 2 * spacing <= size) & all(corner + spacing <= size) & all(2 * spacing <= size);
}

uint2 splitSample(uint word) { return uint2(word & 0xffff, word >> 16); }

uint joinSample(uint2 sample) { return sample.x | sample.y << 16; }
