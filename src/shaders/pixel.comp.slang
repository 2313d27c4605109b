// A pass of per-pixel functions alone.
#include "compute.slang"

[numthreads(PR_GROUP_WIDTH, PR_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    int2 at = outputRect().xy + int2(thread);
    if (all(at < outputRect().zw))
        finish(0, at);
}
