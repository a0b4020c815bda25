// guide.frag: what rays need to know of a surface. One that takes no light only hides what is behind it.
// Out: the normal and the depth; the roughness, the shares of diffuse and of mirrored light that reach the camera, and
// the placement's index.

in vec3 vPosition, vClip;
#ifdef NORMALS
in vec3 vNormal;
#endif
#if UV_COUNT > 0
in vec2 vUvs[UV_COUNT];
#endif
uniform vec3 uEye, uClearcoat;
uniform float uOwner;
uniform vec3 uPolish;  // the factor on its roughness, and the least shares of diffuse and of mirrored light that it shows
layout(location = 0) out vec4 oGuide;
layout(location = 1) out vec4 oFinish;

#define sampleMap(map, uv) texture(map, uv)
#include "surface/material.glsl"
#include "surface/fog.glsl"

const float FAINTEST = 0.002;  // the share of a surface's light under which the fog hides it

void main() {
    oGuide = oFinish = vec4(0.0);
    vec4 colour = uBaseColour;
#if defined(BASE_COLOUR_MAP) && defined(HAS_ALPHA)
    colour.a *= sampleMap(uBaseColourMap, BASE_COLOUR_MAP).a;
#endif
#if defined(LIT) && !defined(SCREEN)
    Material material = sampleMaterial();
    vec3 N = normalize(vNormal);
    #ifdef DOUBLE_SIDED
    N = gl_FrontFacing ? N : -N;
    #endif
    float roughness = material.perceptualRoughness * uPolish.x, clear = fogTransmittance(vClip.z);
    #ifdef CLEARCOAT
    roughness = max(uClearcoat.y, MIN_PERCEPTUAL_ROUGHNESS);
    #endif
    float albedo = max(max(colour.r, colour.g), colour.b), edge = 1.0 - abs(dot(N, normalize(uEye - vPosition)));
    float specular = mix(uPolish.z, albedo, material.metallic) + (1.0 - roughness) * 0.5 * pow(edge, 5.0);
    oGuide = clear > FAINTEST && abs(N.x) <= 1.001 ? vec4(N, vClip.z) : vec4(0.0);
    oFinish = vec4(roughness, clear * max(albedo * (1.0 - material.metallic), uPolish.y), clear * specular, uOwner);
#endif
#ifdef MASK
    if (colour.a < uMapScales.z) discard;
#elif defined(HAS_ALPHA)
    if (colour.a < 0.01) discard;
#endif
#ifdef SUNK
    if (vPosition.y < SUNK) discard;
#endif
}
