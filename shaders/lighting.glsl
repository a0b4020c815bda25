// lighting.glsl: physically based shading in world space and linear light. It runs per vertex or per pixel.
// Follows three.js r185 MeshStandardMaterial: Lambert, and GGX with Schlick's Fresnel and the height-correlated Smith
// term, with Fdez-Agüera's multiple scattering. N is the normal, V points to the lens and L to a light.
// Deliberate difference: the direct lights' multiple scattering takes the light's angle as constant.
//
// The lights are compiled in: KEY_DIRECTION, KEY_COLOUR, ENVIRONMENT, and LAMPS, a run of lamp(…) calls.
// So is the non-metal's REFLECTANCE: head on in rgb, edge on in a.

#include "environment.glsl"

const float PI = 3.14159265;

uniform vec3 uEye;
uniform sampler2D uDfg;  // by roughness and N·V: scale and bias on F0; in ba, the same at a typical N·L

// What leaves a surface is albedo · diffuse + specular.
struct Shade {
    vec3 diffuse;
    vec3 specular;
};

// Sums over the direct lights, kept apart so that the surface's colours are applied once.
struct Direct {
    vec3 irradiance;
    vec3 lobe;     // irradiance · D · V
    vec3 grazing;  // the same, weighted by Fresnel's term
};

void addLight(inout Direct sum, vec3 L, vec3 colour, float falloff, vec3 N, vec3 V, float NoV, float a2, float leanV) {
    float rawNoL = dot(N, L), NoL = max(rawNoL, 0.0);
    // With H = (L + V) / |L + V|, both of its cosines follow from L·V, and H itself is never needed.
    float VoH2 = max(0.5 + 0.5 * dot(L, V), 1e-6);
    float NoH2 = min((rawNoL + NoV) * (rawNoL + NoV) / (4.0 * VoH2), 1.0);
    float spread = NoH2 * (a2 - 1.0) + 1.0;
    float shadowing = max(NoL * leanV + NoV * sqrt(a2 + (1.0 - a2) * NoL * NoL), 1e-6);
    float lit = NoL * falloff, lobe = lit * a2 * (0.5 / PI) / (spread * spread * shadowing);
    float away = 1.0 - sqrt(VoH2), away2 = away * away;
    sum.irradiance += colour * lit;
    sum.lobe += colour * lobe;
    sum.grazing += colour * (lobe * away2 * away2 * away);
}

// Inverse-square, and windowed to reach nothing at `reach`.
float lampFalloff(float distance2, float reach) {
    float window = max(1.0 - distance2 * distance2 * (1.0 / (reach * reach * reach * reach)), 0.0);
    return window * window / max(distance2, 0.01);
}

#define lamp(position, colour, reach) { \
    vec3 to = position - P; \
    float distance2 = dot(to, to); \
    addLight(sum, to * inversesqrt(distance2), colour, lampFalloff(distance2, reach), N, V, NoV, a2, leanV); }

// The light that bounces more than once among the facets, for a surface that returns `once` of it the first time.
vec3 scattered(vec3 once, vec3 f0, float lost) {
    vec3 average = f0 + (1.0 - f0) * (1.0 / 21.0);
    return once * average * lost / (1.0 - lost * average);
}

// `ambient` is environmentLight(normal, 1.0), which is smooth enough to come from the vertices.
Shade illuminate(vec3 P, vec3 N, vec3 albedo, float metalness, float roughness, float ambient, float occlusion) {
    vec3 V = normalize(uEye - P);
    float rawNoV = dot(N, V), NoV = max(rawNoV, 0.0);
    float alpha = roughness * roughness, a2 = alpha * alpha;
    float leanV = sqrt(a2 + (1.0 - a2) * NoV * NoV);

    Direct sum = Direct(vec3(0.0), vec3(0.0), vec3(0.0));
    addLight(sum, KEY_DIRECTION, KEY_COLOUR, 1.0, N, V, NoV, a2, leanV);
    LAMPS

    vec4 dfg = textureLod(uDfg, vec2(roughness, NoV), 0.0);
    float lost = 1.0 - dfg.x - dfg.y;
    vec3 f0 = REFLECTANCE.rgb;
    float f90 = mix(REFLECTANCE.a, 1.0, metalness);
    vec3 once = f0 * dfg.x + f90 * dfg.y;
    // The non-metal's later bounces are a few parts in a thousand, so they are taken as grey.
    vec3 again = scattered(once.ggg, f0.ggg, lost);
    vec3 absorbed = 1.0 - once - again;
    vec3 specular = vec3(0.0);
#ifdef METAL
    vec3 metalOnce = albedo * dfg.x + f90 * dfg.y;
    again = mix(again, scattered(metalOnce, albedo, lost), metalness);
    once = mix(once, metalOnce, metalness);
    f0 = mix(f0, albedo, metalness);
    specular = sum.irradiance * scattered(once * (f0 * dfg.z + f90 * dfg.w), f0, lost * (1.0 - dfg.z - dfg.w));
#endif

    float mirrored = ENVIRONMENT * environmentLight(mix(2.0 * rawNoV * N - V, N, a2), roughness);
    float soft = ENVIRONMENT * ambient;
    vec3 sheen = once * mirrored + again * soft;
#ifdef OCCLUSION_MAP
    sheen *= clamp(pow(NoV + occlusion, exp2(-16.0 * roughness - 1.0)) - 1.0 + occlusion, 0.0, 1.0);
    soft *= occlusion;
#endif
    specular += f0 * (sum.lobe - sum.grazing) + f90 * sum.grazing + sheen;
    return Shade((1.0 - metalness) * (sum.irradiance * (1.0 / PI) + absorbed * soft), specular);
}
