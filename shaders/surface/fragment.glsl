// fragment.glsl: a surface's colour map, its opacity and its output. The including file defines radiance().
// Out: rgb  linear light, premultiplied by the opacity
//      a    one over the depth; the opacity instead if it BLENDs
// With a TONE_CURVE, a lit surface's light goes through that, so that edges, glass and blurs mix what will be seen.
// With SUNK, whatever lies below that height is left out.
// Deliberate difference from three.js: an opaque material's colour maps are filtered before they are made linear, as
// the page filters its clips. Their mipmaps are made in linear light.

#ifndef VERTEX_LIT
in vec3 vPosition;
#endif
#ifdef COLOURS
centroid in vec4 vColour;
#endif
#if UV_COUNT > 0
in vec2 vUvs[UV_COUNT];
#endif
#if defined(TRANSMISSION) && defined(BLEND) && !defined(REFRACTS)
#define THIN_GLASS
layout(location = 0, index = 0) out vec4 oColour;
layout(location = 0, index = 1) out vec4 oPassed;  // the factor on what has been drawn
#else
out vec4 oColour;
#endif

#ifdef JITTERED
// An exposure's jittered samples filter a map too, so each of them reads it finer.
#define sampleMap(map, uv) texture(map, uv, -0.5)
#else
#define sampleMap(map, uv) texture(map, uv)
#endif
#include "surface/material.glsl"
#include "common/tone_curves.glsl"

// Several finer lookups keep small type legible from the side. OpenGL 4.1 has no anisotropic filter.
vec4 sampleSharply(sampler2D map, vec2 uv) {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
#ifdef LIT
    vec2 along = 0.25 * (dot(dx, dx) > dot(dy, dy) ? dx : dy);
    return 0.5 * (texture(map, uv + along, -0.8) + texture(map, uv - along, -0.8));
#else
    vec2 a = 0.125 * dx + 0.375 * dy, b = 0.375 * dx - 0.125 * dy;
    return 0.25 * (texture(map, uv + a, -1.5) + texture(map, uv - a, -1.5) + texture(map, uv + b, -1.5) + texture(map, uv - b, -1.5));
#endif
}

const float BRIGHTEST = 65504.0;  // the largest half float, in which the page keeps its light

// The light that reaches the camera through the fog, given the colour map's linear `texel`.
vec3 radiance(vec3 texel);

// For glass, radiance() also sets the share that comes through and, if it refracts, the light that it is a share of.
vec3 transmittance = vec3(0.0), behind = vec3(0.0);

void main() {
    vec4 texel = vec4(1.0);
#if defined(BASE_COLOUR_MAP) && defined(SHARP)
    texel = linearTexel(sampleSharply(uBaseColourMap, BASE_COLOUR_MAP));
#elif defined(BASE_COLOUR_MAP)
    texel = colourMap(uBaseColourMap, BASE_COLOUR_MAP);
#endif
#ifdef TONE_GAIN
    texel.rgb = undoAces(decodeSrgb(sampleMap(uBaseColourMap, BASE_COLOUR_MAP).rgb * (1.0 / TONE_GAIN)));
#endif
    float opacity = uBaseColour.a * texel.a;
#ifdef COLOURS
    opacity *= vColour.a;
#endif

    // The clamps stop the NaN from a degenerate normal, and an overflow, which a blur would spread over the frame.
#ifdef TONE_GAIN
    vec3 light = clamp(radiance(texel.rgb), -BRIGHTEST, BRIGHTEST);  // Vivid colours need light outside sRGB's gamut.
#else
    vec3 light = clamp(radiance(texel.rgb) * (1.0 / BRIGHTEST), 0.0, 1.0) * BRIGHTEST;
#endif
#if defined(TONE_CURVE) && defined(LIT)
    light = TONE_CURVE(EXPOSURE * light);
#endif
#ifdef REFRACTS
    light += transmittance * behind;
#endif

    // Discards come after every derivative and mipmapped lookup, which are undefined once a neighbour is discarded.
#ifdef MASK
    if (opacity < uMapScales.z) discard;
#endif
#ifdef SUNK
    if (vPosition.y < SUNK) discard;
#endif
#if defined(THIN_GLASS)
    opacity = clamp(opacity, 0.0, 1.0);
    oColour = vec4(light, 1.0) * opacity;
    oPassed = vec4(mix(vec3(1.0), clamp(transmittance, 0.0, 1.0), opacity), 1.0);
#elif defined(BLEND)
    oColour = vec4(light, 1.0) * clamp(opacity, 0.0, 1.0);
#else
    oColour = vec4(light, gl_FragCoord.w);
#endif
}
