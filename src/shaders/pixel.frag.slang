// The per-pixel functions of one node that has no shader of its own.
#include "library.slang"

float4 main(float4 position : SV_Position) : SV_Target {
    return resultAt(0, constants.rows[PR_ROW_OUTPUT].xy + int2(position.xy));
}
