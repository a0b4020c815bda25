// punctual.glsl: directional, point and spot lights, by KHR_lights_punctual. geometry/lamps.py packs them.

uniform vec4 uLamps[3 * MOST_LAMPS];

// What one lamp sends to a point.
struct Shine {
    vec3 colour;  // the irradiance of a surface that faces it
    vec3 L;
    float distance;
};

Shine shine(int index, vec3 P) {
    vec4 place = uLamps[3 * index], light = uLamps[3 * index + 1], cone = uLamps[3 * index + 2];
    vec3 toLamp = place.xyz - P * place.w;
    float distance2 = dot(toLamp, toLamp) + 1e-12, inverse = inversesqrt(distance2);
    vec3 L = toLamp * inverse;
    float window = saturate(1.0 - distance2 * distance2 * light.w), spot = saturate(dot(cone.xyz, L) + cone.w);
    return Shine(light.rgb * (window * spot * spot / distance2), L, place.w == 0.0 ? 1e6 : distance2 * inverse);
}
