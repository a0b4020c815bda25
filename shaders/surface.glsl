// surface.glsl: what surface.vert and surface.frag share. Each material is compiled with only what it needs:
//   PIXEL_LIT | VERTEX_LIT | neither (unlit)   where illuminate() runs
//   COLOUR_MAP, FINISH_MAP, NORMAL_MAP, OCCLUSION_MAP, EMISSIVE_MAP   each names the UV varying it reads
//   GLOWS_WITH_COLOUR   the colour map is the emissive map too
//   SEE_THROUGH   the material has alpha of its own; BLEND, that this draw blends, as a fading solid's does too
//   NORMALS, TANGENTS, COLOURS, SKINNED, METAL, GLOWS, DOUBLE_SIDED, MASK

#include "lighting.glsl"
#include "srgb.glsl"

const float LEAST_ROUGHNESS = 0.0525;

uniform vec4 uColour;    // linear, with opacity
#ifdef GLOWS
uniform vec3 uEmissive;
#else
const vec3 uEmissive = vec3(0.0);
#endif
uniform vec2 uFinish;    // roughness, metalness
uniform vec3 uMapScales; // normal scale, occlusion strength, alpha cutoff
uniform sampler2D uColourMap, uFinishMap, uNormalMap, uOcclusionMap, uEmissiveMap;

// The share of a surface's light that reaches the lens from `depth` along the view axis. Follows FogExp2.
float throughFog(float depth) {
    return exp2(-1.442695 * FOG_DENSITY * FOG_DENSITY * depth * depth);
}

#ifdef PIXEL_LIT
VARYING vec3 vPosition, vNormal;
VARYING float vAmbient, vDepth;
#else
// A fragment is its colour map times vGain, plus vBase: the light and the fog are already in both.
// Centroid, because a sliver's values run wild at a pixel centre that lies outside it.
centroid VARYING vec3 vGain, vBase;
#endif
#ifdef TANGENTS
VARYING vec3 vTangent, vBitangent;
#endif
#ifdef COLOURS
centroid VARYING vec4 vColour;
#endif
#if UV_COUNT > 0
VARYING vec2 vUvs[UV_COUNT];
#endif

// Each stage says how it reads a map, as look(map, uv).

vec4 colourMap(sampler2D map, vec2 uv) {
    vec4 texel = look(map, uv);
#ifdef SEE_THROUGH
    return texel;  // The sampler has decoded it, before filtering, so that a cut edge keeps its brightness.
#else
    return vec4(decodeSrgb(texel.rgb), texel.a);
#endif
}

// Roughness, metalness and occlusion.
vec3 finishHere() {
    vec3 finish = vec3(uFinish, 1.0);
#ifdef FINISH_MAP
    finish.xy *= look(uFinishMap, FINISH_MAP).gb;
#endif
#ifndef METAL
    finish.y = 0.0;
#endif
#ifdef OCCLUSION_MAP
    finish.z = mix(1.0, look(uOcclusionMap, OCCLUSION_MAP).r, uMapScales.y);
#endif
    return vec3(max(finish.x, LEAST_ROUGHNESS), finish.yz);
}
