// exposed.frag: finished pixels, from the light that finish.glsl summed over several sub-frames.

#include "block.glsl"
#include "finish.glsl"

BLOCKS_IN;

void main() {
    Block light = readBlock(ivec2(gl_FragCoord.xy));
    finish(Block(sqrt(light[0]), sqrt(light[1]), sqrt(light[2])));
}
