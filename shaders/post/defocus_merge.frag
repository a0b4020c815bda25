// defocus_merge.frag: blurs one layer of the defocus, and with WIDER, merges it with the wider ones.
// In and out: the far and the near field, as linear light premultiplied by its coverage.
//
// The blur is a disc of DISC texels in radius, with PAIRS opposite pairs of bilinear taps on Vogel's spiral.

uniform sampler2D uFar, uNear;
#ifdef WIDER
uniform sampler2D uWiderFar, uWiderNear;  // WIDER is the scale from gl_FragCoord to their coordinates
#endif
layout(location = 0) out vec4 oFar;
layout(location = 1) out vec4 oNear;

const float GOLDEN_ANGLE = 2.3999632;

vec4 blurred(sampler2D layer) {
#if PAIRS == 0
    return texelFetch(layer, ivec2(gl_FragCoord.xy), 0);
#else
    vec4 sum = vec4(0.0);
    for (int i = 0; i < PAIRS; i++) {
        // Half of the angle, since each pair takes both halves of the disc.
        vec2 tap = DISC * sqrt((i + 0.5) / PAIRS) * vec2(cos(0.5 * i * GOLDEN_ANGLE), sin(0.5 * i * GOLDEN_ANGLE));
        sum += textureLod(layer, (gl_FragCoord.xy + tap) * TEXEL, 0.0) + textureLod(layer, (gl_FragCoord.xy - tap) * TEXEL, 0.0);
    }
    return sum / (2 * PAIRS);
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
