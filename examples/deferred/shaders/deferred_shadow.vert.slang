// The scene as the sun sees it.
#include "deferred_scene.slang"
#include "deferred_views.slang"

float4 main(uint vertex : SV_VulkanVertexID, uint instance : SV_VulkanInstanceID) : SV_Position {
    Surface unused;
    return float4(toSunClip(sceneVertex(vertex, instance, unused)), 1);
}
