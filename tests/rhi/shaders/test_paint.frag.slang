// One flat colour.
#include "test_paint.slang"

float4 main() : SV_Target {
    return paint.color;
}
