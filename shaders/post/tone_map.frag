// tone_map.frag: from light to display values. The bloom is added before the curve, and the grain comes after it.
// In:  uImage, uBloom  linear light
//      uOverWhite      with MATTE, the same picture over white, where uImage has it over black
// Out: sRGB-encoded; the grain can take it past 1. With MATTE, it has straight alpha.

#include "post/each_pixel.glsl"
#include "common/aces.glsl"
#include "common/srgb.glsl"

uniform Image uImage, uOverWhite;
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

vec3 displayed(vec3 light) {
#ifdef BLOOM
    light += interpolated(textureLod(uBloom, BLOOM.xy * coarseUv + BLOOM.zw, 0.0)).rgb;
#endif
#if !defined(EXPOSURE)
    return encodeSrgb(clamp(light, 0.0, 1.0));  // The scene pass has applied the curve.
#elif defined(NEUTRAL)
    // NEUTRAL is the mean gain of all that follows, which is taken out so that colours come out as they were given.
    return encodeSrgb(clamp(neutral(light * EXPOSURE), 0.0, 1.0)) * (1.0 / NEUTRAL);
#else
    return encodeSrgb(clamp(aces(light, EXPOSURE), 0.0, 1.0));
#endif
}

vec4 shade() {
    vec4 shown = vec4(displayed(fetch(uImage).rgb), 1.0);
#ifdef MATTE
    // Triangulation matting (Smith and Blinn 1996), in display values, which is how others will composite the result.
    vec3 covered = 1.0 - displayed(fetch(uOverWhite).rgb) + shown.rgb;
    shown.a = max(max(covered.r, covered.g), covered.b);
    shown.rgb /= max(shown.a, 1e-4);
#endif
#ifdef GRAIN
    shown.rgb *= grainGain(pixel);
    #ifndef EXPOSURE
    shown.rgb *= 1.0 / (1.0 + GRAIN * MEAN_GRAIN);
    #endif
#endif
#ifdef DITHER
    // Less than half a level, in the pattern of Jimenez (2014), breaks up the bands of a slow gradient.
    shown.rgb += (fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))) - 0.5) * (0.9 / 255.0);
#endif
    return shown;
}
