// defocus_merge.frag: blurs one layer of the defocus, and with WIDER, merges it with the wider ones.
// In and out: the far and the near field, as linear light premultiplied by its coverage.
//
// The blur is the mean of TAP_COUNT bilinear lookups, at the offsets that TAPS lists.

in vec2 vUv;
uniform sampler2D uFar, uNear;
#ifdef WIDER
uniform sampler2D uWiderFar, uWiderNear;  // WIDER is the scale from gl_FragCoord to their coordinates
#endif
layout(location = 0) out vec4 oFar;
layout(location = 1) out vec4 oNear;

vec4 blurred(sampler2D layer) {
#if TAP_COUNT == 1
    return texelFetch(layer, ivec2(gl_FragCoord.xy), 0);
#else
    const vec2 OFFSETS[] = vec2[](TAPS);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < TAP_COUNT; i++) sum += textureLod(layer, vUv + OFFSETS[i], 0.0) / TAP_COUNT;
    return sum;
#endif
}

void main() {
    oFar = blurred(uFar);
    oNear = blurred(uNear);
#ifdef WIDER
    // Beyond the focus, what is wider is further away, so it shows only in what this layer leaves uncovered.
    vec4 behind = textureLod(uWiderFar, gl_FragCoord.xy * WIDER, 0.0);
    oFar += behind * clamp((1.0 - oFar.a) / (behind.a + 1e-9), 0.0, 1.0);
    // Before the focus, what is wider is nearer.
    vec4 before = textureLod(uWiderNear, gl_FragCoord.xy * WIDER, 0.0);
    oNear = before + oNear * clamp((1.0 - before.a) / (oNear.a + 1e-9), 0.0, 1.0);
#endif
}
