// tone_curves.glsl: the curves that TONE_CURVE can name. Each takes linear light to linear display values.

#include "common/aces.glsl"

vec3 noCurve(vec3 light) {
    return light;
}

vec3 acesCurve(vec3 light) {
    return clamp(aces(light, 1.0), 0.0, 1.0);
}

// Khronos PBR Neutral. It takes off a dielectric's 4% reflection, so that a base colour comes out as it was given, and
// compresses only what is brighter than KNEE.
vec3 neutralCurve(vec3 light) {
    const float KNEE = 0.76, ROOM = 1.0 - KNEE, DESATURATION = 0.15;
    float least = min(min(light.r, light.g), min(light.b, 0.08));
    light -= least - 6.25 * least * least;
    float peak = max(max(light.r, light.g), max(light.b, KNEE)), shown = 1.0 - ROOM * ROOM / (peak + ROOM - KNEE);
    return mix(vec3(shown), light * (shown / peak), 1.0 / (DESATURATION * (peak - shown) + 1.0));
}
