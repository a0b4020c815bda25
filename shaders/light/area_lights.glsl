// area_lights.glsl: the light that the screens throw on a surface other than the floor.

#include "light/emitters.glsl"

uniform vec2 uLightGains;  // the artistic gains on the diffuse light and on the rim light

#ifndef FIRST_EMITTER
#define FIRST_EMITTER 0
#define EMITTER_AFTER(index) (index + 1)
#endif

// The specular part is a fiftieth of the diffuse light, and a rim on a surface that is seen edge on, against the light.
Shade areaLights(vec3 P, vec3 N) {
    vec3 V = normalize(uEye - P), diffuse = vec3(0.0), behind = vec3(0.0);
    int index = FIRST_EMITTER;
    do {
        Arrival light = arrival(emitter(index), P);
        diffuse += irradiance(light, N);
        float against = 0.5 - 0.5 * dot(light.L, V);
        // The rim levels off for a screen that fills much of the view, as a highlight does.
        behind += vivid(light.colour) * (light.size / (1.0 + 150.0 * light.size) * against * max(dot(N, light.L) + 0.25, 0.0));
    } while ((index = EMITTER_AFTER(index)) < uEmitterCount);
    float edge = 1.0 - saturate(dot(N, V));
    return Shade(SCREENS * uLightGains.x * diffuse, SCREENS * (0.02 * diffuse + uLightGains.y * edge * edge * edge * behind));
}
