// vertex_lit.vert: places a mesh, and lights and fogs its vertices. A fragment is its colour map times vGain, plus vBase.

#include "surface/vertex.glsl"
#define sampleMap(map, uv) vec4(1.0)  // No map of such a surface changes its light.
#include "surface/material.glsl"
#include "surface/fog.glsl"
#include "surface/lighting.glsl"

centroid out vec3 vGain, vBase;

void main() {
    mat3x4 toWorld = meshToWorld();
    vec3 P = placeVertex(toWorld), N = turnNormal(aNormal, mat3(toWorld)), baseColour = uBaseColour.rgb;
#ifdef COLOURS
    baseColour *= aColour.rgb;
#endif
#ifdef DOUBLE_SIDED
    // Which side shows is known only for a fragment; here the side that faces the camera stands in for it.
    N = faceforward(N, P - uEye, N);
#endif
    Shade shade = illuminate(P, N, baseColour, sampleMaterial());
    float clear = fogTransmittance(gl_Position.w);
    vGain = baseColour * shade.Fd * clear;
    vBase = mix(FOG_COLOUR, shade.Fr, clear);
#ifdef EMITS_BASE_COLOUR
    vGain += uEmissive * clear;
#else
    vBase += uEmissive * clear;
#endif
}
