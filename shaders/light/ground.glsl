// ground.glsl: lays the shadows, the screens' light, the reflection and the haze on the floor. Linear light.
// gl/light/ draws the maps. SCREENS, SHADOW and REFLECTION are the strengths from the look.

#include "light/emitters.glsl"
#include "light/floor_shadow.glsl"

uniform sampler2D uHaze, uMirror;

const float ROUGH_SHEEN = 0.08;  // the share of light that the floor's rough specular lobe spreads as if it were diffuse
const float FINISH_F0 = 0.1;     // the reflectance of the floor's finish, head on

// The screens' irradiance on the floor, over π.
vec3 floorIrradiance(vec3 P) {
    vec3 sum = vec3(0.0);
    int index = 0;
    do sum += irradiance(arrival(emitter(index), P), vec3(0.0, 1.0, 0.0));
    while (++index < uEmitterCount);
    return SCREENS * sum;
}

// `light` is the floor as the page lights it, with its fog. `uv` is the point's place in the frame.
vec3 illuminateGround(vec3 light, vec3 baseColour, vec3 P, float depth, vec2 uv) {
    float clear = fogTransmittance(depth), open = openness(P.xz);
    vec3 fog = FOG_COLOUR * (1.0 - clear);

    vec4 mirrored = max(textureLod(uMirror, uv * MIRROR_MAPPING.xy + MIRROR_MAPPING.zw, 0.0), 0.0);
    float grazing = 1.0 - abs(normalize(uEye - P).y), grazing2 = grazing * grazing;
    vec3 f0 = mix(vec3(FINISH_F0), baseColour, uRoughnessMetallic.y);
    vec3 F = f0 + (1.0 - f0) * (grazing2 * grazing2 * grazing);
    // What the floor mirrors hides the sky, and the darker the floor, the more of its light is the sky's image.
    float specular = ROUGH_SHEEN / (ROUGH_SHEEN + baseColour.g);
    float unhidden = 1.0 - min(REFLECTION, 1.0) * mirrored.a * max(0.8 * specular, F.g);

    vec3 spill = floorIrradiance(P) * (baseColour + ROUGH_SHEEN) * open;
    vec3 lit = fog + (light - fog) * open * unhidden + clear * (spill + REFLECTION * sqrt(open) * F * mirrored.rgb);
    // A wall or a step that is part of the floor's mesh is left as it was.
    float level = 1.0 - smoothstep(0.05, 0.3, abs(P.y - FLOOR_LEVEL));
    return mix(light, lit, level) + textureLod(uHaze, uv, 0.0).rgb;
}
