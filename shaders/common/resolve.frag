// resolve.frag: lays the scene over the backdrop, and adds that to the exposure. Without SCENE, the backdrop alone.
// In:  uScene     linear light, premultiplied: with ODD_ROWS, those rows lie apart, from that row on
//      uDepth     laid out as uScene is; if LAYERED, it lacks what is sharp, which nearness.frag has left in blocks
//      uBackdrop  linear light, small
// Out: the picture in blocks, and at half size. With DEPTH, the latter's alpha is the depth of each block.

#include "common/block.glsl"
#include "common/accumulate.glsl"

in vec2 vUv;
TEXELS uScene;
uniform sampler2D uBackdrop, uDepth, uSharpNearness;
uniform vec2 uClip;        // near, far
uniform float uBackdrops;  // the count of samples for which the backdrop is added now; each takes away what it hides

#define pixel(at) readTexel(uScene, at)

#ifdef ODD_ROWS
const ivec2 BLOCK = ivec2(2, 1), RIGHT = ivec2(1, 0), BELOW = ivec2(0, ODD_ROWS);
#else
const ivec2 BLOCK = ivec2(2, 2), RIGHT = ivec2(1, 0), BELOW = ivec2(0, 1);
#endif

// Along the view axis, in world units. One sample, never an average: at an edge, an average is a depth nothing has.
float sceneDepth(ivec2 at) {
    float stored = texelFetch(uDepth, at, 0).r;
#if defined(LAYERED) && defined(SCENE)
    stored = min(stored, 1.0 - texelFetch(uSharpNearness, ivec2(gl_FragCoord.xy), 0).r);
#endif
    return uClip.x * uClip.y / (uClip.y - stored * (uClip.y - uClip.x));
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
    oHalf.a = sceneDepth(at);
#else
    oHalf.a = 0.0;
#endif
}
