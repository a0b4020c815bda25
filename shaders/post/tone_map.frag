// tone_map.frag: from light to display values. The bloom is added before the curve, and the grain comes after it.
// In:  uImage, uBloom  linear light
// Out: sRGB-encoded; the grain can take it past 1

#include "post/each_pixel.glsl"
#include "common/aces.glsl"
#include "common/srgb.glsl"

uniform Image uImage;
#ifdef BLOOM
uniform sampler2D uBloom;  // BLOOM is the scale and the offset from uv to its own coordinates
#endif
#ifdef GRAIN
#include "post/grain.glsl"
#endif

// Leaves light under white alone. Light that the display cannot show keeps its hue, and pales as it grows.
vec3 neutral(vec3 light) {
    float scale = 1.0 / max(max(light.r, light.g), max(light.b, 1.0));
    return mix(light * scale, vec3(1.0), (1.0 - scale) * (1.0 - scale));
}

vec4 shade() {
    vec3 light = fetch(uImage).rgb;
#ifdef BLOOM
    light += interpolated(textureLod(uBloom, BLOOM.xy * coarseUv + BLOOM.zw, 0.0)).rgb;
#endif
#ifdef NEUTRAL
    // NEUTRAL is the mean gain of all that follows, which is taken out so that colours come out as they were given.
    vec3 shown = encodeSrgb(clamp(neutral(light * EXPOSURE), 0.0, 1.0)) * (1.0 / NEUTRAL);
#else
    vec3 shown = encodeSrgb(clamp(aces(light, EXPOSURE), 0.0, 1.0));
#endif
#ifdef GRAIN
    shown *= grainGain(pixel);
#endif
    return vec4(shown, 1.0);
}
