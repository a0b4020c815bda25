// resolve.frag: lays the scene over the backdrop, and adds that to the exposure. Without SCENE, the backdrop alone.
// In:  uScene     linear light, premultiplied: with ODD_ROWS, those rows lie apart, from that row on
//      uDepth     laid out as uScene is; if LAYERED, it lacks what is sharp, which sharp_cover.frag has left in blocks
//      uBackdrop  linear light, small
// Out: the picture in blocks, and at half size. With DEPTH, the latter's alpha is the depth of each block, which with
//      EDGES is made fit for a defocus.

#include "common/block.glsl"
#include "common/accumulate.glsl"

in vec2 vUv;
TEXELS uScene, uSharpCover;
uniform sampler2D uBackdrop, uDepth;
uniform vec2 uClip;        // near, far
uniform vec2 uFocus;       // the depth that is sharp; the share of the widest blur that each unit from there adds
uniform float uBackdrops;  // the count of samples for which the backdrop is added now; each takes away what it hides

#define pixel(at) readTexel(uScene, at)
#define blurOf(depth) clamp(abs(depth - uFocus.x) * uFocus.y, 0.0, 1.0)

#ifdef ODD_ROWS
const ivec2 BLOCK = ivec2(2, 1), RIGHT = ivec2(1, 0), BELOW = ivec2(0, ODD_ROWS);
#else
const ivec2 BLOCK = ivec2(2, 2), RIGHT = ivec2(1, 0), BELOW = ivec2(0, 1);
#endif

// Along the view axis, in world units.
#define depthOf(stored) (uClip.x * uClip.y / (uClip.y - (stored) * (uClip.y - uClip.x)))

// Where a block holds an edge between a sharp thing and a blurred one, it is given the depth whose blur lies between
// theirs. With the depth of either, the defocus would turn that edge into steps of two pixels. The mean is taken of
// square roots, since a little blur brings in most of the other side's light that a wide one would.
float blockDepth(ivec2 at) {
#if defined(LAYERED) && defined(SCENE)
    vec2 sharp = readTexel(uSharpCover, ivec2(gl_FragCoord.xy)).xy;
#else
    vec2 sharp = vec2(0.0);
#endif
#if defined(EDGES) && defined(SCENE)
    vec4 depths = depthOf(textureGather(uDepth, (vec2(at) + 1.0) / vec2(textureSize(uDepth, 0))));
    float sharpDepth = depthOf(1.0 - sharp.x), first = min(depths.w, sharpDepth);
    vec4 covered = sharp.y * step(sharpDepth, depths);
    float root = dot(mix(sqrt(blurOf(depths)), vec4(sqrt(blurOf(sharpDepth))), covered), vec4(0.25)), blur = root * root;
    return blur > 0.999 ? first : uFocus.x + (first < uFocus.x ? -blur : blur) / uFocus.y;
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
