// resolve.frag: lays the scene over the backdrop, and adds that to the exposure. Without SCENE, the backdrop alone.
// In:  uScene     linear light, premultiplied: with ODD_ROWS, those rows lie apart, from that row on
//      uDepth     laid out as uScene is; if LAYERED, it lacks what is sharp, which sharp_cover.frag has left in blocks
//      uBackdrop  linear light, small
// Out: the picture in blocks, and at half size. With DEPTH, the latter's alpha is the depth of each block, which with
//      EDGES is made fit for a defocus.

#include "common/block.glsl"
#include "common/accumulate.glsl"
#include "common/focus.glsl"

in vec2 vUv;
TEXELS uScene, uSharpCover;
uniform sampler2D uBackdrop, uDepth;
uniform float uBackdrops;  // the count of samples for which the backdrop is added now; each takes away what it hides

#define pixel(at) readTexel(uScene, at)

#ifdef ODD_ROWS
const ivec2 BLOCK = ivec2(2, 1), RIGHT = ivec2(1, 0), BELOW = ivec2(0, ODD_ROWS);
#else
const ivec2 BLOCK = ivec2(2, 2), RIGHT = ivec2(1, 0), BELOW = ivec2(0, 1);
#endif

// Where a block holds an edge between a sharp thing and a blurred one, it is given a depth whose blur lies between
// theirs. With the depth of either, the defocus would turn that edge into steps of two pixels.
float blockDepth(ivec2 at) {
#if defined(LAYERED) && defined(SCENE)
    vec3 sharp = readTexel(uSharpCover, ivec2(gl_FragCoord.xy)).xyz;
#else
    vec3 sharp = vec3(0.0);
#endif
#if defined(EDGES) && defined(SCENE)
    vec4 depths = depthOf(textureGather(uDepth, (vec2(at) + 1.0) / vec2(textureSize(uDepth, 0))));
    float sharpDepth = depthOf(1.0 - sharp.x);
    vec4 roots = rootOfBlur(depths);
    float root = dot(roots + step(sharpDepth, depths) * (sharp.z - sharp.y * roots), vec4(0.25));
    // It lies on the side of the focus that the most blurred of the things in sight does.
    float nearest = min(min(min(depths.x, depths.y), min(depths.z, depths.w)), sharpDepth);
    float furthest = sharp.y == 1.0 ? sharpDepth : max(max(depths.x, depths.y), max(depths.z, depths.w));
    float side = nearest + furthest < 2.0 * uFocus.x ? -1.0 : 1.0;
    return root > 0.999 ? nearest : uFocus.x + side * root * root / uFocus.y;
#else
    return depthOf(min(texelFetch(uDepth, at, 0).r, 1.0 - sharp.x));
#endif
}

void main() {
    ivec2 at = BLOCK * ivec2(gl_FragCoord.xy);
    vec3 backdrop = textureLod(uBackdrop, vUv, 0.0).rgb;
#ifdef SCENE
    Block block = smoothBlock(backdrop);
    mat4 scene = transpose(mat4(pixel(at), pixel(at + RIGHT), pixel(at + BELOW), pixel(at + RIGHT + BELOW)));
    for (int channel = 0; channel < 3; channel++) block[channel] = scene[channel] + block[channel] * (uBackdrops - scene[3]);
#else
    Block block = smoothBlock(uBackdrops * backdrop);
#endif
    accumulate(block);
#ifdef DEPTH
    oHalf.a = blockDepth(at);
#else
    oHalf.a = 0.0;
#endif
}
