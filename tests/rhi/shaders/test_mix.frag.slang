// Draws the mix.
#include "test_mix.slang"

float4 main(float4 at : SV_Position) : SV_Target {
    return mixed(uint2(at.xy));
}
