// surface.frag: lights and fogs each pixel of a mesh. With GROUND, surface/floor.glsl adds to it.
// Follows three.js r185 MeshPhysicalMaterial and, unless LIT, MeshBasicMaterial.

#include "surface/fragment.glsl"
#include "surface/fog.glsl"
#include "surface/lighting.glsl"
#include "surface/layers.glsl"
#ifdef TRANSMISSION
#include "surface/transmission.glsl"
#endif

in vec3 vClip;
#ifdef NORMALS
in vec3 vNormal;
#endif
#ifdef TANGENTS
in vec3 vTangent, vBitangent;
#endif

#ifdef GROUND
#include "surface/floor.glsl"
#endif

// Tilts N by a normal map's `texel`, which was read at `uv`.
vec3 mappedNormal(vec3 N, vec3 texel, vec2 uv, float scale) {
    vec3 bent = texel * 2.0 - 1.0;
    bent.xy *= scale;
#ifdef TANGENTS
    return normalize(vTangent * bent.x + vBitangent * bent.y + N * bent.z);
#else
    // Schüler's frame from derivatives. Our rows run down, which negates both axes; glTF's v negates the second again.
    vec3 across = cross(dFdy(vPosition), N), along = cross(N, dFdx(vPosition));
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    vec3 T = across * dx.x + along * dy.x, B = across * dx.y + along * dy.y;
    bent.xy *= inversesqrt(max(dot(T, T), dot(B, B)) + 1e-30);
    return normalize(B * bent.y - T * bent.x + N * bent.z);
#endif
}

// The light that leaves the surface for the camera, apart from what comes through it.
vec3 shadePixel(vec3 baseColour, vec3 emissive) {
#ifdef LIT
    float side = 1.0;
    #ifdef DOUBLE_SIDED
    side = gl_FrontFacing ? 1.0 : -1.0;
    #endif
    Material material = sampleMaterial();
    vec3 smoothN = normalize(vNormal) * side, N = smoothN;
    // A surface that curves within a pixel is that much rougher, which keeps its highlights from sparkling.
    vec3 turning = max(abs(dFdx(N)), abs(dFdy(N)));
    float curving = max(max(turning.x, turning.y), turning.z);
    material.perceptualRoughness = saturate(material.perceptualRoughness + curving);
    #ifdef NORMAL_MAP
    N = mappedNormal(N, sampleMap(uNormalMap, NORMAL_MAP).xyz, NORMAL_MAP, uMapScales.x * side);
    #endif
    #ifdef TRACED
    around = surroundingsAt(vClip, smoothN);
        #ifdef SHADOW
            #ifdef GROUND
    around.sky *= around.sky;  // A pale floor lies so high on the tone curve that its shade would hardly show.
            #endif
    around.lamps = mix(vec3(1.0), around.lamps, SHADOW);
    around.sky = mix(1.0, around.sky, SHADOW);
        #endif
    vec4 mirrored = around.mirrored;
        #if defined(CLEARCOAT) || defined(GROUND)
    // Only the top layer's reflection is traced.
    around.mirrored = vec4(max(around.bounce, 0.0), 1.0 - around.sky);
        #endif
    #endif
    Shade shade = illuminate(vPosition, N, baseColour, material);
    #ifdef TRACED
    around.mirrored = mirrored;
    #endif
    #ifdef TRANSMISSION
    shade.Fd *= transmit(vPosition, N, baseColour, material);
    #endif
    vec3 light = baseColour * shade.Fd + shade.Fr;
    #ifdef SHEEN
    light = underSheen(light, vPosition, N, material.ambientOcclusion);
    #endif
    #if defined(TRACED) && defined(GROUND)
    light = polished(light, baseColour, N);
    #endif
    light += emissive;
    #ifdef CLEARCOAT_NORMAL_MAP
    vec3 texel = sampleMap(uClearcoatNormalMap, CLEARCOAT_NORMAL_MAP).xyz;
    smoothN = mappedNormal(smoothN, texel, CLEARCOAT_NORMAL_MAP, uClearcoat.z * side);
    #endif
    #ifdef CLEARCOAT
    light = underClearcoat(light, vPosition, smoothN, curving, material.ambientOcclusion);
    #endif
    return light;
#else
    return baseColour + emissive;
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
    vec3 shaded = shadePixel(baseColour, emissive);
    // What comes through glass has been fogged already.
    vec3 light = mix(FOG_COLOUR * (1.0 - transmittance), shaded, fogTransmittance(vClip.z));
#ifdef GROUND
    light += textureLod(uHaze, 0.5 + 0.5 * vClip.xy / vClip.z, 0.0).rgb;
#endif
    return light;
}
