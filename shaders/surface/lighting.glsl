// lighting.glsl: physically based shading in world space and linear light.
// Follows three.js r185 MeshStandardMaterial: Lambert, and GGX with Schlick's Fresnel and the height-correlated Smith
// term, with Fdez-Agüera's multiple scattering.
// Deliberate difference: the direct lights' multiple scattering takes the light's angle as constant.
//
// The symbols are Filament's, and Fdez-Agüera's for the energies:
//   N, V, L, H   the normal, and the directions to the camera, to a light, and half-way between those two
//   NoV and so on   their dot products; a trailing 2 is a square
//   a2   the square of alpha, which is the square of the perceptual roughness
//   f0, f90   the reflectance head on and edge on
//   Fd, Fr   the diffuse and the specular term
//   FssEss, FmsEms   the light reflected after one bounce among the facets, and after more; Ems is 1 - Ess
//
// gl/forward/lights.py gives KEY_DIRECTION, KEY_COLOUR, ENVIRONMENT, and LAMPS, which is a run of LAMP(…) calls.
// With PANORAMA_LEVELS, the light comes from gl/forward/panorama_lighting.py instead.
// With TRACED, the light buffer shades both, and adds the light of the things around.

#ifdef PANORAMA_LEVELS
#include "surface/panorama.glsl"
#else
#include "surface/environment.glsl"
#endif
#ifdef TRACED
#include "light/buffer.glsl"
Surroundings around;  // The including file looks it up.
#endif

const float PI = 3.14159265;

// llvmpipe does this in a third of the time of one min or max.
#define saturate(x) clamp(x, 0.0, 1.0)

uniform vec3 uEye;
uniform sampler2D uDfg;  // by roughness and NoV: the scale and bias on f0; in ba, the same at a typical NoL

// The light that leaves a surface is baseColour · Fd + Fr.
struct Shade {
    vec3 Fd;
    vec3 Fr;
};

// Sums over the direct lights, kept apart so that the surface's colours are applied once.
struct Direct {
    vec3 E;      // the irradiance
    vec3 EDV;    // E · D_GGX · V_SmithGGXCorrelated
    vec3 EDVFc;  // the same, times the (1 - VoH)^5 of F_Schlick
    vec3 EDVSheen;  // E · D_Charlie · V_Neubelt
};

// D_GGX is a2 / (PI · this²). Walter et al. 2007.
float D_GGX_divisor(float NoH2, float a2) {
    return NoH2 * (a2 - 1.0) + 1.0;
}

// V_SmithGGXCorrelated is 0.5 / this. Heitz 2014. The last term keeps a surface that is seen and lit edge on finite.
float V_SmithGGXCorrelated_divisor(float NoV, float NoL, float a2) {
    float lambdaV = NoL * sqrt(a2 + (1.0 - a2) * NoV * NoV);
    float lambdaL = NoV * sqrt(a2 + (1.0 - a2) * NoL * NoL);
    return lambdaV + lambdaL + 1e-6;
}

void addLight(inout Direct sum, vec3 L, vec3 colour, float attenuation, vec3 N, vec3 V, float NoV, float a2) {
    float signedNoL = dot(N, L), NoL = saturate(signedNoL);
    // With H = (L + V) / |L + V|, both of its cosines follow from LoV, and H itself is never needed.
    float VoH2 = saturate(0.5 + 0.5 * dot(L, V)) + 1e-7;
    float NoH2 = saturate((signedNoL + NoV) * (signedNoL + NoV) / (4.0 * VoH2));
    // D and V share one division.
    float d = D_GGX_divisor(NoH2, a2), v = V_SmithGGXCorrelated_divisor(NoV, NoL, a2);
    float E = NoL * attenuation, EDV = E * a2 * (0.5 / PI) / (d * d * v);
    float oneMinusVoH = 1.0 - sqrt(VoH2), oneMinusVoH2 = oneMinusVoH * oneMinusVoH;
    sum.E += colour * E;
    sum.EDV += colour * EDV;
    sum.EDVFc += colour * (EDV * oneMinusVoH2 * oneMinusVoH2 * oneMinusVoH);
#ifdef SHEEN
    // Estevez and Kulla 2017, with the visibility term of Neubelt and Pettineo 2013.
    float power = inversesqrt(a2), D = (2.0 + power) * pow(max(1.0 - NoH2, 0.0078125), 0.5 * power) * (0.5 / PI);
    sum.EDVSheen += colour * (E * D * saturate(0.25 / (NoL + NoV - NoL * NoV + 1e-6)));
#endif
}

// Inverse-square as near as 0.1, and windowed to reach nothing at `range`. `inverse` is one over the distance.
float distanceAttenuation(float distance2, float inverse, float range) {
    float window = saturate(1.0 - distance2 * distance2 * (1.0 / (range * range * range * range)));
    return window * window * 100.0 * saturate(0.01 * inverse * inverse);
}

void addLamp(inout Direct sum, vec3 toLamp, vec3 colour, float range, vec3 N, vec3 V, float NoV, float a2) {
    // The last term keeps a lamp that lies on a vertex from making NaN of all the light there.
    float distance2 = dot(toLamp, toLamp) + 1e-12, inverse = inversesqrt(distance2);
    vec3 L = toLamp * inverse;
#ifdef GROUND
    // A floor that mirrors the screens shows no highlight of a lamp, which is nowhere to be seen.
    sum.E += colour * (saturate(dot(N, L)) * distanceAttenuation(distance2, inverse, range));
#else
    addLight(sum, L, colour, distanceAttenuation(distance2, inverse, range), N, V, NoV, a2);
#endif
}

#define LAMP(position, colour, range) addLamp(sum, position - P, colour, range, N, V, NoV, a2);

#ifdef LAMP_COUNT
#define MOST_LAMPS LAMP_COUNT
#include "light/punctual.glsl"
#endif

Direct directLight(vec3 P, vec3 N, vec3 V, float NoV, float a2) {
    Direct sum = Direct(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
#if defined(LAMP_COUNT)
    for (int index = 0; index < LAMP_COUNT; index++) {
        Shine lamp = shine(index, P);
        addLight(sum, lamp.L, lamp.colour, 1.0, N, V, NoV, a2);
    }
#elif defined(KEY_DIRECTION)
    addLight(sum, KEY_DIRECTION, KEY_COLOUR, 1.0, N, V, NoV, a2);
    LAMPS
#endif
#ifdef TRACED
    sum = Direct(sum.E * around.lamps, sum.EDV * around.lamps, sum.EDVFc * around.lamps, sum.EDVSheen * around.lamps);
#endif
    return sum;
}

// Returns FmsEms. Fdez-Agüera 2019.
vec3 multipleScattering(vec3 FssEss, vec3 f0, float Ems) {
    vec3 Favg = f0 + (1.0 - f0) * (1.0 / 21.0);
    return FssEss * Favg * Ems / (1.0 - Ems * Favg);
}

// Sums the direct lights and the environment.
Shade illuminate(vec3 P, vec3 N, vec3 baseColour, Material material) {
    float metallic = material.metallic, perceptualRoughness = material.perceptualRoughness, ao = material.ambientOcclusion;
    vec3 V = normalize(uEye - P);
    float signedNoV = dot(N, V), NoV = saturate(signedNoV);
    float alpha = perceptualRoughness * perceptualRoughness, a2 = alpha * alpha;

    Direct sum = directLight(P, N, V, NoV, a2);

    vec4 dfg = textureLod(uDfg, vec2(perceptualRoughness, NoV), 0.0);
    float Ems = 1.0 - dfg.x - dfg.y;
    vec3 f0 = material.reflectance.rgb;
    float f90 = mix(material.reflectance.a, 1.0, metallic);
    vec3 FssEss = f0 * dfg.x + f90 * dfg.y;
    // A dielectric's later bounces are a few parts in a thousand, so they are taken as grey.
    vec3 FmsEms = multipleScattering(FssEss.ggg, f0.ggg, Ems);
    vec3 kD = 1.0 - FssEss - FmsEms;
    vec3 Fr = vec3(0.0);
#ifdef METAL
    vec3 metalFssEss = baseColour * dfg.x + f90 * dfg.y;
    FmsEms = mix(FmsEms, multipleScattering(metalFssEss, baseColour, Ems), metallic);
    FssEss = mix(FssEss, metalFssEss, metallic);
    f0 = mix(f0, baseColour, metallic);
    Fr = sum.E * multipleScattering(FssEss * (f0 * dfg.z + f90 * dfg.w), f0, Ems * (1.0 - dfg.z - dfg.w));
#endif

#ifdef PANORAMA_LEVELS
    // The middle of a rough lobe lies towards the normal. Lagarde and de Rousiers 2014.
    float towardsN = 1.0 - (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha);
#else
    float towardsN = a2;
#endif
    vec3 radiance = vec3(ENVIRONMENT * environmentLight(mix(2.0 * signedNoV * N - V, N, towardsN), perceptualRoughness));
    vec3 irradiance = vec3(ENVIRONMENT * environmentLight(N, 1.0));
#ifdef TRACED
    radiance = radiance * (1.0 - around.mirrored.a) + around.mirrored.rgb;
    irradiance = max(irradiance * around.sky + around.bounce, 0.0);
    // An occlusion map may hold the same shade as the rays have found.
    ao = saturate(ao / (around.sky + 1e-6));
#endif
    vec3 indirectFr = FssEss * radiance + FmsEms * irradiance;
#ifdef OCCLUSION_MAP
    // Lagarde and de Rousiers 2014.
    indirectFr *= clamp(pow(NoV + ao, exp2(-16.0 * perceptualRoughness - 1.0)) - 1.0 + ao, 0.0, 1.0);
    irradiance *= ao;
#endif
    Fr += f0 * (sum.EDV - sum.EDVFc) + f90 * sum.EDVFc + indirectFr;
#ifdef PANORAMA_LEVELS
    // This is the albedo of Burley's diffuse (2012), as Blender has it, but it never gives back more light than came.
    float Fv = pow(1.0 - NoV, 5.0), burley = 0.976 - 0.488 * Fv + perceptualRoughness * (Fv * (1.0 + 0.67 * NoV) + 0.053);
    kD = min(vec3(burley), kD / (max(max(baseColour.r, baseColour.g), baseColour.b) + 1e-6));
    return Shade((1.0 - metallic) * kD * (sum.E * (1.0 / PI) + irradiance), Fr);
#else
    return Shade((1.0 - metallic) * (sum.E * (1.0 / PI) + kD * irradiance), Fr);
#endif
}
