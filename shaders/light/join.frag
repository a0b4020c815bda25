// join.frag: puts the two halves of each texel of light side by side, since a material may leave only one sampler free.

#include "post/image.glsl"

uniform Texels uPlane0;
uniform Texels uPlane1;
out vec4 oHalf;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy), texel = ivec2(at.x >> 1, at.y);
    oHalf = (at.x & 1) == 0 ? fetchTexel(uPlane0, texel) : fetchTexel(uPlane1, texel);
}
