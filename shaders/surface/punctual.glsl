// punctual.glsl: a model's own lamps and screens, as direct lights. Lamps follow KHR_lights_punctual.
// geometry/lamps.py packs LAMP_COUNT of them. With SCREEN_LIGHTS, the emitters shine too.

#ifdef LAMP_COUNT
uniform vec4 uLamps[3 * LAMP_COUNT];
#endif
#ifdef SCREEN_LIGHTS
#include "light/emitters.glsl"
#endif

void addPunctualLights(inout Direct sum, vec3 P, vec3 N, vec3 V, float NoV, float a2) {
#ifdef LAMP_COUNT
    for (int at = 0; at < 3 * LAMP_COUNT; at += 3) {
        vec4 place = uLamps[at], light = uLamps[at + 1], cone = uLamps[at + 2];
        vec3 toLamp = place.xyz - P * place.w;
        float distance2 = dot(toLamp, toLamp) + 1e-12;
        vec3 L = toLamp * inversesqrt(distance2);
        float window = saturate(1.0 - distance2 * distance2 * light.w), spot = saturate(dot(cone.xyz, L) + cone.w);
        addLight(sum, L, light.rgb, window * spot * spot / distance2, N, V, NoV, a2);
    }
#endif
#ifdef SCREEN_LIGHTS
    int index = 0;
    do {
        // A screen shines from its mean direction, and its size widens its highlight.
        Arrival light = arrival(emitter(index), P);
        addLight(sum, light.L, light.colour, SCREENS * PI * light.size, N, V, NoV, saturate(a2 + 0.5 * light.size));
    } while (++index < uEmitterCount);
#endif
}
