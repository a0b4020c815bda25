// expose.frag: one sub-frame's share of a long exposure, defocused, to be added to the rest.
// In and out: linear light, in blocks; out also at half size.

#include "block.glsl"
#include "defocused.glsl"

uniform float uShare;
BLOCKS_OUT;
layout(location = 3) out vec4 oHalf;

void main() {
    Block block = uShare * readDefocused(ivec2(gl_FragCoord.xy));
    writeBlock(block);
    oHalf = vec4(meanOf(block), 0.0);
}
