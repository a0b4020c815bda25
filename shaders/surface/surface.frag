// surface.frag: lights and fogs each pixel of a mesh. With GROUND, the mesh is the floor, and ground.glsl adds to it.
// Follows three.js r185 MeshStandardMaterial and, unless LIT, MeshBasicMaterial.

#include "surface/fragment.glsl"
#include "surface/shading.glsl"
#ifdef GROUND
#include "light/ground.glsl"
#endif

in vec3 vPosition, vClip;
#ifdef NORMALS
in vec3 vNormal;
#endif
#ifdef TANGENTS
in vec3 vTangent, vBitangent;
#endif

#ifdef NORMAL_MAP
vec3 mappedNormal(vec3 N, float side) {
    vec3 bent = sampleMap(uNormalMap, NORMAL_MAP).xyz * 2.0 - 1.0;
    bent.xy *= uMapScales.x * side;
    #ifdef TANGENTS
    return normalize(vTangent * bent.x + vBitangent * bent.y + N * bent.z);
    #else
    // Schüler's frame from derivatives. Our rows run down, which negates both axes; glTF's v negates the second again.
    vec3 across = cross(dFdy(vPosition), N), along = cross(N, dFdx(vPosition));
    vec2 dx = dFdx(NORMAL_MAP), dy = dFdy(NORMAL_MAP);
    vec3 T = across * dx.x + along * dy.x, B = across * dx.y + along * dy.y;
    bent.xy *= inversesqrt(max(dot(T, T), dot(B, B)) + 1e-30);
    return normalize(B * bent.y - T * bent.x + N * bent.z);
    #endif
}
#endif

Shade shadePixel(vec3 baseColour) {
#ifdef LIT
    float side = 1.0;
    #ifdef DOUBLE_SIDED
    side = gl_FrontFacing ? 1.0 : -1.0;
    #endif
    Material material = sampleMaterial();
    vec3 N = normalize(vNormal) * side;
    // A surface that curves within a pixel is that much rougher, which keeps its highlights from sparkling.
    vec3 curving = max(abs(dFdx(N)), abs(dFdy(N)));
    material.perceptualRoughness = saturate(material.perceptualRoughness + max(max(curving.x, curving.y), curving.z));
    #ifdef NORMAL_MAP
    N = mappedNormal(N, side);
    #endif
    return shadePoint(vPosition, N, baseColour, material);
#else
    return Shade(vec3(1.0), vec3(0.0));
#endif
}

vec3 radiance(vec3 texel) {
    vec3 baseColour = uBaseColour.rgb * texel, emissive = uEmissive;
#ifdef COLOURS
    baseColour *= vColour.rgb;
#endif
#if defined(EMITS_BASE_COLOUR)
    emissive *= texel;
#elif defined(EMISSIVE_MAP)
    emissive *= colourMap(uEmissiveMap, EMISSIVE_MAP).rgb;
#endif
    Shade shade = shadePixel(baseColour);
    vec3 light = mix(FOG_COLOUR, baseColour * shade.Fd + shade.Fr + emissive, fogTransmittance(vClip.z));
#ifdef GROUND
    light = illuminateGround(light, uBaseColour.rgb * texel, vPosition, vClip.z, 0.5 + 0.5 * vClip.xy / vClip.z);
#endif
    return light;
}
