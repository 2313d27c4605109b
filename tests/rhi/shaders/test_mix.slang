// Whole numbers that depend on the pixel, on a constant and on two textures, which repeat.
#include "test_paint.slang"

[vk::binding(0)] Sampler2D<float> sources[2];

float fetch(Sampler2D<float> source, uint2 at) {
    uint2 size;
    source.GetDimensions(size.x, size.y);
    return source.Load(int3(at % size, 0));
}

float mixed(uint2 at) {
    return uint(fetch(sources[0], at) + 3 * fetch(sources[1], at.yx) + paint.color.r + at.x + 2 * at.y) % 251;
}
