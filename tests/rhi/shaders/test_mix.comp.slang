// Stores the mix.
#include "test_mix.slang"

[vk::binding(1)] [format("r32f")] WTexture2D<float> result;

[numthreads(4, 4, 1)]
void main(uint3 at : SV_DispatchThreadID) {
    result.Store(at.xy, mixed(at.xy));
}
