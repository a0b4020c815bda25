// surface.glsl: what surface.vert and surface.frag share. Each material is compiled with only what it needs:
//   PIXEL_LIT | VERTEX_LIT | neither (unlit)   where illuminate() runs
//   COLOUR_MAP, FINISH_MAP, NORMAL_MAP, OCCLUSION_MAP, EMISSIVE_MAP   each names the UV varying it reads
//   GLOWS_WITH_COLOUR   the colour map is the emissive map too
//   NORMALS, TANGENTS, COLOURS, SKINNED, METAL, DOUBLE_SIDED, MASK, BLEND

#include "lighting.glsl"

const float LEAST_ROUGHNESS = 0.0525;

uniform vec4 uColour;    // linear, with opacity
uniform vec3 uEmissive;
uniform vec2 uFinish;    // roughness, metalness

// The share of a surface's light that reaches the lens from `depth` along the view axis. Follows FogExp2.
float throughFog(float depth) {
    return exp2(-1.442695 * FOG_DENSITY * FOG_DENSITY * depth * depth);
}

#ifdef PIXEL_LIT
VARYING vec3 vPosition, vNormal;
VARYING float vAmbient, vDepth;
#else
// A fragment is its colour map times vGain, plus vBase: the light and the fog are already in both.
VARYING vec3 vGain, vBase;
#endif
#ifdef TANGENTS
VARYING vec3 vTangent, vBitangent;
#endif
#ifdef COLOURS
VARYING vec4 vColour;
#endif
#if UV_COUNT > 0
VARYING vec2 vUvs[UV_COUNT];
#endif
