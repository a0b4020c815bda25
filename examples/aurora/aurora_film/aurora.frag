// aurora.frag: curtains of light over hills, and their reflection in a lake.
// In:  NIGHT, GLOW  linear light
//      uProgress    0..1. Every wave makes whole turns in that time, so the film loops.
// Out: sRGB-encoded

#include "post/each_pixel.glsl"
#include "common/srgb.glsl"

uniform float uProgress;

const float SHORE = 0.74;  // as a share of the picture's height, from the top
const vec3 VIOLET = vec3(0.25, 0.04, 0.6);

float wave(float phase, float turns) {
    return sin(phase + 6.2831853 * turns * uProgress);
}

// `at` is in picture heights, from the middle of the shore, with y up.
vec3 sky(vec2 at) {
    vec3 light = NIGHT * (1.6 - 1.5 * at.y);
    for (float layer = 0.0; layer < 3.0; layer++) {
        float x = at.x * (1.0 + 0.4 * layer) + 2.4 * layer;
        float above = at.y - 0.36 + 0.09 * layer - 0.09 * wave(2.2 * x, 1.0) - 0.025 * wave(6.0 * x, -2.0);
        float along = x + 0.2 * at.x * above + 0.03 * wave(11.0 * x, 1.0);
        float rays = 0.8 + 0.13 * wave(47.0 * along, 3.0) + 0.07 * wave(113.0 * along, -4.0);
        float curtain = smoothstep(-0.03, 0.02, above) * exp(-11.0 * max(above, 0.0) / rays);
        float strength = rays * (0.55 + 0.45 * wave(1.9 * x + layer, -1.0)) / (1.3 + layer);
        light += mix(GLOW, VIOLET, smoothstep(0.0, 0.3, above)) * curtain * strength;
    }
    float hills = 0.06 + 0.03 * sin(4.0 * at.x + 1.0) + 0.012 * sin(11.0 * at.x) + 0.004 * sin(29.0 * at.x);
    return mix(0.2 * NIGHT, light, clamp((at.y - hills) * SIZE.y + 0.5, 0.0, 1.0));
}

vec4 shade() {
    vec2 at = vec2((uv.x - 0.5) * SIZE.x / SIZE.y, SHORE - uv.y);
    float lake = step(at.y, 0.0);
    at.x += lake * 0.06 * at.y * wave(9.0 / (0.12 - min(at.y, 0.0)), 6.0);
    vec3 light = sky(vec2(at.x, abs(at.y) * (1.0 + 0.6 * lake))) * (1.0 - 0.6 * lake);
    return vec4(encodeSrgb(min(light, 1.0)), 1.0);
}
