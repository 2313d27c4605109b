struct Paint {
    float4 color;
    float depth;
    float reach; // the triangle runs from the top-left corner down, then right: 4 covers all, 2 covers half
};
[vk::push_constant] ConstantBuffer<Paint> paint;
