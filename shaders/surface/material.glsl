// material.glsl: a glTF material's factors and maps. Each material is compiled with only what it needs:
//   BASE_COLOUR_MAP, NORMAL_MAP and so on   each names the UVs that it reads
//   REFLECTANCE   the dielectric's f0 in rgb, and its f90 in a
//   EMITS_BASE_COLOUR   the colour map is the emissive map too
//   HAS_ALPHA   the material has alpha of its own; BLEND, that this draw blends, as a fading solid's does too
//   CLEAR_DEPTH, TONE_GAIN   the material's `clear_depth` and `tone_gain`
//   LIT, METAL, EMITS, DOUBLE_SIDED, MASK, CLEARCOAT, SHEEN, TRANSMISSION
// The including file defines sampleMap(map, uv), and declares vUvs.

#include "common/srgb.glsl"

const float MIN_PERCEPTUAL_ROUGHNESS = 0.0525;

uniform vec4 uBaseColour;  // linear, with opacity
#ifdef EMITS
uniform vec3 uEmissive;
#else
const vec3 uEmissive = vec3(0.0);
#endif
uniform vec2 uRoughnessMetallic;
uniform vec3 uMapScales;  // normal scale, occlusion strength, alpha cutoff
uniform sampler2D uBaseColourMap, uMetallicRoughnessMap, uNormalMap, uOcclusionMap, uEmissiveMap;
uniform sampler2D uSpecularMap, uSpecularColourMap;

vec4 linearTexel(vec4 texel) {
#ifdef HAS_ALPHA
    return texel;  // The sampler has decoded it, before filtering, so that a cut edge keeps its brightness.
#else
    return vec4(decodeSrgb(texel.rgb), texel.a);
#endif
}

vec4 colourMap(sampler2D map, vec2 uv) {
    return linearTexel(sampleMap(map, uv));
}

struct Material {
    float perceptualRoughness;
    float metallic;
    float ambientOcclusion;
    vec4 reflectance;
};

Material sampleMaterial() {
    vec2 factors = uRoughnessMetallic;
    float occlusion = 1.0;
#ifdef METALLIC_ROUGHNESS_MAP
    factors *= sampleMap(uMetallicRoughnessMap, METALLIC_ROUGHNESS_MAP).gb;
#endif
#ifndef METAL
    factors.y = 0.0;
#endif
#ifdef OCCLUSION_MAP
    occlusion = mix(1.0, sampleMap(uOcclusionMap, OCCLUSION_MAP).r, uMapScales.y);
#endif
    vec4 reflectance = REFLECTANCE;
#ifdef SPECULAR_MAP
    reflectance *= sampleMap(uSpecularMap, SPECULAR_MAP).a;
#endif
#ifdef SPECULAR_COLOUR_MAP
    reflectance.rgb *= colourMap(uSpecularColourMap, SPECULAR_COLOUR_MAP).rgb;
#endif
    return Material(max(factors.x, MIN_PERCEPTUAL_ROUGHNESS), factors.y, occlusion, reflectance);
}
