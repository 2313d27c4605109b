// The scene as the camera sees it.
#include "deferred_scene.slang"
#include "deferred_views.slang"

float4 main(uint vertex : SV_VulkanVertexID, uint instance : SV_VulkanInstanceID, out Surface surface) : SV_Position {
    return toClip(sceneVertex(vertex, instance, surface));
}
