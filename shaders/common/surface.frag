// surface.frag: a mesh's maps, light and fog.
// Out: linear light, premultiplied by its opacity.
// Follows three.js r185 MeshStandardMaterial and MeshBasicMaterial. Deliberate difference: an opaque material's colour
// maps are filtered before they are made linear, as the page filters its clips; their mipmaps are made in linear light.

#define VARYING in
#ifdef SUPERSAMPLED
// An exposure's jittered samples filter a map too, so each reads it finer. A field has only every other row.
// Each reads one mipmap, chosen with a bias of its own, so that together they blend two.
uniform float uFields, uMipmapBias;
#define sampleMap(map, uv) texture(map, uv, uMipmapBias - 0.5 * uFields)
#else
const float uFields = 1.0;
#define sampleMap(map, uv) texture(map, uv)
#endif
#include "common/surface.glsl"
#include "common/aces.glsl"
#ifdef GROUND
#include "common/ground.glsl"
#endif

#ifdef PACKED
#include "common/packed.glsl"
out uvec2 oColour;
#else
out vec4 oColour;
#endif

const float BRIGHTEST = 65504.0;  // the largest half float, in which the page keeps its light

#if defined(PIXEL_LIT) && defined(NORMAL_MAP)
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

#ifdef PIXEL_LIT
vec3 shadePixel(vec3 texel) {
    vec3 baseColour = uBaseColour.rgb * texel, emissive = uEmissive;
    #ifdef COLOURS
    baseColour *= vColour.rgb;
    #endif
    #if defined(EMITS_BASE_COLOUR)
    emissive *= texel;
    #elif defined(EMISSIVE_MAP)
    emissive *= colourMap(uEmissiveMap, EMISSIVE_MAP).rgb;
    #endif

    float side = 1.0;
    #ifdef DOUBLE_SIDED
    side = gl_FrontFacing ? 1.0 : -1.0;
    #endif
    Material material = sampleMaterial();
    vec3 N = normalize(vNormal) * side;
    // A surface that curves within a pixel is that much rougher, which keeps its highlights from sparkling.
    vec3 curving = max(abs(dFdx(N)), abs(dFdy(N)) / uFields);
    float roughness = saturate(material.perceptualRoughness + max(max(curving.x, curving.y), curving.z));
    #ifdef NORMAL_MAP
    N = mappedNormal(N, side);
    #endif
    Shade shade = illuminate(
        vPosition, N, baseColour, material.metallic, roughness, max(vAmbient, 0.0), material.ambientOcclusion);
    #ifdef EMITTERS
    shade = Shade(shade.Fd + vCastFd * material.ambientOcclusion, shade.Fr + vCastFr);
    #endif
    return mix(FOG_COLOUR, baseColour * shade.Fd + shade.Fr + emissive, fogTransmittance(vDepth));
}
#endif

void main() {
    vec4 texel = vec4(1.0);
#ifdef BASE_COLOUR_MAP
    texel = colourMap(uBaseColourMap, BASE_COLOUR_MAP);
#endif
#ifdef TONE_GAIN
    texel.rgb = undoAces(decodeSrgb(sampleMap(uBaseColourMap, BASE_COLOUR_MAP).rgb * (1.0 / TONE_GAIN)));
#endif
    float opacity = uBaseColour.a * texel.a;
#ifdef COLOURS
    opacity *= vColour.a;
#endif

#if defined(PIXEL_LIT)
    vec3 light = shadePixel(texel.rgb);
#elif defined(BASE_COLOUR_MAP)
    vec3 light = texel.rgb * vGain + vBase;
#else
    vec3 light = vBase;
#endif
#ifdef GROUND
    light = castOnGround(light, uBaseColour.rgb * texel.rgb, vGround.xyz, vGround.w);
#endif
#ifdef MASK
    // This comes after every derivative and mipmapped lookup, which are undefined once a neighbour is discarded.
    if (opacity < uMapScales.z) discard;
#endif
#if defined(BLEND) && defined(DITHERED)
    // Each pixel keeps the depth of what it shows, for a blur that follows. The pattern is Jimenez's (2014).
    if (opacity <= fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))))) discard;
    opacity = 1.0;
#endif
    // This stops the NaN from a degenerate normal, and an overflow, either of which a blur would spread over the frame.
#ifdef TONE_GAIN
    light = clamp(light, -BRIGHTEST, BRIGHTEST);  // The most vivid colours need light from outside sRGB's gamut.
#else
    light = saturate(light * (1.0 / BRIGHTEST)) * BRIGHTEST;
#endif
#ifdef BLEND
    opacity = clamp(opacity, 0.0, 1.0);
    oColour = vec4(light * opacity, opacity);
#elif defined(PACKED)
    oColour = packSolid(light);
#else
    oColour = vec4(light, 1.0);
#endif
}
