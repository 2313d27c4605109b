// Stores what lighting needs to know of each pixel.
#include "deferred_scene.slang"

void main(Surface surface, out float4 normal : SV_Target0, out float4 albedo : SV_Target1) {
    normal = float4(normalize(surface.normal), 0);
    albedo = surface.material;
}
